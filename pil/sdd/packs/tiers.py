"""What a pack quotes from outside the feature: what surely binds, what may apply, and the other decisions."""

import math
from functools import cached_property

from sdd.core.globs import matches
from sdd.index.parts import cited_parts, title_of
from sdd.index.quoting import QUOTE
from sdd.index.ranking import Hit, lead_of
from sdd.index.related import Reason
from sdd.packs.lines import Lines
from sdd.packs.model import MAY_APPLY, OTHER_DECISIONS, TITLES, Line
from sdd.packs.pointers import pointer
from sdd.packs.work import Work
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage
from sdd.read.model.source import Source
from sdd.read.terms import terms

MOST_LINES = 40  # quoted in a pack of the default budget, but for what the feature itself must carry
FEWEST_RANKED = 12  # however many lines the feature's own documents take
USUAL_BUDGET = 6000
# Each tier has two floors: a part of the best passage's score, and a share of the query's words.
SURE_SCORE, SURE_SHARE = 0.8, 0.25
SURE_RECORD = 0.5  # a part of the closest record's closeness
LEAST_SCORE = 0.5
MANY_WORDS = 3  # of the query, in one passage
MOST_OF_A_QUERY = 0.45
LONG_QUOTES = 0.45  # the lines more urgent than this are cut later
MOST_ALWAYS = 6  # lines from one source that is in every pack
MOST_OF_A_PART = 3
FEW_CITED = 3
MOST_SURE = 3  # lines of one record or feature in a section of the first tier; the rest may apply
MOST_SURE_PRECEDENT = 6  # lines of other features outside the plain "May apply"
FEW = 6  # lines, when the project hardly speaks of the work
SHORTEST_QUOTE = 120  # bytes, with its label and place

_RULES = ("decision", "constraint", "requirement")
_NEVER_SURE = ("removed", BACKGROUND, ASIDE, CONSIDERED, "consequence", "discretion")
_NO_RULES = ("superseded", "reference", "amendment")  # the latest amendment follows any quote by itself
_SECTION_OF_TYPE = {"risk": "risks", "finding": "risks", "pattern": "patterns"}
_SHARES_TERMS = Reason("text")
_BY_WORDS = (_SHARES_TERMS, Reason("closest"))


