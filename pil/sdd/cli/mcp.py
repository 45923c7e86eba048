"""The CLI's reading commands as MCP tools, and the skills as prompts. No tool approves anything."""

import sys
from pathlib import Path
from subprocess import DEVNULL
from typing import Annotated, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp.server.mcpserver import Context, ListRoots, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.prompts import Prompt
from mcp.types import ListRootsResult, ToolAnnotations
from pydantic import Field

from sdd import __version__
from sdd.core.errors import FAILED, NEEDS_HUMAN, SddError
from sdd.core.files import bundled, read_text
from sdd.core.project import Project, marked_root
from sdd.core.templates import words_of
from sdd.read.artifacts.notes import read_note
from sdd.read.model.passage import TYPES
from sdd.read.model.stages import STAGES
from sdd.read.project.inventory import take_inventory

WORDS = words_of("mcp", "en")


def _about(argument: str, **more: Any) -> Any:
    return Field(description=WORDS["arguments"][argument], **more)


def _client_roots(context: Context) -> ListRoots | ListRootsResult:
    """A request for the folders that the client has open, if it can tell."""
    can_tell = getattr(context.client_capabilities, "roots", None) is not None
    return ListRoots() if can_tell else ListRootsResult(roots=[])


Roots = Annotated[ListRootsResult, Resolve(_client_roots)]  # filled in by the SDK, unseen by the model
Name = Annotated[str, _about("name")]
OnlyName = Annotated[str, _about("only_name")]
Paths = Annotated[list[str], _about("paths", min_length=1)]
Refs = Annotated[list[str], _about("refs", min_length=1)]
Base = Annotated[str, _about("base")]
Terms = Annotated[str, _about("terms")]
Budget = Annotated[int | None, _about("budget")]
Limit = Annotated[int, _about("limit", ge=1)]


class Tools:
    """Each call is a process of its own: it reads today's files, and can be cancelled."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    async def brief(
        self,
        roots: Roots,
        task: Annotated[str, _about("work")],
        terms: Terms,
        paths: Annotated[list[str] | None, _about("paths")] = None,
        base: Base = "",
        budget: Budget = None,
    ) -> str:
        return await self._run(roots, "brief", task, terms=terms, path=paths, base=base, budget=budget)

    async def show(self, roots: Roots, refs: Refs, name: Annotated[str, _about("id_name")] = "") -> str:
        return await self._run(roots, "show", *refs, name=name)

    async def pack(
        self,
        roots: Roots,
        stage: Annotated[str, _about("stage", json_schema_extra={"enum": list(STAGES)})],
        name: Name = "",
        about: Annotated[str, _about("about")] = "",
        task: Annotated[str, _about("task")] = "",
        base: Base = "",
        budget: Budget = None,
        terms: Terms = "",
    ) -> str:
        options = {"name": name, "about": about, "task": task, "base": base, "budget": budget}
        return await self._run(roots, "context build", stage=stage, terms=terms, **options)

    async def search(
        self,
        roots: Roots,
        query: Annotated[str, _about("query")],
        name: OnlyName = "",
        type: Annotated[str, _about("type", examples=list(TYPES))] = "",
        status: Annotated[str, _about("status")] = "",
        limit: Limit = 10,
        terms: Terms = "",
    ) -> str:
        options = {"terms": terms, "name": name, "type": type, "status": status, "limit": limit}
        return await self._run(roots, "search", query, **options)

    async def why(self, roots: Roots, paths: Paths, limit: Limit = 10) -> str:
        return await self._run(roots, "why", *paths, limit=limit)

    async def rules(self, roots: Roots, paths: Annotated[list[str] | None, _about("paths")] = None) -> str:
        return await self._run(roots, "rules", *paths or ())

    async def next(self, roots: Roots, name: Name = "") -> str:
        return await self._run(roots, "next", name=name)

    async def check(self, roots: Roots, name: OnlyName = "", base: Base = "") -> str:
        return await self._run(roots, "check", name=name, base=base)

    async def health(self, roots: Roots) -> str:
        return await self._run(roots, "intelligence health")

    async def _run(self, roots: ListRootsResult, command: str, /, *values: str, **options: object) -> str:
        # `--key=value` and `--` keep a caller's text from being read as an option, and -P keeps a
        # folder of the project from being imported as a module.
        flags = []
        for key, given in options.items():
            repeated = given if isinstance(given, list) else [given]
            flags += [f"--{key}={value}" for value in repeated if value not in ("", None)]
        folder = self.folder or _project_folder(roots)
        line = [sys.executable, "-P", "-m", "sdd", "-C", str(folder), *command.split(), *flags]
        try:
            done = await anyio.run_process([*line, "--", *values], stdin=DEVNULL, check=False)
        except (OSError, ValueError) as error:
            raise ToolError(f"sdd {command} cannot start with these arguments: {error}") from error
        result, messages = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        # A failed check, or a question for the human, is an answer.
        if done.returncode and not (result and done.returncode in (FAILED, NEEDS_HUMAN)):
            raise ToolError(messages.strip())
        parts = (result, messages, WORDS["needs_human"] if done.returncode == NEEDS_HUMAN else "")
        return "\n".join(filter(None, parts))


def _project_folder(listed: ListRootsResult) -> Path:
    """The server's own folder if the client has it open or names none, else the client's first."""
    here = Path.cwd().resolve()
    named = (Path(url2pathname(urlsplit(str(root.uri)).path)).resolve() for root in listed.roots)
    roots = list(filter(Path.is_dir, named))
    folder = roots[0] if roots and not any(map(here.is_relative_to, roots)) else here
    try:
        if marked_root(folder) or take_inventory(Project(folder), lambda _folder, _samples: True).sources:
            return folder
    except SddError as error:
        raise ToolError(error.message) from error
    raise ToolError(f"{folder} is not a project. Start the server as `sdd -C DIR mcp`.")


def _prompt(skill: Path) -> Prompt:
    """A prompt has no folder, so the files that the skill links to come with it."""
    note = read_note(read_text(skill, skill.name))
    front, parts = note.front, [note.body.strip()]
    for file in sorted(skill.parent.glob("references/*.md")):
        title = WORDS["reference"] % f"references/{file.name}"
        parts.append(f"{title}\n\n{read_text(file, file.name).strip()}")

    def text(request: Annotated[str, _about("request")] = "") -> str:
        return "\n\n---\n\n".join([*parts, WORDS["request"] % request] if request else parts)

    return Prompt.from_function(text, name=skill.parent.name, description=front["description"])


def build_server(folder: Path | None) -> MCPServer:
    """Without a `folder`, each call finds its own."""
    server = MCPServer("sdd", instructions=WORDS["instructions"], version=__version__, log_level="WARNING")
    tools = Tools(folder)
    # Nothing is written but the disposable .sdd/ folder.
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for name, about in WORDS["tools"].items():
        tool = getattr(tools, name)
        server.add_tool(tool, name, description=about, annotations=hints, structured_output=False)
    skills = [*bundled("skills").glob("*/SKILL.md"), *bundled("companion").glob("skills/*/SKILL.md")]
    for skill in sorted(skills, key=lambda skill: skill.parent.name):
        server.add_prompt(_prompt(skill))
    return server
