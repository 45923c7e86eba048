"""Ranked passages as text, read from today's files."""

from collections.abc import Callable

from sdd.core.redact import redact
from sdd.index.index import Index
from sdd.read.model.passage import Passage
from sdd.read.prose import excerpt, join

QUOTE = 480  # characters; a longer passage is cut to the sentences that bear most


class Quoter:
    def __init__(self, index: Index, worth: Callable[[str], float] = lambda sentence: 0) -> None:
        """`worth` chooses among the sentences of a long passage. Without it, the first are kept."""
        self.index, self.worth = index, worth

    def quote(self, path: str, passage: Passage, limit: int = QUOTE) -> Passage:
        """The passage with a text that stands alone."""
        text = join(passage.lead, excerpt(passage.text, limit, self.worth))
        return passage._replace(text=text, remedy="" if passage.remedy[:40] in text else passage.remedy)

    def at(self, path: str, line: int) -> Passage | None:
        """The passage that holds this line."""
        holding = [each for each in self.index.passages(path) if each.line <= line <= each.end]
        return self.quote(path, max(holding, key=lambda each: each.type != "command")) if holding else None

    def lines(self, path: str) -> list[str]:
        """The file as it is now, redacted."""
        return redact(self.index.project.read(path)).split("\n")
