"""Where a pack's statements come from. Each origin gives its candidates best first, with the reason."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from sdd.core.text import fold, slugify
from sdd.knowledge.words import Words
from sdd.model.feature import Feature
from sdd.model.ids import id_key
from sdd.model.statement import Statement
from sdd.packs.ground import OWN, Ground
from sdd.packs.recipes import Slot

Candidates = Iterator[tuple[Statement, str]]
VERY_CLOSE = 0.1  # the similarity of two features
_RULES = ("rules", "semantic", "project", "spec", "procedural")
_HISTORY = ("episodic", "compacted", "raw", "events")
_LASTING = ("rules", "semantic", "promoted", "context", "techspec", "execution", "review", "memory")
_PROFILES = ("project.md", "project-profile.md", "product.md", "agents.md")
_HAND_OVER = re.compile(r"\b(?:defer|left|postpon|moved?|belongs|owns|adiad|fica|deixad)")


def _own(ground: Ground, slot: Slot) -> Candidates:
    """The feature's earlier documents, strongest first."""
    return ((each, OWN) for each in slot.among(ground.own))


def _near(ground: Ground, slot: Slot) -> Candidates:
    """Of those, what is closest to the task."""
    return ((each, OWN) for each in ground.relevance.best_first(slot.among(ground.own), 1))


def _cited(ground: Ground, slot: Slot) -> Candidates:
    """What the task cites by ID. GSD keeps its requirements outside the phase."""
    task = ground.focus.task
    cited = set(map(id_key, task.statement.cites)) if task else set()
    for each in slot.among([*ground.own, *ground.project_wide(("spec",), "cited")]) if cited else ():
        is_copy = ground.index.source_of(each).kind in ("tasks", "research")
        if each.ref and not is_copy and id_key(each.ref) in cited:
            cited.remove(id_key(each.ref))
            yield each, "cited by the task"


def _adrs(ground: Ground, slot: Slot) -> Candidates:
    """The closest accepted ADRs, in turn."""
    accepted = [row for row in ground.adrs if ground.index.adrs.at(row.path).is_in_force][:5]
    best = [ground.relevance.best_first(slot.among(ground.from_adrs[row.path]))[:2] for row in accepted]
    for turn in zip_longest(*best):
        yield from (
            (each, "shares terms with this feature") for each, row in zip(turn, accepted, strict=True) if each
        )


def _rules(ground: Ground, slot: Slot) -> Candidates:
    for each in ground.relevance.best_first(slot.among(ground.project_wide(_RULES, "rules")), 1.2):
        yield each, "a project-wide source that shares terms with this work"


def _profile(ground: Ground, slot: Slot) -> Candidates:
    for each in slot.among(ground.project_wide(("promoted", "project", "rules"), "profile")):
        if each.path.lower().rpartition("/")[2] in _PROFILES:
            yield each, "describes the product"


def _promoted(ground: Ground, slot: Slot) -> Candidates:
    """A human made these standing rules, so they need share no word with the work."""
    for each in ground.relevance.best_first(slot.among(ground.project_wide(("promoted",), "promoted"))):
        yield each, "promoted to a standing rule"


def _history(ground: Ground, slot: Slot) -> Candidates:
    for each in ground.relevance.best_first(slot.among(ground.project_wide(_HISTORY, "history")), 1):
        yield each, "memory that shares terms with this work"


def _precedent(ground: Ground, slot: Slot) -> Candidates:
    """The closest other features."""
    relevance, scored = ground.relevance, []
    for position, row in enumerate(ground.closest):
        other = ground.index.feature_at(row.path)
        sources = [s for s in other.sources if s.kind not in ("adr", "note")] if other else []
        fitting = slot.among(ground.read(sources, "precedent"))
        goal = ground.first_goal(fitting)
        found = [goal] if goal else relevance.best_first(fitting, 1 if position else 0.6)[:20]
        if position == 0 and row.closeness >= VERY_CLOSE:
            # Decisions and lessons say how, so they seldom repeat the words of the feature that they bind.
            lasting = relevance.best_first(each for each in fitting if _lasts(ground, each))
            found += [each for each in lasting[:3] if each not in found]
        nearness = (row.score / ground.closest[0].score) ** 0.5
        # Each further statement from one feature counts for less, so that the others are heard.
        for n, each in enumerate(found):
            chosen_to_last = each.role == "locked" or ground.index.source_of(each).kind == "memory"
            scored.append((nearness * relevance.score(each) * 0.85**n * (1 + chosen_to_last), each))
    for _, each in sorted(scored, key=lambda pair: -pair[0]):
        yield each, "from one of the closest features"


def _lasts(ground: Ground, learning: Statement) -> bool:
    return learning.type == "decision" or ground.index.source_of(learning).kind == "memory"


def _governing(ground: Ground, slot: Slot) -> Candidates:
    """Many features pass through one file, so what they said of it must also bear on this work."""
    for each, path in ground.governing:
        source = ground.index.source_of(each)
        visible = source.kind in _LASTING and (source in ground.earlier or not ground.is_own(each.path))
        if slot.among([each]) and (
            source.kind == "adr" or (visible and ground.relevance.best_first([each], 0.5))
        ):
            yield each, f"governs {path}"


def _handed(ground: Ground, slot: Slot) -> Candidates:
    """What earlier features left to this one by its name or number."""
    features, feature = ground.index.features, ground.feature
    placed = feature in features and feature and (feature.number or feature.date)
    before = {
        "",
        *(other.path for other in (features[: features.index(feature)] if feature and placed else features)),
    }
    for needle, pattern in _names(ground.name, feature).items():
        for each in slot.among(ground.index.containing(needle, ("pending", "rejected_option", "decision"))):
            source, text = ground.index.source_of(each), fold(each.text)
            handed = each.type == "pending" or each.role == "deferred" or _HAND_OVER.search(text)
            earlier = source.feature in before and not ground.is_own(each.path) and not source.is_retired
            if handed and earlier and re.search(pattern, text):
                yield each, "hands work to this feature by name"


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


ORIGINS: dict[str, Callable[[Ground, Slot], Candidates]] = {
    "own": _own,
    "near": _near,
    "cited": _cited,
    "adrs": _adrs,
    "rules": _rules,
    "profile": _profile,
    "promoted": _promoted,
    "history": _history,
    "precedent": _precedent,
    "governing": _governing,
    "handed": _handed,
}
