"""What is done for every format: the frontmatter, the clean lines, and the end at a limit."""

import re

from sdd.core.text import COLOUR
from sdd.read.document import Document
from sdd.read.formats import format_of
from sdd.read.formats.builder import Builder, TooLarge
from sdd.read.formats.frontmatter import read_frontmatter
from sdd.read.prose import TYPED_BULLETS

_TYPED_BULLET = re.compile(f"( *)[{TYPED_BULLETS}](?= )")


def parse(text: str, most_lines: int | None, skipping: tuple[str, ...], path: str) -> Document:
    document = Document(text)
    read_frontmatter(document)
    lines = _emptied(text, skipping).split("\n")[document.body_line - 1 :][:most_lines]
    out = Builder(document)
    try:
        format_of(path).parse(_with_plain_bullets([_cleaned(line) for line in lines]), out)
    except TooLarge as error:
        document.problems.append(
            (error.line, "it has too many blocks to read past this line; split the file")
        )
    out.finish()
    return document


def _cleaned(line: str) -> str:
    """A line without what a terminal or a word processor left in it."""
    if "\t" in line or "\x1b" in line or "\xa0" in line:
        return COLOUR.sub("", line).replace("\xa0", " ").expandtabs(4)
    return line


def _with_plain_bullets(lines: list[str]) -> list[str]:
    """A pasted list as `-` items. It loses the indentation that it came with, which would make it code."""
    in_fence = False
    margin, previous = 0, ""
    for at, line in enumerate(lines):
        if "```" in line and line.lstrip().startswith("```"):
            in_fence = not in_fence
        if not in_fence and not line.isascii() and (bullet := _TYPED_BULLET.match(line)):
            if not previous.startswith((" ", "- ", "* ")) and not _TYPED_BULLET.match(previous):
                margin = len(bullet[1])
            lines[at] = f"{bullet[1][margin:]}-{line[bullet.end() :]}"
        elif line and not line.startswith(" "):
            margin = 0
        previous = line or previous
    return lines


def _emptied(text: str, tags: tuple[str, ...]) -> str:
    """The text with what these tags hold turned into blank lines."""
    for tag in tags:
        kept, done = [], 0
        for opening in re.finditer(f"<{tag}>\n", text):
            if opening.start() < done or text[opening.start() - 1] not in " \n":
                continue
            if (end := text.find(f"</{tag}>", opening.end())) < 0:
                break
            kept += [text[done : opening.end()], "\n" * text.count("\n", opening.end(), end)]
            done = end
        text = "".join(kept) + text[done:]
    return text