class Tiers:
    def __init__(self, work: Work, lines: Lines, budget: int) -> None:
        self.work, self.index, self.lines, self.budget = work, work.index, lines, budget
        self.corpus = work.ranker.corpus
        self.related, self.hits = work.related_adrs, work.hits
        self.reasons = {row.path: row.reason for row in self.related}
        self._vouched = self._records_that_bear()
        self._binding: set[str] = set()  # the sources that have a line in the first tier
        self.best = self.hits[0].score if self.hits else 0

    def add_named(self) -> None:
        """What is here whatever its words: sources marked `always`, and the ADRs and parts that are cited."""
        globs = self.index.project.config["always"]
        for source in self.index.parts.values():
            marked = source.always or any(matches(glob, source.path) for glob in globs)
            if marked and not source.is_retired and source.path not in self.work.later:
                self._add_always(source)
        for adr, passages in self._cited_parts():
            for position, passage in enumerate(passages[:MOST_OF_A_PART]):
                self._add("binding", adr, passage, 0.25 + 0.2 * position, Reason("cited"))
        # A document that cites many records cites some in passing.
        cited = [row for row in self.related if row.cited]
        for position, row in enumerate(cited):
            if len(cited) <= FEW_CITED or row.path in self._vouched or row.path in self.work.asked_for:
                self._add_lead("binding", self._adr(row.path), 0.3 + 0.03 * position)

    def add_ranked(self, reserved: int) -> None:
        """The passages that bear on the work, best first, with the ADRs that citations lead to.

        `reserved` lines of the pack are taken by something else.
        """
        most = round(MOST_LINES * max(1, self.budget / USUAL_BUDGET))
        if self._are_few:
            reserved += len(self._in_force)
        room = max(FEWEST_RANKED, most - reserved - len(self.lines.all))
        count = 0
        for hit in self._bearing():
            if count >= room:
                break
            if not self.lines.holds_passage(hit.source, hit.passage) and self.lines.distinct.add(hit.passage):
                before, priority = len(self.lines.all), 0.3 + 0.02 * count
                # An option or a piece of background would mislead without what was decided.
                if hit.source.kind == "adr" and hit.passage.role in (BACKGROUND, CONSIDERED):
                    self._add_lead(MAY_APPLY, hit.source, priority)
                self._add(self._with_room(self._section(hit), hit.source), hit.source, hit.passage, priority)
                count += len(self.lines.all) - before
        for position, row in enumerate(self.related):
            self._add_lead(MAY_APPLY, self._adr(row.path), 0.45 + 0.04 * position)

    def add_others(self) -> None:
        """The decisions in force: quoted if all of them take little room, else by title, closest first."""
        for adr in self._in_force if self._are_few else ():
            for passage in self._rules_of(adr):
                self._add(OTHER_DECISIONS, adr, passage, 2.5, Reason("few"))
        quoted = {self.index.source_of(line.statements[0]).key for line in self.lines.all if line.statements}
        for position, adr in enumerate(adr for adr in self._in_force if adr.key not in quoted):
            line = Line(TITLES, title_of(adr), adr.path, "", ref=self._name_of(adr))
            line.priority, line.order = 10 + position, (position,)
            self.lines.all.append(line)

    def mark_precedent(self) -> None:
        """Shared words seldom show that what another feature said binds this one, unless it is locked."""
        locked = (hit for hit in self.hits if hit.passage.role == "locked" and self._is_sure(hit))
        sure = {hit.passage.id for hit in locked}
        for line in self.lines.all:
            if line.feature and line.section != MAY_APPLY and line.reason in _BY_WORDS:
                first = line.statements[0]
                line.is_precedent = self.index.source_of(first).kind != "adr" and first.id not in sure

    def _records_that_bear(self) -> set[str]:
        work = self.work
        closest = max((row.closeness for row in work.adrs), default=0)
        near = {row.path for row in work.adrs if row.closeness >= SURE_RECORD * closest}
        matching = {hit.source.key for hit in self.hits if hit.share >= SURE_SHARE}
        # A feature's documents say enough for whole records to be compared with them.
        return matching | near if work.earlier and not work.focus.task else matching

    def _bearing(self) -> list[Hit]:
        """Where the project speaks of this work, one shared word is enough. Elsewhere it is chance."""
        hits = [
            hit
            for hit in self.hits
            if hit.score >= LEAST_SCORE * self.best
            and hit.passage.role != "superseded"
            and hit.passage.type != "command"
        ]
        is_on_topic = any(hit.shared >= MANY_WORDS or hit.share >= MOST_OF_A_QUERY for hit in hits)
        if not is_on_topic:
            return [hit for hit in hits if hit.shared > 1 or self._is_rule_on_it(hit)][:FEW]
        # What an ADR decided bears on the work if any of its text does.
        return [hit for hit in hits if hit.matches or hit.source.key in self.work.ranker.sources]

    def _is_rule_on_it(self, hit: Hit) -> bool:
        """A project's rule that holds the work's whole name, even if that is one word."""
        name = set(terms(self.work.name, hit.source.language))
        is_rule = hit.source.traits.project_wide and hit.passage.type in _RULES
        return is_rule and bool(name) and name.issubset(hit.passage.terms.split())

    def _is_sure(self, hit: Hit) -> bool:
        if hit.passage.type == "rejected_option" and hit.source.key in self._binding:
            return hit.shared > 1
        if hit.score < SURE_SCORE * self.best:
            return False
        # A decision is short, so the rest of its record may show that it bears.
        return hit.share >= SURE_SHARE or (hit.leads and hit.source.key in self._vouched)

    def _with_room(self, section: str, source: Source) -> str:
        """A long record or a feature has many details on its subject, which would bury what others say."""
        said = (line for line in self.lines.all if line.section == section and line.statements)
        taken = sum(_voice(self.index.source_of(line.statements[0])) == _voice(source) for line in said)
        return section if taken < MOST_SURE else MAY_APPLY

    def _section(self, hit: Hit) -> str:
        source, passage = hit.source, hit.passage
        if not self._is_sure(hit) or passage.role in _NEVER_SURE:
            return MAY_APPLY
        is_precedent = source.feature and source.kind != "adr"
        if is_precedent and sum(bool(line.feature) for line in self.lines.all) >= MOST_SURE_PRECEDENT:
            return MAY_APPLY
        if source.traits.history:
            return "history"
        if source.kind == "procedural":
            return "pointers"
        if passage.type in _SECTION_OF_TYPE:
            return _SECTION_OF_TYPE[passage.type]
        is_rule = passage.type in _RULES or (passage.type == UNTYPED and source.kind == "rules")
        if is_precedent:
            # What another feature left out of its own scope is not forbidden to this one.
            return (
                "precedent"
                if is_rule or (passage.type, passage.role) == ("rejected_option", "")
                else MAY_APPLY
            )
        if passage.type == "rejected_option":
            return "do_not"
        return "binding" if is_rule else MAY_APPLY

    def _add(
        self, section: str, source: Source, passage: Passage, priority: float, reason: Reason | None = None
    ) -> None:
        if self.lines.holds_passage(source, passage):
            return
        reason = reason or self.reasons.get(source.key, _SHARES_TERMS)
        self.lines.distinct.add(passage, same=math.inf)
        line = self.lines.add_passage(
            section, source, passage, reason, 2 * QUOTE if priority < LONG_QUOTES else QUOTE
        )
        line.priority, line.order = priority, (priority,)
        if line.section == "binding":
            self._binding.add(source.key)
        if source.kind == "adr":
            self._complete(line, source, passage)

    def _complete(self, line: Line, adr: Source, passage: Passage) -> None:
        """Say what the ADR is about, since "Option B" alone tells nothing, and how it was last amended."""
        if passage is lead_of(self._passages(adr)):
            stems = set(self.index.stems(title_of(adr))) & self.corpus.texts([adr.key])[adr.key].title
            if len(stems.intersection(self.index.stems(line.text))) < 0.6 * len(stems):
                line.text = f"{title_of(adr)}. {line.text}"
        if not any(each.role == "amendment" for each in self._passages(adr)):
            return
        amendments = [
            each for each in self.index.statements_of(adr, ["decision"]) if each.role == "amendment"
        ]
        latest = next((each for each in amendments if each.amendment == amendments[-1].amendment), None)
        if not latest:
            return
        if passage.role == "amendment" and passage.line >= latest.line:
            line.label += f"; {self.lines.t['amendment']}"
            return
        line.label += f"; {self.lines.t['amended']}"
        if line.section != MAY_APPLY and not self.lines.holds(latest):
            section = OTHER_DECISIONS if line.section == OTHER_DECISIONS else "binding"
            added = self.lines.add(section, latest, line.reason or _SHARES_TERMS)
            added.label += f"; {self.lines.t['amendment']}"
            added.priority, added.order = line.priority + 0.005, (*line.order, 1)

    def _add_lead(self, section: str, adr: Source, priority: float) -> None:
        if lead := lead_of(self._passages(adr)):
            self._add(section, adr, lead, priority)

    def _add_always(self, source: Source) -> None:
        rules = self._rules_of(source) or [each for each in self._passages(source) if not each.role]
        for position, passage in enumerate(rules[:MOST_ALWAYS]):
            self._add("binding", source, passage, 0.12 + 0.03 * position, Reason("always"))
        if len(rules) > MOST_ALWAYS and not any(line.place == source.path for line in self.lines.all):
            self.lines.all.append(pointer(self.work, source, Reason("always")))

    def _cited_parts(self) -> list[tuple[Source, list[Passage]]]:
        request = self.work.request
        texts = {self.work.folder: f"{self.work.asked} {request.terms}"}
        for source in self.work.earlier:
            # A task cites for itself, and its text is in the query.
            if source.traits.describes_work and self.index.adrs.cited_by(source):
                texts[source.path] = "\n".join(self.work.quoter.lines(source.path))
        parts = (
            part for near, text in texts.items() for part in cited_parts(self.corpus, self.index, text, near)
        )
        return [(adr, passages) for adr, passages in parts if not adr.is_retired]

    @cached_property
    def _in_force(self) -> list[Source]:
        """Closest first."""
        adrs = (self._adr(row.path) for row in sorted(self.work.adrs, key=lambda row: -row.closeness))
        return [adr for adr in adrs if adr.is_in_force and self.work.admits(adr)]

    @cached_property
    def _are_few(self) -> bool:
        """Whether all that they decide fits in a quarter of the budget, which is this many bytes."""
        if len(self._in_force) * SHORTEST_QUOTE > self.budget:
            return False
        decided = (each for adr in self._in_force for each in self.index.statements_of(adr, _RULES))
        return sum(len(each.text) + len(each.path) + 30 for each in decided) <= self.budget

    def _rules_of(self, source: Source) -> list[Passage]:
        passages = self._passages(source)
        return [each for each in passages if each.type in _RULES and each.role not in _NO_RULES]

    def _passages(self, source: Source) -> list[Passage]:
        text = self.corpus.texts([source.key]).get(source.key)
        return text.passages if text else []

    def _adr(self, key: str) -> Source:
        return self.index.parts[key]

    def _name_of(self, adr: Source) -> str:
        """What `sdd show` takes: its ID, or its place where several share one."""
        return adr.name if len(self.index.adrs.named(adr.name)) == 1 else adr.key


def _voice(source: Source) -> str:
    """A feature's documents speak as one. An ADR is the project's, wherever it lies."""
    return source.feature if source.feature and source.kind != "adr" else source.key
