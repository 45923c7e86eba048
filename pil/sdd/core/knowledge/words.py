"""The words for a concept, from the language files. `languages/en.toml` lists and explains the concepts."""

import re
from collections.abc import Iterable
from functools import cached_property

from sdd.core.knowledge import tables
from sdd.core.text import fold, is_unspaced

ENGLISH = "en"
_WRITTEN = (ENGLISH, "pt")  # the languages that sdd writes in, too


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
