"""What a statement affirms and denies, of what, and with which numbers and names."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sdd.conflicts.clauses import Clause, Word, clauses_of
from sdd.conflicts.quantities import Quantity


class Denial(NamedTuple):
    denied: tuple[str, ...]  # in order, so the first is the verb or the thing itself
    about: set[str]  # the rest of the clause
    role: str  # without, instead or empty
    limited: bool  # it holds only in some cases
    condition: set[str]  # those cases, if it names them
    shown: str


@dataclass(slots=True)
class Reading:
    """Its sets hold concepts."""

    affirmed: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)
    opposed: set[str] = field(default_factory=set)  # denied by a word of opposite meaning
    denials: list[Denial] = field(default_factory=list)
    subject: set[str] = field(default_factory=set)
    scope: set[str] = field(default_factory=set)  # the subject with all that qualifies it
    opening: set[str] = field(default_factory=set)  # its first word
    setting: set[str] = field(default_factory=set)  # "For pupils, ..."
    quantities: list[Quantity] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # affirmed, and written with a capital
    typed: dict[str, str] = field(default_factory=dict)
    cues: set[str] = field(default_factory=set)


@lru_cache(maxsize=16_384)
def read(text: str) -> Reading:
    """An empty reading for a question, an idea or a piece of history, which claim nothing of today."""
    clauses = _current(clauses_of(text))
    claims = [clause for clause in clauses if clause.role != "because"]
    reading = Reading(cues={cue for clause in claims for cue in clause.cues})
    conditions = {clause.parent: _concepts(clause.words) for clause in claims if clause.role == "if"}
    # "Never X without Y" forbids nothing outright: it demands Y.
    demands = {clause.parent for clause in claims if clause.role == "without" and not _negated(clause)}
    for clause in claims:
        if clause.role != "instead" and (clause.negations % 2 == 0 or "max" in clause.cues):
            # "When 5 minutes remain" names a moment; "when it falls below 80%" sets a limit.
            moment = clause.role == "if"
            reading.quantities += [
                each._replace(aside=True) if moment and not each.bound else each for each in clause.quantities
            ]
        if clause.role != "if" and clause not in demands:
            _note(reading, clause, conditions.get(clause))
    if not reading.quantities:
        reasons = (clause for clause in clauses if clause.role == "because")
        reading.quantities = [each._replace(aside=True) for clause in reasons for each in clause.quantities]
    if main := next((clause for clause in claims if not clause.role and clause.verb >= 0), None):
        reading.scope = _concepts(main.words[: main.verb])
        qualified = 0 < main.preposition < main.verb
        reading.subject = _concepts(main.words[: main.preposition]) if qualified else reading.scope
    if claims and claims[0].preposition != 0 and claims[0].verb != 0:
        reading.opening = _concepts(claims[0].words[:1])
    if claims and claims[0].preposition == 0 and claims[0].comma > 0:
        reading.setting = _concepts(claims[0].words[: claims[0].comma])
    return reading


def _current(clauses: list[Clause]) -> list[Clause]:
    """The clauses that speak of today."""
    said = {cue for clause in clauses if clause.role != "because" for cue in clause.cues}
    if "open" in said:
        return []
    if "history" in said or ("past" in said and said & {"old", "until"}):
        now = next((at for at, clause in enumerate(clauses) if "now" in clause.cues), len(clauses))
        return [clause for clause in clauses[now:] if not clause.cues & {"history", "past"}]
    return clauses


def _concepts(words: Iterable[Word]) -> set[str]:
    return {word.concept for word in words}


def _negated(clause: Clause) -> bool:
    if clause.role == "without" and clause.parent:
        return clause.parent.negations % 2 == 0
    return clause.role == "instead" or clause.negations % 2 == 1


def _note(reading: Reading, clause: Clause, condition: set[str] | None) -> None:
    reach = clause.negated if _negated(clause) else ()
    denied = []
    for at, word in enumerate(clause.words):
        reading.typed.setdefault(word.concept, word.typed)
        if (at in reach) == word.opposite:
            reading.affirmed.add(word.concept)
            reading.names.update([word.concept] * word.name)
        elif word.opposite:
            reading.opposed.add(word.concept)
        else:
            denied.append(word)
    if any(word.opposite for at, word in enumerate(clause.words) if at in reach):
        denied = []  # "never stored unencrypted" does not forbid storing
    if "must" in clause.cues and not reach:
        reading.cues.add("demand")
    if denied:
        rest = [word for at, word in enumerate(clause.words) if at not in reach]
        reading.denied |= _concepts(denied)
        reading.denials.append(
            Denial(
                denied=tuple(word.concept for word in denied),
                about=_concepts(clause.parent.words if clause.parent else rest),
                role=clause.role,
                limited=condition is not None or bool(clause.cues & {"only", "max", "min"}),
                condition=_concepts(rest[clause.having :]) if clause.having > 0 else set(),
                shown=" ".join(word.typed for word in denied[:4]),
            )
        )
