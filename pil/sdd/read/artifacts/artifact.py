"""An artifact, read against its blank template: its sections, its unfilled slots and its IDs."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sdd.core.templates import words_of
from sdd.core.text import words
from sdd.read.model.document import Block
from sdd.read.model.ids import ID, cited_ids, leading_id
from sdd.read.parsing import parse
from sdd.read.text.headings import meaning_of

_FILL = re.compile(r"<!--\s*+fill\b", re.I)
_EXAMPLE = re.compile(r"^(?:- (?:\[ \] )?|#++ )(.+)", re.M)
_SLOT = re.compile(r"\[TODO\b[^\]\n]{0,80}\]?|(?:^|:\*{0,2} )(?:TBD|TODO)\.?$")
_QUESTION = re.compile(r"(?<!`)\[NEEDS CLARIFICATION:[^\]]{0,120}\]?")
_CODE = re.compile(r"`(?!\[TODO:)[^`\n]*+`")
# Nothing but IDs, in brackets or after a label: "(RF-01)", "Covers: RF-01, AC-02".
_TRACE = re.compile(rf"(?:\(|:\*{{0,2}} )(?:{ID}[,/ ]{{0,3}}){{1,20}}(?:\)|\.?$)", re.M)


class Section(NamedTuple):
    """A section of the template, with what the artifact has written in it."""

    name: str
    required: bool  # the template has a `fill` comment in it
    example_id: str  # the ID that its items lead with in the template, if any
    heading: Block | None  # None if the artifact lacks it
    blocks: list[Block]

    @property
    def is_empty(self) -> bool:
        return not any(words(block.text) for block in self.blocks)

    @property
    def items(self) -> list[Block]:
        """Its blocks, without those that belong to an item or to a heading with an ID."""
        outermost = [block for block in self.blocks if block.parent < 0]
        return [block for block in outermost if not any(map(leading_id, block.scope[1:]))]


class Artifact:
    def __init__(self, text: str, path: str, blank: str = "") -> None:
        self.path = path
        self.blocks = parse(text, path=path).blocks
        self._prose = [block for block in self.blocks if block.kind != "code"]
        template = list(_template_sections(blank))
        names = {_name(name) for name, _ in template}
        self.sections = [self._section(name, body, names) for name, body in template]

    def slots(self) -> Iterator[tuple[int, str]]:
        """Each placeholder that is left, with its line."""
        for block in self._prose:
            if slot := _SLOT.search(_CODE.sub("code", block.text)):
                yield block.line, slot[0].lstrip(":* ")

    def questions(self) -> Iterator[tuple[int, str]]:
        """Each marker of an open question, with its line."""
        for block in self._prose:
            if question := _QUESTION.search(block.text):
                yield block.line, " ".join(question[0].split())

    def traces(self) -> Iterator[tuple[int, str]]:
        """Each ID that an item leads with or traces to. One inside a sentence may be another document's."""
        for block in self._prose:
            traced = cited_ids(" ".join(_TRACE.findall(block.text)))
            for id in dict.fromkeys(filter(None, [leading_id(block.text), *traced])):
                yield block.line, id

    def _section(self, name: str, body: str, taken: set[str]) -> Section:
        """Found by its name in either language, or else under another heading that means the same."""
        headings = _subheadings(self.blocks)
        found = [block for block in headings if _name(block.text) == _name(name)]
        if not found and (meaning := meaning_of(name)):
            found = [b for b in headings if _name(b.text) not in taken and meaning_of(b.text) == meaning]
        top = min((block.level for block in found), default=0)
        found = [block for block in found if block.level == top]
        titles = {block.text for block in found}
        example = _EXAMPLE.search(body)
        return Section(
            name=name,
            required=bool(_FILL.search(body)),
            example_id=leading_id(example[1]) if example else "",
            heading=found[0] if found else None,
            blocks=[block for block in self.blocks if not titles.isdisjoint(block.scope)],
        )


def _template_sections(blank: str) -> Iterator[tuple[str, str]]:
    """Each section's heading and text."""
    lines = blank.split("\n")
    headings = _subheadings(parse(blank).blocks)
    ends = [heading.line - 1 for heading in headings[1:]]
    for heading, end in zip(headings, [*ends, len(lines)], strict=False):
        yield heading.text, "\n".join(lines[heading.line : end])


def _subheadings(blocks: list[Block]) -> list[Block]:
    return [block for block in blocks if block.kind == "heading" and block.level > 1]


@cache
def _name(heading: str) -> str:
    """A heading's English name, if it is one of the templates', without case, numbers or plurals."""
    english = words_of("artifacts", "en")["headings"]
    for key, translated in words_of("artifacts", "pt-BR")["headings"].items():
        if _bare(translated) == _bare(heading):
            return _bare(english[key])
    return _bare(heading)


@cache
def _bare(heading: str) -> str:
    return " ".join(word.removesuffix("s") for word in words(heading) if not word.isdecimal())
