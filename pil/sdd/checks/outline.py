"""What an artifact should hold. The template says so: a section with a `fill` slot is required."""

import re
import time
from functools import cache
from typing import NamedTuple

from sdd.core.project import Project
from sdd.core.schemas import schema
from sdd.core.templates import render, words_of
from sdd.core.text import one_line, words
from sdd.read.document import Block, Document, parse
from sdd.read.headings import meaning_of
from sdd.read.model.feature import Feature
from sdd.read.model.ids import leading_id

_FILL = re.compile(r"<!--\s*+fill\b", re.I)
_EXAMPLE = re.compile(r"^(?:- (?:\[ \] )?|#++ )(.+)", re.M)


class Section(NamedTuple):
    heading: str
    required: bool
    example_id: str  # the ID that its items lead with in the template; or empty


class Filled(NamedTuple):
    section: Section
    heading: Block | None
    blocks: list[Block]

    @property
    def is_empty(self) -> bool:
        return not any(words(block.text) for block in self.blocks)


def as_text(name: str) -> str:
    """A name that stays text inside Markdown: it opens no comment and no tag."""
    return re.sub(r"(?<!\\)<(?=[!/?A-Za-z])", r"\\<", one_line(name))


def template_of(feature: Feature, stage: str) -> str:
    quick = stage == "tasks" and feature.is_quick
    return f"artifacts/{'quick' if quick else stage}.md.j2"


def blank_artifact(project: Project, feature: Feature, stage: str) -> str:
    return render(
        project,
        template_of(feature, stage),
        name=as_text(feature.name),
        slug=feature.slug,
        folder=feature.path,
        stage=stage,
        date=time.strftime("%Y-%m-%d"),
    )


def outline(blank: str) -> list[Section]:
    """The sections of an unfilled artifact."""
    lines = blank.split("\n")
    headings = [block for block in parse(blank).blocks if block.kind == "heading" and block.level > 1]
    ends = [*(heading.line - 1 for heading in headings[1:]), len(lines)]
    sections = []
    for heading, end in zip(headings, ends, strict=False):
        body = "\n".join(lines[heading.line : end])
        example = _EXAMPLE.search(body)
        example_id = leading_id(example[1]) if example else ""
        sections.append(Section(heading.text, bool(_FILL.search(body)), example_id))
    return sections


def locate(document: Document, sections: list[Section]) -> list[Filled]:
    """Find each section by its name in either language, or else under a heading that means the same."""
    headings = [block for block in document.blocks if block.kind == "heading" and block.level > 1]
    known = {_name(section.heading) for section in sections}
    located = []
    for section in sections:
        found = _headings_of(section, headings, known)
        names = {block.text for block in found}
        blocks = [block for block in document.blocks if not names.isdisjoint(block.scope)]
        located.append(Filled(section, found[0] if found else None, blocks))
    return located


def _headings_of(section: Section, headings: list[Block], known: set[str]) -> list[Block]:
    """The outermost headings that name the section. One that names another section does not stand in."""
    found = [block for block in headings if _name(block.text) == _name(section.heading)]
    if not found and (meaning := meaning_of(section.heading)):
        found = [b for b in headings if _name(b.text) not in known and meaning_of(b.text) == meaning]
    top = min((block.level for block in found), default=0)
    return [block for block in found if block.level == top]


def _name(heading: str) -> str:
    key = _key(heading)
    return _translations().get(key, key)


def _key(heading: str) -> str:
    return " ".join(word.removesuffix("s") for word in words(heading) if not word.isdecimal())


@cache
def _translations() -> dict[str, str]:
    tables = [
        words_of("artifacts", language) for language in schema("config")["properties"]["language"]["enum"]
    ]
    return {
        _key(text): _key(tables[0]["headings"][name])
        for table in tables
        for name, text in table["headings"].items()
    }
