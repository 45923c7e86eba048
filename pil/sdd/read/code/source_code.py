"""What a source file imports, waives and cites. The syntax is in `knowledge/code.toml`; no code is run."""

import json
import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from sdd.core.knowledge import table
from sdd.core.text import words
from sdd.read.model.code import Citation, Import, Mention, Waiver
from sdd.read.model.ids import adr_refs, cited_ids

MOST_PARENTS = 12
LONG_LINE = 2000  # characters; no person wrote a longer one
_WAIVER = r"sdd-allow[ \t]++((?:[\w.-]++:(?=\S))?[\w./-]++(?: \d++)?)[ \t]*+(?::(.*?)(?:\*/|-->|#\}|$))?"
_ANNOTATION = r"(?i)@adrs?[ (\"']{1,3}(\d{1,5})\b((?:, ?\d{1,5}\b){0,20})"
_SPEC_NAME = r"(?<![\w./:-])(?:[\w.-]++(?>(?:/[\w.-]++)+)|\d{2,4}-[a-z][\w-]++)"
_VARIABLE = r"(?i)\badrs?(?:_|: ?| - )?\d++\b(?!-|\.md)"  # such as `adr1`, the first line of an address


class _Language:
    def __init__(self, known: dict[str, Any]) -> None:
        self.separator: str = known.get("separator", "")
        self.imports = [re.compile(pattern, re.M) for pattern in known.get("imports", ())]
        self.member = re.compile(known.get("member", "(?!)()") + "|[{}]")
        # One pass, in which whatever starts first wins, keeps a quote in a comment from opening a string.
        forms = {
            "import": re.sub(r"\(\?P<\w+>", "(?:", "|".join(known.get("imports", ["(?!)"]))),
            "comment": "|".join(known["comments"]),
            "remark": "|".join([*known.get("docstrings", ()), r"@(?i:adrs?)\b.*"]),
            "string": "|".join(known["strings"]),
        }
        self.tokens = re.compile("|".join(f"(?P<{name}>{form})" for name, form in forms.items()), re.M)


@cache
def _language_of(suffix: str) -> _Language:
    languages = table("code")["languages"].values()
    found = (known for known in languages if suffix in known["suffixes"])
    return _Language(next(found, table("code")["any_language"]))


def _language(path: str, text: str) -> _Language:
    """By the file's suffix; for a script that has none, by the program that its first line names."""
    suffix = posixpath.splitext(path)[1][1:].lower()
    if not suffix and text.startswith("#!"):
        first_line = text.partition("\n")[0]
        named = (suffix for name, suffix in table("code")["interpreters"].items() if name in first_line)
        suffix = next(named, "")
    return _language_of(suffix)


def _program(path: str, text: str) -> str:
    """Of a notebook, what its code cells hold, each piece on the line where it is stored."""
    if not path.lower().endswith(".ipynb") or not text.startswith("{"):
        return text
    line_at, key, cell = _line_finder(text), "", ""
    lines: list[list[str]] = [[] for _ in text.split("\n")]
    for token in re.finditer(r'("(?>(?:[^"\\\n]|\\.)*)"?)( *+:)?', text):
        if token[2]:
            key = token[1]
        elif key == '"cell_type"':
            cell = token[1]
        elif (key, cell) == ('"source"', '"code"'):
            with suppress(ValueError):
                lines[line_at(token.start()) - 1] += json.loads(token[1]).splitlines()
    # Where pieces share a line, a comment would hide those after it.
    return "\n".join(
        ";".join([*(piece.partition("#")[0] for piece in pieces[:-1]), *pieces[-1:]]) for pieces in lines
    )


def reads_imports(path: str, text: str = "") -> bool:
    return bool(_language(path, text).imports)


def is_prose(path: str) -> bool:
    return path.rpartition(".")[2].lower() in table("code")["prose_suffixes"]


@cache
def describes_a_line(pattern: str) -> bool:
    """Whether an import pattern spells the statement, as `^import redis` does, and not just a name."""
    keywords = "|".join(table("code")["import_keywords"])
    bare = re.sub(r"\\[a-zA-Z]", " ", pattern)
    return bool(re.search(rf"(?<![\w/.@-])(?:{keywords})(?![\w/$-])(?=.)", bare))


def imports(path: str, text: str) -> Iterator[Import]:
    language = _language(path, text)
    if not language.imports:
        return
    text = _program(path, text)
    line_at = _line_finder(text)
    for token in language.tokens.finditer(text):
        if token.lastgroup != "import":
            continue
        statement = next(filter(None, (form.match(text, token.start()) for form in language.imports)))
        for name, start in _imported(language, statement):
            names = _with_parents(name, language.separator)
            absolute = _resolved(path, name, language.separator)
            yield Import(name, line_at(start), line_at(statement.start()), names, *absolute)


def _imported(language: _Language, statement: re.Match[str]) -> Iterator[tuple[str, int]]:
    """The full name and the position of all that a statement takes, as of `c` in `use a::{b::{c}}`."""
    name = statement.groupdict().get("module") or ""
    if name:
        yield name, statement.start("module")
    if not statement.groupdict().get("members"):
        return
    holders = [name]
    for entry in language.member.finditer(statement.string, *statement.span("members")):
        if entry[0] == "{" and len(holders) < MOST_PARENTS:
            holders.append(name)
        elif entry[0] == "}" and len(holders) > 1:
            holders.pop()
        elif entry[1]:
            holder = holders[-1][:200]
            joint = "" if not holder or holder.endswith(language.separator) else language.separator
            name = holder + joint + entry[1]
            yield name, entry.start(1)


