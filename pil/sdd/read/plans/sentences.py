"""A plan's sentences, each with its place and what it cites. Nothing is judged here."""

import html
import re
from collections.abc import Iterator

from sdd.read.citations import citations
from sdd.read.context.blocks import block_name
from sdd.read.document import Block
from sdd.read.kits import tag_names
from sdd.read.model.ids import plain_hyphens
from sdd.read.model.sentence import Sentence
from sdd.read.plans.places import Places
from sdd.read.plans.plan import Plan, scope_of

MAX_LEAD = 200
_OUTLINE_KEYS = ("must_haves", "truths", "objective", "goal")
_SENTENCE = re.compile(r"(?<=[^.][.!?])\s+(?=[^a-z\s])|(?<=[.!?][*\"”)])\s+(?=[A-Z])")
_INLINE_TAG = re.compile(rf"</?(?:{'|'.join(sorted(tag_names('inline')))})\b[^<>]{{0,200}}>")
_FRONT_ENTRY = re.compile(r"\s*+(?:- |[\w-]++:(?: |$))")


def sentences_of(plan: Plan) -> Iterator[Sentence]:
    yield from _in_frontmatter(plan)
    places = Places(plan)
    for at, (block, lead) in enumerate(zip(plan.blocks, _leads(plan.blocks), strict=True)):
        if block.kind == "code":
            continue
        place, owner = places.of(at), plan.owners.get(at)
        if heading := plan.given_up_by(at):
            lead = heading.strip("<>").replace("_", " ") + ":"
        for line, text in _split(block.text, block.line):
            yield Sentence(
                text,
                plan.path,
                line,
                place,
                tuple(citations(text)),
                scope_of(block),
                lead=lead[-MAX_LEAD:],
                starts=owner.line if owner else places.roots[at].line,
                task=owner.name.written if owner and owner.name else "",
                task_id=plan.task_id_at(at),
            )


def _leads(blocks: list[Block]) -> Iterator[str]:
    """For each block, the item that holds it or the line that introduces its list."""
    introduction = ""
    for block in blocks:
        if block.parent >= 0:
            yield blocks[block.parent].text
        elif block.kind == "item":
            yield introduction
        else:
            introduces = block.kind == "paragraph" and block.text.rstrip("*").endswith(":")
            introduction = block.text if introduces else ""
            yield ""


def _split(text: str, line: int) -> Iterator[tuple[int, str]]:
    """Each sentence with its line, as a reader sees it: without tags, escapes or struck words."""
    text = re.sub(r"~~[^~]{1,500}~~", "", _INLINE_TAG.sub(" ", plain_hyphens(text)))
    text = re.sub(r"\\(?=[-.()\[\]_*])", "", text)
    start = 0
    for end in [*(gap.end() for gap in _SENTENCE.finditer(text)), len(text)]:
        yield line, html.unescape(text[start:end])
        line, start = line + text.count("\n", start, end), end


def _in_frontmatter(plan: Plan) -> Iterator[Sentence]:
    """The must-haves are read as lines, since one stray quote in them makes the YAML invalid."""
    entries: list[tuple[str, int, list[str]]] = []
    name = ""
    for number, text in enumerate(plan.document.head.split("\n"), 1):
        if top := re.match(r"([\w-]++):", text):
            name = block_name(top[1].lower())
        if name not in _OUTLINE_KEYS or text.lstrip().startswith("#"):
            continue
        if _FRONT_ENTRY.match(text):
            entries.append((name, number, [text.strip().removeprefix("- ")]))
        elif entries:
            entries[-1][2].append(text.strip())
    for name, number, lines in entries:
        for line, text in _split("\n".join(lines).strip("\"'\n-"), number):
            yield Sentence(text, plan.path, line, "outline", tuple(citations(text)), (name,))
