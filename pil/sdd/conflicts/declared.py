"""Conflicts that the documents announce themselves: supersedes, amends, replaces, deviates from."""

import re
from collections.abc import Iterable, Iterator

from sdd.conflicts.claims import comparable
from sdd.conflicts.model import Clash, Verdict
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.knowledge.words import Words
from sdd.model.ids import adr_refs, cited_ids, id_key
from sdd.model.statement import Statement

_DEPARTS = Words("conflicts.departs")
# "No deviation from ADR 3" declares nothing, and "ADR 4 supersedes ADR 3" reports another's declaration.
_NOT_OURS = (Words("wording.negation"), Words("conflicts.not_declaring"))
_REACH = 40  # characters on either side of the verb


def _targets(learning: Statement) -> Iterator[str]:
    """The words after the verb, in each clause by which a statement departs from something."""
    for clause in re.split(r"[.;]", fold(learning.text)):
        if verb := _DEPARTS.search(clause):
            before, after = clause[: verb.start()][-_REACH:], clause[verb.end() :][:_REACH]
            if not any(words.search(before) for words in _NOT_OURS):
                yield after.partition(":")[0].upper()


def departs_from(index: Index, learning: Statement) -> list[str]:
    """The ADRs that a statement says it departs from."""
    if "ADR" not in learning.text.upper():
        return []
    refs = [ref for target in _targets(learning) if "ADR" in target[:16] for ref in adr_refs(target)]
    found = (index.adrs.resolve(ref, learning.path) for ref in refs)
    return [adrs[0].path for adrs in found if len(adrs) == 1 and adrs[0].path != learning.path]


def announced(index: Index, learnings: Iterable[Statement]) -> Iterator[Clash]:
    """Each superseded ADR with its successor, and each statement with the ADR that it departs from."""
    seen = set()
    for learning in learnings:
        source = index.source_of(learning)
        if source.kind != "adr":
            for path in departs_from(index, learning) if comparable(index, learning) else ():
                if (rule := _closest(index, path, learning)) and comparable(index, rule):
                    yield Clash(rule, learning, Verdict("declared", True))
        elif source.state == "superseded" and learning.type == "decision" and source.path not in seen:
            seen.add(source.path)
            successor = index.adrs.successor(source.path)
            old = index.statements(paths=[source.path], types=["decision"])[0]
            if successor and (new := _closest(index, successor.path, old)):
                yield Clash(old, new, Verdict("superseded", True))


def _closest(index: Index, path: str, to: Statement) -> Statement | None:
    stems = set(to.terms.split())
    decisions = index.statements(paths=[path], types=["decision"])
    return max(decisions, key=lambda each: len(stems.intersection(each.terms.split())), default=None)


def with_declaration(index: Index, clash: Clash) -> Clash:
    """A clash that the rules found, marked as declared if either document says that it is meant."""
    flipped = Clash(clash.other, clash.one, clash.verdict, clash.other_copies, clash.one_copies)
    for way in (clash, flipped):
        if kind := _declaration(index, way.one, way.other):
            return way._replace(verdict=way.verdict._replace(kind=kind))
    return clash


def _declaration(index: Index, old: Statement, new: Statement) -> str:
    if index.source_of(old).kind == "adr":
        if any(source.path == new.path for source in index.adrs.amenders(old.path)):
            return "amended"
        if any(old.path in departs_from(index, each) for each in index.statements(paths=[new.path])):
            return "amended" if index.source_of(new).kind == "adr" else "declared"
    named = {id_key(each) for target in _targets(new) for each in cited_ids(target)}
    return "declared" if old.ref and id_key(old.ref) in named else ""
