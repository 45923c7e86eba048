"""`.sdd/events.jsonl`: one line for each command run, kept for the metrics."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sdd.core.errors import SddError
from sdd.core.project import STATE, Project
from sdd.core.redact import redact_all

EVENTS = "events.jsonl"


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def log_event(project: Project, **fields: object) -> None:
    """Append one event. Losing one is better than failing the command that it describes."""
    line = json.dumps({"version": 1, "at": now(), **redact_all(fields)}).encode() + b"\n"
    with suppress(OSError, SddError), open(project.state(EVENTS), "ab+", buffering=0) as file:
        if file.tell():
            file.seek(-1, 2)
            line = line if file.read(1) == b"\n" else b"\n" + line  # leave a torn line on its own
        file.write(line)


def read_events(project: Project) -> list[dict[str, Any]]:
    return list(read_jsonl(project, f"{STATE}/{EVENTS}"))


def read_jsonl(project: Project, relative: str) -> Iterator[dict[str, Any]]:
    """The whole records of a JSONL file that sdd wrote. Torn lines are skipped."""
    with suppress(OSError), open(project.path(relative), "rb") as file:
        for line in file:
            with suppress(ValueError, RecursionError):
                if isinstance(record := json.loads(line), dict):
                    yield record
