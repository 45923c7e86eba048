"""The rules that tell whether two statements contradict each other."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sdd.analysis.conflicts.model import Verdict
from sdd.analysis.conflicts.quantities import Quantity
from sdd.analysis.conflicts.reading import Reading, read
from sdd.analysis.conflicts.statements import NORMS, Corpus, Statement
from sdd.analysis.conflicts.vocabulary import CONTRASTS, FAMILIES, GENERIC, NEED_CAPITAL, TWO_SIDED, concept

# The similarity at which a pair is worth a look, and at which a rule may be sure: in a small project, and
# what a crowded one adds. Two features seldom speak of the very same thing, so they need more.
_BARS = {True: (0.12, 0.22, 0.3), False: (0.42, 0.55, 0.3)}
_OPTION_ENDS = re.compile(r"[:;—–(]| - |\. |, | because | porque | pois | due | was | is | foi ")
_OPTION_LABEL = re.compile(
    r"\W*(?:(?:rejected|rejeitad[ao]|option|op[cç][aã]o|alternativ[ea])(?: \w{1,2}\b)?|[a-z]\b(?=[.)]))?\W*",
    re.I,
)
_SIDE_ENVIRONMENTS = CONTRASTS[0] - {concept("production")} | {concept("test")}
_STAGING = frozenset(map(concept, ("staging", "sandbox")))


class Side(NamedTuple):
    statement: Statement
    says: Reading


class Pair(NamedTuple):
    corpus: Corpus
    one: Side
    other: Side
    similarity: float
    related: bool
    close: bool

    def flipped(self) -> "Pair":
        return self._replace(one=self.other, other=self.one)


def judge(corpus: Corpus, one: Statement, other: Statement, sure_only: bool = False) -> Verdict | None:
    """`one` stands before `other`."""
    binding = one.binding != other.binding
    low, high, rise = _BARS[binding]
    low, high = low + rise * corpus.crowding, high + rise * corpus.crowding
    similarity = corpus.similarity(one, other)
    shared = one.concepts & other.concepts
    banned = (one.binding or other.binding) and not shared.isdisjoint(FAMILIES)
    if similarity < (high if sure_only else low) and not banned:
        return None
    if one.learning.type not in NORMS and other.learning.type not in NORMS and one.standing == other.standing:
        return None
    related = similarity >= low and len(shared) > 1
    specific = any(each[0] not in "+~" for each in shared - GENERIC - FAMILIES.keys())
    pair = Pair(
        corpus, _side(one), _side(other), similarity, related, related and specific and similarity >= high
    )
    if _elsewhere(pair):
        return None
    verdicts = [found for rule in _RULES for way in (pair, pair.flipped()) if (found := rule(way))]
    if not verdicts:
        return None
    best = max(verdicts, key=lambda verdict: (verdict.sure, verdict.score))
    best = best._replace(sure=best.sure and not _in_doubt(pair), score=round(best.score + similarity, 4))
    return best if best.sure or (related and not sure_only) else None


def _side(statement: Statement) -> Side:
    if statement.learning.type == "rejected_option":
        return Side(statement, Reading(subject=read(statement.decision).subject))
    return Side(statement, read(statement.learning.text))


def _elsewhere(pair: Pair) -> bool:
    """Whether they speak of different environments, platforms or components."""
    one, other = pair.one, pair.other
    for members in CONTRASTS:
        here, there = members & one.statement.concepts, members & other.statement.concepts
        if here and there and here.isdisjoint(there):
            return True
    if _STAGING & (one.statement.concepts ^ other.statement.concepts):
        return True
    # A writer who repeats the rest of a sentence and changes its subject means another thing.
    rest = (one.says.affirmed or one.statement.chosen) - one.says.subject - FAMILIES.keys()
    return _other_subject(pair) and pair.corpus.share(rest, other.says.affirmed) >= 0.4


def _other_subject(pair: Pair) -> bool:
    return all(
        a.says.subject
        and a.says.subject.isdisjoint(b.statement.concepts)
        and a.says.subject.isdisjoint(FAMILIES)
        for a, b in ((pair.one, pair.other), (pair.other, pair.one))
    )


def _in_doubt(pair: Pair) -> bool:
    """Whether something that the rules cannot weigh may let both hold."""
    aside = (pair.one.statement.concepts ^ pair.other.statement.concepts) & _SIDE_ENVIRONMENTS
    return bool(aside) or "old" in pair.one.says.cues | pair.other.says.cues


def _rejected(pair: Pair) -> Verdict | None:
    """One rejected an option that the other takes."""
    option, says = pair.one.statement, pair.other.says
    if option.learning.type != "rejected_option":
        return None
    text = option.learning.text.replace("*", "")
    label = _OPTION_LABEL.match(text)
    text = text[label.end() if label else 0 :]
    name = _OPTION_ENDS.split(text, maxsplit=1)[0].strip(" .")
    words = read(name).affirmed
    own = (words - option.chosen) or words - option.topic
    acronym = (
        read(text[len(name) :].partition(")")[0].strip(" (")).names.keys() if " (" in text[:60] else set()
    )
    named = own & read(f"a {name}").names.keys() & FAMILIES.keys()
    taken = max(
        pair.corpus.share(words, says.affirmed), float(len(acronym) == 1 and acronym <= says.affirmed)
    )
    if named and named <= says.affirmed and len(words) <= 2:
        taken = max(taken, 0.75)
    if taken < 0.5 or (own.isdisjoint(says.affirmed) and taken < 1) or not own.isdisjoint(says.denied):
        return None
    topic = (option.topic | option.chosen) - words - FAMILIES.keys() - GENERIC
    on_topic = pair.corpus.share(topic, pair.other.statement.concepts)
    both = not (option.chosen & FAMILIES.keys()).isdisjoint(says.affirmed - words)
    if not on_topic and option.topic:
        return None
    sure = taken >= 0.75 and pair.close and not both and not _other_subject(pair)
    return Verdict("rejected", sure, 0.4 * taken, name[:80])


def _polarity(pair: Pair) -> Verdict | None:
    """One denies what the other affirms."""
    one, other, share = pair.one.says, pair.other.says, pair.corpus.share
    found = []
    for word in sorted(
        (one.opposed - one.affirmed) & (other.affirmed - other.opposed - other.denied) & TWO_SIDED
    ):
        shown = f"{one.typed[word]} / {other.typed.get(word, 'must')}"
        sure = pair.close and "if" not in one.cues | other.cues and _same_subject(pair)
        found.append(Verdict("polarity", sure, 0.3, shown))
    affirmed = other.affirmed - other.denied - other.opposed
    for denial in one.denials:
        denied = set(denial.denied)
        crossed = (denied - one.affirmed) & affirmed or (denied & affirmed if denied <= affirmed else set())
        if not crossed or not (denied | denial.about).isdisjoint(other.denied | other.opposed):
            continue
        whole = share(denied | denial.about, affirmed)
        ban = pair.one.statement.binding and crossed <= FAMILIES.keys() and _bare(denied, denial.about)
        head = not crossed.isdisjoint(denial.denied[: 1 + (denial.denied[0] in GENERIC)])
        taken = share(denied, affirmed)
        sure = ban or (pair.close and head and taken >= 0.45 and whole >= (0.25 if taken == 1 else 0.4))
        if other.denials and not sure:
            continue
        found.append(Verdict("polarity", sure and not denial.limited, 0.3 * whole, denial.shown))
    return max(found, key=lambda verdict: (verdict.sure, verdict.score), default=None)


def _bare(denied: set[str], about: frozenset[str]) -> bool:
    """Whether a clause bans a product outright, as "use PostgreSQL, never Redis" does."""
    return all(FAMILIES.get(word, "")[:1] == "+" and word not in NEED_CAPITAL for word in denied | about)


def _same_subject(pair: Pair) -> bool:
    one, other = pair.one, pair.other
    return not _other_subject(pair) and any(
        not a.says.subject or pair.corpus.share(a.says.subject, b.statement.concepts) >= 0.45
        for a, b in ((one, other), (other, one))
    )


def _value(pair: Pair) -> Verdict | None:
    """They give the same thing different values."""
    one, other = pair.one.says.quantities, pair.other.says.quantities
    if any(_alike(pair, a, b) and a.equals(b) for a in one for b in other):
        return None
    for a in one:
        rivals = [b for b in other if b.kind == a.kind] or [b for b in other if _alike(pair, a, b)]
        if rivals and not any(a.allows(b) or b.allows(a) for b in rivals):
            single = len(rivals) == 1 and sum(each.kind == a.kind for each in one) == 1
            same = a.kind == rivals[0].kind or (
                a.bound == rivals[0].bound and "count of " in (a.kind, rivals[0].kind)
            )
            sure = pair.close and single and same and _same_subject(pair)
            return Verdict("value", sure, 0.35, f"{a.shown} / {rivals[0].shown}")
    return None


def _alike(pair: Pair, a: Quantity, b: Quantity) -> bool:
    """Whether two quantities may measure one thing, as "3 times" and "5 attempts" may."""
    if a.kind.startswith("count") and b.kind.startswith("count"):
        here, there = a.kind.rpartition(" ")[2], b.kind.rpartition(" ")[2]
        return not (here and there) or here in pair.other.says.affirmed or there in pair.one.says.affirmed
    return a.kind == b.kind or ({a.kind, b.kind} == {"time", "period"} and " " in a.shown and " " in b.shown)


def _products(says: Reading) -> set[str]:
    return {
        word for word in says.affirmed & FAMILIES.keys() if word not in NEED_CAPITAL or word in says.names
    }


def _choice(pair: Pair) -> Verdict | None:
    """They pick different things for the same job."""
    one, other = pair.one, pair.other
    for word in sorted(_products(one.says) - other.says.affirmed):
        for rival in sorted(_products(other.says) - one.says.affirmed):
            if FAMILIES[word] == FAMILIES[rival]:
                agreed = any(
                    FAMILIES[each] == FAMILIES[word] for each in _products(one.says) & other.says.affirmed
                )
                if not agreed:
                    sure = pair.close and not _other_subject(pair)
                    return Verdict(
                        "choice", sure, 0.35, f"{one.says.typed[word]} / {other.says.typed[rival]}"
                    )
    names = one.says.names.keys() - other.statement.concepts
    rivals = other.says.names.keys() - one.statement.concepts
    if names and rivals and names == one.says.names.keys() - one.says.subject:
        return Verdict(
            "choice", False, 0.1, f"{one.says.names[min(names)]} / {other.says.names[min(rivals)]}"
        )
    return None


def _tension(pair: Pair) -> Verdict | None:
    """A rule allows no exception, and a statement on its subject neither repeats it nor denies anything."""
    one, other = pair.one, pair.other
    absolute = one.says.denials or one.says.cues & {"only", "all"}
    if not (absolute and one.statement.binding and not other.statement.binding and other.says.affirmed):
        return None
    if other.says.denials or not _products(one.says).isdisjoint(other.says.affirmed):
        return None
    return Verdict("tension", False, 0) if pair.similarity < 0.6 else None


_RULES: tuple[Callable[[Pair], Verdict | None], ...] = (_rejected, _polarity, _value, _choice, _tension)
