"""The CLI's reading commands as MCP tools, and the skills as prompts. No tool approves anything."""

import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from subprocess import DEVNULL
from typing import Annotated, Any

import anyio
from mcp.server.mcpserver import MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult, ToolAnnotations
from pydantic import Field

from sdd import __version__
from sdd.cli.mcp.folders import client_roots, project_folder
from sdd.cli.mcp.prompts import skill_prompts
from sdd.core.errors import FAILED, NEEDS_HUMAN
from sdd.core.templates import words_of
from sdd.read.model.passage import TYPES
from sdd.read.model.stages import STAGES

WORDS = words_of("mcp", "en")


def _about(argument: str, **more: Any) -> Any:
    return Field(description=WORDS["arguments"][argument], **more)


Roots = Annotated[ListRootsResult, Resolve(client_roots)]  # filled in by the SDK, unseen by the model
Name = Annotated[str, _about("name")]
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

    async def show(
        self,
        roots: Roots,
        refs: Annotated[list[str], _about("refs", min_length=1)],
        name: Annotated[str, _about("id_name")] = "",
    ) -> str:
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
        name: Annotated[str, _about("only_name")] = "",
        type: Annotated[str, _about("type", examples=list(TYPES))] = "",
        status: Annotated[str, _about("status")] = "",
        limit: Limit = 10,
        terms: Terms = "",
    ) -> str:
        return await self._run(
            roots, "search", query, terms=terms, name=name, type=type, status=status, limit=limit
        )

    async def why(
        self, roots: Roots, paths: Annotated[list[str], _about("paths", min_length=1)], limit: Limit = 10
    ) -> str:
        return await self._run(roots, "why", *paths, limit=limit)

    async def rules(self, roots: Roots, paths: Annotated[list[str] | None, _about("paths")] = None) -> str:
        return await self._run(roots, "rules", *paths or ())

    async def next(self, roots: Roots, name: Name = "") -> str:
        return await self._run(roots, "next", name=name)

    async def check(
        self, roots: Roots, name: Annotated[str, _about("only_name")] = "", base: Base = ""
    ) -> str:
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
        folder = self.folder or project_folder(roots)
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


def build_server(folder: Path | None) -> MCPServer:
    """Without a `folder`, each call finds its own."""
    server = MCPServer("sdd", instructions=WORDS["instructions"], version=__version__, log_level="WARNING")
    tools = Tools(folder)
    # Nothing is written but the disposable .sdd/ folder.
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for name, description in WORDS["tools"].items():
        tool: Callable[..., Awaitable[str]] = getattr(tools, name)
        server.add_tool(tool, name, description=description, annotations=hints, structured_output=False)
    for prompt in skill_prompts():
        server.add_prompt(prompt)
    return server
