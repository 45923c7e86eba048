"""Whatever lies where sdd keeps its own files, a reading command changes nothing outside `.sdd/`."""

import hashlib
import json
import os
import random
from contextlib import contextmanager
from pathlib import Path

import pytest

from conftest import Sandbox
from trust.strangers import ADR, link, snapshot, write_adr

pytestmark = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and FIFOs")

PRIVATE = "kestrel-only-at-home"
READING = [
    "context build --name Parcels --stage idea",
    "intelligence learn",
    "intelligence status",
    "intelligence health",
    "intelligence metrics",
    "search heron",
    "brief heron",
    f"show {ADR}",
    f"why {ADR}",
    "conflicts list",
    "adr list",
    "conflicts review --name Parcels --stage prd",
    "next --name Parcels",
    "check --base main",
    "trace --name Parcels",
    "decisions coverage --name Parcels",
    "memory status",
    "promote",
    "approve",
    "doctor",
    "template list",
    "template diff",
]
HOOK_CALLS = [
    {"hook_event_name": "SessionStart", "session_id": "one", "source": "startup"},
    {
        "hook_event_name": "PreToolUse",
        "session_id": "one",
        "tool_name": "Edit",
        "tool_input": {"file_path": "src/queue.py"},
    },
]
# Those that only a crash, a bug, another tool or a person leaves behind.
SELDOM_USED = [
    ".sdd/journal/plan.json",
    ".sdd/journal/seal",
    ".sdd/journal/0.old",
    ".sdd/journal/0.new",
    ".sdd/conflicts/pair.json",
    ".sdd/error.log",
    ".sdd/tool.jsonl",
    ".agents/sdd/installed.json",
    ".agents/sdd/templates/packs/idea.md.j2",
    ".agents/sdd/templates/changes/proposal.md.j2",
]


def read_everything(project):
    results = [project.run(*command.split()) for command in READING]
    results += [project.run("hook", stdin=json.dumps(call), code=0) for call in HOOK_CALLS]
    return "".join(result.out + result.err for result in results)


def used_paths(project):
    """Found by running sdd, so that a new file is covered from the day that sdd writes it."""
    read_everything(project)
    made = [path.relative_to(project.root) for path in (project.root / ".sdd").rglob("*")]
    files = [*made, *map(Path, SELDOM_USED)]
    paths = {path.as_posix() for file in files for path in (file, *file.parents[:-1])}
    # The anchor is last, because moving it gives every cache a new name.
    return sorted(paths - {".agents"}, key=lambda path: (path.endswith("/anchor"), path))


def foreign_bytes(project, rng):
    adr = hashlib.sha256((project.root / ADR).read_bytes()).hexdigest()
    journal = {"version": 1, "folders": ["docs"], "files": [{"path": ADR, "before": "", "after": adr}]}
    return rng.choice([json.dumps(journal).encode(), rng.randbytes(300), b"[]\n", b'{"version": 1}\n', b""])


@contextmanager
def planted(project, path, kind, rng):
    place, aside = project.root / path, project.root.with_name("aside")
    is_folder = place.is_dir() or any(other.startswith(f"{path}/") for other in SELDOM_USED)
    if place.exists():
        place.rename(aside)
    place.parent.mkdir(parents=True, exist_ok=True)
    if kind == "fifo":
        os.mkfifo(place)
    elif kind == "file":
        place.write_bytes(foreign_bytes(project, rng))
    elif is_folder:
        link(project, path, rng.choice([".", ".git", "docs", "../home"]))
    else:
        link(project, path, rng.choice([".env", ".git/config", ADR, "../home/notes.md", "../home/new"]))
    yield
    place.unlink(missing_ok=True)
    if aside.exists():
        aside.rename(place)


@pytest.mark.parametrize("kind", ["link", "fifo", "file"])
def test_nothing_outside_the_state_folder_changes(project, tmp_path, kind):
    rng = random.Random(kind)
    Sandbox(tmp_path / "home").write("notes.md", f"# Notes\n\n{PRIVATE}\n")
    write_adr(project)
    write_adr(project, "Proposed", "Labels are printed at the desk.", "docs/adr/0002-labels.md")
    project.write("src/queue.py", "# ADR-0001\n")
    project.run("new", "Parcels", code=0)
    project.commit()
    os.utime(project.write(".env", f"NOTE={PRIVATE}\n"), (0, 0))
    project.run("adr", "accept", "2", code=3)
    paths = used_paths(project)
    assert len(paths) > 25

    for path in paths:
        with planted(project, path, kind, rng):
            before = snapshot(tmp_path, but=project.root / ".sdd")
            assert PRIVATE not in read_everything(project), path
            assert snapshot(tmp_path, but=project.root / ".sdd") == before, path
