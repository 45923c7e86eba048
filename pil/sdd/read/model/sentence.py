"""One sentence of a plan, and the IDs that it cites."""

from typing import Literal, NamedTuple

from sdd.read.model.ids import IdRun

# "task" is a live task's work, "outline" says what a plan is for, and "aside" promises no work.
Place = Literal["task", "outline", "aside", "cancelled"]


class Citation(NamedTuple):
    """A run of IDs, and whose the text says that they are."""

    run: IdRun
    owner: str  # a phase's number or a folder; or empty
    folders: tuple[str, ...]  # the parts of a path beside it, one of which may be another feature
    bracketed: bool  # the owner stands outside its bracket, as in "Phase 6 (D-02)"


class Sentence(NamedTuple):
    text: str
    path: str
    line: int
    place: Place
    cites: tuple[Citation, ...]
    scope: tuple[str, ...]
    lead: str = ""  # the line that introduces its list, such as "Do not build:"
    starts: int = 0  # the first line of its task, or else of its paragraph or list item; 0 in frontmatter
    task: str = ""  # its task's name as written, such as T03 or Task 2
    task_id: str = ""  # as in `Task.id`; empty in a PLAN.md, which is one task as a whole

    def in_task_of(self, other: "Sentence") -> bool:
        return (self.path, self.starts) == (other.path, other.starts)
