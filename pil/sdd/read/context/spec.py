"""The SPEC.md that a CONTEXT.md locks, and its requirements."""

import re
from typing import NamedTuple

from sdd.core.knowledge.phrases import Phrase, as_written
from sdd.core.project import Project
from sdd.read.context.blocks import heading_words
from sdd.read.model.document import Block, Document
from sdd.read.model.feature import Feature
from sdd.read.model.ids import ANY_ID
from sdd.read.parsing import parse
from sdd.read.terms import terms

# A UI-SPEC or an AI-SPEC is a design contract; it locks no requirements.
_FILE = re.compile(r"(?:^|[/-])(?<!\bUI-)(?<!\bAI-)SPEC\.md$")
_REQUIREMENTS = Phrase(r"(?:\w+ ){0,2}{requirements_heading}(?: \w+){0,2}")
_NUMBERED = re.compile(rf"\W{{0,4}}(?:{ANY_ID}|{as_written('requirement')}\b|\d{{1,3}}[.)] )")


class Spec(NamedTuple):
    path: str
    language: str
    requirements: list[Block]

    def repeated_by(self, text: str) -> Block | None:
        """The requirement that has the very words of this text, with or without its title."""
        said = set(terms(text, self.language))
        for requirement in self.requirements:
            for wording in (requirement.text, requirement.text.partition(":")[2]):
                if said and said == set(terms(wording, self.language)):
                    return requirement
        return None


def spec_of(project: Project, feature: Feature) -> Spec | None:
    for source in feature.sources:
        if _FILE.search(source.path):
            document = parse(project.read(source.path), path=source.path)
            return Spec(source.path, source.language, _requirements(document))
    return None


def _requirements(document: Document) -> list[Block]:
    """Numbered headings; failing those, whatever else is numbered; failing that, every item and row."""
    listed, title = [], document.title
    for block in document.blocks:
        is_under = any(_REQUIREMENTS.fullmatch(heading_words(name)) for name in set(block.scope) - {title})
        if is_under and block.parent < 0 and block.kind != "code":
            listed.append(block)
    numbered = [block for block in listed if block.info or _NUMBERED.match(block.text)]
    headings = [block for block in numbered if block.kind == "heading"]
    return headings or numbered or [block for block in listed if block.kind in ("item", "row")]
