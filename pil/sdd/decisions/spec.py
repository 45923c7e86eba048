"""The SPEC.md that a CONTEXT.md locks: its requirements and its boundaries."""

import re
from typing import NamedTuple

from sdd.core.text import fold, one_line
from sdd.decisions.blocks import heading_words
from sdd.decisions.citations import ID
from sdd.index.index import Index
from sdd.model.feature import Feature
from sdd.read.document import Block, parse

# A UI-SPEC or an AI-SPEC is a design contract; it locks no requirements.
_FILE = re.compile(r"(?:^|[/-])(?<!\bUI-)(?<!\bAI-)SPEC\.md$")
_REQUIREMENTS = re.compile(r"(?:\w+ ){0,2}(?:requirements|requisitos)(?: \w+){0,2}")
_NUMBERED = re.compile(rf"\W{{0,4}}(?:{ID}|(?i:requirement|requisito)\b|\d{{1,3}}[.)] )")
_SCOPE = re.compile(
    r"[*_]{0,2}(?:(in[ -]scope|(?:dentro d|n)o escopo)|out[ -]of[ -]scope|fora d[eo] escopo)[*_:]{0,4}"
)


class Spec(NamedTuple):
    path: str
    requirements: list[Block]
    in_scope: list[str]
    out_of_scope: list[str]


def spec_of(index: Index, feature: Feature) -> Spec | None:
    path = min((source.path for source in feature.sources if _FILE.search(source.path)), default="")
    if not path:
        return None
    document = parse(index.project.read(path))
    listed = [
        block
        for block in document.blocks
        if block.parent < 0
        and any(s != document.title and _REQUIREMENTS.fullmatch(heading_words(s)) for s in block.scope)
    ]
    forms = (
        [b for b in listed if b.kind == "heading" and _NUMBERED.match(b.text)],
        [
            b
            for b in listed
            if (b.kind != "code" and _NUMBERED.match(b.text)) or (b.kind == "item" and b.info)
        ],
        [b for b in listed if b.kind in ("item", "row")],
    )
    return Spec(path, next(filter(None, forms), []), *_boundaries(document.blocks))


def _boundaries(blocks: list[Block]) -> tuple[list[str], list[str]]:
    inside: list[str] = []
    outside: list[str] = []
    current = None
    for block in blocks:
        parts = block.text.split("\n") if block.kind == "paragraph" else [block.text]
        for position, text in enumerate(parts):
            label = _SCOPE.match(fold(text))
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
