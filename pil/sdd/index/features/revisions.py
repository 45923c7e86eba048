"""Requirements and criteria that changed after later artifacts were built on them.

When an artifact is saved, the map notes two hashes for each requirement: of the requirement, and of the
artifact's entries that rest on it. The artifact is behind while only the first has changed.
"""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from sdd.core.text import digest
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER, STAGES

if TYPE_CHECKING:
    from sdd.read.artifacts.entries import Entry

PRD = "prd"
LATER = [stage for stage in STAGES if ORDER[stage] > ORDER[PRD]]
_HASH = 6  # digits: each is compared with one other only
Change = Literal["added", "edited", "removed"]


class Dependent(NamedTuple):
    """A criterion, decision, task or piece of evidence that rests on a requirement."""

    stage: str
    path: str
    entry: "Entry"

    def as_json(self) -> dict[str, object]:
        place = {"stage": self.stage, "path": self.path, "line": self.entry.line}
        return {"id": self.entry.id, **place, "text": self.entry.lead}


class Revision(NamedTuple):
    id: str
    change: Change
    path: str
    line: int
    text: str  # as it is now; as it was, if it is removed and that is known
    dependents: list[Dependent]

    def as_json(self) -> dict[str, object]:
        ids = (dependent.entry.id for dependent in self.dependents)
        return self._asdict() | {
            "affects": list(dict.fromkeys(id for id in ids if id and id != self.id)),
            "dependents": [dependent.as_json() for dependent in self.dependents],
        }


class _Noted(NamedTuple):
    requirement: str
    dependents: str


class Requirements:
    """A feature's requirements and criteria, and what rests on each."""

    def __init__(self, index: Index, feature: Feature) -> None:
        self.index, self.feature = index, feature

    @cached_property
    def _entries(self) -> dict[str, list[Dependent]]:
        """By stage, in the stages' order."""
        from sdd.read.artifacts.entries import entries

        return {
            stage: [
                Dependent(stage, source.path, entry)
                for source in self.feature.of_kind(STAGES[stage].kind)
                for entry in entries(source.path, self.index.project.read(source.path))
            ]
            for stage in (PRD, *LATER)
        }

    @cached_property
    def stated(self) -> dict[str, Dependent]:
        """The PRD's requirements and criteria, by ID."""
        paths = [source.path for source in self.feature.of_kind(PRD)]
        ids = {each.ref for each in self.index.statements(paths, ("requirement", "criterion")) if each.ref}
        found: dict[str, Dependent] = {}
        for each in self._entries[PRD]:
            if each.entry.id in ids:
                found.setdefault(each.entry.id, each)
        return found

    def dependents(self, id: str) -> list[Dependent]:
        """What cites the ID, and what a later stage builds on those. Waiting for a task is not enough."""
        found: list[Dependent] = []
        reached = {id_key(id)}
        for stage, listed in self._entries.items():
            citing = [each for each in listed if not reached.isdisjoint(each.entry.cites)]
            if stage == PRD:
                citing = [each for each in citing if each.entry.id in self.stated and each.entry.id != id]
            reached.update(id_key(each.entry.id) for each in citing if each.entry.id)
            found += citing
        return found

    def behind(self, stage: str) -> list[str]:
        """The IDs whose change this stage's artifact has not taken up."""
        noted = _noted(self.feature, stage)
        if stage not in LATER or not noted or not self.feature.of_kind(STAGES[stage].kind):
            return []
        if not self._whole or noted.get(PRD) == _Noted(self._whole, ""):  # so nothing needs parsing
            return []
        ids = dict.fromkeys([*self.stated, *noted])
        ids.pop(PRD, None)
        return [id for id in ids if self._is_behind(stage, id, noted.get(id, _Noted("", "")))]

    def revisions(self) -> list[Revision]:
        """Each change that some artifact is behind on, with what has yet to take it up."""
        behind = {stage: self.behind(stage) for stage in LATER}
        found = []
        for id in dict.fromkeys(id for ids in behind.values() for id in ids):
            stages = [stage for stage in LATER if id in behind[stage]]
            # An artifact that was never saved has no note, so nothing shows that it has caught up.
            unsaved = [stage for stage in LATER if not _noted(self.feature, stage)]
            left = [each for each in self.dependents(id) if each.stage in (*stages, *unsaved)]
            if stated := self.stated.get(id):
                change: Change = "edited" if id in _noted(self.feature, stages[0]) else "added"
                found.append(Revision(id, change, stated.path, stated.entry.line, stated.entry.lead, left))
            else:
                found.append(Revision(id, "removed", self.feature.of_kind(PRD)[0].path, 1, "", left))
        return found

    def note(self, stage: str, keeping: list[str]) -> str:
        """What the map keeps as `rests_on`. The IDs in `keeping` stay as they were noted."""
        old = _noted(self.feature, stage)
        noted = {id: self._now(stage, id) for id in self.stated if id not in keeping}
        noted |= {id: old[id] for id in keeping if id in old}
        if noted and not keeping:
            noted[PRD] = _Noted(self._whole, "")
        return " ".join(f"{id}={each.requirement}/{each.dependents}" for id, each in sorted(noted.items()))

    @property
    def _whole(self) -> str:
        return _hash("".join(source.approval_hash for source in self.feature.of_kind(PRD)))

    def _is_behind(self, stage: str, id: str, then: _Noted) -> bool:
        now = self._now(stage, id)
        if now.requirement == then.requirement or now.dependents != then.dependents:
            return False
        # A design answers to every requirement, cited or not. A plan needs a task for a new one.
        unplanned = stage == "tasks" and not then.requirement and not self._proves_another(id)
        return bool(now.dependents) or STAGES[stage].needs_approval or unplanned

    def _proves_another(self, id: str) -> bool:
        return any(id_key(other) in self.stated[id].entry.cites for other in self.stated if other != id)

    def _now(self, stage: str, id: str) -> _Noted:
        stated = self.stated.get(id)
        resting = "\n".join(each.entry.text for each in self.dependents(id) if each.stage == stage)
        return _Noted(_hash(stated.entry.text if stated else ""), _hash(resting))


@lru_cache(maxsize=8)
def requirements_of(index: Index, feature: Feature) -> Requirements:
    return Requirements(index, feature)


def behind(index: Index, source: Source) -> list[str]:
    """The changed requirements and criteria that this artifact has not taken up."""
    feature = index.feature_at(source.feature)
    if not feature or source.stage not in LATER or source.kind != STAGES[source.stage].kind:
        return []
    return requirements_of(index, feature).behind(source.stage)


def predates(index: Index, later: Source, statement: Passage) -> bool:
    """Whether the statement is an approved change to the PRD that this later artifact has not taken up."""
    prd, feature = index.source_of(statement), index.feature_at(later.path)
    if not feature or prd.kind != PRD or prd.feature != later.feature or prd.state != "approved":
        return False
    if _noted(feature, later.stage):
        return statement.ref in behind(index, later)
    # With no note, the map tells only that something in the PRD has changed.
    then = feature.recorded("artifacts", later.stage, "based_on").get(PRD)
    return bool(then) and not prd.approval_hash.startswith(str(then))


def _noted(feature: Feature, stage: str) -> dict[str, _Noted]:
    noted = {}
    for word in str(feature.recorded("artifacts", stage).get("rests_on", "")).split():
        id, _, hashes = word.partition("=")
        requirement, _, dependents = hashes.partition("/")
        noted[id] = _Noted(requirement, dependents)
    return noted


def _hash(text: str) -> str:
    return digest(text)[:_HASH] if text else ""
