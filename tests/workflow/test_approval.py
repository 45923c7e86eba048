"""Checkpoints: at a terminal, in a chat, after an edit and across branches."""

import os
import select
import subprocess
import sys

import pytest

from sdd.changes.edits import Write
from sdd.changes.proposals import propose
from sdd.core.ledger import entries
from sdd.core.project import Project
from workflow.flow import Flow, check, rules


def ledger(project):
    return entries(Project(project.root))


def waiting_idea(project, name="Refunds"):
    flow = Flow(project, name)
    flow.write("idea")
    flow.on("artifact save", "idea")
    return flow


def proposal(project, path):
    return propose(Project(project.root), "note", f"Write {path}", [Write(path, "Hello\n")]).id


def at_terminal(project, args, answers, before_answer=lambda: None):
    """Run sdd on a real pty, and type each answer once its question is on the screen."""
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "sdd", *args]
    with subprocess.Popen(command, cwd=project.root, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        screen, asked = b"", 0
        while select.select([ours], [], [], 300)[0]:
            try:
                chunk = os.read(ours, 4096)
            except OSError:  # how Linux says that the other end closed
                chunk = b""
            if not chunk:
                break
            screen += chunk
            if screen.count(b"[r]eject") > asked:
                before_answer()
                os.write(ours, (answers[asked] if asked < len(answers) else "").encode() + b"\n")
                asked += 1
        os.close(ours)
    assert asked == len(answers), screen
    return process.returncode, screen.decode()


def test_the_next_stage_waits_for_the_approval(project):
    flow = waiting_idea(project)
    flow.write("prd")
    (waiting,) = flow.on("artifact save", "prd", code=3)["unapproved"]
    assert waiting["command"] == flow.next()["command"] == "sdd approve --name refunds --stage idea"
    flow.on("approve", "prd", "--yes", code=3)
    assert ledger(project) == []
    flow.on("approve", "idea", "--yes")
    flow.on("artifact save", "prd")


def test_in_a_chat_nothing_changes_until_yes(project):
    flow = waiting_idea(project)
    before = project.files()
    asked = project.spawn("approve", "--name", "refunds", "--stage", "idea", stdin="y\n")
    assert (asked.code, project.files()) == (3, before)
    (waiting,) = flow.sdd("approve", code=3)["waiting"]
    assert f"sdd approve {waiting['id']}" in asked.out and waiting["question"] in asked.out

    assert project.spawn("approve", waiting["id"], "--yes", "--ref", "https://example.com/pr/1").code == 0
    (entry,) = ledger(project)
    assert (entry["via"], entry["by"], entry["ref"]) == ("chat", "Tester", "https://example.com/pr/1")
    assert entry["data"]["sha256"] == flow.map["artifacts"]["idea"]["sha256"]
    assert flow.map["artifacts"]["idea"]["approved_at"]

    assert flow.on("approve", "idea", "--yes")["decided"] == []
    assert flow.sdd("approve")["waiting"] == []
    assert len(ledger(project)) == 1


def test_a_yes_does_not_reach_a_later_edit_or_everything_at_once(project):
    flow = waiting_idea(project)
    (waiting,) = flow.sdd("approve", code=3)["waiting"]
    flow.edit("01-idea.md", "one minute", "one hour")
    flow.sdd("approve", waiting["id"], "--yes", code=2)
    flow.sdd("approve", "--yes", code=2)
    assert ledger(project) == []


def test_bare_approve_at_a_terminal_walks_through_all_that_waits(project):
    flows = [waiting_idea(project, name) for name in ("A one", "B two", "C three")]
    proposal(project, "hello.md")
    code, screen = at_terminal(project, ["approve"], ["y", "r", "", "Y"])
    assert code == 3 and "+Hello" in screen
    assert [flow.next()["action"] for flow in flows] == ["start", "revise", "approve"]
    assert project.read("hello.md") == "Hello\n"
    assert [entry["via"] for entry in ledger(project)] == ["terminal"] * 3

    assert at_terminal(project, ["approve", "--name", "c-three", "--stage", "idea"], ["sim"])[0] == 0


def test_an_edit_while_the_question_is_on_screen_is_not_approved(project):
    flow = waiting_idea(project)
    code, screen = at_terminal(project, ["approve"], ["y"], lambda: flow.edit("01-idea.md", "minute", "day"))
    assert code == 1 and "changed while it waited" in screen
    assert ledger(project) == []


def test_proposals_are_approved_and_rejected_by_id(project):
    flow = Flow(project)
    kept, dropped = proposal(project, "kept.md"), proposal(project, "dropped.md")
    assert "+Hello" in flow.sdd("approve", kept, code=3)["waiting"][0]["diff"]
    flow.sdd("approve", kept, "--yes", "--by", "Release manager")
    flow.sdd("reject", dropped, "--reason", "Not needed")
    assert "kept.md" in project.files() and "dropped.md" not in project.files()
    first, second = ledger(project)
    assert (first["by"], second["outcome"], second["data"]) == (
        "Release manager",
        "rejected",
        {"reason": "Not needed"},
    )
    flow.sdd("approve", dropped, "--yes", code=2)


def test_an_edit_voids_the_approval_and_names_what_needs_a_look(project):
    flow = Flow(project).finish("idea", "prd", "techspec")
    project.commit()
    flow.edit("02-prd.md", "lists past refunds", "exports past refunds")
    project.commit()
    assert rules(check(project)) == {"approval-void", "artifact-outdated"}
    standing = flow.next()
    assert (standing["stage"], standing["action"]) == ("prd", "save_again")
    assert standing["needs_look"] == [
        {"stage": "techspec", "path": "docs/refunds/03-techspec.md", "changed": ["prd"]}
    ]
    flow.on("artifact save", "techspec", code=3)

    flow.on("artifact save", "prd")
    assert "approval-void" in rules(check(project))
    diff = flow.on("approve", "prd", code=3)["waiting"][0]["diff"]
    assert "-- **RF-02:** The system lists" in diff and "+- **RF-02:** The system exports" in diff
    assert flow.on("approve", "prd", "--yes")["next"]["action"] == "look"
    assert flow.on("approve", "techspec", "--yes")["next"]["stage"] == "tasks"
    assert check(project)["findings"] == []


def test_with_no_copy_in_git_the_human_is_told_to_read_it_all(project):
    flow = Flow(project).finish("idea")
    flow.edit("01-idea.md", "one minute", "one hour")
    assert "git has no copy" in project.run("approve", code=3).out


def test_a_tick_new_line_ends_or_an_undone_edit_keep_the_approval(project):
    flow = Flow(project)
    flow.write("idea")
    flow.edit("01-idea.md", "- A refund", "- [ ] A refund")
    flow.on("approve", "idea", "--yes")
    flow.edit("01-idea.md", "[ ]", "[x]")
    flow.edit("01-idea.md", "\n", "\r\n")
    assert flow.next()["stage"] == "prd"
    flow.edit("01-idea.md", "one minute", "one hour")
    flow.on("artifact save", "idea")
    flow.edit("01-idea.md", "one hour", "one minute")
    assert flow.on("artifact save", "idea")["next"]["stage"] == "prd"


def test_a_renamed_artifact_keeps_its_approval_once_saved(project):
    flow = Flow(project).finish("idea")
    (project.root / "docs/refunds/01-idea.md").rename(project.root / "docs/refunds/00-idea.md")
    assert flow.on("artifact save", "idea")["next"]["stage"] == "prd"


def test_typing_approved_is_no_approval(project):
    flow = waiting_idea(project)
    flow.edit("01-idea.md", "## Problem", "Status: approved\n\n## Problem")
    flow.on("artifact save", "idea")
    flow.edit("traceability-map.yaml", "01-idea.md\n    state: draft", "01-idea.md\n    state: approved")
    assert rules(check(project)) == {"approval-unrecorded"}
    flow.write("prd")
    flow.on("artifact save", "prd", code=3)


def test_a_rejected_artifact_waits_for_a_revision(project):
    flow = Flow(project).finish("idea")
    flow.on("reject", "idea", "--reason", "Too broad")
    assert flow.on("artifact save", "idea")["next"]["action"] == "revise"
    flow.edit("01-idea.md", "one minute", "two minutes")
    assert flow.on("artifact save", "idea")["next"]["action"] == "approve"


def test_only_a_valid_checkpoint_can_be_approved(project):
    flow = Flow(project)
    assert flow.on("approve", "idea", "--yes", code=2)["error"]["code"] == "no_artifact"
    assert flow.on("reject", "idea", code=2)["error"]["code"] == "no_artifact"
    assert flow.on("approve", "tasks", "--yes", code=2)["error"]["code"] == "no_checkpoint"
    flow.on("artifact new", "idea")
    assert rules(flow.on("approve", "idea", "--yes", code=1)["held"][0]) == {"slot-unfilled"}
    assert ledger(project) == []


def test_branches_that_each_approve_something_merge(project):
    flow = Flow(project).finish("idea", "prd")
    other = waiting_idea(project, "Receipts")
    project.commit()
    work = {
        "left": lambda: (flow.edit("01-idea.md", "minute", "hour"), flow.on("approve", "idea", "--yes")),
        "middle": lambda: (flow.edit("02-prd.md", "lists", "shows"), flow.on("approve", "prd", "--yes")),
        "right": lambda: (flow.finish("techspec"), other.on("approve", "idea", "--yes")),
    }
    for branch, approve in work.items():
        project.git("checkout", "-q", "-b", branch, "main")
        approve()
        project.commit()
    project.git("merge", "-q", "--no-edit", "left")
    project.git("merge", "-q", "--no-edit", "middle")
    assert rules(check(project), "error") == set()
    assert len(ledger(project)) == 6
