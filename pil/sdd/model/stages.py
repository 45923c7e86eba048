"""The stages of a feature, in order."""

from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.text import words


class Stage(NamedTuple):
    name: str
    file: str  # the artifact in sdd's own layout
    needs_approval: bool = False
    stops_on_conflict: bool = False

    @property
    def kind(self) -> str:
        """The kind of source that its artifact is."""
        return "context" if self.name == "discuss" else self.name


STAGES = {
    stage.name: stage
    for stage in (
        Stage("idea", "01-idea.md", needs_approval=True),
        Stage("prd", "02-prd.md", needs_approval=True),
        Stage("discuss", "CONTEXT.md"),
        Stage("techspec", "03-techspec.md", needs_approval=True, stops_on_conflict=True),
        Stage("tasks", "04-tasks.md"),
        Stage("execution", "06-execution.md", stops_on_conflict=True),
        Stage("review", "07-review.md", stops_on_conflict=True),
        Stage("memory", "08-memory.md"),
    )
}
ORDER = {name: position for position, name in enumerate(STAGES)}
CHECKPOINTS = [stage.name for stage in STAGES.values() if stage.needs_approval]
ALIASES = {"specify": "prd", "plan": "techspec", "implement": "execution"}


def stage_named(name: str) -> Stage:
    key = "".join(words(name))
    if stage := STAGES.get(ALIASES.get(key, key)):
        return stage
    raise SddError("unknown_stage", f"There is no stage called {name!r}", f"Use one of: {', '.join(STAGES)}.")
