"""IDs, ADR references and file paths, as people write them in text."""

import re
from functools import lru_cache

from sdd.model.formats import SUFFIX_PATTERN

_PREFIX = r"(?:[A-Z][A-Z0-9]{0,7}(?:-[A-Z][A-Z0-9]{0,11}){0,2}-|(?:T|D|R|RF|RNF|RN|FR|NFR|US|AC|CA|SC))"
_NUMBER = r"\d{1,4}(?:[.-]\d{1,3}){0,2}[a-z]?"
ID = rf"{_PREFIX}{_NUMBER}(?!\w)"
_CITATION = (
    rf"(?=[A-Z])(?<![\w-])({_PREFIX})({_NUMBER})(?!\w)"
    rf"(?:[*`]{{0,2}} ?(?:\.\.\.?|…|–|through|thru|to|até|a) ?[*`]{{0,2}}\1(\d{{1,4}})(?!\w)"
    r"|(?:\.\.\.?|…|–)(\d{1,4})(?!\w)|((?:/\d{1,4}(?!\w)){1,20}))?"
)
_STANDARDS = frozenset(
    ("SHA-", "UTF-", "ISO-", "RFC-", "AES-", "BIP-", "CVE-", "CWE-", "TLS-", "ADR-", "GPT-")
)
_ADR = (
    r"(?:\[[^\[\]\n]{0,200}\]\()?(?<![\w./-])"
    rf"((?:[\w.-]{{1,80}}/){{0,8}}(?i:adr[-_]?\d|\d{{3}})[\w.%-]{{0,200}}?{SUFFIX_PATTERN})"
    r"|\b(?i:ADRs?)[-_ #:]{0,3}(\d{1,5})\b((?:(?:, ?| ?/ ?| and | e | & )0\d{2,3}\b){0,20})"
)
_NUMBERED_FILE = re.compile(rf"\d(?<![\w.-]\d)\d\d[\w.%-]{{0,200}}?{SUFFIX_PATTERN}")
_SUFFIX = re.compile(SUFFIX_PATTERN)
_SUFFIXES = frozenset(
    """py pyi rs go ts tsx js jsx mjs cjs java kt swift rb php cs c h cc cpp sql sh md mdx json yaml yml toml
    html css scss vue svelte proto tf ex exs prisma graphql xml j2""".split()
)
MAX_RANGE = 200
MAX_EXPANDED = 20_000  # IDs in one text; after that, a range stands for its two ends


def cited_ids(text: str) -> list[str]:
    """Each ID once, in order, with `RF-04..RF-06` and `D-01/02` expanded."""
    found: list[str] = []
    for prefix, first, last, bare_last, others in (
        re.findall(_CITATION, text) if re.search(r"[A-Z]-?\d", text) else ()
    ):
        if prefix in _STANDARDS:
            continue
        numbers = [first, *others.split("/")[1:]]
        last = last or bare_last
        if (
            last
            and first.isdecimal()
            and 0 < int(last) - int(first) <= MAX_RANGE
            and len(found) < MAX_EXPANDED
        ):
            numbers = [str(number).zfill(len(first)) for number in range(int(first), int(last) + 1)]
        elif last:
            numbers.append(last)
        found += [prefix + number for number in numbers]
    return list(dict.fromkeys(found))


def id_key(name: str) -> str:
    """The same for every spelling of one ID: `D-1`, `d01` and `D-01`."""
    return "-".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.upper()))


@lru_cache(maxsize=1)
def _leading() -> re.Pattern[str]:
    return re.compile(rf"[*_`\[ ]{{0,6}}({ID})")


def leading_id(text: str) -> str:
    """The ID that a statement opens with, whatever emphasis is around it."""
    match = _leading().match(text)
    return match[1] if match and not match[1].startswith(tuple(_STANDARDS)) else ""


def adr_refs(text: str) -> list[str]:
    """Each mention of an ADR: its file as written, or else its number without leading zeros."""
    refs = []
    lines = (
        line
        for line in text.split("\n")
        if "adr" in line.lower() or (_SUFFIX.search(line) and _NUMBERED_FILE.search(line))
    )
    for file, number, more in re.findall(_ADR, "\n".join(lines)):
        refs += [file] if file else [str(int(digits)) for digits in (number, *re.findall(r"\d+", more))]
    return refs


def named_paths(text: str) -> list[str]:
    """The files, folders and globs that the text names."""
    if "/" not in text and "`" not in text:
        return []
    likely = " ".join(
        dict.fromkeys([word for word in text.split() if "/" in word or ("`" in word and "." in word)])
    )
    found = (
        _as_path(word, bool(opened and closed))
        for opened, word, closed in re.findall(r"(`?)([\w@.*/:#-]+)(`?)", likely)
    )
    return list(dict.fromkeys(filter(None, found)))


@lru_cache(maxsize=4096)
def _as_path(word: str, in_code: bool) -> str:
    if "://" in word or len(word) > 200:
        return ""
    bold = word.startswith("**") and not word.startswith("**/")
    path = re.split("[:#]", word.strip("*") if bold else word)[0].lstrip("@").rstrip(".").removeprefix("./")
    is_file = "." in path[1:] and path.rpartition(".")[2] in _SUFFIXES
    return path if path[:1] != "/" and is_file + in_code + ("/" in path) > 1 else ""
