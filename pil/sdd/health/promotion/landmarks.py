"""What a newcomer looks for first: the project's purpose, users, code areas and ADRs."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from sdd.health.promotion.areas import areas
from sdd.health.recurrence.evidence import distrusted, in_features, trusted, widespread
from sdd.health.recurrence.model import Sighting, Theme, keys_of
from sdd.index.index import Index
from sdd.model.identity import frozen_stems as terms

_ROLE = re.compile(r"\b(?:[Aa]s an?|Como(?: uma?)?) ([^,.:()]{3,40}?)(?:,| \(| I | eu | quero| who | que )")
_NAMED_ROLE = re.compile(r"([^\W\d][^\d,.:()]{2,40}?)(?::| [—–-] |\.?$)")
_ANYONE = terms("user usuário")
_ADR_LEAD = re.compile(r"(?:ADR[- ]?[A-Z]?\d[\d-]*|\d[\d-]*(?= ?[:.—–-]))(?: \(\w+\))? ?[:.—–-]? +", re.I)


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
    names: dict[str, str] = {}
    for user in trusted(index, in_features(index, "user")):
        if role := _ROLE.search(user.text) or (None if user.ref else _NAMED_ROLE.match(user.text)):
            key = " ".join(terms(role[1]))
            if key and key not in _ANYONE and not user.section.endswith(role[1]):
                groups[key].append(user)
                names.setdefault(key, role[1][0].upper() + role[1][1:])
    for key, evidence in widespread(index, groups).items():
        yield Theme("user", names[key], evidence, keys_of("user", [key]))


def _adrs(index: Index) -> Iterator[Theme]:
    """The accepted ones, the project's before the features' own."""
    accepted = [adr for adr in index.adrs.all if adr.state == "approved"]
    decisions = index.statements([adr.path for adr in accepted], ["decision"])
    doubted = distrusted(index, decisions)
    unsure = {decision.path for decision in decisions if decision.id in doubted}
    for adr in sorted(accepted, key=lambda adr: adr.feature):
        if adr.path not in unsure:
            lead, file = _ADR_LEAD.match(adr.title), posixpath.basename(adr.path)
            title = adr.title[lead.end() if lead else 0 :] or file
            label = posixpath.join(posixpath.basename(adr.feature), index.adrs.number(adr.path) or file)
            evidence = (Sighting("", adr.path, 1, adr.title),)
            keys = keys_of("adr", [f"{posixpath.basename(adr.feature)} {file}"])
            yield Theme("adr", title, evidence, keys, label)
