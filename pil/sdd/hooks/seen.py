"""Which files a session has already been told about."""

import json
import time
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.events import read_jsonl
from sdd.core.project import STATE, Project
from sdd.core.text import digest

KEEP_SECONDS = 7 * 24 * 3600


def unseen(project: Project, session: str, paths: list[str]) -> list[str]:
    told = [record.get("path") for record in read_jsonl(project, f"{STATE}/{_record(session)}")]
    return [path for path in paths if path not in told]


def remember(project: Project, session: str, paths: list[str]) -> None:
    """Where nothing can be written, a session is told again."""
    with suppress(OSError, SddError), open(project.state(_record(session)), "ab") as file:
        file.write("".join(json.dumps({"path": path}) + "\n" for path in paths).encode())


def forget(project: Project, session: str) -> None:
    """A session that starts again has lost its context. Records of old sessions go too."""
    with suppress(OSError, SddError):
        own = project.state(_record(session))
        for file in own.parent.iterdir():
            if file == own or file.stat().st_mtime < time.time() - KEEP_SECONDS:
                file.unlink()


def _record(session: str) -> str:
    return f"cache/hooks/{digest(session)[:16]}"
