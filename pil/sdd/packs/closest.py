"""The decisions and rules in force that are closest to a text, for a reader to compare it with."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sdd.core.text import tokens
from sdd.index.authority.scope import scopes_of
from sdd.index.index import Index
from sdd.index.search.quoting import QUOTE, quote
from sdd.index.search.ranking import Hit, Query, rank, weigh
from sdd.packs.choice import in_turns
from sdd.read.model.feature import Feature
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED, Passage
from sdd.read.model.source import KINDS, Source, is_draft
from sdd.read.model.stages import ORDER

MOST_RULES = 5
MOST_FROM_FEATURES = 2  # a draft repeats its own and its neighbours' words, which would crowd out the ADRs
_REVIEWED = ("decision", "requirement", "constraint", "task")
_RULE_TYPES = ("decision", "requirement", "constraint", "option", "rejected_option", "pattern", "contract")
NOT_BINDING = ("removed", BACKGROUND, ASIDE, CONSIDERED, "superseded", "reference", "question", "discretion")
_LEFT_OUT = ("deferred", "out_of_scope")
_TELLING_WORD = 0.25  # the share of a statement's weight with which one shared word is enough


class Rule(NamedTuple):
    quote: Passage  # its text is as it is shown, under its heading
    authority: str

    @property
    def line(self) -> str:
        return f"{self.quote.text} [{self.authority}] `{self.quote.place}`"

    def as_json(self) -> dict[str, Any]:
        return {**_located(self.quote), "authority": self.authority}


class Pair(NamedTuple):
    statement: Passage
    rules: list[Rule]

    def as_json(self) -> dict[str, Any]:
        return {"statement": _located(self.statement), "rules": [rule.as_json() for rule in self.rules]}


def closest_in_force(index: Index, text: str, besides: Iterable[str] = (), most: int = 3) -> list[Rule]:
    """Best first, with one passage from each ADR. `besides` holds the paths or keys of sources to skip."""
    skipped = set(besides)

    def is_in_force(source: Source) -> bool:
        stands = source.traits.project_wide and not source.is_retired and not is_draft(source)
        return stands and skipped.isdisjoint((source.path, source.key))

    query = weigh(index, text, hidden=skipped)
    best: dict[str, Hit] = {}
    for hit in _rules(index, query, is_in_force):
        best.setdefault(hit.source.key if hit.source.traits.is_record else hit.place, hit)
    return [_quoted(index, hit, query, QUOTE) for hit in islice(best.values(), most)]


def closest_to(index: Index, record: Source) -> list[Rule]:
    """Those to compare a new decision record or rule with."""
    decisions = [each.text for each in index.statements_of(record, ["decision"])]
    return closest_in_force(index, " ".join([record.short_title, *decisions]), [record.key])


def review(index: Index, feature: Feature, stage: str, drafts: list[str], terms: str) -> Iterator[Pair]:
    """Each statement of a feature's drafts, beside the standing rules that are closest to it."""
    standing = _standing(index, feature, stage) - set(drafts)
    given: set[str] = set()

    def found(query: Query) -> list[Hit]:
        hits = _rules(index, query, lambda source: source.key in standing, feature.path)
        # Without terms, one common word may be the only bridge to a rule in other words.
        return [hit for hit in hits if not terms or hit.shared > 1 or hit.share >= _TELLING_WORD]

    for statement in index.statements(paths=drafts, types=_REVIEWED):
        if statement.role in (*NOT_BINDING, *_LEFT_OUT):
            continue
        query = weigh(index, statement.text, hidden=drafts)
        own = found(query)
        # The terms are for the whole draft. What they alone find would come up under every statement.
        wider = found(weigh(index, statement.text, terms, hidden=drafts)) if terms else []
        repeats = given - {hit.place for hit in own}
        best = _varied(in_turns([own, [hit for hit in wider if hit.place not in repeats]]))
        given.update(hit.place for hit in best)
        # A judge needs the rule with its conditions and exceptions.
        yield Pair(statement, [_quoted(index, hit, query, 2 * QUOTE) for hit in best])


def fitted(pairs: list[Pair], budget: int) -> list[Pair]:
    """Every statement with its closest rule, and with as many more each as fit in `budget` tokens."""
    for most in range(MOST_RULES, 0, -1):
        kept = [Pair(pair.statement, pair.rules[:most]) for pair in pairs]
        if sum(map(tokens, {rule.line for pair in kept for rule in pair.rules})) <= budget:
            break
    return kept


def _standing(index: Index, feature: Feature, stage: str) -> set[str]:
    """The keys of the sources that a draft of this stage has to answer to."""
    scopes = scopes_of(index)
    files = scopes.files_of(feature.path)
    names_files = len(files) > 1  # besides the feature's own folder

    def stands(source: Source) -> bool:
        if source.is_retired or (names_files and not scopes.governs(source.path, files)):
            return False
        if source.traits.project_wide or source.traits.ordinary:
            return True
        if not 0 < source.traits.authority <= KINDS["prd"].authority:
            return False
        if source.feature == feature.path:
            return ORDER.get(source.stage, 0) < ORDER[stage]
        return not is_draft(source)

    return {key for key, source in index.parts.items() if stands(source)}


def _rules(index: Index, query: Query, among: Callable[[Source], bool], feature: str = "") -> Iterator[Hit]:
    """The hits that may bind the work of this feature."""
    for hit in rank(index, query, among):
        passage = hit.passage
        if passage.role in _LEFT_OUT:  # what one feature left out, another may build
            is_rule = hit.source.feature in ("", feature)
        elif passage.type == UNTYPED:  # in a feature's documents, such text only describes
            is_rule = not hit.source.feature
        else:
            is_rule = passage.type in _RULE_TYPES
        if is_rule and hit.shared and passage.role not in NOT_BINDING:
            yield hit


def _varied(hits: Iterable[Hit]) -> list[Hit]:
    """The first few, without copies, and with room left for the project's own rules."""
    kept: dict[str, Hit] = {}
    for hit in hits:
        from_features = sum(bool(each.source.feature) for each in kept.values())
        if len(kept) < MOST_RULES and not (hit.source.feature and from_features == MOST_FROM_FEATURES):
            kept.setdefault(hit.passage.text, hit)
    return list(kept.values())


def _quoted(index: Index, hit: Hit, query: Query, length: int) -> Rule:
    shown = quote(index, hit.passage, query, length)
    return Rule(hit.passage._replace(text=shown.text, lead=""), shown.label)


def _located(passage: Passage) -> dict[str, Any]:
    return {"path": passage.path, "line": passage.line, "text": passage.text}
