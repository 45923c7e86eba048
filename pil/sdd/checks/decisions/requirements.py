"""What a feature must deliver: its requirements and its acceptance criteria."""

from functools import lru_cache
from typing import NamedTuple

from sdd.core.knowledge.phrases import words_for
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.roadmap import entry_of
from sdd.read import numbered
from sdd.read.model.feature import Feature
from sdd.read.model.ids import citation_key, cited_ids
from sdd.read.model.passage import Passage


class Requirement(NamedTuple):
    """A requirement, or an acceptance criterion."""

    id: str  # empty when the document gives it none; only a text that repeats it is then tied to it
    text: str
    path: str
    line: int

    @property
    def number(self) -> str:
        """Where numbers stand for IDs: 2 for "Requirement 2", and 2.1 for its first criterion."""
        heading = numbered.HEADING.match(self.id)
        if heading:
            return heading[1]
        return self.id if numbered.CRITERION.fullmatch(self.id) else ""


def requirements_of(
    index: Index, feature: Feature, paths: list[str]
) -> tuple[list[Requirement], list[Requirement]]:
    """The requirements and the criteria that these files state, or that the feature's roadmap does."""
    requirements = _stated(index.statements(paths, ["requirement"]), feature.kit.numbers_requirements)
    criteria = _stated(index.statements(paths, ["criterion"]), by_heading=False)
    if feature.kit.roadmap and (entry := entry_of(index, feature)):
        listed, line = entry.field(*words_for("requirement").phrases)
        texts = {ref: each.text for ref, each in shared_requirements(index).items()}
        ids = cited_ids(listed.partition("(")[0])
        requirements = [Requirement(ref, texts.get(ref, ""), entry.path, line) for ref in ids] or requirements
        items = [block for block in entry.blocks if block.kind == "item" and block.info and block.parent < 0]
        criteria = criteria or [Requirement("", one_line(item.text), entry.path, item.line) for item in items]
    return requirements, criteria


@lru_cache(maxsize=1)
def shared_requirements(index: Index) -> dict[str, Requirement]:
    """The project's own, by ID, which a roadmap hands out to its features."""
    stated = index.statements(path for path in index.sources if path.endswith("REQUIREMENTS.md"))
    return {each.ref: _requirement(each.ref, each) for each in stated}


def _stated(statements: list[Passage], by_heading: bool) -> list[Requirement]:
    """Beside numbered ones, a statement without an ID is a detail of one of them."""
    found: dict[str, Requirement] = {}
    for each in statements:
        heading = numbered.HEADING.match(each.section) if by_heading else None
        ref = each.ref or (heading[0] if heading else "")
        if not each.guessed and each.role != "removed":
            found.setdefault(citation_key(ref) or each.id, _requirement(ref, each))
    return [each for each in found.values() if each.id] or list(found.values())


def _requirement(ref: str, stated: Passage) -> Requirement:
    return Requirement(ref, stated.summary.removeprefix(ref).lstrip(":—–-. "), stated.path, stated.line)
