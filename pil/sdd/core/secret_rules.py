"""The rules of `knowledge/secrets.toml`, and the language files' words for secrets."""

import re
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
