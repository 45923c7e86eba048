"""The ways in which two statements contradict each other. Each rule is tried both ways round."""

import re
from collections.abc import Callable

from sdd.conflicts.model import Verdict
from sdd.conflicts.pair import Pair
from sdd.conflicts.quantities import Quantity
from sdd.conflicts.reading import Denial, Reading, read
from sdd.conflicts.statements import option_name
from sdd.conflicts.vocabulary import FAMILIES, GENERIC, NEED_CAPITAL, PREVENTING, concept

_BRACKETED = re.compile(r"\((\w{2,20})\)")
_OPENS_WITH_NONE = re.compile(r"(?:No|None|Nothing|Nobody|Nada|Nenhum|Nenhuma|Ninguém)\b")
_SPELLINGS = re.compile(r"\w[\w-]*")
# A time is one of these only if it says so: a target for a reply is no timeout.
_KINDS_OF_TIME = frozenset(map(concept, ("timeout", "retry")))


def _rejected(pair: Pair) -> Verdict | None:
    """One rejected an option that the other takes."""
    option, says = pair.one.statement, pair.other.says
    if option.learning.type != "rejected_option":
        return None
    name = option_name(option.learning.text)
    named, decided = read(f"a {name}"), read(option.decision)
    own = named.affirmed - decided.affirmed  # what tells it from the option that was chosen
    if named.denials or own & says.denied or says.affirmed & PREVENTING:
        return None
    taken = pair.corpus.share(named.affirmed, says.affirmed) if own & says.affirmed else 0
    short = _BRACKETED.match(option.learning.text.partition(name or " ")[2].strip())
    spelled = short[1] if short else name if " " not in name and name not in option.decision else ""
    proper = own & (named.names | _products(named))
    if (
        spelled
        and says.affirmed
        and not says.denials
        and spelled in _SPELLINGS.findall(pair.other.statement.learning.text)
    ):
        taken = 1
    elif proper and proper <= says.affirmed:
        taken = max(taken, 0.75)
    by_name = bool(own & _products(named) & _products(says))
    forbidden = by_name and bool((decided.denied - own) & says.affirmed)  # "no database", and SQLite is one
    on_topic = forbidden or pair.shares_more_than(own)
    if taken < 0.35 + 0.65 * pair.corpus.crowding or (option.topic and not (on_topic or by_name)):
        return None
    if (
        _products(decided) - named.affirmed
    ) & pair.other.statement.concepts - says.denied and own & says.opening:
        return None  # "Kafka was too much, so we stay on NATS"
    # An option that opens the sentence is as likely to be criticised there as taken.
    doubt = (_products(decided) - named.affirmed) & says.affirmed or proper & says.opening
    whole = taken >= 0.75 or own <= says.affirmed
    same = forbidden or (pair.close and on_topic and not pair.other_subject())
    sure = same and whole and not (doubt or says.denials)
    return Verdict("rejected", sure and bool(option.decision), 0.4 * taken, name[:80])


def _opposites(pair: Pair) -> Verdict | None:
    """One uses the opposite of the other's word: optional and required, manual and automatic."""
    one, other = pair.one.says, pair.other.says
    demanded = {concept("require")} if "demand" in other.cues - one.cues else set()
    crossed = (one.opposed - one.affirmed) & (other.affirmed | demanded) - other.opposed - other.denied
    if not crossed:
        return None
    word = min(crossed)
    if not pair.shares_more_than([word]):
        return None
    # "Unsigned commands are refused" agrees with "commands must be signed".
    same = pair.same_subject() and one.affirmed.isdisjoint(PREVENTING)
    sure = pair.close and same and "if" not in one.cues | other.cues and not _restrains(other)
    return Verdict("polarity", sure, 0.3, f"{one.typed[word]} / {other.typed.get(word, 'must')}")


def _denied(pair: Pair) -> Verdict | None:
    """One denies what the other affirms."""
    verdicts = filter(None, (_against(pair, denial) for denial in pair.one.says.denials))
    return max(verdicts, key=lambda verdict: (verdict.sure, verdict.score), default=None)


