"""Reading a document line by line, and writing it as lines of Markdown that keep their numbers."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from sdd.read.model.document import Document


class Scanner:
    def __init__(self, document: Document, lines: list[str]) -> None:
        self.document = document
        self.lines = lines  # those below the frontmatter
        self.at = 0  # the position of the next one to read
        self.written: list[str] = []
        self.numbers: list[int] = []  # the file's number for each line written
        self.inline: Callable[[str], str] = str  # turns a block's inline markup into Markdown's
        self.indents_code = False  # whether an indented block is code, as it is in Markdown itself
        self.first_include = 0

    def __iter__(self) -> Iterator[str]:
        while self.at < len(self.lines):
            self.at += 1
            yield self.lines[self.at - 1]

    @property
    def number(self) -> int:
        """The file's number for the line last read."""
        return self.document.body_line + self.at - 1

    def peek(self, ahead: int = 0) -> str:
        return "".join(self.lines[self.at + ahead : self.at + ahead + 1])

    def take_while(self, belongs: Callable[[str], object]) -> list[str]:
        ahead = map(self.lines.__getitem__, range(self.at, len(self.lines)))
        taken = list(takewhile(belongs, ahead))
        self.at += len(taken)
        return taken

    def copy_while(self, belongs: Callable[[str], object]) -> None:
        first = self.number + 1
        self.written += self.take_while(belongs)
        self.numbers += range(first, self.number + 1)

    def write(self, *lines: str, number: int = 0) -> None:
        self.written += lines
        self.numbers += [number or self.number] * len(lines)

    def write_code(self, lines: list[str], language: str, first: int, margin: str = "") -> None:
        """Write a fenced block from line `first` to the line last read."""
        fence = margin + "~" * 40
        self.write(fence + language, *(margin + line for line in lines), number=first)
        self.write(fence)

    def write_table(self, rows: list[tuple[int, list[str]]]) -> None:
        """Each row has its line's number and its cells. The first is the header."""
        for at, (number, cells) in enumerate(rows):
            escaped = (cell.replace(r"\|", "|").replace("|", r"\|") for cell in cells)
            row = " ".join(f"| {' | '.join(escaped)} |".split())
            self.write(*([row] if at else ["", row, "|-" * len(cells) + "|"]), number=number)
        self.write("")

    def include(self) -> None:
        """Another file is never read. That is worth saying where it opens a section."""
        self.first_include = self.first_include or self.number
        if next(filter(None, reversed(self.written[-9:])), "").startswith("##"):
            self.problem("the text that this section includes from another file is not read")

    def problem(self, message: str, number: int = 0) -> None:
        self.document.problems.append((number or self.number, message))
