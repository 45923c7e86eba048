"""Whether a block of a plan is a task's work, says what the plan is for, or promises nothing."""

from functools import lru_cache

from sdd.core.knowledge.phrases import Phrase, plain
from sdd.core.text import words
from sdd.read.context.blocks import block_name, heading_words
from sdd.read.document import Block
from sdd.read.kits import tag_names
from sdd.read.model.sentence import Place
from sdd.read.plans.entries import TASKS_HEADING, name_in
from sdd.read.plans.plan import Plan, scope_of

_HEADINGS: tuple[tuple[Phrase, Place], ...] = (
    (Phrase(r"{notes_heading}$", r"(?:\w+ )?{matrix_heading}$", "{matrix_opening}"), "aside"),
    (Phrase("{goal}"), "outline"),
    (TASKS_HEADING, "task"),
)
_GOAL_LINE = Phrase(r"\W{0,3}{goal}\W{0,3}:")
# The first row that names a tag around a block gives its place.
_TAGS: tuple[tuple[frozenset[str], Place], ...] = (
    (tag_names("aside"), "aside"),
    (tag_names("purpose"), "outline"),
    (tag_names("work"), "task"),
    (tag_names("outcome"), "outline"),
)


class Places:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.roots: list[Block] = []  # the outermost list item around each block, or the block itself
        for block in plan.blocks:
            self.roots.append(self.roots[block.parent] if block.parent >= 0 else block)
        self._first_listed: dict[tuple[str, ...], int] = {}  # by section: the line of its first listed task
        for entry in plan.entries:
            if entry.form not in ("heading", "element"):
                self._first_listed.setdefault(plan.blocks[entry.span.start].scope, entry.line)

    def of(self, at: int) -> Place:
        plan, owner = self.plan, self.plan.owners.get(at)
        if at in plan.cancelled:
            return "cancelled"
        given_up_by = plan.given_up_by(at)
        if given_up_by and not (owner and plan.given_up_by(owner.span.start) == given_up_by):
            return "aside"
        return self._of_live(at)

    def _of_live(self, at: int) -> Place:
        plan, owner = self.plan, self.plan.owners.get(at)
        scope = scope_of(plan.blocks[at])
        tags = {block_name(name) for name in scope if name.startswith("<")}
        for names, place in _TAGS:
            if tags & names:
                return place
        headings = [name for name in scope if not name.startswith("<")]
        if any(map(name_in, headings)):
            return "task"
        is_listed = owner is not None and owner.is_task and not plan.is_one_task
        if (
            owner
            and tags <= tag_names("tasks")
            and (is_listed or self._named_place(headings) in (None, "task"))
        ):
            return "task"
        section = self._section(headings, self.roots[at]) or (
            "task" if tags & tag_names("tasks") else "aside"
        )
        return section if owner else self._beside_tasks(section, scope, self.roots[at])

    def _named_place(self, headings: list[str]) -> Place | None:
        """By the innermost heading that says, other than the title."""
        below_title = headings[1:] if headings[:1] == [self.plan.title] else headings
        return next(filter(None, map(_heading_place, reversed(below_title))), None)

    def _section(self, headings: list[str], root: Block) -> Place | None:
        if _states_goal(root):
            return "outline"
        if place := self._named_place(headings):
            return place
        if headings[:1] != [self.plan.title] or _heading_place(self.plan.title) != "task":
            return None
        # The title "Tasks: Feed" makes tasks of its lists and numbered sections, not of its introduction.
        if len(headings) > 1:
            return "task" if headings[1][:1].isdigit() or root.info else "outline"
        return "task" if root.kind in ("item", "row") or len(words(headings[0])) == 1 else None

    def _beside_tasks(self, section: Place, scope: tuple[str, ...], root: Block) -> Place:
        """Where tasks are listed, what stands beside them is no task: it introduces them, or is a note."""
        if section == "aside" or root.kind == "heading" or scope not in self._first_listed:
            return section
        if root.kind == "paragraph" and root.line > self._first_listed[scope] and not _states_goal(root):
            return "aside"
        return "outline"


def _states_goal(block: Block) -> bool:
    return block.kind == "paragraph" and bool(_GOAL_LINE.match(plain(block.text[:20])))


@lru_cache(maxsize=1000)
def _heading_place(heading: str) -> Place | None:
    said = heading_words(heading)
    return next((place for phrase, place in _HEADINGS if phrase.match(said)), None)