def _against(pair: Pair, denial: Denial) -> Verdict | None:
    one, other, crowding = pair.one.says, pair.other.says, pair.corpus.crowding
    denied, affirmed = set(denial.denied), other.affirmed - other.denied - other.opposed
    crossed = (denied - one.affirmed) & affirmed
    if not crossed or (denied | denial.about) & (other.denied | other.opposed):
        return None
    taken, whole = pair.corpus.share(denied, affirmed), pair.corpus.share(denied | denial.about, affirmed)
    if not denial.condition <= pair.other.statement.concepts or (
        denial.limited and not pair.one.statement.binding
    ):
        return None  # an exception to what the other says in general
    ruled = pair.one.statement.binding != pair.other.statement.binding
    verdict = Verdict("polarity", False, 0.3 * whole, denial.shown)
    products = crossed <= _products(other)
    brief = denial.role != "without" and pair.one.statement.learning.text.count(" ") < 40
    if pair.one.statement.binding and brief and products and all(map(_is_product, denied | denial.about)):
        return verdict._replace(sure=not denial.limited)  # "Use PostgreSQL, never Redis"
    if (_restrains(other) and (taken < 0.75 or other.affirmed & PREVENTING)) or taken < 0.7 * crowding:
        return None
    head = not crossed.isdisjoint(denial.denied[: 1 + (denial.denied[0] in GENERIC)]) or taken >= 0.6
    if not (head or pair.one.statement.binding) or not (head or pair.corpus.any_rare(crossed)):
        return None
    covered = taken >= 0.45 + 0.4 * crowding and whole >= (0.25 if taken == 1 else 0.4) + 0.3 * crowding
    covered = covered and (ruled or (taken >= 0.6 and whole >= 0.65))
    about = not denial.about - GENERIC or not denial.about.isdisjoint(pair.other.statement.concepts)
    # "X instead of Y" is often about a step of the work, unless Y has a name.
    firm = not denial.limited and (denial.role != "instead" or products or crossed <= other.names)
    # "No build passes with a warning" is more often a rule said backwards than a breach of it.
    firm = firm and (
        pair.one.statement.binding or not _OPENS_WITH_NONE.match(pair.one.statement.learning.text)
    )
    agreed = (one.names & other.names) - denied - denial.about - pair.one.statement.topic
    same = (about or denial.role == "without") and pair.shares_more_than(()) and not pair.other_subject()
    return verdict._replace(
        sure=pair.close and head and covered and same and firm and not (agreed or _restrains(other))
    )


def _restrains(says: Reading) -> bool:
    """Whether it holds anything back, in which case it may well agree with a denial."""
    return bool(says.denials or says.affirmed & PREVENTING)


def _is_product(word: str) -> bool:
    return FAMILIES.get(word, "").startswith("+")


def _products(says: Reading) -> set[str]:
    return {
        word
        for word in says.affirmed
        if word in FAMILIES and (word not in NEED_CAPITAL or word in says.names)
    }


def _value(pair: Pair) -> Verdict | None:
    """They give the same thing different values."""
    one, other = pair.one.statement, pair.other.statement
    these, those = pair.one.says.quantities, pair.other.says.quantities
    if any(_alike(pair, a, b) and a.equals(b) for a in these for b in those):
        return None
    for a in these:
        rivals = [b for b in those if b.kind == a.kind] or [b for b in those if _alike(pair, a, b)]
        if not rivals or any(a.allows(b) or (b.allows(a) and not one.binding) for b in rivals):
            continue
        b = rivals[0]
        # Features count and number their own things; only a limit, or a rule of the project, binds others.
        ruled = one.binding or other.binding or (a.bound and b.bound)
        if a.kind.startswith(("count", "version")) and not ruled and pair.corpus.crowding > 0.25:
            return None
        single = len(rivals) == 1 and sum(each.kind == a.kind for each in these) == 1
        same = a.kind == b.kind or (a.kind.startswith("count") and _same_count(pair, a, b))
        same = same and not (a.kind == "time" and (one.concepts ^ other.concepts) & _KINDS_OF_TIME)
        firm = single and same and a.relative == b.relative and not (a.aside or b.aside or b.allows(a))
        # One subject has many measures, such as how long it is kept and when it is moved.
        one_says, other_says = pair.one.says, pair.other.says
        apart = (one_says.affirmed - other_says.affirmed) and (other_says.affirmed - one_says.affirmed)
        measure = not apart or pair.shares_more_than(one_says.scope)
        measure = measure or a.kind.startswith("version") or bool(a.bound and b.bound)
        sure = pair.close and firm and pair.same_subject() and pair.shares_more_than(()) and measure
        return Verdict("value", sure, 0.35 if same else 0.1, f"{a.shown} / {b.shown}")
    return None


