import hashlib
import shutil
import tempfile
from itertools import count
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from conftest import Sandbox
from documents import SECRET
from faults import killed_at
from memory.links import broken_links, targets
from sdd.core.schemas import validate

TRIAL = "memory/sessions/trial.md"
ORIGINAL = "memory/sessions/archive/original/trial.md"
SYNTHESIS = "memory/sessions/archive/compacted/trial.md"
TRIAL_TEXT = (
    b"# Trial\r\n\r\nSee the [plan](plan.md).\r\n\r\n## Decisions\r\n\r\n- Invoices are queued in Redis.\r\n"
)


@pytest.fixture
def tree(project):
    project.write(TRIAL, TRIAL_TEXT)
    project.write("memory/sessions/plan.md", "# Plan\n\nAfter the [trial](trial.md).\n")
    project.run("memory", "init", code=0)
    return project


def test_archiving_keeps_the_bytes_writes_a_synthesis_and_repairs_links(tree):
    proposal = tree.approved("memory", "archive", TRIAL)["proposal"]
    assert tree.files()[ORIGINAL] == TRIAL_TEXT and TRIAL not in tree.files()
    assert targets(tree, "memory/sessions/plan.md") == [SYNTHESIS]
    assert set(targets(tree, SYNTHESIS)) == {ORIGINAL, "memory/sessions/plan.md"}
    front = yaml.safe_load(tree.read(SYNTHESIS).split("---\n")[1])
    validate(front, "synthesis", SYNTHESIS)
    assert (front["source"], front["sha256"]) == (TRIAL, hashlib.sha256(TRIAL_TEXT).hexdigest())
    assert "- Invoices are queued in Redis." in tree.read(SYNTHESIS)
    assert not any("trial" in path for path in targets(tree, "memory/sessions/index.md"))
    assert targets(tree, "memory/sessions/archive/index.md") == [SYNTHESIS, ORIGINAL]
    assert "memory/sessions/plan.md (1)" in proposal["summary"]
    assert tree.json("memory", "index")["changed"] == []


def test_a_synthesis_keeps_working_links_when_their_target_is_archived_too(tree):
    tree.approved("memory", "archive", TRIAL)
    tree.approved("memory", "archive", "memory/sessions/plan.md")
    assert broken_links(tree) == set() and tree.files()[ORIGINAL] == TRIAL_TEXT


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[a](sessions/ação%20(1).md)", "[a](sessions/archive/compacted/ação%20%281%29.md)"),
        ('![a](<./sessions/ação (1).md> "t")', '![a](<./sessions/archive/compacted/ação (1).md> "t")'),
        (
            "[a](sessions/a%C3%A7%C3%A3o%20%281%29.md#x)",
            "[a](sessions/archive/original/a%C3%A7%C3%A3o%20%281%29.md#x)",
        ),
        ("[a]\n\n[a]: sessions/trial.md 'T'", "[a]\n\n[a]: sessions/archive/compacted/trial.md 'T'"),
        (
            "| h |\n|---|\n| [`a`](/memory/sessions/trial.md) |",
            "| h |\n|---|\n| [`a`](/memory/sessions/archive/compacted/trial.md) |",
        ),
        (
            '<a href="sessions/trial.md#decisions">a</a>',
            '<a href="sessions/archive/original/trial.md#decisions">a</a>',
        ),
        (
            "[a](file:///c:/git/project/memory/sessions/trial.md)",
            "[a](file:///c:/git/project/memory/sessions/archive/compacted/trial.md)",
        ),
        (
            "- a ` tick\n- [a](sessions/trial.md) `b`",
            "- a ` tick\n- [a](sessions/archive/compacted/trial.md) `b`",
        ),
        ("`[a](sessions/trial.md)`\n\n~~~\n[a](sessions/trial.md)\n~~~", None),
        ("[a](https://example.com/memory/sessions/trial.md) [b](reports/trial.md)", None),
    ],
)
def test_each_way_to_write_a_link(tree, before, after):
    tree.write("memory/sessions/ação (1).md", "# X\n")
    tree.write("memory/guide.md", before)
    tree.approved("memory", "archive", "memory/sessions")
    assert tree.read("memory/guide.md") == (after or before)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_repaired_file_keeps_its_encoding_and_line_ends(tree, encoding):
    text = "# Visão\r\n\r\n[ação](../memory/sessions/trial.md)\r\n"
    tree.write("src/NOTES.md", text.encode(encoding))
    tree.approved("memory", "archive", TRIAL)
    assert tree.files()["src/NOTES.md"] == text.replace("trial", "archive/compacted/trial").encode(encoding)


