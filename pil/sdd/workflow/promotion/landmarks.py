"""What a newcomer looks for first: the project's purpose, users, code areas and ADRs."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.checks.health.recurrence.evidence import in_features, trusted, widespread
from sdd.checks.health.recurrence.identity import keys_of
from sdd.checks.health.recurrence.model import Sighting, Theme
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.hyperlinks import key, links
from sdd.read.model.identity import frozen_stems
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement
from sdd.workflow.promotion.areas import areas

_BEFORE, _AFTER = Words("health.before_role").pattern, Words("health.after_role").pattern
_STORY = re.compile(rf"(?:^|[^\w\s] ){_BEFORE} ([^,.:()]{{3,40}}?)(?:,| \(| {_AFTER} )", re.I)
_NAMED_ROLE = re.compile(r"([^\W\d][^\d,.:()]{2,40}?)(?::| [—–-] |\.?$)")
_ANYONE = Words("health.anyone")
_ADR_LEAD = re.compile(r"^(?:ADR[- ]?[A-Z]?\d[\d-]*|\d[\d-]*(?= ?[:.—–-]))(?: \(\w+\))? ?[:.—–-]? +", re.I)


def landmarks(index: Index) -> Iterator[Theme]:
    yield from _purpose(index)
    yield from _users(index)
    yield from areas(index)
    yield from _adrs(index)


def _purpose(index: Index) -> Iterator[Theme]:
    paths = [path for path in index.sources if posixpath.basename(path).lower() == "project.md"]
    for goal in trusted(index, index.statements(paths, ["goal"]))[:1]:
        evidence = (Sighting("", goal.path, goal.line, goal.text),)
        yield Theme("goal", goal.text, evidence, keys_of("goal", [goal.text]))


def _users(index: Index) -> Iterator[Theme]:
    groups = defaultdict(list)
    roles: dict[str, str] = {}
    for user in trusted(index, in_features(index, "user")):
        role = _role(user)
        if stems := " ".join(frozen_stems(role)):
            groups[stems].append(user)
            roles.setdefault(stems, role[0].upper() + role[1:])
    for stems, evidence in widespread(index, groups).items():
        yield Theme("user", roles[stems], evidence, keys_of("user", [stems]))


def _role(user: Statement) -> str:
    """Who a user story or a list of users names; empty for anyone at all."""
    found = _STORY.search(user.text)
    if not found and not user.ref:
        found = _NAMED_ROLE.match(user.text)
    if not found or fold(found[1]) in _ANYONE or user.section.endswith(found[1]):
        return ""
    return found[1]


def _adrs(index: Index) -> Iterator[Theme]:
    """Every one in force, disputed or not, the project's before the features' own."""
    namesakes = Counter(_ledger_name(adr) for adr in index.adrs.all)
    listed = _in_decision_index(index)
    for adr in sorted(index.adrs.all, key=_place_in_index):
        if not adr.is_in_force:
            continue
        name = _ledger_name(adr)
        if namesakes[name] > 1:  # two packages may each have an 0001 of the same name
            name += f" {adr.path}"
        yield Theme(
            type="adr",
            text=_ADR_LEAD.sub("", adr.title) or adr.name,
            evidence=(Sighting("", adr.path, adr.first_line or 1, adr.title),),
            keys=keys_of("adr", [name]),
            detail=posixpath.join(posixpath.basename(adr.feature), _label(adr)),
            written=not adr.is_entry and key(adr.path) in listed,
            unstated=adr.state == "unstated",
        )


def _place_in_index(adr: Source) -> tuple[str, str, int]:
    """Files keep their order by number, and the entries of a log their order in it."""
    return adr.feature, adr.path if adr.is_entry else "", adr.first_line


def _label(adr: Source) -> str:
    if not adr.number:
        return posixpath.basename(adr.path)
    return adr.number if adr.prefix == "ADR" else adr.name


def _ledger_name(adr: Source) -> str:
    name = f"{posixpath.basename(adr.feature)} {posixpath.basename(adr.path)}"
    return f"{name} {adr.number or adr.title}" if adr.is_entry else name


def _in_decision_index(index: Index) -> set[str]:
    path = posixpath.normpath(f"{index.project.config['paths']['intelligence']}/decision-index.md")
    if path not in index.sources:
        return set()
    return {link.target for link in links(index.project.read(path), path)}
