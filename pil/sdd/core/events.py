"""`.sdd/events.jsonl`: one line for each command run, kept for the metrics."""

import json
import time
from contextlib import suppress

from sdd.core.project import Project
from sdd.core.redact import redact_all

EVENTS = "events.jsonl"


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def log_event(project: Project, **fields: object) -> None:
    """Append one event. Losing one is better than failing the command that it describes."""
    line = json.dumps({"version": 1, "at": now(), **redact_all(fields)})
    with suppress(OSError):
        project.state.append(EVENTS, f"{line}\n")
