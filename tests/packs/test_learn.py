"""The JSONL index, and staleness."""

import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest

from sdd.core.schemas import validate

PRD = "docs/lending/02-prd.md"


def stale(project):
    return [row["path"] for row in project.json("intelligence", "status")["stale"]]


def test_learn_writes_derived_records_with_their_source_and_hash(toolshed):
    records = toolshed.learned("--name", "Lending")

    assert {record["orchestration"] for record in records} == {"lending", None}
    for record in records:
        validate(record, "learning", "a record")
        source = toolshed.files()[record["source_artifact"]]
        assert record["source_hash"] == hashlib.sha256(source).hexdigest()
        assert record["derived"] is True


def test_a_record_is_never_taken_for_a_source(toolshed):
    record = toolshed.learned()[0] | {"summary": "Holds last for ever.", "type": "decision"}
    toolshed.write(".sdd/memory/learnings.jsonl", json.dumps(record) + "\n")
    assert "for ever" not in toolshed.pack("waitlist", "techspec")[0]


def test_memory_learn_is_the_same_command(toolshed):
    result = toolshed.json("memory", "learn", "--all")
    validate(result, "intelligence-learn", "learn")
    assert result == toolshed.json("intelligence", "learn")


def test_a_changed_source_is_stale_and_not_stated_as_true(toolshed):
    techspec = "docs/lending/03-techspec.md"
    toolshed.learned()
    toolshed.write(techspec, toolshed.read(techspec).replace("nothing else may", "a keeper too may"))

    status = toolshed.json("intelligence", "status")
    validate(status, "intelligence-status", "status")
    assert status["learnings"]["stale"] == 4
    pack, manifest = toolshed.pack("waitlist", "techspec")
    assert [row["path"] for row in manifest["stale"]] == [techspec]
    assert "nothing else may" not in pack
    brief = toolshed.run("brief", "Let a keeper mark a tool as free", code=0).out
    assert "a keeper too may mark a tool as free. [tech spec, stale: edited since its approval]" in brief

    assert toolshed.json("intelligence", "learn")["reprocessed"] == 4
    assert stale(toolshed) == []


def test_only_a_change_of_words_makes_a_source_stale(toolshed):
    toolshed.learned()
    file = toolshed.root / PRD
    os.utime(file, (1, 1))
    assert stale(toolshed) == []
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    os.utime(file, (1, 1))
    assert stale(toolshed) == []
    file.write_bytes(file.read_bytes().replace(b"two opening", b"ten opening"))
    os.utime(file, (1, 1))
    assert stale(toolshed) == [PRD]


def test_learning_one_feature_keeps_the_others_and_marks_what_changed(toolshed):
    toolshed.learned()
    (toolshed.root / PRD).unlink()
    assert toolshed.json("intelligence", "status")["stale"][0]["reason"] == "deleted"

    records = toolshed.learned("--name", "waitlist")
    assert {r["status"] for r in records if r["source_artifact"] == PRD} == {"stale"}
    assert {r["status"] for r in records if r["orchestration"] == "reminders"} == {"active"}
    assert PRD not in {r["source_artifact"] for r in toolshed.learned("--all")}


def test_commands_are_logged_and_the_state_folder_ignores_itself(toolshed):
    toolshed.pack("waitlist", "techspec")
    [event] = map(json.loads, toolshed.read(".sdd/events.jsonl").splitlines())
    validate(event, "event", "an event")
    assert (event["command"], event["feature"], event["stage"], event["exit"]) == (
        "context build",
        "docs/waitlist",
        "techspec",
        0,
    )
    assert toolshed.git("status", "--porcelain") == ""


def test_long_work_shows_progress_only_at_a_terminal(project):
    pty = pytest.importorskip("pty")
    for number in range(40):
        project.write(
            f"docs/adr/{number:04}-x.md", f"## Decision\nKeep shelf {number}.\n```\n{'x ' * 9000}\n```\n"
        )
    assert project.spawn("intelligence", "learn").err == ""
    shutil.rmtree(project.root / ".sdd")

    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "sdd", "intelligence", "learn", "--json"]
    done = subprocess.run(
        command,
        cwd=project.root,
        stdout=subprocess.PIPE,
        stderr=terminal,
        timeout=120,
        env=os.environ | {"TERM": "xterm"},
    )
    os.set_blocking(screen, False)
    assert b"Reading" in os.read(screen, 4096)
    assert json.loads(done.stdout)["learnings"]["active"] == 40
