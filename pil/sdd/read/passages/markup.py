"""What only a renderer reads, and a quote leaves out."""

import re

from sdd.core.text import one_line
from sdd.read.prose import plain

_HTML = "a|b|center|code|details|div|em|font|h[1-6r]|i|img|kbd|li|mark|[ou]l|p|pre|small|span|strong|su[bp]"
_ITALIC = r"[*_](?<![\w*/].)(?=[\w`])"  # `plain` only knows italics with no code in them
# Where a pattern has a group, that text stays.
_PATTERNS = (
    r"(`[^`]{1,500}`)",  # code, as it is written
    r"\\([!-/:-@\[-`{-~])",  # an escaped mark
    rf"{_ITALIC}((?:[^*_`]{{0,200}}+`[^`]{{1,200}}+`){{1,9}}[^*_`]{{0,200}}+)[*_](?![\w/*])",
    r"<(https?://[^<>\s]{1,500})>",
    r"\[(`[^`]{1,200}`)\]\([^()]{0,500}\)",  # a link whose code may hold brackets
    r"(?<![\w\]])!?\[([^\[\]]{4,300})\]\[[^\[\]]{1,100}\]",  # a link by reference
    r"\[!\[[^\[\]]{0,200}\]\([^()]{0,500}\)\]\([^()]{0,500}\)",  # a badge
    rf"</?(?:{_HTML}|summary|t[rdh]|table)(?: [^<>]{{0,500}})?/?>",
    r"\{[#:] ?[\w.#][^{}]{0,300}\}",  # an anchor or a class
    r"\{\{[<%][^{}]{0,300}[%>]\}\}|\{%[^{}]{0,300}%\}",  # a site generator's code
    r"\[\^[\w-]{1,40}\]:?|\[![A-Za-z]{1,20}\]",  # the mark of a footnote or an alert
    r"(?<![^*])\[[ xX]\] ",  # a box
    r"\|(?: ?:?-{2,200}:? ?\|){1,50}",  # the rule of a table that did not parse
)
_MARKUP = re.compile(rf"(?=[`<{{\[!\\|*_])(?:{'|'.join(_PATTERNS)})")
_SIGN = re.compile(r"[<{\[\\|*_](?:(?<![*_])|(?<![\w*/].)[\w`])")  # far quicker, and absent from most text


def unmarked(text: str) -> str:
    """Inline Markdown as one plain line."""
    if _SIGN.search(text):
        text = _MARKUP.sub(lambda match: match[match.lastindex] if match.lastindex else "", one_line(text))
    return plain(text)
