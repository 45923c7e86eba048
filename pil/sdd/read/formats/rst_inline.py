"""reStructuredText's inline markup as Markdown's. Emphasis is the same in both."""

import re

_MARKUP = re.compile(
    r"``(?P<literal>[^`].{0,500}?)``"
    r"|(?::(?P<role>[\w:+.-]{1,40}):)?`(?P<text>[^`]{1,500}+)`(?P<link>__?)?"
    r"|(?<![\w./-])(?P<name>[^\W_]{1,60}+(?:[-.][^\W_]{1,60}+){0,5})_(?![\w-])"
    r"| ?\[(?:\d{1,4}|#[\w-]{0,40}|\*)\]_",  # a footnote's mark
    re.S,
)
_TARGET = re.compile(r" *+\.\. _`?([^:`]{1,200}+)`?: ++(\S++)")
_PROSE_ROLES = (
    "ref",
    "term",
    "abbr",
    "emphasis",
    "strong",
    "sub",
    "sup",
    "guilabel",
    "dfn",
    "numref",
    "download",
)
_NUMBERED_ROLES = ("pep", "rfc")


class Inline:
    """One document's converter, which knows where its named links lead."""

    def __init__(self, lines: list[str]) -> None:
        found = filter(None, map(_TARGET.fullmatch, lines))
        self.targets = {_name(match[1]): match[2][:500] for match in found}

    def as_markdown(self, text: str) -> str:
        return _MARKUP.sub(self._replace, text)

    def _replace(self, match: re.Match[str]) -> str:
        if match["literal"]:
            return f"`{match['literal']}`"
        if name := match["name"]:
            return self._link(name, "") if _name(name) in self.targets else match[0]
        if not match["text"]:
            return ""
        label, target = _label_and_target(match["text"])
        role = (match["role"] or "").lower()
        if match["link"]:
            return self._link(label, target)
        if role == "doc":
            return self._link(label, f"{target or label}.rst")
        if role in _NUMBERED_ROLES and not target:
            return f"{role.upper()} {label}"
        if role in _PROSE_ROLES + _NUMBERED_ROLES:
            return label
        if not role:
            return match[0]
        return f"`{label.lstrip('~!')}`"

    def _link(self, label: str, target: str) -> str:
        if not target or target.endswith("_"):
            target = self.targets.get(_name(target[:-1] or label), "")
        return f"[{label}]({target})" if target else label


def _label_and_target(text: str) -> tuple[str, str]:
    label, bracket, target = text.rpartition("<")
    if not bracket or not target.endswith(">"):
        return text, ""
    target = "".join(target[:-1].split())
    return " ".join(label.split()) or target, target


def _name(text: str) -> str:
    return " ".join(text.lower().split())
