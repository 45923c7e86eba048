"""Every project that a released version wrote still opens, and its decisions still hold."""

import json
from pathlib import Path

import pytest
import yaml

from sdd import __version__
from sdd.core.schemas import validate

RELEASES = sorted(path for path in Path(__file__).parent.glob("[0-9]*") if path.is_dir())
FORMATS = {
    "sdd.config.yaml": "config",
    "docs/*/traceability-map.yaml": "traceability-map",
    "docs/_project-intelligence/ledger/*.json": "ledger-entry",
    ".agents/sdd/installed.json": "installed",
    ".sdd/conflicts/*.json": "conflict-record",
    ".sdd/proposals/*.json": "proposal",
    ".sdd/intelligence/context-packs/*/*.manifest.json": "manifest",
    ".sdd/memory/learnings.jsonl": "learning",
    ".sdd/events.jsonl": "event",
}


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def old(request, project):
    frozen = json.loads((request.param / "project.json").read_bytes())
    for path in frozen["deleted"]:
        project.write(path, "gone\n")
    project.commit()
    project.git("rm", "-q", *frozen["deleted"])
    for path, lines in frozen["files"].items():
        project.write(path, "".join(lines).encode())
    project.commit()
    return project


def records(path):
    text = path.read_text("utf-8")
    if path.suffix == ".yaml":
        return [yaml.safe_load(text) or {}]
    return [json.loads(each) for each in (text.splitlines() if path.suffix == ".jsonl" else [text])]


def test_every_release_is_there():
    assert {"0.1.0", "0.2.0", __version__} <= {folder.name for folder in RELEASES}


def test_each_stored_format_fits_its_schema(old):
    for pattern, schema in FORMATS.items():
        found = [record for path in old.root.glob(pattern) for record in records(path)]
        assert found, pattern
        for record in found:
            validate(record, schema, pattern)


def test_it_opens_whole_and_reading_changes_nothing(old):
    before = old.files()
    for command in ("intelligence status", "intelligence metrics", "memory status", "template list", "check"):
        assert old.run(*command.split(), code=0).err == ""
    assert "House rule for Refunds." in old.pack("refunds", "prd")[0]
    assert old.json("intelligence", "learn")["reprocessed"] == 0
    assert old.files() == before


def test_what_people_decided_still_holds(old):
    assert old.json("next", "--name", "refunds")["stage"] == "execution"
    assert "rejected" in old.run("next", "--name", "returns", "--json").out
    status = {record["summary"]: record["status"] for record in old.learned()}
    assert status["Gift vouchers are stored in PostgreSQL."] == "active"
    assert status["Gift vouchers are stored in Redis."] == "conflict"
    assert status["Tax is rounded in `src/tax.py`."] == "active"
    assert "Virginia is outside the EU" in old.run("conflicts", "list").out


def test_shared_decisions_are_still_pinned(old):
    pins = list(old.root.glob("docs/_project-intelligence/shared/*/pin.json"))
    assert len(pins) == old.read("sdd.config.yaml").count("name: org")
    for pin in pins:
        validate(records(pin)[0], "pin", pin.name)
        assert "org:ADR-0001" in old.run("adr", "list", code=0).out


def test_remembered_rules_are_still_enforced(old):
    stored = [path.stem for path in old.root.glob("memory/rules/*.md")]
    assert [rule["id"] for rule in old.json("rules")["rules"]] == stored
    old.write("src/rates.py", "print(1)\n")
    old.run("check", "--base", "HEAD", code=1 if stored else 0)


def test_what_was_left_open_can_be_finished(old):
    def approve(*args):
        old.run("approve", old.json(*args, code=3)["proposal"]["id"], "--yes", code=0)

    (waiting,) = old.root.glob(".sdd/proposals/*.json")
    old.run("approve", waiting.stem, "--yes", code=0)
    assert list(old.root.glob("memory/raw/archive/**/*retries-doubled*"))
    approve("memory", "restore", "memory/sessions/launch.md")
    assert old.files()["memory/sessions/launch.md"] == b"# Launch\r\n\r\nThe launch moved to a Monday.\r\n"
    approve("uninstall")
    assert not list(old.root.glob(".claude/skills/*/SKILL.md"))
