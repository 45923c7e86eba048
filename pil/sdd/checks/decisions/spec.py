"""The SPEC.md that a CONTEXT.md locks: its requirements and its boundaries."""

import re
from typing import NamedTuple

from sdd.core.knowledge.phrases import Phrase, as_written
from sdd.core.text import fold, one_line
from sdd.index.index import Index
from sdd.read.context.blocks import heading_words
from sdd.read.document import Block, parse
from sdd.read.model.feature import Feature
from sdd.read.model.ids import ANY_ID

# A UI-SPEC or an AI-SPEC is a design contract; it locks no requirements.
_FILE = re.compile(r"(?:^|[/-])(?<!\bUI-)(?<!\bAI-)SPEC\.md$")
_REQUIREMENTS = Phrase(r"(?:\w+ ){0,2}{requirements_heading}(?: \w+){0,2}")
_NUMBERED = re.compile(rf"\W{{0,4}}(?:{ANY_ID}|{as_written('requirement')}\b|\d{{1,3}}[.)] )")
_SCOPE = Phrase(r"\*{0,2}(?:({in_scope})|{out})[*:]{0,4}")


class Spec(NamedTuple):
    path: str
    language: str
    requirements: list[Block]
    in_scope: list[str]
    out_of_scope: list[str]


def spec_of(index: Index, feature: Feature) -> Spec | None:
    path = min((source.path for source in feature.sources if _FILE.search(source.path)), default="")
    if not path:
        return None
    document = parse(index.project.read(path), path=path)
    title = document.title
    listed = [
        block
        for block in document.blocks
        if block.parent < 0
        and any(s != title and _REQUIREMENTS.fullmatch(heading_words(s)) for s in block.scope)
    ]
    return Spec(path, index.sources[path].language, _requirements(listed), *_boundaries(document.blocks))


def _requirements(listed: list[Block]) -> list[Block]:
    """Numbered headings; failing those, whatever else is numbered; failing that, every item and row."""
    numbered = [block for block in listed if _is_numbered(block)]
    headings = [block for block in numbered if block.kind == "heading"]
    return headings or numbered or [block for block in listed if block.kind in ("item", "row")]


def _is_numbered(block: Block) -> bool:
    if block.kind == "item" and block.info:
        return True
    return block.kind != "code" and bool(_NUMBERED.match(block.text))


def _boundaries(blocks: list[Block]) -> tuple[list[str], list[str]]:
    inside: list[str] = []
    outside: list[str] = []
    current = None
    for block in blocks:
        parts = block.text.split("\n") if block.kind == "paragraph" else [block.text]
        for position, text in enumerate(parts):
            label = _SCOPE.match(fold(text).replace("_", "*"))
            if label and (":" in label[0] or label.end() == len(text)):
                current = inside if label[1] else outside
                current += filter(None, [one_line(text[label.end() :])])
            elif block.kind == "heading" or (text.startswith("**") and block.kind == "paragraph"):
                current = None
            elif current and position:
                current[-1] += f" {one_line(text)}"
            elif current is not None and block.kind != "code":
                current.append(one_line(text))
    return inside, outside
