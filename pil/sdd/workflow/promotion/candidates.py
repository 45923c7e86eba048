"""What could be promoted, and where to: what recurs, and the project's purpose, users, code and ADRs."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sdd.checks.health.decided import Decided
from sdd.checks.health.recurrence import in_folder, recurring_commands, recurring_lessons
from sdd.checks.health.themes import Sighting, Theme, frozen_stems, in_features, keys_of, widespread
from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, one_line
from sdd.index.index import Index
from sdd.read.hyperlinks import key, links
from sdd.read.model.formats import is_document
from sdd.read.model.source import Source

TARGETS = ("docs", "rule", "skill", "clients")
LESSONS = ("finding", "pattern", "constraint")  # these become remembered rules unless they are sent elsewhere
DOCUMENT_OF = {
    "finding": "quality-health",
    "risk": "risk-register",
    "pattern": "patterns-and-conventions",
    "constraint": "patterns-and-conventions",
    "command": "quality-health",
    "decision": "decision-index",
    "adr": "decision-index",
    "goal": "project-profile",
    "user": "project-profile",
    "code_area": "architecture-map",
}
DOCUMENTS = tuple(dict.fromkeys(DOCUMENT_OF.values()))
MOST_AREAS = 12
_BEFORE, _AFTER = Words("health.before_role").pattern, Words("health.after_role").pattern
_STORY = re.compile(rf"(?:^|[^\w\s] ){_BEFORE} ([^,.:()]{{3,40}}?)(?:,| \(| {_AFTER} )", re.I)
_NAMED_ROLE = re.compile(r"([^\W\d][^\d,.:()]{2,40}?)(?::| [—–-] |\.?$)")
_ANYONE = Words("health.anyone")
_NOT_CODE = re.compile(r"(?:^|/)(?:\.|(?:\w*tests?|docs?|specs?|tmp|target|dist|node_modules)/)|\*", re.I)


class Candidate(NamedTuple):
    theme: Theme
    targets: set[str]  # where it has yet to go; empty when there is nothing to propose
    is_reworded: bool = False

    def as_json(self) -> dict[str, Any]:
        theme = self.theme
        return {
            "id": theme.id,
            "type": theme.type,
            "text": theme.text,
            "detail": theme.detail,
            "folder": theme.folder,
            "document": DOCUMENT_OF[theme.type],
            "targets": sorted(self.targets, key=TARGETS.index),
            "evidence": [{"path": s.path, "line": s.line, "message": s.text} for s in theme.evidence],
        }


def candidates(index: Index, to: Collection[str], again: bool) -> list[Candidate]:
    """Every one, decided or not. `again` reopens what was rejected."""
    for name in set(to) - set(TARGETS):
        message = f"A candidate cannot go to {name!r}"
        raise SddError("unknown_target", message, f"Give --to one of: {', '.join(TARGETS)}.")
    decided, order = Decided(index), list(DOCUMENT_OF)
    themes = [*recurring_lessons(index), *recurring_commands(index)]
    themes += [*_purpose(index), *_users(index), *_areas(index), *_adrs(index)]
    themes.sort(key=lambda theme: order.index(theme.type))
    return [Candidate(theme, _open_targets(theme, decided, to, again)) for theme in themes]


def _open_targets(theme: Theme, decided: Decided, to: Collection[str], again: bool) -> set[str]:
    if done := decided.targets(theme):  # it goes further only where it is sent
        return set(to) - done
    if theme.written or (decided.rejected(theme) and not again):
        return set()
    return set(to) or ({"docs", "rule"} if theme.type in LESSONS else {"docs"})


def named(found: list[Candidate], names: Collection[str]) -> list[Candidate]:
    """The candidates with these IDs, or bound for these documents."""
    for name in sorted(set(names) - {*DOCUMENTS, *(candidate.theme.id for candidate in found)}):
        hint = f"Run `sdd promote` to list the candidates. The documents are {', '.join(DOCUMENTS)}."
        raise SddError("unknown_candidate", f"There is no candidate, document or file called {name!r}", hint)
    return [each for each in found if each.theme.id in names or DOCUMENT_OF[each.theme.type] in names]


def reworded(chosen: list[Candidate], wordings: Iterable[tuple[str, str]]) -> list[Candidate]:
    """With the caller's words, which replace the source's remedy too, for those that `wordings` names."""
    by_id = {candidate.theme.id: candidate for candidate in chosen}
    for id, typed in wordings:
        if id not in by_id or not (text := one_line(typed)):
            message = f"{id!r} is not one of the chosen candidates, or its wording is empty"
            raise SddError("bad_wording", message, "Give --as a candidate's ID, then its words in quotes.")
        theme = by_id[id].theme
        if not text.startswith("cd "):
            text = in_folder(text, theme.folder)
        detail = theme.detail if theme.type == "adr" else ""
        by_id[id] = Candidate(theme._replace(text=text, detail=detail), by_id[id].targets, True)
    return list(by_id.values())


def _purpose(index: Index) -> Iterator[Theme]:
    paths = [path for path in index.sources if posixpath.basename(path).lower() == "project.md"]
    for goal in index.statements(paths, ["goal"])[:1]:
        evidence = (Sighting(goal.path, goal.line, goal.summary),)
        yield Theme("goal", goal.summary, evidence, keys_of("goal", [goal.summary]))


def _users(index: Index) -> Iterator[Theme]:
    """The roles that user stories and lists of users name."""
    groups = defaultdict(list)
    roles: dict[str, str] = {}
    for user in in_features(index, "user"):
        found = _STORY.search(user.summary) or _NAMED_ROLE.match(user.summary)
        if found and fold(found[1]) not in _ANYONE and (stems := " ".join(frozen_stems(found[1]))):
            groups[stems].append(user)
            roles.setdefault(stems, found[1][0].upper() + found[1][1:])
    for stems, evidence in widespread(index, groups).items():
        yield Theme("user", roles[stems], evidence, keys_of("user", [stems]))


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
