"""The decisions and rules in force that are closest to a text, for a reader to compare it with."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from sdd.core.templates import words_for
from sdd.core.text import tokens
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.index.precedence import is_draft
from sdd.index.quoting import QUOTE, Quoter
from sdd.index.ranking import Distinct, Hit, Ranker
from sdd.index.scope import Scopes
from sdd.read.claims import may_claim
from sdd.read.model.feature import Feature
from sdd.read.model.kinds import KINDS
from sdd.read.model.passage import ASIDE, BACKGROUND, CONSIDERED, UNTYPED
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER
from sdd.read.model.statement import Statement

MOST_RULES = 5
MOST_FROM_FEATURES = 2  # a draft repeats its own and its neighbours' words, which would crowd out the ADRs
_REVIEWED = ("decision", "requirement", "constraint", "task")
_RULE_TYPES = ("decision", "requirement", "constraint", "rejected_option", "pattern", "contract")
_NOT_BINDING = ("removed", BACKGROUND, ASIDE, CONSIDERED, "superseded", "reference", "question", "discretion")
_LEFT_OUT = ("deferred", "out_of_scope")
_TELLING_WORD = 0.25  # the share of a statement's weight with which one shared word is enough
_LONGEST = 2 * QUOTE  # a judge needs the rule with its conditions and exceptions


class Rule(NamedTuple):
    quote: Statement
    authority: str

    @property
    def line(self) -> str:
        return f"{self.quote.text} [{self.authority}] `{self.quote.place}`"

    def as_json(self) -> dict[str, Any]:
        return {**_located(self.quote), "authority": self.authority}


def closest_in_force(index: Index, text: str, besides: Iterable[str] = (), most: int = 3) -> list[Rule]:
    """Best first, with one passage from each ADR. `besides` holds the paths or keys of sources to skip."""
    skipped = set(besides)

    def is_in_force(source: Source) -> bool:
        if source.path in skipped or source.key in skipped:
            return False
        return source.traits.project_wide and not source.is_retired and not is_draft(source)

    ranker = Ranker(index, text, hidden=skipped)
    best: dict[str, Hit] = {}
    for hit in ranker.passages(is_in_force):
        if hit.matches and hit.passage.role not in _NOT_BINDING:
            best.setdefault(hit.source.key if hit.source.kind == "adr" else hit.place, hit)
    quoter = Quoter(index, ranker.worth)
    hits = islice(best.values(), most)
    return [Rule(quoter.quote(hit.path, hit.passage), label_of(index, hit.source)) for hit in hits]


class Pair(NamedTuple):
    statement: Statement
    rules: list[Rule]

    def as_json(self) -> dict[str, Any]:
        return {"statement": _located(self.statement), "rules": [rule.as_json() for rule in self.rules]}


def fitted(pairs: list[Pair], budget: int) -> list[Pair]:
    """Every statement with its closest rule, and with as many more each as fit in `budget` tokens."""
    for most in range(MOST_RULES, 0, -1):
        kept = [Pair(pair.statement, pair.rules[:most]) for pair in pairs]
        quotes = {rule.quote for pair in kept for rule in pair.rules}
        if sum(tokens(f"{quote.text} {quote.place}") for quote in quotes) <= budget:
            break
    return kept


def _located(statement: Statement) -> dict[str, Any]:
    return {"path": statement.path, "line": statement.line, "text": statement.text}


class Review:
    def __init__(self, index: Index, feature: Feature, stage: str, drafts: list[str], terms: str) -> None:
        self.index, self.feature, self.stage, self.terms = index, feature, stage, terms
        self._drafts = drafts
        self._scopes = Scopes(index)
        self._files = self._scopes.files_of(feature.path)
        self._standing = {key for key, source in index.parts.items() if self._stands(source)}
        self._quoter = Quoter(index)
        self._given: set[str] = set()

    def pairs(self) -> list[Pair]:
        statements = self.index.statements(paths=self._drafts, types=_REVIEWED)
        return [Pair(each, self._rules(each)) for each in statements if may_claim(each)]

    def _stands(self, source: Source) -> bool:
        """Whether the draft has to answer to this source."""
        if source.is_retired or source.path in self._drafts:
            return False
        names_files = len(self._files) > 1  # besides the feature's own folder
        if names_files and not self._scopes.governs(source.path, self._files):
            return False
        if source.traits.project_wide or source.traits.ordinary:
            return True
        if not 0 < source.traits.authority <= KINDS["prd"].authority:
            return False
        if source.feature == self.feature.path:
            return ORDER.get(source.stage, 0) < ORDER[self.stage]
        return not is_draft(source)

    def _rules(self, statement: Statement) -> list[Rule]:
        """The caller's terms are for the whole draft, so their finds take turns with the statement's own."""
        ranker = Ranker(self.index, statement.text, hidden=self._drafts)
        rankings = [self._binding(ranker)]
        if self.terms:
            wider = Ranker(self.index, statement.text, self.terms, hidden=self._drafts)
            # What the terms alone find would come up under every statement, so it is given once.
            found = self._binding(wider)
            own = {hit.place for hit in rankings[0]}
            rankings.append([hit for hit in found if hit.place in own or hit.place not in self._given])
        hits = filter(None, chain.from_iterable(zip_longest(*rankings)))
        self._quoter.worth = ranker.worth
        best = list(islice(self._varied(hits), MOST_RULES))
        self._given.update(hit.place for hit in best)
        return [self._quoted(hit) for hit in best]

    def _quoted(self, hit: Hit) -> Rule:
        """What was rejected or forbidden says so, as in a pack."""
        quote = self._quoter.quote(hit.path, hit.passage, _LONGEST)
        leads = words_for(self.index.project, "packs")["leads"]
        lead = leads.get(f"{quote.type}:{quote.role}") or leads.get(quote.type)
        if lead and not quote.text.startswith(lead):
            quote = quote._replace(text=f"{lead}: {quote.text}")
        return Rule(quote, label_of(self.index, hit.source))

    def _binding(self, ranker: Ranker) -> list[Hit]:
        hits = ranker.passages(lambda source: source.key in self._standing)
        return [hit for hit in hits if hit.matches and self._is_more_than_chance(hit) and self._is_rule(hit)]

    def _is_more_than_chance(self, hit: Hit) -> bool:
        """Without terms, one common word may be the only bridge to a rule in other words."""
        return not self.terms or hit.shared > 1 or hit.share >= _TELLING_WORD

    def _is_rule(self, hit: Hit) -> bool:
        if hit.passage.role in _NOT_BINDING:
            return False
        if hit.passage.role in _LEFT_OUT:  # what one feature left out, another may build
            return not hit.source.feature or hit.source.feature == self.feature.path
        if hit.passage.type == UNTYPED:  # in a feature's documents, such text only describes
            return not hit.source.feature
        return hit.passage.type in _RULE_TYPES

    def _varied(self, hits: Iterator[Hit]) -> Iterator[Hit]:
        distinct, from_features = Distinct(), 0
        for hit in hits:
            of_feature = bool(hit.source.feature)
            if of_feature and from_features == MOST_FROM_FEATURES:
                continue
            if distinct.add(hit.passage):
                from_features += of_feature
                yield hit
