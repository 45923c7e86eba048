"""Markdown as its writer meant it: each tag on a line of its own, and pasted bullets as a list."""

import re

from sdd.read.formats.scanner import Scanner
from sdd.read.prose import TYPED_BULLETS

_OPENER = re.compile(r" *(<([A-Za-z][\w-]{0,40})(?: [^<>\n]{0,500})?>)")
_CLOSER = re.compile(r"</([A-Za-z][\w-]{0,40})>")
_INLINE_HTML = frozenset(("a", "b", "i", "em", "strong", "code", "kbd", "span", "sub", "sup", "s", "del"))
_TYPED_BULLET = re.compile(f"( *)[{TYPED_BULLETS}](?= )")
_STAMP = re.compile(r"\[20\d\d-\d\d-\d\d")  # tools append `[date] - Title` to a log with no blank line


def translate(out: Scanner) -> None:
    out.indents_code, out.inline = True, _without_comments
    closed = {name.lower() for name in _CLOSER.findall("\n".join(out.lines))} - _INLINE_HTML
    tidy = _Tidy(closed)
    for number, line in enumerate(out.lines, out.document.body_line):
        for piece in tidy.pieces(line):
            out.written.append(piece)
            out.numbers.append(number)


class _Tidy:
    def __init__(self, closed: set[str]) -> None:
        self.closed = closed  # a tag that is never closed is a placeholder, such as <slug>
        self.depth = 0  # in tags
        self.margin: int | None = 0  # the indentation that only shows that; None until a line sets it
        self.fence = ""
        self.list_margin = 0  # the indentation that a pasted list came with, which would make it code
        self.previous = ""

    def pieces(self, line: str) -> list[str]:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if not text:
            return [line]
        if text.startswith(self.fence or ("```", "~~~")):
            run = text.removesuffix(text.lstrip(text[0]))
            self.fence = "" if self.fence or "`" in text[len(run) :] else run
        elif (
            not self.fence
            and "<" in text
            and (self.depth or indent < 4)
            and (pieces := self._tags_apart(text))
        ):
            return pieces
        if self.margin is None:
            self.margin = indent
        line = line[min(indent, self.margin) :]
        if self.fence:
            return [line]
        return ["", line] if _STAMP.match(line) else [self._with_plain_bullet(line)]

    def _with_plain_bullet(self, line: str) -> str:
        if bullet := not line.isascii() and _TYPED_BULLET.match(line):
            if not self.previous.startswith((" ", "- ", "* ")):
                self.list_margin = len(bullet[1])
            line = f"{bullet[1][self.list_margin :]}-{line[bullet.end() :]}"
        elif line[0] != " ":
            self.list_margin = 0
        self.previous = line
        return line

    def _tags_apart(self, text: str) -> list[str]:
        """The tags that open and close the line, and the text between them; nothing if it has none."""
        opening, closing = [], []
        start, end = 0, len(text)
        while (match := _OPENER.match(text, start)) and match[2].lower() in self.closed:
            opening.append(match[1])
            start = match.end()
        while (at := text.rfind("</", start, end)) >= 0:
            match = _CLOSER.fullmatch(text[at:end].rstrip())
            if not match or match[1].lower() not in self.closed:
                break
            closing.append(match[0])
            end = at
        if not opening and not closing:
            return []
        self.depth = max(0, self.depth + len(opening) - len(closing))
        self.margin = None if self.depth else 0
        return list(filter(None, (*opening, text[start:end].strip(), *reversed(closing))))


def _without_comments(text: str) -> str:
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start)) >= 0:
        if text[start - 1 : start] == "`":
            kept.append(text[at : end + 3])
        else:
            kept.append(text[at:start] + "\n" * text.count("\n", start, end))
        at = end + 3
    return ("".join(kept) + text[at:]).strip() if kept else text
