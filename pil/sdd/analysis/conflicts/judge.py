"""Deciding whether a pair conflicts, and how sure that is."""

from sdd.analysis.conflicts.model import Verdict
from sdd.analysis.conflicts.pair import Pair, side
from sdd.analysis.conflicts.rules import RULES
from sdd.analysis.conflicts.statements import Corpus, Statement
from sdd.analysis.conflicts.vocabulary import FAMILIES, GENERIC

# By how many of the two bind the whole project: the similarity at which a pair is worth a look, that at which
# a rule may be sure, and what a crowded project adds to both. Two features seldom mean the very same thing.
_BARS = ((0.34, 0.45, 0.5), (0.06, 0.2, 0.36), (0.3, 0.4, 0.35))


def judge(
    corpus: Corpus, one: Statement, other: Statement, similarity: float, sure_only: bool
) -> Verdict | None:
    low, high, rise = _BARS[one.binding + other.binding]
    lifted = similarity - rise * corpus.crowding
    shared = one.concepts & other.concepts
    related = lifted >= low and not shared <= GENERIC
    plain = one.plain and other.plain
    close = related and plain and len(shared) > 1 and lifted >= high
    # A product that the project bans outright needs no other word in common.
    product = plain and (one.binding or other.binding) and any(each in FAMILIES for each in shared)
    if not (close if sure_only else related) and not product:
        return None
    pair = Pair(corpus, side(one), side(other), similarity, close)
    # One word is enough only if it is what a rule is about, or the job that two products do.
    if len(shared) == 1 and min(shared)[0] != "+":
        related = related and one.binding and not other.binding and shared <= one.topic | pair.one.says.scope
    if pair.elsewhere():
        return None
    verdicts = [found for way in (pair, pair.flipped()) for rule in RULES if (found := rule(way))]
    if not verdicts:
        return None
    best = max(verdicts, key=lambda verdict: (verdict.sure, verdict.score))
    sure = best.sure and plain and not pair.in_doubt()
    score = round(best.score + lifted - low, 4)
    return best._replace(sure=sure, score=score) if sure or (related and not sure_only) else None
