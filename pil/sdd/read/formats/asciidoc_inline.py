"""AsciiDoc's inline markup as Markdown's."""

import re
from collections.abc import Mapping

MAX_REFERENCES = 50  # expanded in one block, since each makes the text longer
_REFERENCE = re.compile(r"\{([\w-]{1,60}+)\}")
_BUILT_IN = {"nbsp": " ", "sp": " ", "empty": "", "zwsp": "", "plus": "+", "vbar": "|", "cpp": "C++"}
_MARKUP = re.compile(
    r"`\+{0,3}(?P<code>[^`]{1,500}?)\+{0,3}`"
    r"|(?P<unseen>\b(?:footnote|image|icon|anchor):[^\s\[]{0,300}+\[[^\]]{0,500}+\]"
    r"|\[\[[^\[\]]{1,200}+\]\]| \+$)"
    r"|(?:\b(?:link|xref):|\b(?=https?://))(?P<target>[^\s\[]{1,500}+)\[(?P<label>[^\]]{0,500}+)\]"
    r"|\bpass:[a-z,]{0,20}+\[(?P<html>[^\]]{1,500}+)\]"
    r"|<<(?P<anchor>[^<>,]{1,300}+)(?:, ?(?P<title>[^<>]{1,300}+))?>>"
    r"|\[\.?(?P<role>[\w.-]{1,40}+)\]##?(?P<styled>[^#]{1,500}+)##?"
    r"|(?<![\w*/\\])\*(?P<strong>[^\s*][^*]{0,500}+)(?<![\s/])\*(?![\w*])",
    re.M,
)


def as_markdown(text: str, attributes: Mapping[str, str]) -> str:
    def value(match: re.Match[str]) -> str:
        return attributes.get(match[1].lower(), _BUILT_IN.get(match[1], match[0]))

    return _MARKUP.sub(_replace, _REFERENCE.sub(value, text, MAX_REFERENCES)).strip()


def _replace(match: re.Match[str]) -> str:
    if match["code"]:
        return f"`{match['code']}`"
    if match["target"]:
        label = match["label"].partition(",window=")[0].strip('"^')
        return f"[{label or match['target']}]({match['target']})"
    if anchor := match["anchor"]:
        label = match["title"] or anchor
        return f"[{label}]({anchor})" if ".adoc" in anchor else label
    if match["html"]:
        return re.sub("<[^<>]*+>", "", match["html"])
    if match["styled"]:
        return f"~~{match['styled']}~~" if "line-through" in match["role"] else match["styled"]
    if match["strong"]:
        return f"**{_MARKUP.sub(_replace, match['strong'])}**"
    return ""
