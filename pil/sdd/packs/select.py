"""Choosing a pack's statements, before the budget has its say."""

import re
from collections import Counter

from sdd.conflicts import Conflict, around
from sdd.core.templates import words_for
from sdd.graph.labels import label_of
from sdd.graph.outdated import outdated
from sdd.graph.precedence import NO_AUTHORITY, is_draft, standing
from sdd.graph.related import Related
from sdd.learnings.learn import contested_by
from sdd.model.source import Source
from sdd.model.statement import Statement
from sdd.packs.ground import OWN, Ground
from sdd.packs.model import Item
from sdd.packs.origins import ORIGINS
from sdd.packs.recipes import Slot
from sdd.packs.relevance import Said
from sdd.read.terms import terms

DETAILED_ADRS = 5  # the first few get a second statement
# The feature's own statements of these types bring their conflicts along, quoted or not.
_CLAIMS = ("goal", "decision", "constraint", "requirement")
_BY_PRECEDENCE = ("binding", "do_not", "plan", "unsettled", "history")
# These would read as settled; in other sections the label is warning enough.
_STATED_AS_FACT = ("binding", "precedent", "patterns", "do_not", "history")
_NEGATED = re.compile(r"\b(?:not|no|never|don.t|avoid|não|nunca|evite)\b", re.I)


