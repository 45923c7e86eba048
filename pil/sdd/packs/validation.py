"""The commands that check the work: those of the project's instructions, else those of its manifests."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from sdd.index.authority.scope import scopes_of
from sdd.index.index import Index
from sdd.packs.lines import Line
from sdd.read.model.passage import Passage

# What a command is for, by its words.
_PURPOSE = (
    r"(?P<test>test|spec\b|phpunit|\btox\b|\bnox\b)|(?P<format>fmt|format)"
    r"|(?P<lint>lint|clippy|\bvet\b|ruff check|checkstyle|pre-commit)|(?P<types>type|mypy|pyright|\btsc\b)"
    r"|(?P<all>(?<![-\w])check\b|verif|validate|(?<!npm )\bci\b)"
)
_EXAMPLE = re.compile(r"[<{\[*…]|\.\.\.(?<!/\.\.\.)|path/to|::|--(?:tests|filter)\b| -[kt] ")
_LOCKFILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def validation(index: Index, files: Sequence[str]) -> list[Line]:
    """One command for each purpose. Sources are asked, nearest first, until tests and lint are covered."""
    lines: list[Line] = []
    covered: set[str | None] = set()
    for path in _sources_for(index, files):
        chosen = []
        for command in sorted(index.statements([path], ["command"]), key=_plainest_first):
            purposes = purposes_of(command)
            # `test:types` is a part of `test`, but `make test lint` is more than `make test`.
            is_new = purposes.isdisjoint(covered) or "lint" in purposes - covered
            if purposes and is_new and not _EXAMPLE.search(command.text) and not _watches(index, command):
                covered |= purposes
                chosen.append(command)
        chosen.sort(key=lambda command: command.line)
        lines += [command_line(_as_run_here(index, command), path, command.line) for command in chosen]
        if "all" in covered or {"test", "lint"} <= covered:
            break
    return lines


def purposes_of(command: Passage) -> set[str | None]:
    """Empty for a command that does not check anything, such as one that a document only describes."""
    return {match.lastgroup for match in re.finditer(_PURPOSE, command.text)}


def command_line(text: str, path: str, line: int) -> Line:
    return Line("validation", text, path, f"{path}:{line}", reason="command")


def _sources_for(index: Index, files: Sequence[str]) -> Iterator[str]:
    """A nested AGENTS.md or manifest speaks for its own folder only."""
    scopes = scopes_of(index)
    folders = {"", *(folder for file in files for folder in _folders_above(file))}
    for kind in ("rules", "promoted", "manifest"):
        paths = [source.path for source in index.sources.values() if source.kind == kind]
        if kind == "manifest":
            paths = [path for path in paths if posixpath.dirname(path) in folders]
        else:
            paths = [path for path in paths if scopes.governs(path, files)]
        yield from sorted(paths, key=lambda path: _nearness(path, folders))


def _nearness(path: str, folders: set[str]) -> tuple[bool, int]:
    """The files in the work's own folders come first, the deepest first; then such as `.cursor/rules/`."""
    folder = posixpath.dirname(path)
    return folder not in folders, -len(folder)


def _folders_above(path: str) -> Iterable[str]:
    """The path itself, which may be a folder, and each one above it."""
    parts = path.split("/")
    return ("/".join(parts[:end]) for end in range(len(parts), -1, -1))


def _plainest_first(command: Passage) -> tuple[bool, int, int]:
    """`npm test` goes before `npm run test:unit`, and `pytest` before `pytest tests/test_a.py`."""
    return " " not in command.text, command.text.count(":") + command.text.count("/"), command.line


def _watches(index: Index, command: Passage) -> bool:
    """Instructions may name a script that the nearest package.json makes a watcher."""
    above = (posixpath.join(folder, "package.json") for folder in _folders_above(command.path))
    package = next(filter(index.sources.__contains__, above), None)
    if not package:
        return False
    from sdd.read.code.manifests import runs_watcher

    return runs_watcher(command.text, index.project.read(package))


def _as_run_here(index: Index, command: Passage) -> str:
    """A package's script is run by the package manager whose lockfile is nearest."""
    if command.path.endswith("package.json"):
        for folder in _folders_above(posixpath.dirname(command.path)):
            for name, manager in _LOCKFILES.items():
                if (index.project.root / folder / name).is_file():
                    return re.sub(r"\bnpm run", f"{manager} run", command.text)
    return command.text
