"""Commands that a document gives for checking the work. They are quoted, never run."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from sdd.core.text import one_line
from sdd.read.model.document import Block
from sdd.read.model.kits import tags
from sdd.read.text.headings import Meaning, meaning_of
from sdd.read.text.prose import split_label, unescape

_RUNNER = re.compile(
    r"(?:cd \S+ && )?(?:[A-Z_]+=\S+ )*(?:make|just|npm|npx|pnpm|yarn|bunx?|deno|turbo|cargo|go|uv|poetry"
    r"|python3?|pytest|tox|nox"
    r"|ruff|mypy|mvn|gradle|dotnet|php|composer|bundle|rake|mix|swift|xcodebuild|bazel(?:isk)?|bash|sh|node"
    r"|docker|helm"
    r"|terraform|pre-commit|\./[\w./-]+|\.?[\w-]+/[\w./-]+\.sh)(?: |$)"
)
_CHECKS = re.compile(
    r"test|lint|check|verif|valid|build|clippy|\bvet\b|\btsc\b|mypy|\btox\b|\bci\b|rspec|phpunit|cov|audit"
    r"|pyright|fmt|format|pre-commit run"
)
WATCHES = re.compile(r"watch(?![Aa]ll=false|=false)|:w\b|[-:]ui\b")  # it never ends by itself
_PROGRAM = re.compile(r"\./|[a-z][\w./-]* [-\w./]")
_SPAN = re.compile(r"`([^`]+)`")
_COMMAND_TAGS, _CHECK_TAGS = tags("command"), tags("checks")
_SHELLS = ("", "bash", "sh", "shell", "console", "zsh", "powershell", "text")
MAX_LENGTH = 300


def commands_in(blocks: Iterable[Block]) -> Iterator[tuple[str, int]]:
    """Each command once, with its line."""
    seen = {""}
    for text, line, vouched in _candidates(blocks):
        command = one_line(unescape(text)).removeprefix("$ ").split(" # ")[0]
        checks = vouched or (_RUNNER.match(command) and _CHECKS.search(command))
        if checks and len(command) <= MAX_LENGTH and command not in seen and not WATCHES.search(command):
            seen.add(command)
            yield command, line


def _candidates(blocks: Iterable[Block]) -> Iterator[tuple[str, int, bool]]:
    """Text, its line, and whether its place alone says that it is a command."""
    for block in blocks:
        around = block.section
        if block.kind == "code":
            yield from _script_lines(block)
        elif around in _COMMAND_TAGS and not block.text.startswith("MISSING"):
            yield block.text.strip("`"), block.line, True
        elif "`" in block.text:
            for at, span in enumerate(_SPAN.finditer(block.text, 0, 5000)):
                vouched = at == 0 and _is_listed(span, around)
                if vouched or " " in span[1] or span[1] in ("pytest", "tox", "mypy"):
                    yield span[1], block.line + block.text.count("\n", 0, span.start()), vouched
        elif around in _CHECK_TAGS and block.kind != "heading":
            yield block.text, block.line, False


def _is_listed(span: re.Match[str], heading: str) -> bool:
    """Whether the code opens a block that a label or a heading calls a command."""
    if not _PROGRAM.match(span[1]):
        return False
    label, rest = split_label(span.string)
    return rest.startswith(span[0]) and meaning_of(label or heading) == Meaning("command")


def _script_lines(block: Block) -> Iterator[tuple[str, int, bool]]:
    """The lines of a shell block. A `cd` on a line of its own is put before those that follow it."""
    if block.info not in _SHELLS:
        return
    folder, number = "", block.line + 1
    for line in re.split(r"(?<!\\)\n", block.text):
        command = line.replace("\\\n", " ").strip().removeprefix("$ ").split(" # ")[0]
        if moved := re.fullmatch(r"cd (\S+)", command.rstrip()):
            # Documents mostly give each folder from the root, as if the shell were new.
            start = folder if moved[1].startswith("..") else ""
            folder = posixpath.normpath(posixpath.join(start, moved[1]))
        elif folder in ("", ".", "-") or command.startswith("cd "):
            yield command, number, False
        elif _CHECKS.search(command):
            yield f"cd {folder} && {command}", number, False
        number += 1 + line.count("\n")
