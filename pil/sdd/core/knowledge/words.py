"""The words for a concept, and patterns written over concepts, as in `{drop} {the} {decision}`.

So no rule spells a word. `languages/en.toml` lists and explains the concepts.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from sdd.core.knowledge import tables
from sdd.core.text import fold, is_unspaced

ENGLISH = "en"
_WRITTEN = (ENGLISH, "pt")  # the languages that sdd writes in, too


# In a pattern, a concept of these groups goes by its name alone. Any other needs its group: `{units.phase}`.
_GROUPS = ("grammar", "context_file", "plans", "delivery", "reviews")
# Parts of patterns: "a later phase" or "v2", and the same after "in", "for" or "until".
NEXT_RELEASE = (
    r"(?:(?:{a} |{the} )?(?:{next} {release}(?!')|{release} {next}|{next_release}(?![/-]|\.\d| \w)))"
)
IN_NEXT_RELEASE = "(?:{in} " + NEXT_RELEASE + ")"


def languages() -> list[str]:
    """The codes of the languages that documents are read in, English first. In a tie, the earlier wins."""
    return list(dict.fromkeys([*_WRITTEN, *tables("languages")]))


class Words:
    """One concept's phrases in one language, or in all. They match text that has been through `fold`."""

    def __init__(self, concept: str, language: str | None = None) -> None:
        self.concept = concept  # such as "wording.normative"
        self.language = language

    @cached_property
    def phrases(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(fold, self._spelled)))

    @cached_property
    def pattern(self) -> str:
        """A regular expression for any of the phrases, to be used inside a larger one."""
        return _any_of(self.phrases)

    @cached_property
    def as_written(self) -> str:
        """Like `pattern`, for text that keeps its accents. Match it without regard to case."""
        return _any_of({*self.phrases, *self._spelled})

    @cached_property
    def _spelled(self) -> list[str]:
        group, name = self.concept.split(".")
        files = tables("languages")
        if name not in files[ENGLISH][group]:
            raise KeyError(f"languages/{ENGLISH}.toml has no {self.concept}")
        codes = [self.language] if self.language else languages()
        listed = ",".join(files[code].get(group, {}).get(name, "") for code in codes)
        return [" ".join(phrase.split()) for phrase in listed.split(",") if phrase.strip()]

    @cached_property
    def _whole_words(self) -> re.Pattern[str]:
        """Where a script has no spaces, nothing shows where a word ends, so a phrase may stand anywhere."""
        spaced = _any_of(phrase for phrase in self.phrases if not is_unspaced(phrase))
        return re.compile(rf"(?<!\w){spaced}(?!\w)|{_any_of(filter(is_unspaced, self.phrases))}")

    @cached_property
    def _starred(self) -> re.Pattern[str]:
        return re.compile(_any_of(phrase for phrase in self.phrases if "*" in phrase))

    @cached_property
    def _exact(self) -> frozenset[str]:
        return frozenset(self.phrases)

    def search(self, folded: str) -> re.Match[str] | None:
        """The first of the phrases in the text."""
        return self._whole_words.search(folded)

    def findall(self, folded: str) -> list[str]:
        return self._whole_words.findall(folded)

    def opens(self, folded: str) -> bool:
        """Whether the text starts with one of the phrases."""
        return bool(self._whole_words.match(folded))

    def __contains__(self, folded: str) -> bool:
        """Whether the text is one of the phrases, and nothing more."""
        return folded in self._exact or bool(self._starred.fullmatch(folded))


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(_as_pattern, longest_first)) or '(?!)'})"


def _as_pattern(phrase: str) -> str:
    """A star on a word stands for any more letters, and a star by itself for any other words."""
    pattern = re.escape(phrase).replace(r"\ ", " ")
    pattern = re.sub(r"^\\\* ", "(?:.{1,200} )?", pattern)
    pattern = pattern.replace(r" \*", "(?: .{1,200})?")
    return pattern.replace(r"\*", r"\w{0,40}")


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


def plain(text: str) -> str:
    """Folded, on one line and without emphasis: the form that phrases are matched against."""
    return " ".join(re.sub(r"[*`]", "", fold(text)).replace("’", "'").split())
