"""`sdd check` as the gate of a commit or a pull request."""

import os
import shutil
import subprocess
import sys

import pytest

from conftest import REPO, Sandbox
from documents import adr
from sdd.core.schemas import validate

CONTEXT = "<decisions>\n## Decisions\n- **D-01:** Refund only to the original card.\n</decisions>\n"
PHASE = ".planning/phases/01-refunds"


def rules(project, *args, code):
    data = project.json("check", *args, code=code)
    validate(data, "check", "check")
    assert data["passed"] == (code == 0)
    return [(finding["rule"], finding["path"]) for finding in data["findings"]]


@pytest.fixture
def old(project):
    """A project with an error on its main branch, and a branch off it."""
    adr(project, "0001-a", "Logs are JSON.")
    adr(project, "0001-b", "Clocks are UTC.")
    adr(project, "0002-money", "Amounts in `src/pay.py` are whole cents.")
    project.write(f"{PHASE}/01-CONTEXT.md", CONTEXT)
    project.write(f"{PHASE}/01-01-PLAN.md", "# Plan\n\n## Tasks\n- [ ] Refund to the card (D-01)\n")
    project.write("src/pay.py", "x = 1\n")
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def test_base_lets_old_faults_through_and_counts_them(old):
    assert ("adr-number-duplicate", "docs/adr/0001-b.md") in rules(old, code=1)
    old.write("src/pay.py", "x = 2\n")
    assert rules(old, "--base", "main", code=0) == []
    assert "left out: " in old.run("check", "--base", "main").out


def test_base_fails_on_a_new_fault_wherever_it_is_reported(old):
    adr(old, "0002-a-first", "Mail is queued.")
    old.commit()
    assert [rule for rule, _ in rules(old, "--base", "main", code=1)] == ["adr-number-duplicate"]


def test_base_sees_what_a_change_breaks_in_its_feature(old):
    old.write(f"{PHASE}/01-01-PLAN.md", "# Plan\n\n## Tasks\n- [ ] Something else\n")
    assert f"{PHASE}/01-CONTEXT.md" in [path for _, path in rules(old, "--base", "main", code=1)]


def test_base_sees_what_a_deletion_leaves_dangling(old):
    adr(old, "0003-x", status="Superseded by ADR-0002")
    old.commit()
    old.git("rm", "docs/adr/0002-money.md")
    assert ("adr-link-broken", "docs/adr/0003-x.md") in rules(old, "--base", "HEAD", code=0)


def test_base_ignores_what_the_other_branch_did_since(old):
    old.git("switch", "-q", "main")
    adr(old, "0001-b", "Clocks are local.")
    old.commit()
    old.git("switch", "-q", "work")
    assert rules(old, "--base", "main", code=0) == []


def test_a_gate_that_cannot_read_its_input_fails(old):
    assert old.json("check", "--base", "nope", code=2)["error"]["code"] == "unknown_ref"
    assert old.json("check", "--base", "", code=2)["error"]["code"] == "unknown_ref"
    assert old.json("check", "docs/nope.md", code=2)["error"]["code"] == "no_file"
    old.write("docs/adr/0004-binary.md", bytes(range(256)))
    assert rules(old, "--base", "main", code=1) == [("source-unreadable", "docs/adr/0004-binary.md")]


def test_paths_narrow_the_check(old):
    assert rules(old, "docs/adr/0002-money.md", code=0) == []
    for path in ("docs/adr/0001-b.md", "docs", "."):
        assert ("adr-number-duplicate", "docs/adr/0001-b.md") in rules(old, path, code=1)


def test_many_warnings_are_folded_and_errors_come_last(old):
    for number in range(10, 60):
        adr(old, f"00{number}-x", status="Hmm")
    text = old.run("check", code=1).out
    assert "adr-status-unknown (50)" in text and "47 more" in text and len(text.splitlines()) < 30
    assert text.index("adr-status-unknown") < text.index("adr-number-duplicate")
    assert old.run("check", "--all").out.count("-x.md") == 50