def test_two_files_of_one_name_can_both_be_restored(tree):
    for text in (b"first\n", b"second\n"):
        tree.write("notes.md", text)
        tree.approved("memory", "archive", "notes.md")
    for _ in range(2):
        tree.approved("memory", "restore", "notes.md")
    assert (tree.read("notes.md"), tree.read("notes-restored.md")) == ("second\n", "first\n")


@settings(max_examples=15)
@given(
    st.binary()
    | st.builds(str.encode, st.text("#-[]()`\r\n aç|<>:"), st.sampled_from(["utf-8", "utf-16", "cp1252"])),
    st.sampled_from(["sessions/a.md", "raw/active/deep/ação b.md", "ROOT.md", "reports/shot.png"]),
)
def test_archive_then_restore_gives_the_same_bytes(content, name):
    with tempfile.TemporaryDirectory() as folder:
        box = Sandbox(Path(folder))
        box.git("init", "-q")
        box.write(f"memory/{name}", content)
        box.write("README.md", f"[a](<./memory/{name}>)\r\n[b](<memory/{name}#x>)".encode())
        box.run("memory", "init", code=0)
        before = box.files()
        box.approved("memory", "archive", f"memory/{name}")
        assert [data for path, data in box.files().items() if "/archive/original/" in path] == [content]
        box.approved("memory", "restore", f"memory/{name}")
        assert box.outside_ledger() == before


def test_a_kill_at_any_step_is_rolled_back_or_complete_at_the_next_run(tree, tmp_path):
    id = tree.json("memory", "archive", TRIAL, code=3)["proposal"]["id"]
    finished = Sandbox(shutil.copytree(tree.root, tmp_path / "finished"))
    finished.run("approve", id, "--yes", code=0)
    states, seen = [tree.outside_ledger(), finished.outside_ledger()], set()
    for step in count():
        box = Sandbox(shutil.copytree(tree.root, tmp_path / str(step)))
        struck = killed_at(step, lambda: box.run("approve", id, "--yes", code=0))  # noqa: B023
        assert TRIAL_TEXT in box.files().values()
        box.run("memory", "status", code=0)
        seen.add(states.index(box.outside_ledger()))
        if not struck:
            break
    assert seen == {0, 1}


def test_git_does_not_convert_an_original(tree, tmp_path):
    mixed = b"one\r\ntwo\nthree\r\n"
    tree.write(".gitattributes", "*.md text eol=lf\n")
    tree.write(TRIAL, mixed)
    tree.approved("memory", "archive", TRIAL)
    tree.commit()
    tree.git("clone", "-q", "-c", "core.autocrlf=true", ".", str(tmp_path / "clone"))
    clone = Sandbox(tmp_path / "clone")
    clone.approved("memory", "restore", "trial")
    assert clone.files()[TRIAL] == mixed


def test_an_altered_original_is_not_passed_off_as_restored(tree):
    tree.approved("memory", "archive", TRIAL)
    tree.write(ORIGINAL, "changed\n")
    assert tree.json("memory", "restore", TRIAL, code=1)["error"]["code"] == "original_changed"


