import errno
import json
import os
import shutil
from contextlib import suppress
from itertools import count

import pytest

from conftest import Sandbox
from faults import failing, killed_at
from sdd.changes.edits import Delete, Move, Write
from sdd.changes.journal import recover
from sdd.changes.proposals import Decision, apply, commit, propose
from sdd.core.errors import SddError
from sdd.core.ledger import entries
from sdd.core.project import Project
from sdd.core.schemas import validate

PLAN = ".sdd/journal/plan.json"
YES = Decision("Tester", "chat", "")
OLD = {"keep.md": b"one\n", "notes/a.md": b"the only copy\r\n", "gone.md": b"x\n"}
NEW = {"keep.md": b"two\n", "notes/a.md": b"short\n", "archive/deep/a.md": b"the only copy\r\n"}
EDITS = [
    Write("keep.md", "two\n"),
    Move("notes/a.md", "archive/deep/a.md"),
    Write("notes/a.md", "short\n"),
    Delete("gone.md"),
]


def prepared(folder):
    box = Sandbox(folder)
    (folder / ".git").mkdir()
    for path, content in OLD.items():
        box.write(path, content)
    project = Project(folder)
    return box, project, propose(project, "test", "Change three files", EDITS)


def state(box, project):
    """Old or new, with the ledger and the waiting proposal to match; anything else fails."""
    files = box.outside_ledger()
    found = (files, len(entries(project)), len(list(box.root.glob(".sdd/proposals/*.json"))))
    assert found in ((OLD, 0, 1), (NEW, 1, 0))
    return "old" if files == OLD else "new"


def halfway(tmp_path):
    return halfway_at(tmp_path)[:2]


def halfway_at(tmp_path):
    """A project whose apply was killed after it replaced both existing files, and at which step."""
    for step in count():
        box, project, proposal = prepared(tmp_path / f"half-{step}")
        assert killed_at(step, lambda: apply(project, proposal, YES))  # noqa: B023
        if box.files()["notes/a.md"] == NEW["notes/a.md"]:
            return box, project, step
    raise AssertionError


@pytest.mark.parametrize("how", ["once", "full", "dead", "interrupt", "kill"])
def test_a_fault_at_any_step_leaves_the_old_state_or_the_new(tmp_path, how):
    seen = set()
    for step in count():
        box, project, proposal = prepared(tmp_path / str(step))
        if how == "kill":
            struck = killed_at(step, lambda: apply(project, proposal, YES))  # noqa: B023
        else:
            with failing(step, how) as fault, suppress(OSError, KeyboardInterrupt):
                apply(project, proposal, YES)
            struck = fault.struck
        assert OLD["notes/a.md"] in box.files().values()
        if how in ("dead", "kill"):  # the others put things right before they exit
            recover(project)
        seen.add(outcome := state(box, project))
        if outcome == "old":
            apply(project, proposal, YES)
            assert state(box, project) == "new"
        if not struck:
            break
    assert seen == {"old", "new"} and step > 20


def test_a_kill_during_recovery_is_recovered_too(tmp_path):
    crashed, _, last = halfway_at(tmp_path)
    validate(json.loads(crashed.read(PLAN)), "journal", PLAN)
    for step in count():
        box, project, proposal = prepared(tmp_path / f"again-{step}")
        assert killed_at(last, lambda: apply(project, proposal, YES))  # noqa: B023
        struck = killed_at(step, lambda: recover(project))  # noqa: B023
        recover(project)
        assert state(box, project) == "old" and not (box.root / "archive").exists()
        if not struck:
            break


def test_an_edit_made_after_the_crash_is_kept_beside_the_earlier_text(tmp_path):
    box, project = halfway(tmp_path)
    box.write("notes/a.md", b"typed after the crash\n")
    notes = recover(project)
    assert box.read("notes/a.md") == "typed after the crash\n"
    (aside,) = (path for path, data in box.files().items() if data == OLD["notes/a.md"])
    assert aside in notes[1]


def test_a_journal_that_lost_its_copies_deletes_no_only_copy(tmp_path):
    box, project = halfway(tmp_path)
    copies = list(box.root.glob(".sdd/journal/*.old"))
    assert copies
    for copy in copies:
        copy.unlink()
    recover(project)
    assert OLD["notes/a.md"] in box.files().values()


def test_a_damaged_journal_stops_writes_and_says_where_the_text_is(tmp_path):
    box, project = halfway(tmp_path)
    box.write(PLAN, "{")
    before = box.files()
    with pytest.raises(SddError, match=r"plan\.json is damaged"):
        commit(project, [Write("other.md", "x")])
    assert box.files() == before


@pytest.mark.parametrize("answer", ["approve", "reject"])
def test_a_copied_journal_waits_for_a_human(tmp_path, answer):
    crashed, _ = halfway(tmp_path)
    box = Sandbox(shutil.copytree(crashed.root, tmp_path / "copy"))
    half = box.outside_ledger()
    assert "sdd recover" in box.run("search", "copy").err
    assert box.json("new", "Refunds", code=3)["error"]["code"] == "foreign_journal"
    offer = box.json("recover", code=3)
    assert box.outside_ledger() == half and "+one" in offer["proposal"]["diff"]
    box.run(answer, offer["proposal"]["id"], *(["--yes"] if answer == "approve" else []), code=0)
    assert box.outside_ledger() == (OLD if answer == "approve" else half)
    assert (box.root / offer["kept"] / "plan.json").is_file()
    assert box.json("recover")["proposal"] is None


def test_an_earlier_text_that_was_swapped_is_not_put_back(tmp_path):
    box, project = halfway(tmp_path)
    for copy in box.root.glob(".sdd/journal/*.old"):
        copy.write_bytes(b"planted")
    recover(project)
    assert b"planted" not in box.files().values()


def test_the_state_folder_may_be_on_another_disk(tmp_path, monkeypatch):
    box, project, proposal = prepared(tmp_path / "p")
    real = os.replace

    def replace(source, target):
        if ("journal" in source.parts) != ("journal" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    apply(project, proposal, YES)
    assert state(box, project) == "new"
