"""What a feature must deliver: its requirements and its acceptance criteria."""

from functools import lru_cache
from typing import NamedTuple

from sdd.checks.decisions.planning import document_at
from sdd.core.knowledge.phrases import words_for
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.roadmap import RoadmapEntry, entry_of
from sdd.read import numbered
from sdd.read.model.feature import Feature
from sdd.read.model.ids import citation_key, cited_ids
from sdd.read.model.passage import Passage


class Requirement(NamedTuple):
    """A requirement, or an acceptance criterion."""

    id: str  # empty when the document gives it none; it is then matched by its words
    text: str
    path: str
    line: int


def requirements_of(
    index: Index, feature: Feature, paths: list[str]
) -> tuple[list[Requirement], list[Requirement]]:
    """The requirements and the criteria that these files state, or that the feature's roadmap does."""
    numbers = _numbered_headings(index, paths) if feature.kit.numbers_requirements else {}
    requirements = _stated(index.statements(paths, ["requirement"]), numbers)
    criteria = _stated(index.statements(paths, ["criterion"]), numbers)
    if feature.kit.roadmap and (entry := entry_of(index, feature)):
        requirements = _assigned(index, entry) or requirements
        criteria = criteria or _success_criteria(entry)
    return requirements, criteria


@lru_cache(maxsize=1)
def shared_requirements(index: Index) -> dict[str, Requirement]:
    """The project's own, by ID, which a roadmap hands out to its features."""
    stated = index.statements(path for path in index.sources if path.endswith("REQUIREMENTS.md"))
    return {each.ref: _requirement(each.ref, each) for each in stated}


def _numbered_headings(index: Index, paths: list[str]) -> dict[tuple[str, int], str]:
    return {
        (path, block.line): named[0]
        for path in paths
        for block in document_at(index, path).blocks
        if block.kind == "heading" and (named := numbered.HEADING.match(block.text))
    }


def _stated(statements: list[Passage], numbers: dict[tuple[str, int], str]) -> list[Requirement]:
    """Beside numbered ones, a statement without an ID is a detail of one of them."""
    found: dict[str, Requirement] = {}
    for each in statements:
        if not each.guessed and each.role != "removed":
            ref = each.ref or numbers.get((each.path, each.line), "")
            found.setdefault(citation_key(ref) or each.id, _requirement(ref, each))
    return [each for each in found.values() if each.id] or list(found.values())


def _assigned(index: Index, entry: RoadmapEntry) -> list[Requirement]:
    """The project's requirements that the roadmap gives to this feature."""
    listed, line = entry.field(*words_for("requirement").phrases)
    shared = shared_requirements(index)
    ids = cited_ids(listed.partition("(")[0])
    return [Requirement(ref, shared[ref].text if ref in shared else "", entry.path, line) for ref in ids]


def _success_criteria(entry: RoadmapEntry) -> list[Requirement]:
    items = (block for block in entry.blocks if block.kind == "item" and block.info and block.parent < 0)
    return [Requirement("", one_line(block.text), entry.path, block.line) for block in items]


def _requirement(ref: str, stated: Passage) -> Requirement:
    return Requirement(ref, stated.summary.removeprefix(ref).lstrip(":—–-. "), stated.path, stated.line)