class Selection:
    def __init__(self, ground: Ground) -> None:
        self.ground, self.index = ground, ground.index
        self.t = words_for(self.index.project, "packs")
        self.items: list[Item] = []
        self.over_cap: Counter[str] = Counter()  # the feature's own statements that a section had no room for
        self._said = Said()
        self._taken: set[str] = set()
        if goal := ground.first_goal(ground.own):
            self._said.add(goal)
            self.items.append(
                Item("goal", goal.text, goal.path, goal.place, reason=OWN, priority=0.05, own=True)
            )
        elif ground.planned:
            self.items.append(ground.planned)
        # Of two statements that say one thing, the first chosen stays.
        slots = ground.recipe.slots
        first = [slot for slot in slots if slot.origin in ("cited", "handed") or slot.section == "locked"]
        for slot in first:
            self._fill(slot)
        for position, row in enumerate(ground.adrs):
            self._quote_adr(position, row)
        for slot in slots:
            if slot not in first:
                self._fill(slot)
        self.conflicts = self._settle()

    def _fill(self, slot: Slot) -> None:
        count = 0
        for learning, reason in ORIGINS[slot.origin](self.ground, slot):
            if learning.id in self._taken:
                continue
            if count == slot.limit:
                if slot.origin not in ("own", "cited"):
                    return
                self.over_cap[slot.section] += 1
            elif self._is_new(slot, learning):
                item = self._add(slot.section, learning, reason)
                item.priority = slot.urgency * (1 + count / slot.limit)
                rank = standing(self.index.source_of(learning)) if slot.section in _BY_PRECEDENCE else 0
                item.order = (rank, learning.line if slot.section == "locked" else len(self.items))
                count += 1

    def _is_new(self, slot: Slot, learning: Statement) -> bool:
        # Two criteria may differ by one word. If the feature gave each an ID, they are two.
        if slot.section == "locked" or slot.origin == "cited" or (slot.origin == "own" and learning.ref):
            return self._said.insist(learning)
        # One hand-over is usually written in several of a feature's documents, in other words each time.
        return self._said.add(learning, 0.45) if slot.origin == "handed" else self._said.add(learning)

    def _quote_adr(self, position: int, row: Related) -> None:
        """What it decided, its latest amendment, and for the closest ADRs the detail that bears most."""
        source, held = self.index.adrs.at(row.path), self.ground.from_adrs[row.path]
        decided = [each for each in held if each.type in ("decision", "constraint") and not each.role]
        lead = next((each for each in decided if each.type == "decision"), None)
        if lead is None:
            return
        amendments = [each for each in held if each.role == "amendment"]
        latest = [each for each in amendments if each.amendment == amendments[-1].amendment][:1]
        others = [each for each in decided if each is not lead] if position < DETAILED_ADRS else []
        detail = self.ground.relevance.best_first(others, 1 if len(lead.text) > 120 else 0)[:1]
        for number, learning in enumerate([lead, *latest, *detail]):
            optional = learning in detail
            if not (self._said.add if optional else self._said.insist)(learning):
                continue
            note = self.t["amendment" if learning in latest else "amended"] if latest else ""
            item = self._add(
                "binding", learning, self.t["reasons"][row.reason.key].format(row.reason.subject), note
            )
            if source.state == "rejected":
                item.section, item.type = "do_not", "rejected_option"
            item.text = _titled(source, lead) if learning is lead else item.text
            item.priority = (
                (1.1 if optional else 0.3 if row.cited else 0.45) + 0.03 * position + 0.01 * number
            )
            item.order = (standing(source), -1 / (1 + position), number)

    def _prompt(self, statement: Statement) -> str:
        tasks = self.index.tasks([statement.path]) if statement.type == "task" else []
        return next((task.prompt for task in tasks if task.statement.id == statement.id), "")

    def _add(self, section: str, learning: Statement, reason: str, note: str = "") -> Item:
        source = self.index.source_of(learning)
        own = self.ground.is_own(learning.path) and source.kind != "adr"
        other = None if self.ground.is_own(learning.path) else self.index.feature_at(source.feature)
        remedy = learning.remedy or self._prompt(learning)
        says_not = learning.role == "prohibition" and _NEGATED.search(learning.text[:60])
        item = Item(
            section=_section(section, learning, source, own),
            text=learning.text + "." * bool(remedy and learning.text[-1] not in ".!?"),
            path=learning.path,
            place=learning.place,
            type=learning.type,
            role="" if says_not else learning.role,  # "Avoid: never ..." would say the opposite
            ref=learning.ref,
            label=label_of(self.index, source, note),
            feature=other.name if other else "",
            remedy=remedy,
            reason=reason,
            own=own,
            learning=learning,
        )
        self._taken.add(learning.id)
        self.items.append(item)
        return item

    def _settle(self) -> list[Conflict]:
        """Take out what lost a conflict, and set aside what cites code that is gone."""
        learnings = [item.learning for item in self.items if item.learning]
        claims = [each for each in self.ground.own if each.type in _CLAIMS]
        task = self.ground.focus.task
        conflicts = around(self.index, learnings + claims + ([task.statement] if task else []))
        contested = contested_by(conflicts)
        self.items = [item for item in self.items if not item.learning or item.learning.id not in contested]
        vanished = outdated(self.index, learnings)
        for item in self.items:
            if item.learning and item.learning.id in vanished:
                item.label += f"; {self.t['outdated'].format(vanished[item.learning.id], item.learning.id)}"
                item.section = item.section if item.section == "locked" else "unsettled"
        return conflicts


def _section(asked: str, learning: Statement, source: Source, own: bool) -> str:
    """Where a statement belongs, given its source's authority."""
    unsettled = is_draft(source) or standing(source) == NO_AUTHORITY
    if (asked in _STATED_AS_FACT and unsettled and not own) or (
        source.state == "edited" and asked != "do_not"
    ):
        return "unsettled"
    if asked == "binding" and source.feature and source.kind != "adr" and not own:
        return "these_files"
    return "do_not" if asked == "binding" and learning.role == "prohibition" else asked


def _titled(adr: Source, lead: Statement) -> str:
    """An ADR's decision, after its title unless it says as much itself: "Option B" alone tells nothing."""
    title = re.sub(r"^\W*(?:ADR[-_ #]*)?\d+(?: \([^()]*\))?\W+|^ADR\W+", "", adr.title, flags=re.I).rstrip(
        "."
    )
    stems = set(terms(title, adr.language))
    if len(stems & set(lead.terms.split())) >= 0.6 * len(stems):
        return lead.text
    return f"{title}. {lead.text}"
