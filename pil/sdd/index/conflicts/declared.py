"""Conflicts that the documents announce themselves: supersedes, amends, replaces, deviates from."""

import re
from collections.abc import Iterator

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.conflicts.claims import comparable
from sdd.index.conflicts.model import Clash, Verdict
from sdd.index.index import Index
from sdd.read.claims.claim import TYPES
from sdd.read.model.ids import adr_refs, cited_ids, id_key
from sdd.read.model.record_names import ADR
from sdd.read.model.statement import Statement

_DEPARTS = Words("conflicts.departs")
# "No deviation from ADR 3" declares nothing, and "ADR 4 supersedes ADR 3" reports another's declaration.
_NOT_OURS = (Words("wording.negation"), Words("conflicts.not_declaring"))
_REACH = 40  # characters on either side of the verb


def _targets(statement: Statement) -> Iterator[str]:
    """The words after the verb, in each clause by which a statement departs from something."""
    for clause in re.split(r"[.;]", fold(statement.text)):
        if verb := _DEPARTS.search(clause):
            before, after = clause[: verb.start()][-_REACH:], clause[verb.end() :][:_REACH]
            if not any(words.search(before) for words in _NOT_OURS):
                yield after.partition(":")[0].upper()


def departs_from(index: Index, statement: Statement) -> list[str]:
    """The ADRs that a statement says it departs from."""
    if "ADR" not in statement.text.upper():
        return []
    refs = [ref for target in _targets(statement) if "ADR" in target[:16] for ref in adr_refs(target)]
    found = (index.adrs.resolve(ref, statement.path) for ref in refs)
    own = index.source_of(statement)
    return [adrs[0].key for adrs in found if len(adrs) == 1 and adrs[0] is not own]


def announced(index: Index) -> Iterator[Clash]:
    """Each superseded ADR with its successor, and each statement with the ADR that it departs from."""
    for adr in index.adrs.all:
        if adr.state == "superseded" and (successor := index.adrs.successor(adr.key)):
            old = next(iter(index.statements_of(adr, ["decision"])), None)
            if old and (new := _closest(index, successor.key, old)):
                yield Clash(old, new, Verdict("superseded", True))
    for statement in index.containing([ADR], TYPES) if index.adrs.all else ():
        if index.source_of(statement).kind != "adr" and comparable(index, statement):
            for path in departs_from(index, statement):
                if (rule := _closest(index, path, statement)) and comparable(index, rule):
                    yield Clash(rule, statement, Verdict("declared", True))


def _closest(index: Index, key: str, to: Statement) -> Statement | None:
    stems = set(to.terms.split())
    decisions = index.statements_of(index.adrs.at(key), ["decision"])
    return max(decisions, key=lambda each: len(stems.intersection(each.terms.split())), default=None)


def with_declaration(index: Index, clash: Clash) -> Clash:
    """A clash that the rules found, marked as declared if either document says that it is meant."""
    flipped = Clash(clash.other, clash.one, clash.verdict, clash.other_copies, clash.one_copies)
    for way in (clash, flipped):
        if kind := _declaration(index, way.one, way.other):
            return way._replace(verdict=way.verdict._replace(kind=kind))
    return clash


def _declaration(index: Index, old: Statement, new: Statement) -> str:
    earlier, later = index.source_of(old), index.source_of(new)
    if later.declares_change(new.section, earlier):
        return "declared"
    if earlier.kind == "adr":
        if any(source is later for source in index.adrs.amenders(earlier.key)):
            return "amended"
        if any(earlier.key in departs_from(index, each) for each in index.statements_of(later)):
            return "amended" if later.kind == "adr" else "declared"
    named = {id_key(each) for target in _targets(new) for each in cited_ids(target)}
    return "declared" if old.ref and id_key(old.ref) in named else ""
