"""The lines chosen so far for one pack: each labelled, in its section, and said once."""

from sdd.core.knowledge.words import Words
from sdd.core.templates import words_for
from sdd.core.text import fold
from sdd.index.labels import label_of
from sdd.index.precedence import NO_AUTHORITY, is_draft, standing
from sdd.index.ranking import Distinct
from sdd.index.related import Reason
from sdd.packs.model import OTHER_DECISIONS, Line
from sdd.packs.work import Work
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

# These would read as settled; in other sections the label is warning enough.
_STATED_AS_FACT = ("binding", "precedent", "patterns", "do_not", "history")
_NEGATION = Words("wording.negation")


class Lines:
    def __init__(self, work: Work) -> None:
        self.work, self.index = work, work.index
        self.t = words_for(self.index.project, "packs")
        self.all: list[Line] = []
        self.distinct = Distinct()
        self._quoted: dict[tuple[str, int], str] = {}  # each text, by path and line
        self._statements: set[str] = set()

    def holds(self, statement: Statement) -> bool:
        return statement.id in self._statements

    def holds_passage(self, source: Source, passage: Passage) -> bool:
        return self.holds(passage)

    def _change_note(self, statement: Statement, source: Source) -> str:
        is_changed = any(own.declares_change(statement.section, source) for own in self.work.earlier)
        return self.t["changed_here"] if is_changed else ""

    def add_passage(self, section: str, source: Source, passage: Passage, reason: Reason, limit: int) -> Line:
        return self.add(section, self.work.quoter.quote(source.path, passage, limit), reason)

    def add(self, section: str, statement: Statement, reason: Reason) -> Line:
        source = self.index.source_of(statement)
        own = self.work.is_own(source)
        other = self.index.feature_at(source.feature)
        text, role = statement.text, statement.role
        remedy = statement.remedy or self._prompt(statement)
        if remedy and not text.endswith((".", "!", "?")):
            text += "."
        if role == "prohibition" and _NEGATION.search(fold(text[:60])):
            role = ""  # "Avoid: never ..." would say the opposite
        line = Line(
            section=_placed(section, statement, source, own),
            text=text,
            path=statement.path,
            place=statement.place,
            type="rejected_option" if source.state == "rejected" else statement.type,
            role=role,
            ref=statement.ref,
            label=label_of(self.index, source, self._change_note(statement, source)),
            feature=other.name if other and other is not self.work.feature else "",
            remedy=remedy,
            reason=reason,
            own=own,
            statements=[statement],
        )
        self._quoted[statement.path, statement.line] = text
        self._statements.add(statement.id)
        self.all.append(line)
        return line

    def _prompt(self, statement: Statement) -> str:
        tasks = self.index.tasks([statement.path]) if statement.type == "task" else []
        return next((task.prompt for task in tasks if task.statement.id == statement.id), "")


def _placed(asked: str, statement: Statement, source: Source, own: bool) -> str:
    """Where a statement belongs, given its source's authority."""
    if asked == "binding" and (statement.role == "prohibition" or source.state == "rejected"):
        asked = "do_not"
    if source.state == "edited" and asked not in ("do_not", OTHER_DECISIONS):
        return "unsettled"
    unsettled = source.state != "rejected" and (is_draft(source) or standing(source) == NO_AUTHORITY)
    if asked in _STATED_AS_FACT and unsettled and not own:
        return "unsettled"
    if asked == "binding" and source.feature and source.kind != "adr" and not own:
        return "these_files"
    return asked
