"""Deciding whether a pair conflicts, and how sure that is."""

from functools import cache, lru_cache

from sdd.conflicts.cues import CUES
from sdd.conflicts.model import Verdict
from sdd.conflicts.pair import Pair, side
from sdd.conflicts.quantities import NUMBERS, PERIODS, UNITS
from sdd.conflicts.rules import RULES
from sdd.conflicts.statements import Claimed, Corpus
from sdd.conflicts.vocabulary import FAMILIES, GENERIC, OPPOSITES, concept
from sdd.core.text import words
from sdd.model.ids import adr_refs
from sdd.model.statement import Statement
from sdd.read.terms import stem

_CUE_WORDS = {
    "non",
    *(phrase[0] for phrase, cue in CUES.items() if cue in ("not", "ban", "without", "instead")),
}


def judge(corpus: Corpus, one: Claimed, other: Claimed, similarity: float, sure_only: bool) -> Verdict | None:
    """`one` stands before `other`."""
    low, high = corpus.bars[one.binding + other.binding]
    shared = one.concepts & other.concepts
    plain = one.plain and other.plain
    close = plain and similarity >= high and len(shared) > 1
    # A product that the project bans outright needs no other word in common.
    product = plain and (one.bans or other.bans) and not FAMILIES.keys().isdisjoint(shared)
    if not (close or product or (similarity >= low and not sure_only)):
        return None
    if not (one.binding or other.binding) and _marks(one.learning) == _marks(other.learning):
        return None  # near copies are common, and this spares reading them
    pair = Pair(corpus, side(one), side(other), similarity, close and not shared <= GENERIC)
    if pair.elsewhere():
        return None
    verdicts = [found for way in (pair, pair.flipped()) for rule in RULES if (found := rule(way))]
    if _cites(corpus, other, one) or _cites(corpus, one, other):  # it means to agree, but may misquote
        verdicts = [found for found in verdicts if found.sure and found.kind != "polarity"]
    if not verdicts:
        return None
    best = max(verdicts, key=lambda verdict: (verdict.sure, verdict.score))
    best = best._replace(score=round(best.score + similarity - low, 4))
    if best.sure and plain and not pair.in_doubt():
        return best
    related = (similarity >= high and len(shared) > 1) or (similarity >= low and _one_subject(pair, shared))
    return best._replace(sure=False) if related and not shared <= GENERIC and not sure_only else None


def _marks(learning: Statement) -> tuple[str, ...]:
    return (
        (learning.id,)
        if learning.type == "rejected_option"
        else (*_telling_words(learning.text), learning.role)
    )


@lru_cache(maxsize=65_536)
def _telling_words(text: str) -> tuple[str, ...]:
    """The words in which two features must differ for any rule to find a conflict between them."""
    return tuple(filter(_tells, words(text)))


@cache
def _tells(word: str) -> bool:
    listed = word in ("no", "t") or word in _CUE_WORDS or word in UNITS or word in NUMBERS or word in PERIODS
    return listed or word[0].isdigit() or stem(word) in OPPOSITES or concept(word) in FAMILIES


def _cites(corpus: Corpus, statement: Claimed, adr: Claimed) -> bool:
    refs = adr_refs(statement.learning.text) if adr.source.kind == "adr" else []
    return any(adr.source in corpus.index.adrs.resolve(ref, statement.learning.path) for ref in refs)


def _one_subject(pair: Pair, shared: set[str]) -> bool:
    """Whether two statements with little in common are still about one thing."""
    rule, other = pair.one.statement, pair.other.statement
    if rule.binding == other.binding:
        return len(shared) > 1 and pair.same_subject()
    about = rule.topic | pair.one.says.scope | pair.one.says.denied | pair.one.says.names
    on_topic = len(shared) > 1 or shared <= about
    rivals = any(each[0] == "+" for each in shared)
    return bool(rule.topic) and (rivals or (on_topic and pair.corpus.any_rare(shared - GENERIC)))
