"""Patterns written over concepts, as in `{drop} {the} {decision}`, so that no rule spells a word."""

import re
from functools import cache

from sdd.core.knowledge import tables
from sdd.core.knowledge.words import ENGLISH, Words
from sdd.core.text import fold

# A concept of these groups goes by its name alone. Any other needs its group: `{units.phase}`.
_GROUPS = ("grammar", "context_file", "plans", "delivery", "reviews")


def words_for(concept: str) -> Words:
    for group in _GROUPS:
        if concept in tables("languages")[ENGLISH][group]:
            return Words(f"{group}.{concept}")
    return Words(concept)


def as_written(concept: str) -> str:
    """A regular expression for the concept's phrases in any case, and with or without accents."""
    return f"(?i:{words_for(concept).as_written})"


class Phrase:
    """Alternative templates. They are compiled on first use, because most runs need few of them."""

    def __init__(self, *templates: str) -> None:
        self._template = "|".join(templates)

    def search(self, text: str) -> re.Match[str] | None:
        return _compiled(self._template).search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return _compiled(self._template).match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return _compiled(self._template).fullmatch(text)

    def all_in(self, text: str) -> list[re.Match[str]]:
        return list(_compiled(self._template).finditer(text))

    def split(self, text: str) -> list[str]:
        return _compiled(self._template).split(text)


@cache
def _compiled(template: str) -> re.Pattern[str]:
    """The regular expression in which each `{concept}` stands for one of its phrases, as whole words."""
    expanded = re.sub(r"\{([a-z_.]+)\}", lambda name: rf"(?:\b{words_for(name[1]).pattern}\b)", template)
    return re.compile(expanded)


# Parts of templates: "a later phase" or "v2", and the same after "in", "for" or "until".
NEXT_RELEASE = (
    r"(?:(?:{a} |{the} )?(?:{next} {release}(?!')|{release} {next}|{next_release}(?![/-]|\.\d| \w)))"
)
IN_NEXT_RELEASE = "(?:{in} " + NEXT_RELEASE + ")"


def plain(text: str) -> str:
    """Folded, on one line and without emphasis: the form that phrases are matched against."""
    return " ".join(re.sub(r"[*`]", "", fold(text)).replace("’", "'").split())
