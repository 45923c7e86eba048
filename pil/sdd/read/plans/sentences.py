"""A plan's sentences, each with its place: in a task's work, in the plan's outline, or aside."""

import html
import re
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

from sdd.core.knowledge.words import Phrase, plain
from sdd.read.context.blocks import block_name, heading_words, scope_of
from sdd.read.model.document import Block
from sdd.read.model.ids import plain_hyphens
from sdd.read.model.kits import tag_names, tags
from sdd.read.plans.marks import NAME, giving_up, is_marked
from sdd.read.plans.plan import NOTES_HEADING, TASKS_HEADING, Plan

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
    task: str = ""  # its task's name as written, or else its ID

    def in_task_of(self, other: "Sentence") -> bool:
        return (self.path, self.starts) == (other.path, other.starts)


def sentences_of(plan: Plan, cancelled: Set[int]) -> Iterator[Sentence]:
    """`cancelled` has the first line of each task that will not be done."""
    yield from _in_frontmatter(plan)
    listing = set()  # the sections that have listed a task so far
    dropped = set()  # the positions of the blocks that are marked as cancelled, or stand under one
    for at, (block, lead) in enumerate(_with_leads(plan.blocks)):
        if block.kind == "code" or tags("option") & set(block.scope):  # an option on offer says nothing
            continue
        task, given_up = plan.owners.get(block.line), giving_up(scope_of(block), plan.title)
        place = _place(plan, block, lead, follows_task=block.scope in listing)
        starts, name = block.line, ""
        if task:
            starts, name = task.line, task.name or task.id
            listing.add(block.scope)
        elif given_up:
            place, lead = "aside", f"{given_up}:"
        may_be_marked = _looks_like_task(block) or (not task and block.kind in ("item", "row"))
        if block.parent in dropped or (may_be_marked and is_marked(block)):
            dropped.add(at)
        if starts in cancelled or at in dropped or (given_up and task and not task.done):
            place = "cancelled"
        yield from _split(Sentence(block.text, plan.path, block.line, place, lead[-200:], starts, name))


def _looks_like_task(block: Block) -> bool:
    return bool(block.checkbox or NAME.match(block.text))


def _with_leads(blocks: list[Block]) -> Iterator[tuple[Block, str]]:
    """Each block, with the item that holds it or the line that introduces its list."""
    introduction = ""
    for block in blocks:
        if block.parent >= 0:
            yield block, blocks[block.parent].text
        elif block.kind == "item":
            yield block, introduction
        else:
            introduction = block.text if block.text.rstrip("*").endswith(":") else ""
            yield block, ""


def _place(plan: Plan, block: Block, lead: str, *, follows_task: bool) -> Place:
    scope = scope_of(block)
    around = {block_name(name) for name in scope if name.startswith("<")}
    for kind, place in _TAGS.items():
        if around & tag_names(kind):
            return place
    is_in_task = block.line in plan.owners
    if any(map(NAME.match, scope)) or (is_in_task and not plan.is_plan_file):
        return "task"
    section = _section([name for name in scope if name != plan.title])
    if (is_in_task or _looks_like_task(block)) and around <= tag_names("tasks"):
        return section or "task"
    if block.kind == "paragraph" and _GOAL_LINE.match(plain(block.text[:20])):
        return "outline"
    section = section or _under_title(plan, block)
    if section == "task" and plan.tasks:  # what stands beside the tasks introduces them, or is a note
        section = "aside" if block.kind == "paragraph" and follows_task else "outline"
    # Outside a task, "D-02 has no task yet" is the opposite of a promise.
    return "aside" if section != "aside" and _GAP.search(plain(f"{lead} {block.text}")) else section


def _under_title(plan: Plan, block: Block) -> Place:
    """The title "Tasks: Feed" makes tasks of its lists, but not of its introduction."""
    if _section([plan.title]) != "task":
        return "aside"
    if len(scope_of(block)) > 1:
        return "outline"
    return "task" if block.kind in ("item", "row") or " " not in plan.title else "aside"


def _section(headings: list[str]) -> Place | None:
    """By the innermost heading that tells."""
    for heading in reversed(headings):
        for phrase, place in _HEADINGS.items():
            if phrase.match(heading_words(heading)):
                return place
    return None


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