def _same_count(pair: Pair, a: Quantity, b: Quantity) -> bool:
    here, there = a.kind.rpartition(" ")[2], b.kind.rpartition(" ")[2]
    if a.bound and a.bound == b.bound:
        return True
    return (here in pair.other.says.affirmed or not here) and (there in pair.one.says.affirmed or not there)


def _alike(pair: Pair, a: Quantity, b: Quantity) -> bool:
    """Whether two quantities may measure one thing, as "3 times" and "5 attempts" may."""
    if a.kind.startswith("count") and b.kind.startswith("count"):
        here, there = a.kind.rpartition(" ")[2], b.kind.rpartition(" ")[2]
        return not (here and there) or here in pair.other.says.affirmed or there in pair.one.says.affirmed
    return a.kind == b.kind or ({a.kind, b.kind} == {"time", "period"} and " " in a.shown and " " in b.shown)


def _choice(pair: Pair) -> Verdict | None:
    """They pick different things for the same job."""
    one, other = pair.one.says, pair.other.says
    these, those = _products(one), _products(other)
    named_there = pair.other.statement.concepts - pair.other.statement.topic - other.denied
    agreed = {FAMILIES[word] for word in these & named_there | those & one.affirmed}
    for word, rival in ((a, b) for a in sorted(these) for b in sorted(those)):
        if FAMILIES[word] == FAMILIES[rival] and FAMILIES[word] not in agreed:
            single = sum(FAMILIES[each] == FAMILIES[word] for each in these | those) == 2
            if not (single or pair.close):
                return None
            sure = pair.close and single and pair.shares_more_than(()) and not pair.narrowed()
            sure = sure and not pair.other_subject() and not ("past" in other.cues and rival in other.opening)
            return Verdict("choice", sure, 0.35, f"{one.typed[word]} / {other.typed[rival]}")
    names = one.names - pair.other.statement.concepts
    rivals = other.names - pair.one.statement.concepts
    if not (names and rivals and names == one.names - one.subject) or agreed:
        return None
    swapped = one.affirmed ^ other.affirmed == names | rivals and len(names) == len(rivals) == 1
    sure = (
        pair.close
        and swapped
        and not (names | rivals) & (one.subject | other.subject)
        and pair.one.statement.binding
    )
    if not sure and not _loose(pair):
        return None
    return Verdict("choice", sure, 0.1, f"{one.typed[min(names)]} / {other.typed[min(rivals)]}")


def _tension(pair: Pair) -> Verdict | None:
    """A rule allows no exception, and a decision on its subject neither repeats it nor holds back."""
    one, other = pair.one.says, pair.other.says
    chosen = _products(one) | one.names - one.subject
    if (
        not (chosen or one.cues & {"not", "ban", "only", "all", "demand"})
        or not other.affirmed
        or not _loose(pair)
    ):
        return None
    said = one.affirmed - one.subject - pair.one.statement.topic
    if (chosen and said.isdisjoint(other.affirmed)) or any(denial.condition for denial in one.denials):
        return None  # it speaks of the thing, but not of what the rule settles
    echoed = chosen & other.affirmed or pair.corpus.share(said, other.affirmed) >= 0.5
    holds_back = _restrains(other) or "not" in other.cues
    if echoed or pair.similarity >= 0.6 or (holds_back and (chosen or one.cues & {"not", "ban", "only"})):
        return None
    rare = pair.corpus.any_rare((pair.one.statement.concepts & pair.other.statement.concepts) - GENERIC)
    return Verdict("tension", False, 0) if rare else None


def _loose(pair: Pair) -> bool:
    """Whether a mere hint is worth a reader's time: a plain rule of the project, against a plain decision."""
    rule, other = pair.one.statement, pair.other.statement
    return (
        bool(rule.topic)
        and not other.binding
        and rule.plain
        and other.plain
        and other.learning.type == "decision"
    )


RULES: tuple[Callable[[Pair], Verdict | None], ...] = (
    _rejected,
    _opposites,
    _denied,
    _value,
    _choice,
    _tension,
)
