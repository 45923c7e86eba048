"""What a stage asks for by type. Each origin gives a slot's candidates, best first, with the reason."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, slugify
from sdd.index.related import Reason
from sdd.packs.recipes import KINDS_FOR, Slot
from sdd.packs.work import Work
from sdd.read.model.feature import Feature
from sdd.read.model.ids import id_key
from sdd.read.model.source import Source
from sdd.read.model.statement import Statement

Candidates = Iterator[tuple[Statement, Reason]]
OWN = Reason("own")
_HANDS_OVER = Words("wording.hands_over")


def _own(work: Work, slot: Slot) -> Candidates:
    """The feature's earlier documents, strongest first."""
    return ((each, OWN) for each in work.own if slot.takes(each))


def _near(work: Work, slot: Slot) -> Candidates:
    """Of those, what is closest to the task."""
    return ((each, OWN) for each in work.bearing(filter(slot.takes, work.own)))


def _uncited(work: Work, slot: Slot) -> Candidates:
    """The same, for a task that cites no ID."""
    if not (work.focus.task and work.focus.task.statement.cites):
        yield from _near(work, slot)


def _cited(work: Work, slot: Slot) -> Candidates:
    """What the task cites by ID. Some kits keep their requirements outside the feature."""
    task = work.focus.task
    cited = set(map(id_key, task.statement.cites)) if task else set()
    if not cited:
        return
    specs = _read(work, slot, (source for source in work.project_wide if source.kind == "spec"))
    for each in [*filter(slot.takes, work.own), *specs]:
        is_copy = work.index.source_of(each).kind in KINDS_FOR["copies"]
        if each.ref and not is_copy and id_key(each.ref) in cited:
            cited.remove(id_key(each.ref))
            yield each, Reason("cited_by_task")


def _profile(work: Work, slot: Slot) -> Candidates:
    names = table("files")["profiles"]
    profiles = (source for source in work.project_wide if source.path.lower().rpartition("/")[2] in names)
    return ((each, Reason("profile")) for each in _read(work, slot, profiles))


def _rules(work: Work, slot: Slot) -> Candidates:
    guides = (source for source in work.project_wide if source.traits.guides)
    return ((each, Reason("text")) for each in work.bearing(_read(work, slot, guides)))


def _promoted(work: Work, slot: Slot) -> Candidates:
    """A human made these standing rules, so they need share no word with the work."""
    promoted = (source for source in work.project_wide if source.kind == "promoted")
    return ((each, Reason("promoted")) for each in work.ranker.closest(_read(work, slot, promoted)))


def _closest(work: Work, slot: Slot) -> Candidates:
    """The closest other features: what each is for, or what they said that bears on this work."""
    features = filter(None, (work.index.feature_at(row.path) for row in work.closest))
    said = [_read(work, slot, _telling(work, slot, feature)) for feature in features]
    if "goal" in slot.types:
        found = list(filter(None, map(work.goal_among, said)))
    elif slot.types <= {"user", "metric"}:  # these seldom repeat the words of the work
        found = work.ranker.closest(chain(*said))
    else:
        found = work.bearing(chain(*said))
    return ((each, Reason("closest")) for each in found)


def _telling(work: Work, slot: Slot, feature: Feature) -> Iterator[Source]:
    """A plan is read for its tasks alone: the rest of it repeats the design."""
    for source in feature.sources:
        if work.admits(source) and (source.kind != "tasks" or "task" in slot.types):
            yield source


def _files(work: Work, slot: Slot) -> Candidates:
    """What governs the files in hand. Many features pass through one file, so theirs must also bear."""
    for row in work.governing:
        each, source = row.statement, work.index.source_of(row.statement)
        if row.is_guess or not slot.takes(each) or not (source in work.earlier or work.admits(source)):
            continue
        is_cited = row.via == "cites" and each.ref
        if source.traits.project_wide or is_cited or (source.traits.lasting and work.bearing([each])):
            yield each, Reason("governs", row.path)


def _guessed(work: Work, slot: Slot) -> Candidates:
    for row in work.governing:
        if row.is_guess and slot.takes(row.statement) and work.admits(work.index.source_of(row.statement)):
            yield row.statement, Reason("may_govern", row.path)


def _handed(work: Work, slot: Slot) -> Candidates:
    """What earlier features left to this one by its name or number."""
    features, feature = work.index.features, work.feature
    if feature in features and feature and (feature.number or feature.date):
        features = features[: features.index(feature)]
    before = {"", *(other.path for other in features)}
    names = _names(work.name, feature)
    naming = list(filter(slot.takes, work.index.containing(names, slot.types)))
    for pattern in names.values():
        for each in naming:
            source, text = work.index.source_of(each), fold(each.text)
            if source.feature not in before or not work.admits(source) or not re.search(pattern, text):
                continue
            if each.type == "pending" or each.role == "deferred" or _HANDS_OVER.search(text):
                yield each, Reason("handed")


def _names(name: str, feature: Feature | None) -> dict[str, str]:
    """For each way to name a feature: text to look up, and the pattern that a true mention matches."""
    names = {name: rf"\b{re.escape(fold(name))}\b"} if len(name) > 3 else {}
    if feature and (number := feature.number.lstrip("0")):
        unit = Words(f"units.{feature.kit.unit}").pattern
        lead = f"(?:{unit}) #?0*" if number[-1].isdigit() else ""
        names[number] = rf"\b{lead}{re.escape(fold(number))}\b(?![.-]\d)"
    if feature and "-" in feature.slug:
        names[feature.slug] = re.escape(slugify(feature.slug))
    return names


def _read(work: Work, slot: Slot, sources: Iterable[Source]) -> list[Statement]:
    paths = [source.path for source in sources]
    return list(filter(slot.takes, work.index.statements(paths, slot.types))) if paths else []


ORIGINS: dict[str, Callable[[Work, Slot], Candidates]] = {
    "own": _own,
    "near": _near,
    "uncited": _uncited,
    "cited": _cited,
    "profile": _profile,
    "rules": _rules,
    "promoted": _promoted,
    "closest": _closest,
    "files": _files,
    "guessed": _guessed,
    "handed": _handed,
}
