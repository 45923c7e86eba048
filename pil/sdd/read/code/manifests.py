"""Learnings from files that are not Markdown: build manifests, and other tools' event logs."""

import json
import posixpath
import re
import shlex
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.read.code.commands import WATCHES
from sdd.read.model.passage import TYPES, Passage
from sdd.read.text.prose import clip, plain

_CHECK = re.compile(r"(?:test|lint|check|verify|typecheck|type-check|build|ci|e2e)(?:[:_-][\w:-]{1,30})?")
_WATCHES_OUTSIDE_CI = re.compile(r"\bvitest\b(?! (?:--)?run)|react-scripts test")
_PYTHON_TOOLS = {"pytest": "pytest", "ruff": "ruff check .", "mypy": "mypy", "tox": "tox"}
MAX_EVENTS = 200
Found = Iterator[tuple[str, str]]  # a command, and the text that marks its line


def _targets(runner: str, text: str) -> Found:
    for name in re.findall(r"^([\w-]+)(?: [^:=\n]*)?:(?!=)", text, re.M):
        if _CHECK.fullmatch(name):
            yield f"{runner} {name}", f"\n{name}"


def _package(text: str) -> Found:
    data = json.loads(text)
    runner = re.match(r"pnpm|yarn|bun|", str(data.get("packageManager", "")))
    for name, script in data.get("scripts", {}).items():
        if _CHECK.fullmatch(name) and not WATCHES.search(f"{name} {script}"):
            once = "CI=true " if _WATCHES_OUTSIDE_CI.search(str(script)) else ""
            yield f"{once}{(runner and runner[0]) or 'npm'} run {name}", f'"{name}"'


def runs_watcher(command: str, package: str) -> bool:
    """Whether a command such as `yarn test` runs a script of this package.json that never ends."""
    runner, *arguments = command.replace(" run ", " ").split(" ")
    if runner not in ("npm", "pnpm", "yarn", "bun"):
        return False
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return bool(WATCHES.search(json.loads(package)["scripts"][" ".join(arguments)]))
    return False


def _pyproject(text: str) -> Found:
    tools = tomllib.loads(text).get("tool", {})
    return ((command, f"[tool.{tool}") for tool, command in _PYTHON_TOOLS.items() if tool in tools)


_READERS: dict[str, Callable[[str], Found]] = {
    "makefile": partial(_targets, "make"),
    "justfile": partial(_targets, "just"),
    "package.json": _package,
    "pyproject.toml": _pyproject,
    "cargo.toml": lambda _: iter([("cargo test", "["), ("cargo clippy", "[")]),
    "go.mod": lambda _: iter([("go test ./...", "module"), ("go vet ./...", "module")]),
}


def read(path: str, text: str) -> list[Passage]:
    folder, name = posixpath.split(path)
    if name.endswith(".jsonl"):
        return list(_events(text))[-MAX_EVENTS:]
    try:
        found = list(_READERS[name.lower()](text))[:30]
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise SddError("unreadable", f"{path} cannot be parsed: {error}", "Fix its syntax.") from error
    prefix = f"cd {shlex.quote(folder)} && " if folder else ""
    return [
        Passage("command", prefix + command, text.count("\n", 0, max(text.find(mark), -1) + 1) + 1)
        for command, mark in found
    ]


def _events(text: str) -> Iterator[Passage]:
    """Only a record's summary is read: its other fields may hold prompts, output or anything else."""
    for number, line in enumerate(text.split("\n"), 1):
        with suppress(ValueError, RecursionError):
            record = json.loads(line)
            summary = record.get("summary") or record.get("message") if isinstance(record, dict) else None
            if isinstance(summary, str) and summary.strip():
                summary = summary.encode(errors="replace").decode()  # JSON can spell half a character
                known = str(record.get("type")) in TYPES and record["type"] != "task"
                yield Passage(record["type"] if known else "evidence", clip(plain(redact(summary))), number)
