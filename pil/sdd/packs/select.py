"""Choosing a pack's lines, before the budget has its say."""

import math
from collections import Counter

from sdd.index.conflicts import Conflict, around
from sdd.index.outdated import outdated
from sdd.index.related import Reason
from sdd.packs.learnings.learn import contested_by
from sdd.packs.lines import Lines
from sdd.packs.model import MAY_APPLY, OTHER_DECISIONS, Line
from sdd.packs.origins import ORIGINS, OWN
from sdd.packs.pointers import validation
from sdd.packs.recipes import Slot
from sdd.packs.tiers import Tiers
from sdd.packs.work import Work
from sdd.read.model.statement import Statement

# The feature's own statements of these types bring their conflicts along, quoted or not.
_CLAIMS = ("goal", "decision", "constraint", "requirement")
_ALIKE_IN_WORDS = ("code_area", "evidence")  # different paths and commands share most of theirs
SAME_HAND_OVER = 0.45  # one is usually written in several documents, in other words each time


class Selection:
    def __init__(self, work: Work, budget: int) -> None:
        self.work, self.index = work, work.index
        self._lines = Lines(work)
        self.over_cap: Counter[str] = Counter()  # the feature's own statements that a slot had no room for
        self._add_goal()
        # Of two lines that say one thing, the first chosen stays.
        slots = work.recipe.slots
        first = [slot for slot in slots if slot.origin in ("cited", "handed") or slot.section == "locked"]
        for slot in first:
            self._fill(slot)
        tiers = Tiers(work, self._lines, budget)
        tiers.add_named()
        for slot in slots:
            if slot not in first:
                self._fill(slot)
        commands = validation(work)
        tiers.add_ranked(reserved=len(commands))
        tiers.add_others()
        tiers.mark_precedent()
        self.lines = self._lines.all + commands
        self.conflicts = self._settle()
        self._mark_outdated()

    def _add_goal(self) -> None:
        own = self.work.goal_among(self.work.own)
        if goal := own or self.work.planned:
            self._lines.distinct.add(goal)
            reason = OWN if own else Reason("roadmap")
            self._lines.all.append(
                Line("goal", goal.text, goal.path, goal.place, reason=reason, priority=0.05, own=True)
            )

    def _fill(self, slot: Slot) -> None:
        count = 0
        for statement, reason in ORIGINS[slot.origin](self.work, slot):
            if self._lines.holds(statement):
                continue
            if count == slot.limit:
                if slot.origin not in ("own", "cited"):
                    return
                self.over_cap[slot.section] += 1
            elif self._is_new(slot, statement):
                line = self._lines.add(slot.section, statement, reason)
                line.priority = slot.urgency * (1 + count / slot.limit)
                if slot.section == "locked":
                    line.order = (statement.line,)
                else:
                    line.order = (0 if line.own else line.priority, len(self._lines.all))
                count += 1

    def _is_new(self, slot: Slot, statement: Statement) -> bool:
        distinct = self._lines.distinct
        # Two criteria may differ by one word. If the feature gave each an ID, they are two.
        is_apart = slot.origin == "own" and (statement.ref or statement.type in _ALIKE_IN_WORDS)
        if slot.section == "locked" or slot.origin == "cited" or is_apart:
            return distinct.add(statement, math.inf)
        return distinct.add(statement, SAME_HAND_OVER if slot.origin == "handed" else distinct.SAME)

    def _settle(self) -> list[Conflict]:
        """The conflicts that touch this work. What lost one is taken out."""
        said: dict[str, list[Statement]] = {MAY_APPLY: [], OTHER_DECISIONS: []}
        sure = [each for each in self.work.own if each.type in _CLAIMS]
        if task := self.work.focus.task:
            sure.append(task.statement)
        for line in self.lines:
            said.get(line.section, sure).extend(line.statements)
        of_sure = {conflict.id for conflict in around(self.index, sure)}
        conflicts = [
            conflict
            for conflict in around(self.index, sure + said[MAY_APPLY])
            if conflict.id in of_sure or conflict.settled_by != "declaration"
        ]
        contested = contested_by(around(self.index, sure + said[MAY_APPLY] + said[OTHER_DECISIONS]))
        self.lines = [
            line for line in self.lines if contested.isdisjoint(each.id for each in line.statements)
        ]
        return conflicts

    def _mark_outdated(self) -> None:
        """Set aside what cites code that is gone."""
        vanished = outdated(self.index, [each for line in self.lines for each in line.statements])
        for line in self.lines:
            if gone := next((each.id for each in line.statements if each.id in vanished), None):
                line.label += f"; {self._lines.t['outdated'].format(vanished[gone], gone)}"
                if line.section not in ("locked", MAY_APPLY):
                    line.section = "unsettled"
