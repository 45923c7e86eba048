"""What a source file imports, waives and cites. The syntax is in `knowledge/code.toml`; no code is run."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from sdd.core.knowledge import table
from sdd.read.model.code import Citation, Import, Mention, Waiver
from sdd.read.model.ids import adr_refs, cited_ids

MOST_PARENTS = 12
LONG_LINE = 2000  # characters; no person wrote a longer one
_WAIVER = r"sdd-allow[ \t]++((?:[\w.-]++:(?=\S))?[\w./-]++(?: \d++)?)[ \t]*+(?::(.*))?"
_ANNOTATION = r"(?i)@adrs?[ (\"']{1,3}(\d{1,5})\b((?:, ?\d{1,5}\b){0,20})"
_SPEC_NAME = r"(?<![\w./:-])(?:[\w.-]++(?:/[\w.-]++)++|\d{2,4}-[a-z][\w-]++)"


class _Language:
    def __init__(self, known: dict[str, Any]) -> None:
        self.separator: str = known.get("separator", "")
        self.imports = [re.compile(pattern, re.M) for pattern in known["imports"]]
        self.member = re.compile(known.get("member", "(?!)()") + "|[{}]")
        # One pass, in which whatever starts first wins, keeps a quote in a comment from opening a string.
        imports = re.sub(r"\(\?P<\w+>", "(?:", "|".join(known["imports"]))
        comments, strings = "|".join(known["comments"]), "|".join(known["strings"])
        self.tokens = re.compile(f"(?P<import>{imports})|(?P<comment>{comments})|(?P<string>{strings})", re.M)

    def parents(self, name: str) -> tuple[str, ...]:
        parts = name.split(self.separator, MOST_PARENTS) if self.separator else []
        return tuple(self.separator.join(parts[:end]) for end in range(1, len(parts)))


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


@cache
def _language(suffix: str) -> _Language | None:
    languages = table("code")["languages"].values()
    return next((_Language(known) for known in languages if suffix in known["suffixes"]), None)


def reads_imports(path: str) -> bool:
    return _language(_suffix(path)) is not None


def is_prose(path: str) -> bool:
    return _suffix(path) in table("code")["prose_suffixes"]


def describes_a_line(pattern: str) -> bool:
    """Whether an import pattern spells the statement, as `^import redis` does, and not just a name."""
    keywords = "|".join(table("code")["import_keywords"])
    bare = re.sub(r"\\[a-zA-Z]", " ", pattern)
    return bool(re.search(rf"(?<![\w/.@-])(?:{keywords})(?![\w/$-])(?=.)", bare))


@lru_cache(maxsize=4096)  # each rule asks again
def imports(path: str, text: str) -> list[Import]:
    language = _language(_suffix(path))
    return list(_imports(language, text)) if language else []


def _imports(language: _Language, text: str) -> Iterator[Import]:
    line_at = _line_finder(text)
    for token in language.tokens.finditer(text):
        if token.lastgroup != "import":
            continue
        statement = next(filter(None, (form.match(text, token.start()) for form in language.imports)))
        first_line = line_at(statement.start())
        module = statement.groupdict().get("module") or ""
        if module:
            yield Import(module, line_at(statement.start("module")), first_line, language.parents(module))
        if statement.groupdict().get("members"):
            for name, start in _members(language, module, statement):
                yield Import(name, line_at(start), first_line, language.parents(name))


def _members(language: _Language, module: str, statement: re.Match[str]) -> Iterator[tuple[str, int]]:
    """The full name and the position of each entry, as of `c` in `use a::{b::{c}}`."""
    holders, name = [module], module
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


def _line_finder(text: str) -> Callable[[int], int]:
    breaks = [match.start() for match in re.finditer("\n", text)]
    return lambda position: bisect_left(breaks, position) + 1


def without_strings(path: str, text: str) -> str:
    """The text with its string literals emptied, and every line where it was."""
    language = _language(_suffix(path))
    if language is None:
        return text
    return language.tokens.sub(
        lambda token: "\n" * token[0].count("\n") if token.lastgroup == "string" else token[0], text
    )


def outside_data(path: str, text: str) -> str:
    """What its authors say, with every line where it was. In an unknown language, that is the comments."""
    if reads_imports(path):
        return without_strings(path, text)
    openers = tuple(table("code")["comment_openers"])
    lines = text.split("\n")
    return "\n".join(
        line if any(word.startswith(openers) for word in line.partition('"')[0].split()) else ""
        for line in lines
    )


def waivers(path: str, text: str) -> list[Waiver]:
    """Each comment of the form `sdd-allow ADR-0007: the reason`."""
    if "sdd-allow" not in text:
        return []
    found = []
    openers = table("code")["comment_openers"]
    for number, line in enumerate(without_strings(path, text).split("\n"), 1):
        for match in re.finditer(_WAIVER, line):
            before = line[: match.start()]
            if any(opener in before for opener in openers):
                reason = re.split(r"\*/|-->|#\}", match[2] or "")[0].strip()
                alone = before.lstrip(" \t{").startswith(tuple(openers))
                found.append(Waiver(match[1], reason if re.search(r"\w", reason) else "", number, alone))
            break
    return found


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
        line = lines[number - 1]
        refs = adr_refs(line) + re.findall(other_ids, line)
        for first, more in re.findall(_ANNOTATION, line):
            refs += [str(int(digits)) for digits in (first, *re.findall(r"\d+", more))]
        parts = tuple(name for name in cited_ids(line) if name not in refs) if refs else ()
        yield from (Citation(ref, number, parts) for ref in dict.fromkeys(refs))
