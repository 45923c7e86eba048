"""A plan's sentences, each with its place: in a task's work, in the plan's outline, or aside."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sdd.core.knowledge.phrases import Phrase, plain
from sdd.read.context.blocks import block_name, heading_words
from sdd.read.context.decisions import scope_of
from sdd.read.kits import tag_names, tags
from sdd.read.model.document import Block
from sdd.read.model.ids import plain_hyphens
from sdd.read.plans.entries import NAME, NOTES_HEADING, TASKS_HEADING
from sdd.read.plans.marks import is_marked
from sdd.read.plans.plan import Plan

# "task" is a live task's work, "outline" says what a plan is for, and "aside" promises no work.
Place = Literal["task", "outline", "aside", "cancelled"]

# In each, the first row that fits gives the place. The kits list the tags of each kind.
_TAGS: dict[str, Place] = {"aside": "aside", "purpose": "outline", "work": "task", "outcome": "outline"}
_HEADINGS: dict[Phrase, Place] = {NOTES_HEADING: "aside", Phrase("{goal}"): "outline", TASKS_HEADING: "task"}
_GOAL_LINE = Phrase(r"\W{0,3}{goal}\W{0,3}:")
_GAP = Phrase("{gap}")
_OUTLINE_KEYS = ("must_haves", "truths", "objective", "goal")
_NEXT_SENTENCE = re.compile(r"((?<=[^.][.!?])\s++(?=[^a-z])|(?<=[.!?][*\"”)])\s++(?=[A-Z]))")
_INLINE_TAGS = "|".join(sorted(tag_names("inline")))
_UNSEEN = re.compile(rf"</?(?:{_INLINE_TAGS})\b[^<>]{{0,200}}>|~~[^~]{{1,500}}~~")


class Sentence(NamedTuple):
    text: str
    path: str
    line: int
    place: Place
    lead: str = ""  # the line that introduces its list, such as "Do not build:"
    starts: int = 0  # the first line of its task, or else of its block
    task: str = ""  # its task's name as written, such as T03 or Task 2
    task_id: str = ""  # as in `Task.id`; empty in a PLAN.md, which is one task as a whole

    def in_task_of(self, other: "Sentence") -> bool:
        return (self.path, self.starts) == (other.path, other.starts)


def sentences_of(plan: Plan) -> Iterator[Sentence]:
    yield from _in_frontmatter(plan)
    listed = [entry for entry in reversed(plan.entries) if entry.form not in ("heading", "element")]
    first_listed = {plan.blocks[entry.span.start].scope: entry.line for entry in listed}
    for at, (block, lead) in enumerate(zip(plan.blocks, _leads(plan.blocks), strict=True)):
        if block.kind == "code" or tags("option") & set(block.scope):  # an option on offer says nothing
            continue
        owner = plan.owners.get(at)
        place = _place(plan, at, lead, first_listed.get(block.scope, 0))
        if at in plan.cancelled or (not owner and block.kind in ("item", "row") and is_marked(block)):
            place = "cancelled"
        elif not owner and (heading := plan.given_up_by(at)):
            place, lead = "aside", heading.strip("<>").replace("_", " ") + ":"
        whole = Sentence(block.text, plan.path, block.line, place, lead[-200:], block.line)
        if owner:
            whole = whole._replace(starts=owner.line, task=owner.name)
        yield from _split(whole._replace(task_id=plan.task_id_at(at)))


def _place(plan: Plan, at: int, lead: str, first_listed: int) -> Place:
    """`first_listed` is the line of the first task in the block's own section, or 0."""
    block, owner = plan.blocks[at], plan.owners.get(at)
    scope = scope_of(block)
    around = {block_name(name) for name in scope if name.startswith("<")}
    for kind, place in _TAGS.items():
        if around & tag_names(kind):
            return place
    if any(map(NAME.match, scope)) or (owner and owner.is_task and not plan.is_plan_file):
        return "task"
    section = _section([name for name in scope if name != plan.title])
    if owner and around <= tag_names("tasks"):
        return section or "task"
    if block.kind == "paragraph" and _GOAL_LINE.match(plain(block.text[:20])):
        return "outline"
    section = section or _under_title(plan, block)
    if section == "task" and first_listed:  # what stands beside listed tasks introduces them, or is a note
        section = "aside" if block.kind == "paragraph" and block.line > first_listed else "outline"
    # Outside a task, "D-02 has no task yet" is the opposite of a promise.
    return "aside" if section != "aside" and _GAP.search(plain(f"{lead} {block.text}")) else section


def _section(headings: list[str]) -> Place | None:
    """By the innermost heading that tells."""
    for heading in reversed(headings):
        for phrase, place in _HEADINGS.items():
            if phrase.match(heading_words(heading)):
                return place
    return None


def _under_title(plan: Plan, block: Block) -> Place:
    """The title "Tasks: Feed" makes tasks of its lists, but not of its introduction."""
    if _section([plan.title]) != "task":
        return "aside"
    if len(scope_of(block)) > 1:
        return "outline"
    return "task" if block.kind in ("item", "row") or " " not in plan.title else "aside"


def _leads(blocks: list[Block]) -> Iterator[str]:
    """For each block, the item that holds it or the line that introduces its list."""
    introduction = ""
    for block in blocks:
        if block.parent >= 0:
            yield blocks[block.parent].text
        elif block.kind == "item":
            yield introduction
        else:
            introduction = block.text if block.text.rstrip("*").endswith(":") else ""
            yield ""


def _split(whole: Sentence) -> Iterator[Sentence]:
    """Each sentence with its line, as a reader sees it: without tags, escapes or struck words."""
    text = re.sub(r"\\(?=[-.()\[\]_*])", "", _UNSEEN.sub(" ", plain_hyphens(whole.text)))
    line = whole.line
    for part in _NEXT_SENTENCE.split(text):
        if part.strip():
            yield whole._replace(text=html.unescape(part), line=line)
        line += part.count("\n")


def _in_frontmatter(plan: Plan) -> Iterator[Sentence]:
    """The must-haves are read as lines, since one stray quote in them makes the YAML invalid."""
    key = ""
    for number, text in enumerate(plan.document.head.split("\n"), 1):
        if text[:1].isalpha():
            key = block_name(text.partition(":")[0].lower())
        if key in _OUTLINE_KEYS and not text.lstrip().startswith("#"):
            yield from _split(Sentence(text.strip("\"' -"), plan.path, number, "outline"))
