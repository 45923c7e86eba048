"""One sentence said twice, but for a value, a named choice or a negation."""

from collections import defaultdict
from collections.abc import Iterator

from sdd.index.conflicts.claims import MOST_RIVALS
from sdd.index.conflicts.model import Clash, Verdict
from sdd.index.index import Index
from sdd.read.claims.claim import Claim
from sdd.read.claims.values import Value, exclude_each_other
from sdd.read.claims.words import contrast, has, stems_of, words_of

_SELF_CONTAINED = 4  # stems, besides its values, with which a sentence needs no title to name its subject
Twin = tuple[Claim, Value | None]  # a sentence, and the value in which it may differ


def twins(index: Index, claims: list[Claim]) -> Iterator[Clash]:
    """`claims` come strongest first."""
    by_skeleton: dict[str, list[Twin]] = defaultdict(list)
    for claim in claims:
        for skeleton, value in claim.skeletons():
            by_skeleton[skeleton].append((claim, value))
    for group in by_skeleton.values():
        if len(group) == 1 or _is_a_list(index, group):
            continue
        for position, later in enumerate(group):
            for earlier in group[: min(position, MOST_RIVALS)]:
                verdict = _difference(earlier, later)
                if verdict and _one_subject(index, earlier[0], later[0], verdict):
                    yield Clash(earlier[0].statement, later[0].statement, verdict)


def _is_a_list(index: Index, group: list[Twin]) -> bool:
    """One document says the sentence in two ways, so its meaning lies in what stands around it."""
    said: dict[str, set[str]] = defaultdict(set)
    for claim, value in group:
        said[index.source_of(claim.statement).key].add(claim.way(value))
    return any(len(ways) > 1 for ways in said.values())


def _difference(earlier: Twin, later: Twin) -> Verdict | None:
    (one, first), (other, second) = earlier, later
    if first and second:
        kind = "choice" if first.measure == "choice" else "value"
        return (
            Verdict(kind, True, f"{first.typed} / {second.typed}")
            if exclude_each_other(first, second)
            else None
        )
    # A bound is no part of a skeleton, and "not more than 5" agrees with "at most 5".
    if one.denies == other.denies or any(value.bound for value in one.quantities + other.quantities):
        return None
    denial = one if one.denies else other
    return Verdict("polarity", True, next(word.typed for word in denial.words if "negation" in word.concepts))


def _one_subject(index: Index, one: Claim, other: Claim, verdict: Verdict) -> bool:
    """Two ADRs, or two features, may each use the same words of their own topic."""
    first, second = index.source_of(one.statement), index.source_of(other.statement)
    if first.feature and second.feature and first.feature != second.feature:
        if not (_outlives_its_feature(one) and _outlives_its_feature(other)):
            return False
    elif not first.kind == second.kind == "adr":
        return True
    titles = [words_of(source.title, one.language) for source in (first, second)]
    if contrast(titles[0], titles[1], besides=one.stems | other.stems):
        return False
    if verdict.kind != "value" or len(one.stems - one.value_stems) >= _SELF_CONTAINED:
        return True
    return not one.stems.isdisjoint(stems_of(titles[0] + titles[1]))


def _outlives_its_feature(claim: Claim) -> bool:
    """A pattern does, and "Holds are stored ...". "Do not add a table" is an order for one piece of work."""
    if claim.statement.type not in ("decision", "constraint"):
        return claim.statement.type == "pattern"
    first = next(at for at, word in enumerate(claim.words) if word.stem)
    return has(claim.words[first + 1 :], "linking") or has(claim.words, "keeping")
