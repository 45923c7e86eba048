"""What governs whole files, for `sdd why`: the ties in code, documents and history, then guesses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sdd.index.code.files import Files
from sdd.index.code.history import history
from sdd.index.index import Index
from sdd.packs.choice import in_turns
from sdd.packs.why.cited import cited, to_records
from sdd.packs.why.guesses import Guesser
from sdd.packs.why.hunks import Hunk, governing
from sdd.packs.why.target import Target
from sdd.packs.why.ties import FEATURE, Governing, Tie, brought, declared, named
from sdd.read.model.code import Citation
from sdd.read.model.record_names import ADR

MOST_GUESSES = 3
MOST_FOR_A_LINE = 20
MOST_FEATURES = 6
MOST_COMMIT_FEATURES = 2  # a commit across more features than this belongs to none of them
PER_SOURCE = 5  # passages from one ADR or feature, besides those that name the file or that it cites


def governing_places(index: Index, places: list[Hunk]) -> list[Governing]:
    """For files, folders and lines. They take turns, so that each gets its best."""
    files = Files(index)
    guesser = Guesser(index)
    lists: list[Iterable[Governing]] = []
    for place in places:
        target = Target(files, place.path)
        lists.append(
            governing(index, [place], MOST_FOR_A_LINE) if place.line else _governing(target, guesser)
        )
    return list(in_turns(lists))


def _governing(target: Target, guesser: Guesser) -> Iterator[Governing]:
    """Strongest first. Every source or feature speaks once before any speaks twice."""
    index, query = target.index, target.query(target.text)
    ties = _without_lesser_features(index, list(_written(target, guesser)))
    guesses = guesser.guesses(target, query)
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


def _written(target: Target, guesser: Guesser) -> Iterator[Tie]:
    """The ties that the code, the documents or the history hold."""
    index, past = target.index, history(target.index)
    yield from cited(target, target.text)
    for path in filter(target.holds, guesser.refs) if target.is_folder else ():
        for ref in guesser.refs[path]:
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
