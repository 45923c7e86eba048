"""IDs, ADR references and file paths, as people write them in text."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from sdd.core.knowledge.words import as_written
from sdd.core.text import natural_key
from sdd.read.model.formats import SUFFIX_PATTERN

# The usual forms, which can be told from all other prose.
_PREFIX = r"(?:[A-Z][A-Z0-9]{0,7}(?:-[A-Z][A-Z0-9]{0,11}){0,2}-|(?:T|D|R|RF|RNF|RN|FR|NFR|US|AC|CA|SC))"
ID = rf"{_PREFIX}\d{{1,4}}(?:[.-]\d{{1,3}}){{0,2}}[a-z]?(?!\w)"
_LEADING_ID = rf"[*_`\[ ]{{0,6}}({ID})"
SHORT_ID = r"[A-Z]{1,4}-\d+\b"  # enough to start a new statement in the middle of a paragraph
TASK_ID = r"(?:T|TASK|TSK)-?\d{1,4}(?:\.\d+)*[a-z]?"
TASK_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,3}"
# Every form that people give an ID, such as D-LEDGER-SUM. These count only where a document declares them.
_SEGMENT = r"-(?!D-\d)[A-Z\d][A-Za-z\d]{0,20}+(?>(?:\.\d{1,3}+){0,3})"
_FAMILY = r"(?:[A-Z][A-Z\d]{0,14}+(?:\.\d{1,2}+)?[a-z]?|d(?=-\d))(?:(?:-[a-z]{1,20}+){1,3}(?=-\d))?"
ANY_ID = (
    rf"(?:{_FAMILY}(?>(?:{_SEGMENT}){{1,5}})|[A-Z]{{1,4}}+\d{{1,4}}+[a-z]?(?:\.\d{{1,3}}+){{0,2}})(?![^\W_])"
)
_BARE_NUMBER = r"\d{1,4}[a-z]?(?![\w%]|[.-]\d)"  # the end of D-01..03 or D-01/02
_LAST_NUMBER = r"\d{1,4}[a-z]?$"
_HYPHENS = str.maketrans("‐‑−", "---")
_STANDARDS = ("SHA-", "UTF-", "ISO-", "RFC-", "AES-", "BIP-", "CVE-", "CWE-", "TLS-", "ADR-", "GPT-")
_PART_OF_ID = re.compile(r"[A-Z](?:-?\d|(?<=D)-[A-Z])")
_ADR = (
    r"(?:\[[^\[\]\n]{0,200}\]\()?(?<![\w./-])"
    rf"((?:[\w.-]{{1,80}}/){{0,8}}(?i:adr[-_]?\d|\d{{3}})[\w.%-]{{0,200}}?{SUFFIX_PATTERN})"
    r"|(?<![\w-])([A-Za-z][\w-]{0,39}+:(?i:ADR)-\d{1,5})\b"
    r"|(?a:\b)(?i:ADRs?)[-_ #:]{0,3}(\d{1,5})(?a:\b)((?:(?:, ?| ?/ ?| and | e | & )0\d{2,3}\b){0,20})"
)
_NUMBERED_FILE = re.compile(rf"[0-9](?<![\w.-].)[0-9]{{2}}[\w.%-]{{0,200}}?{SUFFIX_PATTERN}")
_SUFFIX = re.compile(SUFFIX_PATTERN)
_SUFFIXES = frozenset(
    """py pyi rs go ts tsx js jsx mjs cjs java kt swift rb php cs c h cc cpp sql sh md mdx json yaml yml toml
    html css scss vue svelte proto tf ex exs prisma graphql xml j2""".split()
)
MAX_RANGE = 200
MAX_EXPANDED = 20_000  # IDs in one text; after that, a range stands for its two ends


class IdRun(NamedTuple):
    """IDs that stand together, such as `D-01, D-03..D-05`."""

    start: int
    end: int
    parts: tuple[tuple[str, str], ...]  # the first and last ID of each range, as written; a single ID is both

    @property
    def keys(self) -> set[str]:
        """Of the IDs that are written out."""
        return {citation_key(end) for part in self.parts for end in part}

    @property
    def has_range(self) -> bool:
        return any(first != last for first, last in self.parts)

    def names(self, written: str) -> bool:
        wanted = citation_key(written)
        return any(_within(wanted, citation_key(first), citation_key(last)) for first, last in self.parts)


class _Grammar(NamedTuple):
    id: re.Pattern[str]
    range_end: re.Pattern[str]
    sibling: re.Pattern[str]
    joiner: re.Pattern[str]


@cache
def _grammar() -> _Grammar:
    to_id = rf" ?(?:\.{{2,3}}|…|–) ?|-| {as_written('wording.through')} "
    to_number = rf"\.{{2,3}}|…|–| {as_written('through')} "
    return _Grammar(
        id=re.compile(rf"(?=[A-Zd])(?<![^\W_])(?<![^\W_]-){ANY_ID}"),
        range_end=re.compile(
            rf"[*`]{{0,2}}(?:(?:{to_id})[*`]{{0,2}}(?P<id>{ANY_ID})|(?:{to_number})(?P<number>{_BARE_NUMBER}))"
        ),
        sibling=re.compile(rf"/({_BARE_NUMBER})"),
        joiner=re.compile(rf"[\s,/&+*`]{{0,8}}(?:{as_written('and')}[\s*`]{{1,4}})?"),
    )


def id_runs(text: str) -> Iterator[IdRun]:
    grammar, at = _grammar(), 0
    while match := grammar.id.search(text, at):
        start, parts = match.start(), []
        while match:
            first = last = match[0]
            at = match.end()
            if end := grammar.range_end.match(text, at):
                last, at = end["id"] or re.sub(_LAST_NUMBER, end["number"], first), end.end()
            parts.append((first, last))
            while sibling := grammar.sibling.match(text, at):
                other, at = re.sub(_LAST_NUMBER, sibling[1], first), sibling.end()
                parts.append((other, other))
            joiner = grammar.joiner.match(text, at)
            match = grammar.id.match(text, joiner.end()) if joiner else None
        yield IdRun(start, at, tuple(parts))


def _within(wanted: str, first: str, last: str) -> bool:
    if wanted in (first, last):
        return True
    families = {re.sub(r"\d[\d.]{0,20}[A-Z]?$", "", one) for one in (wanted, first, last)}
    return len(families) == 1 and natural_key(first) <= natural_key(wanted) <= natural_key(last)


def cited_ids(text: str, *, worded: bool = False) -> list[str]:
    """Each ID of a usual form once, in order, with `RF-04..RF-06` and `D-01/02` expanded.

    With `worded`, also a decision's ID that is made of words.
    """
    found: list[str] = []
    if not (text := "\n".join(filter(_PART_OF_ID.search, text.split("\n")))):
        return found
    for run in id_runs(text):
        if re.fullmatch(r"[^\W_]_", text[max(0, run.start - 2) : run.start]):
            continue  # the end of a name in code, such as test_AC1
        for first, last in run.parts:
            found += _expanded(first, last) if len(found) < MAX_EXPANDED else (first, last)
    kept = (each if worded and re.match(r"(?:D|DEC)-[A-Z]{2}", each) else leading_id(each) for each in found)
    return list(dict.fromkeys(filter(None, kept)))


def _expanded(first: str, last: str) -> list[str]:
    prefix = first.rstrip("0123456789")
    low, high = first.removeprefix(prefix), last.removeprefix(prefix)
    if low and high.isdecimal() and 0 < int(high) - int(low) <= MAX_RANGE:
        return [prefix + str(number).zfill(len(low)) for number in range(int(low), int(high) + 1)]
    return [first, last]


def is_decision_id(written: str) -> bool:
    """D-01, D4-01, DEC-01, AD-01 or D-LEDGER-SUM; not RF-01 or D-Bus."""
    family = re.match(r"(?:[Dd]|DEC[A-Z]*|[A-Z]D)(?![A-Z])", written)
    return bool(family and re.search(r"\d|-[A-Z]{2}", written))


def plain_hyphens(text: str) -> str:
    """Word processors and autocorrect swap the hyphen of an ID for a look-alike."""
    return text if text.isascii() else re.sub(r"(?<=\bD)[–—](?=\d)", "-", text.translate(_HYPHENS))


@lru_cache(maxsize=4096)
def citation_key(written: str) -> str:
    """D-1, D-01 and D01 cite one ID. D1 does not: documents use it for their own lists."""
    hyphened = re.sub(r"^([A-Z]+)(?=\d\d+[A-Z]?$)", r"\1-", written.upper())
    return re.sub(r"(?<!\d)0+(?=\d)", "", hyphened)


def id_key(name: str) -> str:
    """The same for every way to type one ID: `D-1`, `d01` and `D-01`."""
    return "-".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.upper()))


def leading_id(text: str) -> str:
    """The ID that a statement opens with, whatever emphasis is around it."""
    match = re.match(_LEADING_ID, text)
    return match[1] if match and not match[1].startswith(_STANDARDS) else ""


def part_named(heading: str) -> str:
    """The ID or number by which a section is cited, as in "ADR-4 D7" or "ADR-4 §3.2"."""
    numbered = re.match(r"(\d{1,2}(?:\.\d{1,2}){0,2})[.)]? ", heading)
    return leading_id(heading) or (numbered[1] if numbered else "")


def citing_lines(text: str) -> Iterator[tuple[int, str]]:
    """The few lines that may cite an ADR, with their numbers. This is far quicker than the pattern."""
    has_word = "adr" in text.lower()
    for number, line in enumerate(text.split("\n"), 1):
        if (has_word and "adr" in line.lower()) or (_SUFFIX.search(line) and _NUMBERED_FILE.search(line)):
            yield number, line


def adr_refs(text: str) -> list[str]:
    """Each mention of an ADR: its file or `org:ADR-7` as written, or its number without leading zeros."""
    refs = []
    for file, shared, number, more in re.findall(_ADR, "\n".join(line for _, line in citing_lines(text))):
        if file or shared:
            refs.append(file or shared)
        else:
            refs += [str(int(digits)) for digits in (number, *re.findall(r"\d+", more))]
    return refs


def named_paths(text: str) -> list[str]:
    """The files, folders and globs that the text names."""
    found: list[str] = []
    for word in text.split() if "/" in text or "`" in text else ():
        if "/" in word or ("`" in word and "." in word):
            found += _paths_in_word(word)
    return list(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def _paths_in_word(word: str) -> list[str]:
    runs = re.findall(r"(`?)([\w@.*/:#-]+)(`?)", word)
    return list(filter(None, (_as_path(run, bool(opened and closed)) for opened, run, closed in runs)))


def _as_path(word: str, in_code: bool) -> str:
    if "://" in word or len(word) > 200:
        return ""
    bold = word.startswith("**") and not word.startswith("**/")
    path = re.split("[:#]", word.strip("*") if bold else word)[0].lstrip("@").rstrip(".").removeprefix("./")
    is_file = "." in path[1:] and path.rpartition(".")[2] in _SUFFIXES
    return path if path[:1] != "/" and is_file + in_code + ("/" in path) > 1 else ""


def id_prefix(id: str) -> str:
    """What stands before the number: `RF-` for RF-01."""
    return re.split(r"\d", id)[0]
