"""Choosing a pack's statements, before the budget has its say."""

import re
from collections import Counter
from collections.abc import Iterator

from sdd.analysis.conflicts import Conflict, around
from sdd.analysis.learn import contested_by
from sdd.analysis.outdated import outdated
from sdd.analysis.precedence import NO_AUTHORITY, is_draft, standing
from sdd.analysis.ranking import Ranked
from sdd.core.templates import words_of
from sdd.learnings.model import Learning
from sdd.learnings.terms import terms
from sdd.packs.labels import label_of
from sdd.packs.model import Item
from sdd.packs.origins import Origins, first_goal
from sdd.packs.recipes import Slot
from sdd.packs.relevance import Said

DETAILED_ADRS = 5  # the first few get a second statement
_BY_PRECEDENCE = ("binding", "do_not", "plan", "unsettled", "history")
_NEGATED = re.compile(r"\b(?:not|no|never|don.t|avoid|não|nunca|evite)\b", re.I)
_DECIDING = ("decision", "constraint")
# These would read as settled; in other sections the label is warning enough.
_STATED_AS_FACT = ("binding", "precedent", "patterns", "do_not", "history")


class Selection:
    def __init__(self, origins: Origins) -> None:
        self.origins, self.index = origins, origins.index
        self.t = words_of("packs", self.index.project.config["language"])
        self.items: list[Item] = []
        self.over_cap: Counter[str] = Counter()  # the feature's own statements that a section had no room for
        self._said = Said()
        self._taken: set[str] = set()
        self.goal = first_goal(self.index, origins.own)
        if self.goal:
            self._said.add(self.goal)
        slots = sorted(
            origins.recipe.slots,
            key=lambda slot: slot.origin not in ("cited", "handed") and slot.section != "locked",
        )
        first = [slot for slot in slots if slot.origin in ("cited", "handed") or slot.section == "locked"]
        for slot in first:
            self._fill(slot)
        for position, row in enumerate(origins.adrs):
            self.items += self._adr_items(position, row)
        for slot in slots[len(first) :]:
            self._fill(slot)
        self.conflicts = self._settle()

    def _fill(self, slot: Slot) -> None:
        count = 0
        for learning, reason in self.origins.candidates(slot):
            if learning.id in self._taken:
                continue
            if count == slot.limit:
                if slot.origin not in ("own", "cited"):
                    return
                self.over_cap[slot.section] += 1
            elif self._is_new(slot, learning):
                item = self._item(slot.section, learning, reason)
                item.priority = slot.urgency * (1 + count / slot.limit)
                rank = standing(self.index.sources[learning.path]) if slot.section in _BY_PRECEDENCE else 0
                item.order = (rank, learning.line if slot.section == "locked" else len(self.items))
                self.items.append(item)
                count += 1

    def _is_new(self, slot: Slot, learning: Learning) -> bool:
        if slot.section == "locked" or slot.origin == "cited":
            return self._said.insist(learning)
        # One hand-over is usually written down in several of a feature's documents, in other words each time.
        return self._said.add(learning, 0.45) if slot.origin == "handed" else self._said.add(learning)

    def _item(self, section: str, learning: Learning, reason: str, *notes: str) -> Item:
        self._taken.add(learning.id)
        source = self.index.sources[learning.path]
        own = self.origins.is_own(learning.path)
        other = None if own else self.index.feature_at(source.feature)
        unsettled = is_draft(source) or standing(source) == NO_AUTHORITY
        if section in _STATED_AS_FACT and unsettled and (source.kind == "adr" or not own):
            section = "unsettled"
        elif source.state == "edited" and section != "do_not":
            section = "unsettled"
        if section == "binding" and other and source.kind != "adr":
            section = "these_files"
        role, remedy = learning.role, learning.extra.get("remedy") or learning.extra.get("prompt", "")
        if role == "prohibition":
            section = "do_not" if section == "binding" else section
            role = (
                "" if _NEGATED.search(learning.text[:60]) else role
            )  # "Avoid: never ..." would say the opposite
        text = learning.text + "." * bool(remedy and learning.text[-1] not in ".!?")
        return Item(
            section, text, learning.path, learning.place, learning.type, role, learning.ref,
            label_of(self.index, source, *notes), other.name if other else "",
            remedy, reason=reason, own=own and source.kind != "adr", learning=learning,
        )  # fmt: skip

    def _adr_items(self, position: int, row: Ranked) -> Iterator[Item]:
        """What it decided, its latest amendment, and for the closest ADRs the detail that bears most."""
        source, held = self.index.sources[row.path], self.origins.from_adrs[row.path]
        amendments = [each for each in held if each.role == "amendment"]
        decided = [each for each in held if each.type in _DECIDING and not each.role]
        lead = next((each for each in decided if each.type == "decision"), next(iter(decided or held), None))
        if lead is None:
            return
        chosen = [lead]
        if amendments:
            chosen.append(
                next(
                    each
                    for each in amendments
                    if each.extra.get("since") == amendments[-1].extra.get("since")
                )
            )
        if position < DETAILED_ADRS:
            others = [each for each in decided if each is not lead]
            chosen += self.origins.relevance.best_first(others, 1 if len(lead.text) > 120 else 0)[:1]
        for number, learning in enumerate(chosen):
            needed = number == 0 or learning.role == "amendment"
            if not (self._said.insist if needed else self._said.add)(learning):
                continue
            note = self.t["amendment" if learning.role == "amendment" else "amended"] if amendments else ""
            item = self._item("binding", learning, row.reason, note)
            if source.state == "rejected":
                item.section, item.type = "do_not", "rejected_option"
            if number == 0:
                item.text = _titled(source.title, learning)
            extra = number and learning.role != "amendment"
            item.priority = (1.1 if extra else 0.3 if row.cited else 0.45) + 0.03 * position + 0.01 * number
            item.order = (standing(source), -1 / (1 + position), number)
            yield item

    def _settle(self) -> list[Conflict]:
        """Take out what lost a conflict, and set aside what cites code that is gone."""
        learnings = [item.learning for item in self.items if item.learning]
        claims = [each for each in self.origins.own if each.type in ("decision", "constraint", "requirement")]
        conflicts = around(self.index, learnings + claims[:60])
        contested = contested_by(conflicts)
        self.items = [item for item in self.items if not item.learning or item.learning.id not in contested]
        vanished = outdated(self.index, learnings)
        for item in self.items:
            if item.learning and item.learning.id in vanished:
                item.label += f"; {self.t['outdated'].format(vanished[item.learning.id], item.learning.id)}"
                item.section = item.section if item.role == "locked" and item.own else "unsettled"
        return conflicts


def _titled(title: str, lead: Learning) -> str:
    """An ADR's decision, after its title unless it says as much itself: "Option B" alone tells nothing."""
    title = re.sub(r"^\W*(?:ADR[-_ #]*)?\d+(?: \([^()]*\))?\W+|^ADR\W+", "", title, flags=re.I).rstrip(".")
    stems = set(terms(title))
    if len(stems & set(lead.terms.split())) >= 0.6 * len(stems):
        return lead.text
    return f"{title}. {lead.text}"
