"""Markdown as its writer meant it: each tag on a line of its own, and pasted bullets as a list."""

import re

from sdd.read.formats.scanner import Scanner
from sdd.read.text.prose import TYPED_BULLETS

_OPENER = re.compile(r" *(<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,500})?>)")
_CLOSER = re.compile(r"</([A-Za-z][\w-]{0,40})> *+")
_COMMENT = re.compile(r"(?<!`)<!(?=--).*?-->", re.S)
_INLINE_HTML = frozenset(("a", "b", "i", "em", "strong", "code", "kbd", "span", "sub", "sup", "s", "del"))
# Up to three spaces are kept, since a deeper list would be code.
_TYPED_BULLET = re.compile(f"^( {{0,3}}+) *+[{TYPED_BULLETS}](?= )")
_STAMP = re.compile(r"\[20\d\d-\d\d-\d\d")  # tools append `[date] - Title` to a log with no blank line
_ORDINARY = re.compile(rf" *+(?!```|~~~|\[20|[{TYPED_BULLETS}])[^<]*+")  # most lines, which stay as they are


def translate(out: Scanner) -> None:
    out.indents_code, out.inline = True, _without_comments
    # A tag that is never closed is a placeholder, such as <slug>.
    known = {name.lower() for name in _CLOSER.findall("\n".join(out.lines))} - _INLINE_HTML
    fence, depth = "", 0
    margin: int | None = 0  # the indentation that only shows the depth in tags; None until a line sets it
    for line in out:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if text.startswith(fence or ("```", "~~~")):
            run = text.removesuffix(text.lstrip(text[0]))
            fence = "" if fence or "`" in text[len(run) :] else run
        elif not fence and "<" in text and (depth or indent < 4):
            opening, between, closing = _tags_apart(text, known)
            if opening or closing:
                out.write(*opening, *filter(None, [between]), *closing)
                depth = max(0, depth + len(opening) - len(closing))
                margin = None if depth else 0
                continue
        if text and margin is None:
            margin = indent
        line = line[min(indent, margin or 0) :]
        if fence:
            out.write(line)
        elif _STAMP.match(line):
            out.write("", line)
        else:
            out.write(line if line.isascii() else _TYPED_BULLET.sub(r"\1-", line))
        if margin == 0:
            out.copy_while(_ORDINARY.fullmatch)


def _tags_apart(text: str, known: set[str]) -> tuple[list[str], str, list[str]]:
    """The tags that open a line, the text that follows, and the tags that close it."""
    opening, closing = [], []
    start, end = 0, len(text)
    while (match := _OPENER.match(text, start)) and match[2].lower() in known:
        opening.append(match[1])
        start = match.end()
    while (match := _CLOSER.fullmatch(text, text.rfind("</", start, end), end)) and match[1].lower() in known:
        closing.append(match[0].rstrip())
        end = match.start()
    return opening, text[start:end].strip(), closing[::-1]


def _without_comments(text: str) -> str:
    """The line breaks stay, so that the text keeps its line numbers."""
    commented, end, rest = text.rpartition("-->")
    if not end:
        return text.strip()
    return (_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), commented + end) + rest).strip()
