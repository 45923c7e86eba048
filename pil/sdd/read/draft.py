"""A statement or a task while it is being read, before it has an ID. The model explains each field."""

from dataclasses import dataclass, field

from sdd.read.model.task import TaskState


@dataclass(slots=True)
class TaskDetails:
    end: int
    state: TaskState = "open"
    depends: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    done_when: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    prompt: str = ""
    commands: list[tuple[str, int]] = field(default_factory=list)
    adrs: list[str] = field(default_factory=list)
    own_file: bool = False
    optional: bool = False


@dataclass(slots=True)
class Draft:
    type: str
    text: str
    line: int
    ref: str = ""
    role: str = ""
    section: str = ""
    whole: str = ""  # the text before it was cut, in which to look for paths and IDs
    remedy: str = ""
    amendment: str = ""
    guessed: bool = False
    paths: list[str] = field(default_factory=list)  # declared for it, beside those that its text names
    cites: list[str] = field(default_factory=list)  # beside the IDs in its text
    task: TaskDetails | None = None
