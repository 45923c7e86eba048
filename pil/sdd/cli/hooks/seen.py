"""Which files and statements a session has already been told about."""

import json
import time
from contextlib import suppress

from sdd.core.project import Project
from sdd.core.text import digest

KEEP_SECONDS = 7 * 24 * 3600


def unseen(project: Project, session: str, names: list[str]) -> list[str]:
    """Each name is a file's path or a statement's ID."""
    try:
        told = [record.get("path") for record in project.state.records(_record(project, session))]
    except OSError:
        return names
    return [name for name in names if name not in told]


def remember(project: Project, session: str, names: list[str]) -> None:
    """Where nothing can be written, a session is told again."""
    lines = "".join(json.dumps({"path": name}) + "\n" for name in names)
    with suppress(OSError):
        project.state.append(_record(project, session), lines)


def forget(project: Project, session: str) -> None:
    """A session that starts again has lost its context. Records of old sessions go too."""
    state = project.state
    with suppress(OSError):
        state.delete(_record(project, session))
        for name in state.own_names("session-*"):
            if (info := state.info(name)) and info.st_mtime < time.time() - KEEP_SECONDS:
                state.delete(name)


def _record(project: Project, session: str) -> str:
    return project.state.own(f"session-{digest(session)[:16]}")
