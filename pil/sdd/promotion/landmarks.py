"""What a newcomer looks for first: the project's purpose, users, code areas and ADRs."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sdd.analysis.recurrence.evidence import distrusted, in_features, sightings
from sdd.analysis.recurrence.model import Sighting, Theme, keys_of
from sdd.learnings.index import Index
from sdd.learnings.model import Learning
from sdd.learnings.prose import clip
from sdd.learnings.terms import terms

MAX_AREAS = 12
_ROLE = re.compile(r"\b(?:[Aa]s an?|Como(?: uma?)?) ([^,.:()]{3,40}?)(?:,| \(| I | eu | quero| who | que )")
_NAMED_ROLE = re.compile(r"([^\W\d][^\d,.:()]{2,40}?)(?::| [—–-] |\.?$)")
_NOT_CODE = re.compile(
    r"(?:^|/)(?:\.|(?:tests?|docs?|specs?|tmp|target|dist|node_modules)(?:/|$))|\*|\.md$", re.I
)
_ADR_LEAD = re.compile(r"(?:ADR)?[-\s]?\d[\d-]*\s*[:.—–-]?\s+", re.I)


def landmarks(index: Index) -> Iterator[Theme]:
    yield from _purpose(index)
    yield from _users(index)
    yield from _areas(index)
    yield from _adrs(index)


def _trusted(index: Index, learnings: list[Learning]) -> list[Learning]:
    doubted = distrusted(index, learnings)
    return [learning for learning in learnings if learning.id not in doubted]


def _widespread(index: Index, groups: dict[str, list[Learning]]) -> dict[str, tuple[Sighting, ...]]:
    needed = index.project.config["promotion"]["min_features"]
    seen = ((name, sightings(index, group)) for name, group in groups.items())
    return dict(sorted((pair for pair in seen if len(pair[1]) >= needed), key=lambda pair: -len(pair[1])))


def _purpose(index: Index) -> Iterator[Theme]:
    paths = [path for path in index.sources if posixpath.basename(path).lower() == "project.md"]
    for goal in _trusted(index, index.learnings(paths, ["goal"]))[:1]:
        evidence = (Sighting("", goal.path, goal.line, goal.text),)
        yield Theme("goal", goal.text, evidence, keys_of("goal", [goal.text]))


def _users(index: Index) -> Iterator[Theme]:
    groups, names = defaultdict(list), {}
    for user in _trusted(index, in_features(index, "user")):
        if role := _ROLE.search(user.text) or (None if user.ref else _NAMED_ROLE.match(user.text)):
            key = " ".join(terms(role[1]))
            if key and not user.section.endswith(role[1]):
                groups[key].append(user)
                names.setdefault(key, role[1][0].upper() + role[1][1:])
    for key, evidence in _widespread(index, groups).items():
        yield Theme("user", names[key], evidence, keys_of("user", [key]))


def _areas(index: Index) -> Iterator[Theme]:
    """The folders that most features work in, as finely as MAX_AREAS rows allow."""
    groups: dict[str, list[Learning]] = defaultdict(list)
    files: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for learning in _trusted(index, in_features(index, "code_area", "task")):
        for path in learning.extra.get("paths", ()):
            if "." in posixpath.basename(path) and not _NOT_CODE.search(path) and not index.feature_at(path):
                for folder in _folders(path):
                    groups[folder].append(learning)
                    files[folder].add((path, index.sources[learning.path].feature))
    evidence = _widespread(index, groups)
    for folder in _finest(evidence):
        named = Counter(path.removeprefix(f"{folder}/") for path, _ in sorted(files[folder]))
        detail = ", ".join(f"`{name}`" for name, _ in named.most_common(3))
        yield Theme("code_area", f"{folder}/", evidence[folder], keys_of("code_area", [folder]), detail)


def _folders(path: str) -> list[str]:
    parts = path.split("/")[:-1]
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def _finest(evidence: dict[str, tuple[Sighting, ...]]) -> list[str]:
    """Open the busiest folders, and keep the busiest of what that shows."""
    children = defaultdict(list)
    for folder in evidence:
        children[posixpath.dirname(folder)].append(folder)
    chosen, closed = list(children[""]), set()
    while busiest := next((folder for folder in chosen if folder not in closed), None):
        inside = children[busiest]
        covered = {sighting.feature for folder in inside for sighting in evidence[folder]}
        has_room = (
            len(inside) == 1
            or len(chosen) < MAX_AREAS
            or (2 * len(evidence[busiest]) > len(evidence[children[""][0]])
            and busiest.count("/") < 1)
        )
        if has_room and len(covered) >= 0.7 * len(evidence[busiest]):
            chosen = sorted({*chosen, *inside} - {busiest}, key=lambda f: (-len(evidence[f]), f))
        else:
            closed.add(busiest)
    return sorted(chosen[:MAX_AREAS])


def _adrs(index: Index) -> Iterator[Theme]:
    accepted = [adr for adr in index.adrs.all if adr.state == "approved"]
    decisions = index.learnings([adr.path for adr in accepted], ["decision"])
    doubted = distrusted(index, decisions)
    unsure = {decision.path for decision in decisions if decision.id in doubted}
    for adr in accepted:
        if adr.path not in unsure:
            lead = _ADR_LEAD.match(adr.title)
            title = clip(adr.title[lead.end() if lead else 0 :] or posixpath.basename(adr.path))
            evidence = (Sighting("", adr.path, 1, adr.title),)
            yield Theme(
                "adr",
                title,
                evidence,
                keys_of("adr", [posixpath.basename(adr.path)]),
                index.adrs.number(adr.path),
            )
