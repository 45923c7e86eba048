"""The decisions, risks and findings that govern a file, in order. docs/search.md explains the ties."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sdd.core.text import digest
from sdd.index.code.files import Files
from sdd.index.code.rules import rulebook
from sdd.index.index import Index
from sdd.index.quoting import Quoter
from sdd.index.ranking import Hit, Ranker
from sdd.packs.why import ties
from sdd.packs.why.guesses import WEIGHTS as GUESSES
from sdd.packs.why.guesses import Guess, Guesser
from sdd.packs.why.named import naming
from sdd.packs.why.target import Target, ranker_for
from sdd.packs.why.ties import Tie
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, Passage
from sdd.read.model.record_names import ADR
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

WEIGHTS = {
    "decision": 1.0,
    "constraint": 1.0,
    "rejected_option": 0.85,
    "risk": 0.8,
    "finding": 0.75,
    "pattern": 0.7,
}
MOST_GUESSES = 3  # for one file, or one change
MOST_COMPARED = 25  # files whose text is compared with the decisions, for one question
MOST_FEATURES = 6  # for one file
PER_SOURCE = 5  # statements from one ADR or feature that do not name the file themselves
QUOTE = 320  # characters
DECLARED = ("cites", "successor", "affects", "rule")  # the ties that someone wrote down as such
_NOT_BINDING = ("discretion", "question", "reference", "consequence", ASIDE, BACKGROUND, CONSIDERED)


class Place(NamedTuple):
    path: str
    line: int = 0


class Governing(NamedTuple):
    statement: Statement
    path: str  # the file that it governs
    via: str
    line: int = 0  # where that file cites it
    wide: bool = False  # it names only a folder above the file, or a glob

    @property
    def is_guess(self) -> bool:
        return self.via in GUESSES


class _Row(NamedTuple):
    said: Statement | Hit  # a hit is quoted only if it is shown
    owner: str  # its ADR, feature or document
    tie: Tie


def governing(
    index: Index, places: list[Place], limit: int, *, once: bool = False
) -> tuple[list[Governing], int]:
    """The first rows, and how many more there are. The files take turns, so that each gets its best.

    With `once`, the files are one change: a statement comes once, and the surest come first.
    """
    question = _Question(index, places)
    ranked = []
    for position, target in enumerate(question.targets):
        spoken: Counter[str] = Counter()
        rows = []
        for row in question.rows(target):
            rows.append((spoken[row.owner], row))  # every decision speaks once before any speaks twice
            spoken[row.owner] += 1
        rows.sort(key=lambda pair: pair[0])
        for turn, (repeat, row) in enumerate(rows):
            order = (row.tie.via in GUESSES, repeat, -row.tie.strength) if once else (turn,)
            ranked.append((order, position, row))
    ranked.sort(key=lambda entry: entry[:2])

    distinct: dict[tuple[str, str], tuple[Target, _Row]] = {}  # by text: a copy is not a second reason
    for _, position, row in ranked:
        target = question.targets[position]
        text = row.said.place if isinstance(row.said, Hit) else row.said.text
        distinct.setdefault(("" if once else target.path, text), (target, row))
    kept = list(distinct.values())
    if once:
        sure = [(target, row) for target, row in kept if row.tie.via not in GUESSES]
        tied = {row.owner for _, row in sure}
        guessed = {row.owner: (target, row) for target, row in reversed(kept) if row.owner not in tied}
        kept = sure + sorted(guessed.values(), key=lambda pair: -pair[1].tie.strength)[:MOST_GUESSES]
    shown = [question.quoted(target, row) for target, row in kept[:limit]]
    return shown, len(kept) - len(shown)


class _Question:
    def __init__(self, index: Index, places: list[Place]) -> None:
        self.index = index
        files = Files(index)
        self.targets = [Target(files, *place) for place in dict.fromkeys(places)]
        self.compared = self.targets[:MOST_COMPARED]
        self.named = naming(index, [place.path for place in places]) if places else {}
        self.guesser = Guesser(files)
        self.rules = rulebook(index).rules
        self.quoter = Quoter(index)
        self._hits: dict[tuple[Ranker, str], list[Hit]] = {}
        self._held: dict[str, list[Statement]] = {}

    def rows(self, target: Target) -> list[_Row]:
        """Strongest first, each passage once."""
        named = self.named.get(target.path, [])
        guesses = self.guesser.guesses(target) if target in self.compared else {}
        inside = (
            {p: refs for p, refs in self.guesser.refs.items() if target.holds(p)} if target.is_folder else {}
        )
        records = ties.to_records(target, named, inside, self.rules)
        rows = list(self._naming(named))
        for record, tie in records.items():
            rows += self._from_record(target, record, tie, PER_SOURCE)
        features = ties.to_features(target, named)
        rows += [_Row(each, each.place, tie) for each, tie in ties.cited_statements(target, features)]
        for feature, tie in features[:MOST_FEATURES]:
            rows += self._from_feature(target, feature, tie)

        def score(row: _Row) -> float:
            return row.tie.strength + guesses.get(row.owner, Guess(0, "")).score

        tied = {row.owner for row in rows}
        for record in self._likeliest(guesses):
            if record not in tied:
                rows += self._from_record(target, record, Tie(0, guesses[record].via), 1)
        by_place: dict[str, _Row] = {}
        for row in sorted(rows, key=score, reverse=True):
            by_place.setdefault(row.said.place, row._replace(tie=row.tie._replace(strength=score(row))))
        return list(by_place.values())

    def _likeliest(self, guesses: dict[str, Guess]) -> list[str]:
        """The best of all, and the best of the project's main series, which others must not crowd out."""
        best_first = sorted(guesses, key=lambda record: (-guesses[record].score, record))
        in_main = [record for record in best_first if self.index.parts[record].series == self._main_series]
        return list(dict.fromkeys(best_first[:MOST_GUESSES] + in_main[:MOST_GUESSES]))

    @cached_property
    def _main_series(self) -> str:
        records = self.index.adrs.all
        adrs = [record for record in records if record.prefix == ADR] or records
        return Counter(record.series for record in adrs).most_common(1)[0][0]

    def quoted(self, target: Target, row: _Row) -> Governing:
        said = row.said
        if isinstance(said, Hit):
            self.quoter.worth = self._ranker(target).worth
            said = self.quoter.quote(said.path, said.passage, QUOTE)
        return Governing(said, target.path, row.tie.via, row.tie.line, row.tie.wide)

    def _naming(self, named: list[tuple[Statement, float]]) -> Iterator[_Row]:
        for statement, closeness in named:
            source = self.index.source_of(statement)
            # A project's rule may be about all of `src/`; a feature that names so wide a folder mentions it.
            if _binds(statement) and not source.is_retired and (closeness >= 0.5 or not source.feature):
                owner = source.key if source.kind == "adr" else source.feature or source.path
                # Cubed, since naming a folder says much less than naming the file.
                yield _Row(
                    statement,
                    owner,
                    Tie(closeness**3 * WEIGHTS[statement.type], "named", wide=closeness < 0.7),
                )

    def _from_record(self, target: Target, record: str, tie: Tie, most: int) -> list[_Row]:
        """The parts that the file cites, then what binds and is most like the file."""
        source, ranker = self.index.parts[record], self._ranker(target)
        if (ranker, record) not in self._hits:
            self._hits[ranker, record] = ranker.passages(also=[record], most_sources=0)
        hits = self._hits[ranker, record]
        said: list[Statement | Hit] = []
        if tie.parts:
            held = self.index.statements_of(source)
            said += [each for part in tie.parts for each in held if each.ref and id_key(each.ref) == part]
        said += [hit for hit in hits if _binds(hit.passage)]
        if len(said) < most:
            said += [each for each in self.index.statements_of(source) if _binds(each)]
        rows: dict[str, _Row] = {}
        for each in said or [_title(source)]:
            rows.setdefault(each.place, _Row(each, record, tie))
        return list(rows.values())[: 1 if source.is_retired else most]

    def _from_feature(self, target: Target, feature: Feature, tie: Tie) -> list[_Row]:
        if feature.path not in self._held:
            # The quick track keeps its decisions in its task list.
            lasting = [
                source.path
                for source in feature.sources
                if not source.is_retired
                and (source.traits.lasting or (feature.is_quick and source.kind == "tasks"))
            ]
            self._held[feature.path] = list(filter(_binds, self.index.statements(lasting, list(WEIGHTS))))
        weights = self._ranker(target).weights

        def bearing(statement: Statement) -> float:
            stems = statement.stems
            shared = math.fsum(weights[stem] for stem in weights.keys() & stems)
            return WEIGHTS[statement.type] * (1 + shared / math.sqrt(len(stems) + 1))

        best = sorted(self._held[feature.path], key=bearing, reverse=True)[:PER_SOURCE]
        return [_Row(each, feature.path, tie) for each in best]

    def _ranker(self, target: Target) -> Ranker:
        return target.ranker if target in self.compared else self._by_paths

    @cached_property
    def _by_paths(self) -> Ranker:
        return ranker_for(self.index, " ".join(target.name for target in self.targets))


def _binds(said: Statement | Passage) -> bool:
    return said.type in WEIGHTS and said.role not in _NOT_BINDING


def _title(record: Source) -> Statement:
    """For a record in which no decision can be told from the rest."""
    name = "P-" + digest(record.key)[:12]
    return Statement(
        "decision", record.title or record.name, record.first_line or 1, path=record.path, id=name
    )
