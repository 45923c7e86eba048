"""The evidence that ties a file to an ADR or to a feature."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.index.code.citations import Refs, resolve
from sdd.index.code.scopes import declaring_glob
from sdd.packs.why.named import closeness_of
from sdd.packs.why.target import Target
from sdd.read.model.code import Citation, CodeRule
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.kinds import WEAKEST
from sdd.read.model.statement import Statement

# What each tie is worth, by its `via`. A guess adds up to 1, so it orders equals and never passes a citation.
CITES = 9.0
NEAREST = 50.0  # added for a citation on the very line that is asked about
SUCCEEDS = 7.0  # it replaces an ADR that the file cites
RETIRED = 5.5  # the cited ADR that it replaces
CITES_SPEC = 4.0
DECLARES = 2.0  # a rule or a declared scope, times how close its glob is
DOCUMENT = 0.7  # the ADR names the file outside its decision
FEATURE = 0.45  # the feature's documents name the file, or were committed with it
WIDEST = 0.35  # the closeness of a glob that covers nearly everything
MAX_COMMIT_FEATURES = 2  # a commit across more features than this belongs to none of them


class Tie(NamedTuple):
    strength: float
    via: str
    line: int = 0  # where the file cites it
    parts: tuple[str, ...] = ()  # the keys of the IDs that are cited with it
    wide: bool = False  # only a folder above the file is named, or a glob


def to_records(
    target: Target, named: list[tuple[Statement, float]], inside: Refs, rules: list[CodeRule]
) -> dict[str, Tie]:
    """The strongest tie to each ADR. `inside` is what the files of a folder cite."""
    ties = [*_cited(target, inside), *_declared(target, rules)]
    for adr in target.index.adrs.all:
        mentioned = (link.target for link in target.index.links(adr, "mentions"))
        if not adr.is_retired and target.path in mentioned and not target.is_folder:
            ties.append((adr.key, Tie(DOCUMENT, "document")))
    for statement, closeness in named:
        source = target.index.source_of(statement)
        if source.kind == "adr" and closeness > 0.5 and not source.is_retired:
            ties.append((source.key, Tie(DOCUMENT * closeness**3, "document", wide=closeness < 0.7)))
    return dict(sorted((pair for pair in ties if pair[0] != target.path), key=lambda pair: pair[1].strength))


def _cited(target: Target, inside: Refs) -> Iterator[tuple[str, Tie]]:
    adrs = target.index.adrs
    places: dict[str, list[Citation]] = defaultdict(list)
    written = [(target.path, citation) for citation in target.citations]
    written += [(path, Citation(ref, 0)) for path, refs in inside.items() for ref in refs]
    for path, citation in written:
        for adr in resolve(target.index, citation.ref, path):
            places[adr.key].append(citation)
    for record, citations in places.items():
        if target.line:
            citations.sort(key=lambda citation: target.distance(citation.line))
            extra = _nearness(target, citations[0].line)
        else:
            extra = 1 - 1 / len(citations)
        parts = tuple(id_key(part) for citation in citations for part in citation.parts)
        tie = Tie(CITES + extra, "cites", citations[0].line, parts)
        if not target.index.parts[record].is_retired:
            yield record, tie
            continue
        yield record, tie._replace(strength=RETIRED)
        if (successor := adrs.successor(record)) and not successor.is_retired:
            yield successor.key, Tie(SUCCEEDS + extra, "successor", tie.line)


def _nearness(target: Target, line: int) -> float:
    """What a citation gains by standing near the line that is asked about. It halves in ten lines."""
    return NEAREST / (1 + target.distance(line) / 10) if target.line else 0


def _declared(target: Target, rules: list[CodeRule]) -> Iterator[tuple[str, Tie]]:
    index, path = target.index, target.path
    for adr in index.adrs.all:
        if not adr.is_retired and (glob := declaring_glob(index, adr, path)):
            yield adr.key, Tie(DECLARES * max(closeness_of(glob, path), 0.55), "affects")
    for rule in rules:
        if target.files.governs(rule, path):
            closeness = max([WIDEST, *(closeness_of(glob, path) for glob in rule.globs)])
            yield index.source_of(rule).key, Tie(DECLARES * closeness, "rule")


def to_features(target: Target, named: list[tuple[Statement, float]]) -> list[tuple[Feature, Tie]]:
    """Cited ones first, then the most often tied. Among equals, the newer speaks for today's code."""
    index = target.index
    ties: dict[str, list[Tie]] = defaultdict(list)
    for feature, line in _cited_features(target):
        ties[feature].append(Tie(CITES_SPEC, "cites", line))
    for statement, closeness in named:
        if (owner := index.source_of(statement).feature) and closeness >= 0.7:
            ties[owner].append(Tie(FEATURE * closeness, "feature"))
    for _, paths in [] if index.feature_at(target.path) or not index.features else target.commits:
        owners = {each.path for each in map(index.feature_at, paths) if each}
        for owner in owners if len(owners) <= MAX_COMMIT_FEATURES else ():
            ties[owner].append(Tie(FEATURE, "commit"))
    tied = [
        (feature, max(ties[feature.path], key=lambda tie: tie.strength))
        for feature in reversed(index.features)
        if feature.path in ties
    ]
    return sorted(tied, key=lambda pair: (pair[1].via != "cites", -len(ties[pair[0].path])))


def _cited_features(target: Target) -> Iterator[tuple[str, int]]:
    index = target.index
    by_name = {feature.path.rpartition("/")[2]: feature for feature in index.features}
    own = index.feature_at(target.path)
    for mention in target.mentions:
        for name in mention.names:
            feature = index.feature_at(name) if "/" in name else by_name.get(name)
            if feature and feature is not own:
                yield feature.path, mention.line


def cited_statements(target: Target, features: list[tuple[Feature, Tie]]) -> Iterator[tuple[Statement, Tie]]:
    """The requirements and decisions that the file cites by ID.

    Many features have an FR-001, so it means that of a feature which the file cites, or else the only one.
    """
    index = target.index
    of_records = {citation.line for citation in target.citations}
    first_line: dict[str, int] = {}
    for mention in sorted(target.mentions, key=lambda mention: target.distance(mention.line)):
        for name in mention.ids if mention.line not in of_records else ():
            first_line.setdefault(name, mention.line)
    holders: dict[str, list[Statement]] = defaultdict(list)
    for statement in index.with_refs(first_line) if first_line else ():
        source = index.source_of(statement)
        if source.kind != "adr" and not source.is_retired and source.path != target.path:
            holders[statement.ref].append(statement)
    cited = {feature.path for feature, tie in features if tie.via == "cites"}
    for name, statements in holders.items():
        meant = [each for each in statements if index.source_of(each).feature in cited] or statements
        if len({index.source_of(each).feature or each.path for each in meant}) == 1:
            line = first_line[name]
            best = min(meant, key=lambda each: index.source_of(each).traits.authority or WEAKEST + 1)
            yield best, Tie(CITES_SPEC + 1 + _nearness(target, line), "cites", line)
