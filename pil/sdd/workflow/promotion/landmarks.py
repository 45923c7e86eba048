"""What a newcomer looks for first: the project's purpose, users, code areas and ADRs."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.checks.health.problem import Sighting
from sdd.checks.health.themes import Theme, in_features, keys_of, widespread
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.index.index import Index
from sdd.read.hyperlinks import key, links
from sdd.read.model.formats import is_document
from sdd.read.model.identity import frozen_stems
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

MOST_AREAS = 12
_BEFORE, _AFTER = Words("health.before_role").pattern, Words("health.after_role").pattern
_STORY = re.compile(rf"(?:^|[^\w\s] ){_BEFORE} ([^,.:()]{{3,40}}?)(?:,| \(| {_AFTER} )", re.I)
_NAMED_ROLE = re.compile(r"([^\W\d][^\d,.:()]{2,40}?)(?::| [—–-] |\.?$)")
_ANYONE = Words("health.anyone")
_NOT_CODE = re.compile(r"(?:^|/)(?:\.|(?:\w*tests?|docs?|specs?|tmp|target|dist|node_modules)/)|\*", re.I)


def landmarks(index: Index) -> list[Theme]:
    return [*_purpose(index), *_users(index), *_areas(index), *_adrs(index)]


def _purpose(index: Index) -> Iterator[Theme]:
    paths = [path for path in index.sources if posixpath.basename(path).lower() == "project.md"]
    for goal in index.statements(paths, ["goal"])[:1]:
        evidence = (Sighting(goal.path, goal.line, goal.summary),)
        yield Theme("goal", goal.summary, evidence, keys_of("goal", [goal.summary]))


def _users(index: Index) -> Iterator[Theme]:
    groups = defaultdict(list)
    for user in in_features(index, "user"):
        if stems := " ".join(frozen_stems(_role(user))):
            groups[stems].append(user)
    for stems, evidence in widespread(index, groups).items():
        role = _role(groups[stems][0])
        yield Theme("user", role[0].upper() + role[1:], evidence, keys_of("user", [stems]))


def _role(user: Passage) -> str:
    """Who a user story or a list of users names; empty for anyone at all."""
    found = _STORY.search(user.summary)
    if not found and not user.ref:
        found = _NAMED_ROLE.match(user.summary)
    if not found or fold(found[1]) in _ANYONE or user.section.endswith(found[1]):
        return ""
    return found[1]


def _areas(index: Index) -> Iterator[Theme]:
    """The folders whose files most features name."""
    statements = defaultdict(list)
    files: dict[str, Counter[str]] = defaultdict(Counter)
    for statement in in_features(index, "code_area", "task"):
        for path in statement.paths:
            folder, name = posixpath.split(path)
            if folder and "." in name and not is_document(name) and not _NOT_CODE.search(path):
                statements[folder].append(statement)
                files[folder][name] += 1
    named = widespread(index, statements)
    # Documents shorten paths, and name folders that were only ever planned.
    real = [folder for folder in named if (index.project.root / folder).is_dir()]
    whole = [folder for folder in named if not any(other.endswith(f"/{folder}") for other in named)]
    for folder in sorted((real or whole)[:MOST_AREAS]):
        main = ", ".join(f"`{name}`" for name, count in files[folder].most_common(3) if count > 1)
        yield Theme("code_area", f"{folder}/", named[folder], keys_of("code_area", [folder]), main)


def _adrs(index: Index) -> Iterator[Theme]:
    """Every one in force, the project's before the features' own."""
    namesakes = Counter(map(_ledger_name, index.adrs.all))
    path = posixpath.normpath(f"{index.project.config['paths']['intelligence']}/decision-index.md")
    listed = {link.target for link in links(index.project.read(path), path)} if path in index.sources else ()
    for adr in sorted(index.adrs.all, key=lambda adr: adr.feature):
        if not adr.is_in_force:
            continue
        name = _ledger_name(adr)
        if namesakes[name] > 1:  # two packages may each have an 0001 of the same name
            name += f" {adr.path}"
        yield Theme(
            type="adr",
            text=adr.short_title,
            evidence=(Sighting(adr.path, adr.first_line or 1, adr.title),),
            keys=keys_of("adr", [name]),
            detail=posixpath.join(posixpath.basename(adr.feature), adr.name.removeprefix("ADR-")),
            written=not adr.is_entry and key(adr.path) in listed,
            unstated=adr.state == "unstated",
        )


def _ledger_name(adr: Source) -> str:
    name = f"{posixpath.basename(adr.feature)} {posixpath.basename(adr.path)}"
    return f"{name} {adr.number or adr.title}" if adr.is_entry else name
