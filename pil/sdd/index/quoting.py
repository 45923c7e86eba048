"""Ranked passages as text, read from today's files."""

from collections.abc import Callable

from sdd.core.redact import redact
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.read.model.passage import Passage
from sdd.read.model.statement import Statement
from sdd.read.prose import join
from sdd.read.quotes import Page, excerpt

QUOTE = 480  # characters; a longer passage is cut to the sentences that bear most


class Quoter:
    def __init__(self, index: Index, worth: Callable[[str], float] = lambda sentence: 0) -> None:
        """`worth` chooses among the sentences of a long passage. Without it, the first are kept."""
        self.index, self.worth = index, worth
        self._pages: dict[str, Page] = {}

    def quote(self, path: str, passage: Passage, limit: int = QUOTE) -> Statement:
        """The passage as a statement whose text stands alone. It keeps the ID of the one that it holds."""
        held = self.index.statement(passage.statements[0]) if passage.statements else None
        if held and not passage.blocks:
            return held
        page = self.page(path)
        text = excerpt(page.text(passage), limit, self.worth)
        # Dropping markup can put a secret back together.
        text = redact(join(page.lead(passage), text))
        if held:
            remedy = "" if held.remedy[:40] in text else held.remedy
            return held._replace(line=passage.line, text=text, role=passage.role, remedy=remedy)
        name = "P-" + digest(f"{path}\n{passage.terms}")[:12]
        return Statement(name, path, passage.line, passage.type, text, role=passage.role, terms=passage.terms)

    def at(self, path: str, line: int) -> Statement | None:
        """The passage that holds this line."""
        key = self.index.sources[path].part_at(line).key if path in self.index.sources else path
        text = self.index.corpus().texts([key]).get(key)
        holding = [each for each in text.passages if each.line <= line <= each.end] if text else []
        return self.quote(path, max(holding, key=lambda each: bool(each.blocks))) if holding else None

    def page(self, path: str) -> Page:
        """The file as it is now, redacted."""
        if path not in self._pages:
            source, text = self.index.sources[path], self.index.project.read(path)
            known_clean = not source.has_secrets and digest(text) == source.hash
            self._pages[path] = Page(path, text if known_clean else redact(text))
        return self._pages[path]
