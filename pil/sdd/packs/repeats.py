"""What a feature's packs have already said, so that one can be asked for only what is new."""

import json
import posixpath
from contextlib import suppress

from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.packs.model import MAY_APPLY, TITLES, Line

Said = dict[str, str]  # each line's text, by its place, its authority and its file's hash
LAST_BRIEF = "brief"  # stands in for the packs of a feature that has had none
# These describe the step in hand, so they are given every time.
_ALWAYS = ("conflicts", "changed", "task", "diff", "idle")
_TO_BE_MET = ("criteria", "locked", "validation")
_MEETING_STAGES = ("execution", "review")


def said_by(index: Index, lines: list[Line]) -> Said:
    said: Said = {}
    for line in lines:
        key = _key(index, line)
        said[key] = "\n".join(filter(None, (said.get(key), line.text, line.remedy)))
    return said


def is_repeat(index: Index, line: Line, said: Said, stage: str) -> bool:
    """A line is new again when it says more, or its file or its authority has changed."""
    if line.section in _ALWAYS or (line.section in _TO_BE_MET and stage in _MEETING_STAGES):
        return False
    earlier = said.get(_key(index, line))
    # A later list of titles only reaches further down, and a weak match is not worth a second excerpt.
    if line.section in (TITLES, MAY_APPLY):
        return earlier is not None
    return earlier is not None and all(part in earlier for part in (line.text, line.remedy))


def together(earlier: Said, later: Said) -> Said:
    """Of two quotes from one place, the one that holds the other; else the later."""
    kept = {key: text for key, text in later.items() if text not in earlier.get(key, "")}
    return earlier | kept


def already_said(project: Project, pack_path: str) -> Said:
    with suppress(OSError, ValueError):
        for name in (_name(project, pack_path), _name(project, LAST_BRIEF)):
            if saved := project.state.read(name):
                return dict(json.loads(saved))
    return {}


def note_said(project: Project, pack_path: str, said: Said) -> None:
    """Call once the pack is printed."""
    with suppress(OSError):
        project.state.write(_name(project, pack_path), json.dumps(said), durable=False)


def _key(index: Index, line: Line) -> str:
    if line.section == TITLES:
        return TITLES
    source = index.sources.get(line.path)
    return f"{line.place} {line.label} {source.approval_hash[:8] if source else ''}"


def _name(project: Project, pack_path: str) -> str:
    """Only this checkout can have written it, so no file that came with a clone can hide a line."""
    return project.state.own(f"said-{digest(posixpath.dirname(pack_path))[:12]}.json")
