"""What a feature's packs have already said, so that one can be asked for only what is new."""

import json
import posixpath
from contextlib import suppress
from typing import Any

from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.packs.lines import RANKED, TITLES, Line

Said = dict[str, str]  # the text of the lines at each place, by that place and its label
LAST_BRIEF = "brief"  # stands in for the packs of a feature that has had none
# These describe the step in hand, so they are given every time.
_ALWAYS = ("conflicts", "changed", "task", "diff", "idle")
_TO_BE_MET = ("criteria", "locked", "validation")


def said_by(lines: list[Line], before: Said | None = None) -> Said:
    said = dict(before or {})
    for line in lines:
        earlier = said.get(_key(line), "")
        said[_key(line)] = earlier if line.text in earlier else f"{earlier}\n{line.text}"
    return said


def is_repeat(line: Line, said: Said, stage: str) -> bool:
    """A line is new again when it says more, or its source's status has changed."""
    if line.section in _ALWAYS or (line.section in _TO_BE_MET and stage in ("execution", "review")):
        return False
    return _key(line) in said and line.text in said[_key(line)]


def summary(index: Index, repeated: list[Line]) -> dict[str, Any]:
    """How many lines are not printed again, and the names of the ADRs and IDs among them."""
    names = []
    for line in repeated:
        if line.passage and (source := index.source_of(line.passage)).traits.is_record:
            names.append(source.name)
        elif line.ref and line.section not in (RANKED, TITLES) and not line.is_precedent:
            names.append(line.ref)
    return {"count": sum(line.section != TITLES for line in repeated), "names": list(dict.fromkeys(names))}


def already_said(project: Project, pack_path: str) -> Said:
    with suppress(OSError):
        return project.state.table(_name(project, pack_path)) or project.state.table(
            _name(project, LAST_BRIEF)
        )
    return {}


def note_said(project: Project, pack_path: str, said: Said) -> None:
    """Call once the pack is printed."""
    with suppress(OSError):
        project.state.write(_name(project, pack_path), json.dumps(said), durable=False)


def _key(line: Line) -> str:
    return f"{line.place or line.ref} {line.label}"


def _name(project: Project, pack_path: str) -> str:
    """Only this checkout can have written it, so no file that came with a clone can hide a line."""
    return project.state.own(f"said-{digest(posixpath.dirname(pack_path))[:12]}.json")
