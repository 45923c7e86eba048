"""Markdown's lines, with each tag first put on a line of its own."""

import re

_OPENERS = re.compile(r"[ \t]*(<([A-Za-z][\w-]{0,40})(?:[ \t][^<>\n]{0,500})?>)")
_CLOSER = re.compile(r"</([A-Za-z][\w-]{0,40})>")
_INLINE_HTML = frozenset(("a", "b", "i", "em", "strong", "code", "kbd", "span", "sub", "sup", "s", "del"))


def with_tags_apart(lines: list[str], first_line: int) -> tuple[list[str], list[int]]:
    """The new lines, and the file's number for each."""
    closed = {name.lower() for line in lines if "</" in line for name in _CLOSER.findall(line)} - _INLINE_HTML
    if not closed:
        return lines, list(range(first_line, first_line + len(lines)))
    pieces: list[str] = []
    numbers: list[int] = []
    tidy = _Tidy(closed)
    for number, line in enumerate(lines, first_line):
        for piece in tidy.pieces(line):
            pieces.append(piece)
            numbers.append(number)
    return pieces, numbers


class _Tidy:
    """Gives tags lines of their own, and removes the indentation that only shows how they nest."""

    def __init__(self, closed: set[str]) -> None:
        self.closed = closed  # a name that is never closed is a placeholder, such as <slug>
        self.depth = 0
        self.margin: int | None = 0  # None until the first line after a tag sets it
        self.fence = ""

    def pieces(self, line: str) -> list[str]:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if "<" in text and not self.fence and (self.depth or indent < 4):
            opening, middle, closing = self._split(text)
            if opening or closing:
                self.depth = max(0, self.depth + len(opening) - len(closing))
                self.margin = None if self.depth else 0
                return [piece for piece in (*opening, middle, *closing) if piece]
        if text.startswith(self.fence or ("```", "~~~")):
            run = text[: len(text) - len(text.lstrip(text[0]))]
            self.fence = "" if self.fence or "`" in text[len(run) :] else run
        if self.margin is None and text:
            self.margin = indent
        return [line[min(indent, self.margin or 0) :]]

    def _split(self, text: str) -> tuple[list[str], str, list[str]]:
        opening, closing = [], []
        start, end = 0, len(text)
        while (match := _OPENERS.match(text, start)) and match[2].lower() in self.closed:
            opening.append(match[1])
            start = match.end()
        while (at := text.rfind("</", start, end)) >= 0:
            match = _CLOSER.fullmatch(text[at:end].rstrip())
            if not match or match[1].lower() not in self.closed:
                break
            closing.append(match[0])
            end = at
        return opening, text[start:end].strip(), closing[::-1]
