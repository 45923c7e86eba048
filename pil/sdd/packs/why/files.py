"""What governs whole files, for `sdd why`: the ties in code, documents and history, then guesses."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from sdd.core.text import spaced
from sdd.index.authority.scope import scopes_of
from sdd.index.code.citations import all_refs, resolve
from sdd.index.code.files import Files
from sdd.index.code.history import history
from sdd.index.index import Index
from sdd.index.search.ranking import Query, closeness
from sdd.packs.choice import in_turns
from sdd.packs.why.cited import cited, to_records
from sdd.packs.why.hunks import Hunk, governing
from sdd.packs.why.ties import FEATURE, Governing, Target, Tie, brought, declared, named
from sdd.read.model.code import Citation
from sdd.read.model.record_names import ADR

MOST_GUESSES = 3
MOST_FOR_A_LINE = 20
MOST_FEATURES = 6
MOST_COMMIT_FEATURES = 2  # a commit across more features than this belongs to none of them
PER_SOURCE = 5  # passages from one ADR or feature, besides those that name the file or that it cites
# Each signal is scaled to its best ADR, then weighed.
WEIGHTS = {"text": 0.4, "neighbours": 0.4, "history": 0.2}
NEIGHBOURS = 10  # the citing files whose paths are most like this one's

Scores = dict[str, float]  # by ADR


def governing_places(index: Index, places: list[Hunk]) -> list[Governing]:
    """For files, folders and lines. They take turns, so that each gets its best."""
    files = Files(index)
    lists = [
        governing(index, [place], MOST_FOR_A_LINE) if place.line else _governing(Target(files, place.path))
        for place in places
    ]
    return list(in_turns(lists))


def _governing(target: Target) -> Iterator[Governing]:
    """Strongest first. Every source or feature speaks once before any speaks twice."""
    index, query = target.index, target.query(target.text)
    ties = _without_lesser_features(index, list(_written(target)))
    guesses = _guesses(target, query)
    tied = {tie.owner for tie in ties}
    likelihood = {guess.owner: guess.strength for guess in guesses}
    times_cited = Counter(tie.owner for tie in ties if tie.via == "cites")
    ties += [guess._replace(strength=0) for guess in _likeliest(index, guesses) if guess.owner not in tied]

    def strength(tie: Tie) -> float:
        return tie.strength + likelihood.get(tie.owner, 0) + 1 - 1 / max(times_cited[tie.owner], 1)

    ties.sort(key=lambda tie: (-strength(tie), not tie.passages))
    said: dict[str, dict[str, Governing]] = defaultdict(dict)  # by source or feature, then by text
    for tie, rows in zip(ties, brought(target, query, ties), strict=True):
        for row in rows[: PER_SOURCE if tie.strength and not tie.passages else 1]:
            source = index.source_of(row.statement)
            voice = source.key if source.traits.is_record else source.feature or source.key
            said[voice].setdefault(row.statement.text, row)
    return in_turns(rows.values() for rows in said.values())


def _written(target: Target) -> Iterator[Tie]:
    """The ties that the code, the documents or the history hold."""
    index, past = target.index, history(target.index)
    yield from cited(target, target.text)
    for path in filter(target.holds, all_refs(index)) if target.is_folder else ():
        for ref in all_refs(index)[path]:
            yield from to_records(index, Citation(ref, 0), path)
    yield from declared(target)
    yield from named(target, [old for old, new in past.vanished.items() if new == target.path])
    for _, paths in [] if index.feature_at(target.path) else past.touching(target.path):
        features = {feature.path for feature in map(index.feature_at, paths) if feature}
        if len(features) <= MOST_COMMIT_FEATURES:
            yield from (Tie(feature, "commit", FEATURE) for feature in sorted(features))


def _without_lesser_features(index: Index, ties: list[Tie]) -> list[Tie]:
    """Keeps the features that are tied most. Among equals, the newer speaks for today's code."""
    weight = Counter[str]()
    for tie in ties:
        weight[tie.owner] += round(100 * tie.strength)
    features = [feature.path for feature in reversed(index.features) if feature.path in weight]
    lesser = set(sorted(features, key=lambda path: -weight[path])[MOST_FEATURES:])
    return [tie for tie in ties if tie.owner not in lesser]


def _likeliest(index: Index, guesses: list[Tie]) -> list[Tie]:
    """The best of all, and the best of the project's main series, which other records must not crowd out."""
    adrs = [record for record in index.adrs.all if record.prefix == ADR] or index.adrs.all
    main = [series for series, _ in Counter(record.series for record in adrs).most_common(1)]
    in_main = [guess for guess in guesses if index.parts[guess.owner].series in main]
    return list(dict.fromkeys(guesses[:MOST_GUESSES] + in_main[:MOST_GUESSES]))


def _guesses(target: Target, query: Query) -> list[Tie]:
    """Best first, each by its strongest signal. Shared words alone bring no ADR from another package."""
    index = target.index
    standing = {adr.key: adr for adr in index.adrs.all if not adr.is_retired and adr.path != target.path}
    if not standing:
        return []
    in_scope = [key for key, adr in standing.items() if scopes_of(index).governs(adr.path, [target.path])]
    signals = {
        "text": closeness(index, query, in_scope),
        "neighbours": _by_neighbours(target),
        "history": _by_history(target),
    }
    shares: dict[str, Scores] = defaultdict(dict)
    for signal, scores in signals.items():
        kept = scores.keys() & standing.keys()
        best = max(map(scores.__getitem__, kept), default=1)
        for adr in kept:
            shares[adr][signal] = WEIGHTS[signal] * scores[adr] / best
    ties = [Tie(adr, max(each, key=each.__getitem__), sum(each.values())) for adr, each in shares.items()]
    return sorted(ties, key=lambda tie: (-tie.strength, tie.owner))


def _by_neighbours(target: Target) -> Scores:
    """Paths are compared by the cosine of their words, a rare word weighing more."""
    refs, own = all_refs(target.index), _words_of(target.path)
    spread = Counter(word for path in refs for word in _words_of(path))
    weight = {word: math.log(1 + len(refs) / (1 + count)) ** 2 for word, count in spread.items()}
    likeness = {}
    for path in refs.keys() - {target.path}:
        if shared := math.fsum(map(weight.__getitem__, own & _words_of(path))):
            likeness[path] = shared**2 / math.fsum(map(weight.__getitem__, _words_of(path)))
    scores: Scores = defaultdict(float)
    for path in sorted(likeness, key=lambda path: (-likeness[path], path))[:NEIGHBOURS]:
        adrs = _resolved(target.index, refs[path], path)
        for adr in adrs:
            scores[adr] += likeness[path] / math.sqrt(len(adrs))
    return scores


def _by_history(target: Target) -> Scores:
    """Commits that changed the file, and name or change the ADR. A wide one says less."""
    records = {adr.key for adr in target.index.adrs.all}
    scores: Scores = defaultdict(float)
    for refs, paths in history(target.index).touching(target.path):
        adrs = _resolved(target.index, refs, target.path) | records.intersection(paths)
        for adr in adrs:
            scores[adr] += 1 / math.sqrt(len(paths) * len(adrs))
    return scores


def _resolved(index: Index, refs: Iterable[str], near_path: str) -> set[str]:
    """What stands today in the place of each."""
    adrs = (adr for ref in refs for adr in resolve(index, ref, near_path))
    return {(index.adrs.successor(adr.key) or adr).key for adr in adrs}


@cache
def _words_of(path: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", spaced(path.rpartition(".")[0] or path).lower()))