def test_annotations_are_escaped_and_start_at_the_repository_root(project):
    api = Sandbox(project.root / "api")
    api.write("sdd.config.yaml", "language: en\n")
    adr(api, "0001-a 100%")
    adr(api, "0001-b,ç")
    annotation, total = api.run("check", "--format", "github", code=1).out.splitlines()
    assert annotation.startswith("::error file=api/docs/adr/0001-b%2Cç.md,line=1,title=sdd adr-number-dup")
    assert "100%25" in annotation and "%0A" in annotation and total.startswith("Failed")

    log = api.run("check", "--format", "sarif", code=1).json
    [run] = log["runs"]
    [result] = run["results"]
    assert (log["version"], result["level"]) == ("2.1.0", "error")
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [result["ruleId"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "api/docs/adr/0001-b%2C%C3%A7.md"},
        "region": {"startLine": 1},
    }
    assert api.json("check", "--format", "sarif", code=2)["error"]["code"] == "usage"


def test_the_summary_has_decisions_conflicts_and_approvals(old):
    old.write("src/pay.py", "x = 2\n")
    adr(old, "0003-store", "Sessions are stored in PostgreSQL. Never use Redis for sessions.")
    old.write("docs/login/03-techspec.md", "# Login\n\n## Decisions\n- Use Redis for sessions.\n")
    text = old.run("check", "--base", "main", "--format", "markdown").out
    sections = dict(part.split("\n", 1) for part in text.split("\n### ")[1:])
    assert "whole cents" in sections["Decisions that govern this change"]
    assert "`docs/login/03-techspec.md:4`" in sections["Conflicts"]
    assert "`docs/adr/0003-store.md`: ADR, accepted" in sections["Approvals"]
    assert all("(a guess: " in line for line in text.split("\n") if "0001-b" in line)


def test_the_summary_tells_how_an_approval_was_given(old):
    old.approved("install", "--client", "claude")
    assert "by Tester, through a chat" in old.run("check", "--base", "main", "--format", "markdown").out


def test_the_summary_keeps_documents_text_as_text(old):
    adr(old, "0002-money", "Ask @team about a<b & #12 before `List<int>` in `src/pay.py` changes.")
    old.write("src/pay.py", "x = 2\n")
    text = old.run("check", "--base", "main", "--format", "markdown").out
    assert "@\u200bteam about a&lt;b & #\u200b12 before `List<int>`" in text


def test_the_hook_runs_under_pre_commit(old, tmp_path):
    hook = Sandbox(tmp_path / "hook")
    for name in ("pil", "skills", "companion", "rules", "templates"):
        shutil.copytree(REPO / name, hook.root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md"):
        shutil.copy(REPO / name, hook.root)
    hook.git("init", "-q")
    hook.commit()
    adr(old, "0002-twin")
    old.git("add", "-A")
    done = subprocess.run(
        [sys.executable, "-m", "pre_commit", "try-repo", hook.root, "sdd-check"],
        cwd=old.root,
        env=os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "home"), "PIP_RETRIES": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if "No matching distribution found for hatchling" in done.stdout:
        pytest.skip("pre-commit installs the hook with pip, which reaches no package index here")
    assert done.returncode == 1, done.stdout + done.stderr
    assert "docs/adr/0002-twin.md:1" in done.stdout and "0001-b" not in done.stdout


def test_a_damaged_ledger_entry_fails_the_check(project):
    project.write("docs/_project-intelligence/ledger/x.json", "{")
    assert "ledger-damaged" in project.run("check", code=1).out


def test_a_shallow_clone_that_hides_the_fork_is_refused(old, tmp_path):
    old.commit("First")
    clones = [Sandbox(tmp_path / name) for name in ("one ahead", "two ahead")]
    for clone in clones:
        clone.git("clone", "-q", "--depth=1", "--no-single-branch", old.root.as_uri(), ".")
        old.commit("Another")
    assert rules(clones[0], "--base", "origin/main", code=0) == []
    assert "git fetch --unshallow" in clones[1].run("check", "--base", "origin/main", code=2).err


def test_sarif_alerts_keep_their_fingerprints_when_lines_move(old):
    def log():
        return old.run("check", "--format", "sarif").json["runs"][0]

    old.write("src/pay.py", "# See ADR-0077.\n")
    before = log()
    old.write("src/pay.py", "\n" + "x = 1\n# See ADR-0077.\n")
    after = log()
    assert before["results"] != after["results"]
    prints = [[each["partialFingerprints"] for each in run["results"]] for run in (before, after)]
    assert prints[0] == prints[1] and len(set(map(str, prints[0]))) == len(prints[0])
    assert all(rule["fullDescription"]["text"] for rule in after["tool"]["driver"]["rules"])