@pytest.mark.parametrize("committed", [False, True])
def test_two_branches_that_each_archive_merge(tree, committed):
    if committed:
        (tree.root / "memory/.gitignore").unlink()
    tree.write("memory/sessions/other.md", "# Other\n")
    tree.write("memory/sessions/zeta.md", "# Zeta\n")
    tree.run("memory", "index", code=0)
    tree.commit()
    for branch in ("other", "zeta"):
        tree.git("switch", "-qc", branch, "main")
        tree.approved("memory", "archive", branch)
        tree.commit()
    tree.git("merge", "-q", "--no-edit", "other")
    tree.run("memory", "index", code=0)
    assert broken_links(tree) == set() and (committed or tree.git("status", "--porcelain") == "")
    assert len(targets(tree, "memory/sessions/archive/index.md")) == 4


def test_the_agents_summary_is_used_with_its_links_and_gaps(tree):
    summary = "We ran a trial of the [plan](plan.md). Ask support@example.com."
    tree.approved("memory", "archive", TRIAL, "--summary", "-", stdin=summary)
    text = tree.read(SYNTHESIS)
    assert "We ran a trial of the [plan](../../plan.md)" in text and "example.com" not in text
    assert "Gaps: sdd did not compare the two. The original has: Trial; Decisions" in text


def test_a_secret_stays_in_the_original_alone(tree):
    tree.write(TRIAL, f"# Trial\n\nMAIL_TOKEN={SECRET} failed.\n")
    assert SECRET not in str(tree.approved("memory", "archive", TRIAL))
    holding = [p for p in tree.root.rglob("*") if p.is_file() and SECRET.encode() in p.read_bytes()]
    assert holding == [tree.root / ORIGINAL]


def test_a_request_id_closes_its_front(tree):
    tree.write("memory/human-requests/req-007.md", "# Invoices\n")
    tree.write(
        "memory/implementation/BATCH-3.md", "# Batch\n\nIntake: [req-007.md](../human-requests/req-007.md)\n"
    )
    tree.json("memory", "add", "Seen in the logs", "--request", "REQ-7")
    tree.json("memory", "add", "Seen in the batch", "--batch", "BATCH-3")
    other = tree.json("memory", "add", "Another front", "--request", "REQ-70")["path"]
    tree.approved("memory", "archive", "REQ-7")
    originals = [path.split("/")[1] for path in tree.files() if "/archive/original/" in path]
    assert sorted(originals) == ["human-requests", "implementation", "raw", "raw"]
    assert other in tree.files() and broken_links(tree) == set()

    tree.approved("memory", "archive", other)
    tree.approved("memory", "restore", "REQ-7")
    assert [path.rpartition("/")[2] for path in tree.files() if "/original/" in path] == [
        other.split("/")[-1]
    ]


def test_a_feature_folder_gives_up_its_raw_notes_and_keeps_its_artifacts(tree):
    tree.write("docs/billing/01-idea.md", "# Billing\n")
    note = tree.json("memory", "add", "Seen in the logs", "--request", "billing")["path"]
    tree.approved("memory", "archive", "docs/billing")
    assert note not in tree.files() and "docs/billing/01-idea.md" in tree.files()


def test_a_legacy_archive_is_indexed_never_edited_and_its_links_still_lead_on(tree):
    legacy, text = "memory/sessions/archive/old.md", b"# Old\n\nSee [the trial](../trial.md).\n"
    tree.write(legacy, text)
    assert "forwarding note" in tree.approved("memory", "archive", TRIAL)["proposal"]["summary"]
    assert tree.files()[legacy] == text and broken_links(tree) == set()
    assert "[old.md](old.md) | legacy" in tree.read("memory/sessions/archive/index.md")
    assert tree.json("memory", "status")["folders"][0]["items"] == 1
    tree.approved("memory", "restore", TRIAL)
    assert tree.files()[TRIAL] == TRIAL_TEXT


def test_a_legacy_archive_migrates_only_when_asked(tree):
    tree.write("memory/sessions/archive/old.md", "# Old\n")
    assert (
        tree.json("memory", "archive", "memory/sessions/archive", code=2)["error"]["code"] == "legacy_archive"
    )
    tree.approved("memory", "archive", "memory/sessions/archive", "--migrate")
    assert tree.read("memory/sessions/archive/original/old.md") == "# Old\n"


