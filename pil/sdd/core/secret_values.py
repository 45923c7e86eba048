"""What the redactor looks for: the rules of `knowledge/secrets.toml`, and which values count as secrets."""

import re
from functools import cache
from typing import NamedTuple

from sdd.core.knowledge import table, tables


class Rule(NamedTuple):
    name: str
    keywords: str
    pattern: str
    value: str = ""
    in_long_word: bool = False

    def expanded(self) -> str:
        """The pattern with its `{{parts}}` filled in."""
        pattern = self.pattern
        for name, part in table("secrets")["parts"].items():
            pattern = pattern.replace("{{" + name + "}}", part)
        return pattern


def rules() -> list[Rule]:
    tokens = [
        Rule(name, keywords, "(?a){{start}}(?:" + pattern + r")[\w-]*+", "any", in_long_word=True)
        for name, (keywords, pattern) in table("secrets")["tokens"].items()
    ]
    return tokens + [Rule(name, **keys) for name, keys in table("secrets")["contexts"].items()]


def words(*concepts: str, language: str | None = None) -> list[str]:
    """As they are spelled, since a secret is looked for in text that keeps its accents."""
    files = tables("languages")
    sections = [files[code].get("secrets", {}) for code in ([language] if language else files)]
    listed = ",".join(section.get(concept, "") for section in sections for concept in concepts)
    return [word.strip() for word in listed.split(",") if word.strip()]


def any_word(*concepts: str, language: str | None = None) -> str:
    """A regular expression for one of those words."""
    longest_first = sorted(words(*concepts, language=language), key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)).replace(r"\*", r"\w{0,100}")
    return f"(?:{choices or '(?!)'})"


MARK = "[REDACTED]"
# Most of the redactor's patterns are never needed, so each waits for its first use.
compiled = cache(re.compile)

_HARMLESS = table("secrets")["harmless"]
_SAMPLES = (
    rf"(?i:{any_word('sample_start')}[-_ ]\D*$)",
    rf"(?i:.*(?:{any_word('sample_part')}|[-_]{any_word('sample_end')}$))",
    rf"(?i:{any_word('sample')}$)",
)
_QUANTITY = rf"(?i:[~<>≥≤]?=?\d{{1,4}}(?:[-–]\d{{1,4}})?\+?-?{any_word('unit')})$"
_PLACEHOLDER = "|".join([*_HARMLESS["placeholders"], *_SAMPLES])
_CODE = "|".join(_HARMLESS["code"])
_TERM = "|".join([*_HARMLESS["terms"], _QUANTITY])  # words with digits that prose about secrets is full of
_DESCRIPTIONS = frozenset(words("description"))
_PLAIN_WORD = r"[^\W\d]+(?:[-/'’ ][^\W\d]+)*\??$"


def is_secret(value: str, kind: str) -> bool:
    """`kind` says how much the context has shown already.

    any: only a secret stands here.    literal: a word here is a secret too, unless it is code.
    password: it must be more than a word.    token: it must also be too long to be anything else.
    random: it must look made by a machine.
    """
    if not value.replace(MARK, "").strip("\"'`*.,;:)]} ") or re.match(_PLACEHOLDER, value):
        return False
    if kind == "any":
        return True
    if kind == "random":
        return _random(value)
    if value.lower() in _DESCRIPTIONS or re.match(_TERM, value):
        return False
    if re.match(_CODE, value) and not _random(value):
        return False
    if re.match(_PLAIN_WORD, value.removesuffix(":") if kind == "token" else value):  # or a label
        return len(value) >= 4 if kind == "literal" else _random(value)
    if value.isdigit():
        return len(value) >= (10 if kind == "token" else 4)
    if kind == "token" and not value.isascii():
        return False
    return len(value) >= (6 if kind == "token" else 4) and bool(re.search(r"[A-Za-z0-9]", value))


def _random(value: str) -> bool:
    """Whether it holds a long run of letters that no one would have typed as a name."""
    for run in re.findall(r"[A-Za-z0-9]{16,}", value):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)
        is_one_long_piece = len(pieces) == 1 and len(run) >= 24
        if len(run) < 3 * len(pieces) or is_one_long_piece or re.fullmatch("[a-f0-9]+", run):
            return True
    return False
