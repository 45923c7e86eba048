"""The stages of a feature, from `knowledge/stages.toml`."""

from collections.abc import Collection
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.knowledge import table
from sdd.core.text import words


class Stage(NamedTuple):
    name: str
    file: str  # the artifact in sdd's own layout
    kind: str  # the kind of source that its artifact is
    needs_approval: bool = False
    stops_on_conflict: bool = False
    reviewed: bool = False  # saving it points to `conflicts review`
    aliases: Collection[str] = ()  # what other kits call it


STAGES = {name: Stage(name, **keys) for name, keys in table("stages").items()}
ORDER = {name: position for position, name in enumerate(STAGES)}
CHECKPOINTS = [stage.name for stage in STAGES.values() if stage.needs_approval]
ALIASES = {alias: stage.name for stage in STAGES.values() for alias in stage.aliases}


def stage_named(name: str) -> Stage:
    key = "".join(words(name))
    if stage := STAGES.get(ALIASES.get(key, key)):
        return stage
    raise SddError("unknown_stage", f"There is no stage called {name!r}", f"Use one of: {', '.join(STAGES)}.")