def test_a_repair_in_an_approved_artifact_is_listed_and_renews_the_approval(tree):
    tree.run("new", "Billing", code=0)
    tree.run("artifact", "new", "--name", "billing", "--stage", "idea", code=0)
    headings = [line for line in tree.read("docs/billing/01-idea.md").split("\n") if line.startswith("#")]
    tree.write(
        "docs/billing/01-idea.md",
        "".join(f"{h}\n\n- As in the [trial](../../{TRIAL}).\n\n" for h in headings),
    )
    tree.run("artifact", "save", "--name", "billing", "--stage", "idea")
    tree.run("approve", "--name", "billing", "--stage", "idea", "--yes", code=0)
    before = tree.json("next", "--name", "billing")
    assert (
        "docs/billing/01-idea.md is approved"
        in tree.approved("memory", "archive", TRIAL)["proposal"]["summary"]
    )
    assert SYNTHESIS in tree.read("docs/billing/01-idea.md")
    assert tree.json("next", "--name", "billing") == before


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["archive", "nowhere.md"], "not_found"),
        (["archive", "../outside.md"], "outside_project"),
        (["archive", "memory"], "not_found"),
        (["archive", "memory/sessions/index.md"], "not_memory"),
        (["archive", "AGENTS.md"], "not_memory"),
        (["archive", "memory/sessions", "--summary", "AGENTS.md"], "one_summary"),
        (["archive", TRIAL, "--summary", "nowhere.md"], "unreadable"),
        (["archive", TRIAL, "--summary", "LONG.md"], "summary_too_long"),
        (["restore", TRIAL], "not_archived"),
        (["distill", "memory/sessions"], "not_found"),
    ],
)
def test_what_cannot_be_done_is_refused(tree, args, code):
    tree.write("AGENTS.md", "# Rules\n")
    tree.write("LONG.md", "More words than the trial has. " * 9)
    assert tree.json("memory", *args, code=2)["error"]["code"] == code


def test_links_are_repaired_without_git_and_from_a_subfolder(tmp_path):
    box = Sandbox(tmp_path / "plain")
    box.write("sdd.config.yaml", "language: en\n")
    box.write(TRIAL, TRIAL_TEXT)
    box.write("src/NOTES.md", f"[trial](../{TRIAL})\n")
    offer = Sandbox(box.root / "memory/sessions").json("memory", "archive", "trial.md", code=3)
    box.run("approve", offer["proposal"]["id"], "--yes", "--by", "Tester", code=0)
    assert targets(box, "src/NOTES.md") == [SYNTHESIS]


def test_a_pack_quotes_the_synthesis_and_not_its_record_or_the_original(tree):
    note = tree.json("memory", "add", "## Decisions\n\n- Invoices might be queued in Kafka.")["path"]
    for path in (TRIAL, note):
        tree.approved("memory", "archive", path)
    text, manifest = tree.pack("Invoice queue", "idea", "--about", "invoices queued in Redis, Kafka")
    assert "Invoices are queued in Redis" in text and "exact bytes" not in text
    included = [row["path"] for row in manifest["included"]]
    assert SYNTHESIS in included and not any("/archive/original/" in path for path in included)


@pytest.mark.parametrize("steps", [5, 30])
def test_a_synthesis_is_the_opening_lines_names_its_gaps_and_is_shorter_than_its_original(tree, steps):
    chatter = "".join(f"## Step {n}\n\n{'We looked at the logs again. ' * 9}\n\n" for n in range(steps))
    tree.write(TRIAL, f"# Trial\n\n{chatter}")
    tree.approved("memory", "archive", TRIAL)
    text = tree.read(SYNTHESIS)
    assert "## Step 0\n\nWe looked" in text and f"## Step {steps - 1}" not in text
    assert "Gaps: all from line" in text and len(text) < len(tree.read(ORIGINAL))
