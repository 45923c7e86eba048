"""Damaged caches, failed writes and read-only checkouts."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count

import pytest

from conftest import Sandbox
from faults import failing, killed_at
from sdd.core.schemas import validate

CACHE = ".sdd/cache/*-index.sqlite"
LEARNINGS = ".sdd/memory/learnings.jsonl"
PACK = ("context", "build", "--name", "waitlist", "--stage", "techspec")
LEARN = ("intelligence", "learn")


def outputs(project):
    pack, found = project.run(*PACK, code=0), project.run("search", "tool", "--json", code=0)
    return pack.out, found.out, project.learned_undated()


def in_bytes(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def in_sql(script):
    def damage(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script)

    return damage


DAMAGE = {
    "not a database": (CACHE, in_bytes(lambda data: b"words " * 999)),
    "empty": (CACHE, in_bytes(lambda data: b"")),
    "truncated": (CACHE, in_bytes(lambda data: data[: len(data) // 2])),
    "zeroed tail": (CACHE, in_bytes(lambda data: data[: len(data) // 2].ljust(len(data), b"\0"))),
    "older": (CACHE, in_sql("UPDATE passages SET fields = 'old'; PRAGMA user_version = 1")),
    "table gone": (CACHE, in_sql("DROP TABLE postings")),
    "bad values": (CACHE, in_sql("UPDATE passages SET fields = x'28'; UPDATE memos SET value = '['")),
    "a folder": (CACHE, lambda path: (path.unlink(), path.mkdir())),
    "torn learning": (LEARNINGS, in_bytes(lambda data: data[:-40])),
    "foreign lines": (
        LEARNINGS,
        in_bytes(lambda data: b'\xff\0\n[]\n{"id": 1}\n' + b"[" * 99_999 + b"\n" + data),
    ),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damaged_state_is_rebuilt_with_equal_output(toolshed, name):
    toolshed.learned()
    before = outputs(toolshed)
    path, damage = DAMAGE[name]
    (file,) = toolshed.root.glob(path)
    damage(file)
    assert outputs(toolshed) == before


def test_a_torn_event_costs_only_itself(toolshed):
    toolshed.run(*PACK)
    in_bytes(lambda data: data + b'{"version": 1, "at')(toolshed.root / ".sdd/events.jsonl")
    toolshed.run(*LEARN)
    first, _torn, last = toolshed.read(".sdd/events.jsonl").splitlines()
    assert [json.loads(line)["command"] for line in (first, last)] == ["context build", "intelligence learn"]
    toolshed.run("intelligence", "metrics", code=0)


@pytest.mark.parametrize("warm", [False, True])
def test_a_checkout_that_cannot_be_written_still_gets_its_pack(toolshed, warm):
    """A limit on file size stands in for the read-only disk, since permissions do not bind root."""
    resource = pytest.importorskip("resource")
    expected = toolshed.run(*PACK).out
    shutil.rmtree(toolshed.root / (".sdd/intelligence" if warm else ".sdd"))

    def run(*args):
        return subprocess.run(
            [sys.executable, "-B", "-m", "sdd", *args],
            cwd=toolshed.root,
            capture_output=True,
            encoding="utf-8",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
        )

    done = run(*PACK, "--json")
    assert done.returncode == 0, done
    printed = json.loads(done.stdout)
    validate(printed, "context-build", "output")
    assert (printed["pack"], printed["manifest"], printed["text"]) == (None, None, expected)
    assert toolshed.run(*PACK).out == expected


def test_a_pack_is_printed_where_no_state_folder_can_be_made(toolshed):
    expected = toolshed.run(*PACK).out
    shutil.rmtree(toolshed.root / ".sdd")
    toolshed.write(".sdd", "in the way")
    assert toolshed.run(*PACK, code=0).out == expected


IDEA = ("--name", "repairs", "--stage", "idea")
IDEA_TEXT = (
    "# Repairs\n\n## Problem\n\nBroken tools stay on the shelf.\n\n"
    "## Goals\n\n- A broken tool is fixed within a week.\n\n## Users\n\n- **Volunteer:** mends tools.\n"
)
# Each command runs after those above it.
WRITES = {
    "new": ("new", "Repairs"),
    "pack": ("context", "build", *IDEA),
    "artifact new": ("artifact", "new", *IDEA),
    "learn": LEARN,
    "artifact save": ("artifact", "save", *IDEA),
    "memory add": ("memory", "add", "The drill needs a new chuck.", "--to", "reports"),
}


def state(project):
    """The project's own files, and what is derived from them afterwards, each without its times."""
    kept = [*project.root.glob(".sdd/memory/[!.]*"), *project.root.glob(".sdd/intelligence/*/*/[!.]*.md")]
    return [
        {path: re.sub(rb"\d{4}-\d\d-\d\dT[\d:.]+Z", b"", data) for path, data in files.items()}
        for files in (project.files(), {path.name: path.read_bytes() for path in kept})
    ]


@pytest.mark.parametrize("name", WRITES)
def test_a_fault_at_any_step_leaves_the_old_state_or_the_new(project, tmp_path, name):
    for earlier, command in WRITES.items():
        if earlier in ("learn", "artifact save"):
            project.write("docs/repairs/01-idea.md", f"{IDEA_TEXT}- **Member:** asks for {earlier}.\n")
        if earlier == name:
            break
        project.run(*command, code=0)
    copies = count()

    def copy():
        target = tmp_path / str(next(copies)) / "project"
        return Sandbox(shutil.copytree(project.root, target, ignore=shutil.ignore_patterns("hooks")))

    old, whole = state(project), copy()
    whole.run(*command, code=0)
    new = state(whole)
    assert old != new
    whole.run(*command)
    again = state(whole)  # a second `artifact new` rebuilds the pack, which now sees the artifact
    assert again[0] == new[0]
    # The steps of a journalled write are each tried in tests/changes; a sample of them will do here.
    # SDD_FAULT_STRIDE=1 tries them all.
    stride = int(os.environ.get("SDD_FAULT_STRIDE", {"pack": 2, "learn": 2, "memory add": 37}.get(name, 7)))
    for how in ("kill", "full"):
        for step in count(0, stride):
            trial = copy()
            if how == "kill":
                struck = killed_at(step, lambda trial=trial: trial.run(*command))
            else:
                with failing(step, how) as fault:
                    code = trial.run(*command).code
                struck = fault.struck
                assert code in (0, 2)
            if not struck:
                assert step
                break
            trial.run("template", "diff")  # any command undoes a change that was cut short
            assert state(trial) in (old, [new[0], old[1]], new), (how, step)
            trial.run(*command)
            assert state(trial) in (new, again), (how, step)
