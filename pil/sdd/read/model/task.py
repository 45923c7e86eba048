"""One unit of work in a task list or a plan."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sdd.read.model.passage import Passage

TaskState = Literal["open", "done", "cancelled"]


class Task(NamedTuple):
    statement: Passage
    end: int  # its last line
    state: TaskState = "open"
    name: str = ""  # as its title gives it, such as "T-01" or "Task 2"
    depends: Sequence[str] = ()  # other tasks' IDs, as written
    files: Sequence[str] = ()  # those that it says it changes
    done_when: Sequence[str] = ()
    steps: Sequence[str] = ()
    prompt: str = ""  # written for the agent that will do it
    commands: Sequence[tuple[str, int]] = ()  # each with its line
    adrs: Sequence[str] = ()  # the numbers of those that it cites
    own_file: bool = False  # its file details it alone, and a list may name it too
    optional: bool = False  # nothing waits for it

    @property
    def id(self) -> str:
        return self.statement.ref

    @property
    def title(self) -> str:
        return self.statement.summary

    @property
    def path(self) -> str:
        return self.statement.path

    @property
    def line(self) -> int:
        return self.statement.line

    @property
    def lines(self) -> range:
        return range(self.line, self.end + 1)

    @property
    def done(self) -> bool:
        return self.state == "done"

    @property
    def is_owed(self) -> bool:
        return not self.done and not self.optional