def _with_parents(name: str, separator: str) -> tuple[str, ...]:
    parts = name.split(separator, MOST_PARENTS) if separator else [name]
    return tuple(separator.join(parts[:end]) for end in range(1, len(parts) + 1))


def _resolved(path: str, name: str, separator: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """`Import.resolved` and `Import.shared`. Any folder above the file may be the root of its imports."""
    if not name.startswith((".", "super::", "self::")):
        return (), ()
    here = path.split("/")[:-1]
    parts = name.split(separator, MOST_PARENTS)
    if separator == ".":  # Python: each dot after the first climbs one package
        climbs = len(name) - len(name.lstrip(".")) - 1
    elif separator == "::":  # Rust: a file is a module below its folder, and `src` is the crate
        module = path.removesuffix(".rs").removesuffix("/mod").removesuffix("/lib").removesuffix("/main")
        here = ["crate", *f"/{module}/".rpartition("/src/")[2].split("/")[:-1]]
        climbs = parts.count("super")
    else:
        climbs = parts.count("..")
    shared = here[: max(len(here) - climbs, 0)][-MOST_PARENTS:]
    rest = [part for part in parts if part not in ("", ".", "..", "super", "self")]
    roots = [shared[start:] for start in range(len(shared))] or [[]]
    targets = [[*root, *rest[:end]] for root in roots for end in range(1, len(rest) + 1)]
    # One word alone would be taken for a library of that name.
    resolved = tuple(separator.join(target) for target in targets if len(target) > 1)
    return resolved, tuple(map(separator.join, filter(None, roots)))


def _line_finder(text: str) -> Callable[[int], int]:
    breaks = [match.start() for match in re.finditer("\n", text)]
    return lambda position: bisect_left(breaks, position) + 1


def comments(path: str, text: str, kinds: tuple[str, ...] = ("comment",)) -> dict[int, str]:
    """The text of the comments on each line that has any. "remark" adds docstrings and annotations."""
    found: dict[int, str] = {}
    text = _program(path, text)
    line_at = _line_finder(text)
    for token in _language(path, text).tokens.finditer(text):
        if token.lastgroup in kinds:
            for number, line in enumerate(token[0].split("\n"), line_at(token.start())):
                found[number] = found.get(number, "")[:LONG_LINE] + line
    return found


def waivers(path: str, text: str) -> Iterator[Waiver]:
    """Each comment of the form `sdd-allow ADR-0007: why`."""
    if "sdd-allow" not in text:
        return
    lines = _program(path, text).split("\n")
    for number, comment in comments(path, text).items():
        if match := re.search(_WAIVER, comment[:LONG_LINE]):
            alone = lines[number - 1].lstrip(" \t{").startswith(comment.lstrip(" \t{")[:8])
            yield Waiver(match[1], _real_reason(match[2] or ""), number, alone)


def _real_reason(written: str) -> str:
    """The reason; or nothing, if it has only the words of a placeholder, such as "the reason" or "TODO"."""
    telling = set(words(written)).difference(table("code")["placeholder_words"])
    return written.strip() if len("".join(telling)) > 2 else ""


def mentions(text: str) -> Iterator[Mention]:
    """The lines that may cite a spec: by a path, a numbered folder's name or an ID."""
    for number, line in enumerate(text.split("\n"), 1):
        if ("-" in line or ".md" in line or "specs/" in line) and len(line) < LONG_LINE:
            names = re.findall(_SPEC_NAME, line)
            ids = [name for name in cited_ids(line) if "-" in name]
            if names or ids:
                yield Mention(number, tuple(name.rstrip("./") for name in names), tuple(ids))


def citations(text: str, prefixes: tuple[str, ...] = ()) -> Iterator[Citation]:
    """Each record that the text mentions: an ADR's number, a file, or an ID with one of the prefixes."""
    other_ids = rf"(?<![\w-])(?:{'|'.join(prefixes) or '(?!)'})-\d{{1,5}}\b"
    signs = ("adr", ".md", *(f"{prefix.lower()}-" for prefix in prefixes))
    may_cite = re.compile("|".join(map(re.escape, signs)))
    lines = text.split("\n")
    for number, lowered in enumerate(text.lower().split("\n"), 1):
        if not may_cite.search(lowered):
            continue
        line = re.sub(_VARIABLE, _unless_variable, lines[number - 1])
        refs = adr_refs(line) + re.findall(other_ids, line)
        for first, more in re.findall(_ANNOTATION, line):
            refs += [str(int(digits)) for digits in (first, *more.replace(",", " ").split())]
        parts = tuple(name for name in cited_ids(line) if name not in refs) if refs else ()
        yield from (Citation(ref, number, parts) for ref in dict.fromkeys(refs))


def _unless_variable(name: re.Match[str]) -> str:
    """A name without a hyphen or a space cites a record only in capitals, and in a comment."""
    before = name.string[max(name.start() - LONG_LINE, 0) : name.start()]
    return name[0] if name[0].startswith("ADR") and comments("", before) else ""
