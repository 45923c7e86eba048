import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import Sandbox
from documents import SECRET
from sdd.changes.edits import Delete, Move, Write, rewrite
from sdd.changes.proposals import Decision, apply, commit, diff, load, pending, propose, reject
from sdd.core.errors import SddError
from sdd.core.ledger import damaged, entries
from sdd.core.project import Project
from sdd.core.schemas import validate

YES = Decision("Tester", "chat", "")
TEXT = "# Decisões\n\nfirst\nsecond\n"


def git_and_sdd_agree(box, edits):
    """Apply the diff with git, undo it, apply the proposal, and compare."""
    home, before = Project(box.root), box.files()
    proposal = propose(home, "test", "Change", edits)
    if proposal is None:
        return ""
    assert box.files() == before
    patch = diff(home, proposal)
    done = subprocess.run(["git", "apply", "-"], cwd=box.root, input=patch.encode(), capture_output=True)
    assert done.returncode == 0, (done.stderr, patch)
    by_git = box.files()
    for path in by_git:
        (box.root / path).unlink()
    for path, content in before.items():
        box.write(path, content)
    apply(home, load(home, proposal.id), YES)
    assert box.outside_ledger() == by_git
    return patch


@pytest.mark.parametrize(
    "edits",
    [
        [Write("new folder/cobrança.md", "no final newline"), Write("empty.md", "")],
        [Write("a b.md", TEXT.replace("first", "-- first\u2028still"))],
        [Delete("a b.md"), Delete("c.md")],
        [Move("a b.md", "old/a b.md")],
        [Move("a b.md", "old/a.md"), Write("old/a.md", TEXT + "third\n")],
        [Move("a b.md", "old/a.md"), Write("a b.md", "short\n")],
        [Delete("c.md"), Move("a b.md", "c.md")],
        [Write("c.md", b"\x89PNG\0\0\1" * 40)],
    ],
)
def test_git_apply_does_what_approving_does(project, edits):
    project.write("a b.md", TEXT)
    project.write("c.md", b"crlf\r\nno end")
    assert git_and_sdd_agree(project, edits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_an_edit_keeps_the_form_of_the_file_and_its_diff_is_readable(project, encoding, ending):
    if (encoding, ending) == ("cp1252", "\r"):
        encoding = "macroman"  # which is what ends its lines so
    project.write("a.md", TEXT.replace("\n", ending).encode(encoding))
    edit = rewrite(Project(project.root), "a.md", lambda text: text.replace("first", "ação\nnew"))
    patch = git_and_sdd_agree(project, [edit])
    assert project.files()["a.md"] == TEXT.replace("first", "ação\nnew").replace("\n", ending).encode(
        encoding
    )
    assert "+ação" in patch and "-first" in patch


CONTENT = st.lists(st.sampled_from([b"a\n", b"b\r\n", b"\n", b"c", b"\xe7", b"\0", b"\r", b"\x1b[2J"])).map(
    b"".join
)


@given(CONTENT, CONTENT)
def test_any_bytes_to_any_bytes(old, new):
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(Path(folder))
        box.git("init", "-q")
        box.write("f", old)
        assert "\x1b" not in git_and_sdd_agree(box, [Write("f", new)])
        assert box.files()["f"] == new


def test_a_secret_beside_an_edit_is_neither_shown_nor_stored_nor_changed(project):
    project.write("review.md", f"MAIL_TOKEN={SECRET} in [x](a.md)\nnext\n")
    home = Project(project.root)
    edit = rewrite(home, "review.md", lambda text: text.replace("a.md", "b.md"))
    propose(home, "test", "Change", [edit])
    stored = [path.read_bytes() for path in project.root.glob(".sdd/proposals/*")]
    assert stored and not any(SECRET.encode() in data for data in stored)
    patch = git_and_sdd_agree(project, [edit])
    assert SECRET not in patch and "[x](b.md)" in patch
    assert project.read("review.md") == f"MAIL_TOKEN={SECRET} in [x](b.md)\nnext\n"


def test_the_second_of_two_proposals_from_one_base_is_refused(project):
    project.write("a.md", "base\n")
    home = Project(project.root)
    first, second = (propose(home, "test", "Change", [Write("a.md", text)]) for text in ("1\n", "2\n"))
    apply(home, first, YES)
    with pytest.raises(SddError, match=r"a\.md changed"):
        apply(home, second, YES)
    assert project.read("a.md") == "1\n" and pending(home) == []
    reject(home, second, YES)
    assert [entry["outcome"] for entry in entries(home)] == ["approved", "rejected"]


def test_an_edit_made_from_text_that_has_since_changed_is_refused(project):
    home = Project(project.root)
    edit = rewrite(home, "a.md", lambda text: text + "mine\n")
    project.write("a.md", "theirs\n")
    with pytest.raises(SddError, match=r"a\.md changed"):
        commit(home, [edit])
    assert project.read("a.md") == "theirs\n"


def test_nothing_to_change_is_no_proposal_but_a_bare_decision_is_one(project):
    project.write("a.md", "same\n")
    home = Project(project.root)
    assert propose(home, "test", "Change", [Write("a.md", "same\n")], {"key": 1}) is None
    ruling = propose(home, "ruling", "Side A wins", [], {"winner": "a.md"})
    assert propose(home, "ruling", "Side A wins", [], {"winner": "a.md"}).id == ruling.id
    validate(json.loads(project.read(f".sdd/proposals/{ruling.id}.json")), "proposal", "stored")
    apply(home, ruling, Decision("Tester", "terminal", "https://example.com/1"))
    (entry,) = entries(home, "ruling")
    validate(entry, "ledger-entry", "entry")
    assert (entry["data"], entry["via"]) == ({"winner": "a.md"}, "terminal")
    assert entries(home, "test") == []


def test_a_stored_proposal_that_was_altered_is_refused(project):
    home = Project(project.root)
    proposal = propose(home, "test", "Change", [Write("a.md", "text\n")])
    stored = f".sdd/proposals/{proposal.id}.json"
    project.write(stored, project.read(stored).replace("a.md", "b.md"))
    with pytest.raises(SddError, match="is damaged"):
        load(home, proposal.id)
    assert pending(home) == []


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (Write("../out.md", "x"), "outside_project"),
        (Write(".git/note", "x"), "inside_git"),
        (Write("folder", "x"), "not_a_file"),
        (Move("a.md", "folder/b.md"), "exists"),
        (Move("missing.md", "c.md"), "no_file"),
    ],
)
def test_edits_that_cannot_be_made_are_refused(project, edit, code):
    project.write("a.md", "a")
    project.write("folder/b.md", "b")
    with pytest.raises(SddError) as raised:
        propose(Project(project.root), "test", "Change", [edit])
    assert raised.value.code == code


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_links_and_modes_survive_and_emptied_folders_go(project):
    project.write("AGENTS.md", "rules\n").chmod(0o600)
    project.write("bin/deep/run.sh", "true\n").chmod(0o755)
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    changed = commit(Project(project.root), [Write("CLAUDE.md", "more\n"), Move("bin/deep/run.sh", "run.sh")])
    assert changed == ["AGENTS.md", "bin/deep/run.sh", "run.sh"]
    assert (project.root / "CLAUDE.md").is_symlink() and not (project.root / "bin").exists()
    assert [(project.root / name).stat().st_mode & 0o777 for name in ("AGENTS.md", "run.sh")] == [
        0o600,
        0o755,
    ]


def test_two_branches_that_each_approve_merge(project):
    home = Project(project.root)
    project.commit()
    for branch in ("left", "right"):
        project.git("switch", "-qc", branch, "main")
        apply(home, propose(home, "test", "Change", [Write(f"{branch}.md", "x\n")]), YES)
        apply(home, propose(home, "ruling", "The same ruling", [], {"winner": "a.md"}), YES)
        project.commit()
    project.git("merge", "-q", "--no-edit", "left")
    assert [entry["kind"] for entry in entries(home)] == ["test", "ruling"] * 2


def test_a_resaved_entry_still_counts_and_a_damaged_one_is_named(project):
    home = Project(project.root)
    apply(home, propose(home, "ruling", "Ação", [], {"winner": "a.md"}), YES)
    (path,) = project.files()
    project.write(path, project.read(path).replace("\n", "\r\n").encode("utf-16"))
    project.write("docs/_project-intelligence/ledger/ruling.json", "<<<<<<< ours")
    assert [entry["summary"] for entry in entries(home, "ruling")] == ["Ação"]
    assert damaged(home) == ["docs/_project-intelligence/ledger/ruling.json"]
