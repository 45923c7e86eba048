"""`check` passes only what it read and can vouch for, and blames only what is at fault."""

import re
import shutil

import pytest

from conftest import Sandbox
from documents import adr
from workflow.flow import Flow, check, rules

LEDGER = "docs/_project-intelligence/ledger"
CONFLICT = f"{'<' * 7} HEAD\n- Guests.\n=======\n- Never guests.\n{'>' * 7} other\n"


@pytest.fixture
def flow(project):
    """A feature with an approved idea, committed."""
    made = Flow(project).finish("idea")
    project.commit()
    return made


def append(project, path, text):
    project.write(path, project.read(path) + text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (CONFLICT, True),
        (CONFLICT.replace("\n", "\r\n"), True),
        (f"{'>' * 7} other\n", True),
        (f"```\n{CONFLICT}", True),
        (f"```\n{CONFLICT}```\n", False),
        (f"````\n```\n{CONFLICT}```\n````\n", False),
        ("Options\n=======\n", False),
    ],
)
def test_merge_markers_fail_the_check(project, text, found):
    adr(project, "0001-guests", f"Members only.\n\n{text}")
    assert ("merge-unresolved" in rules(check(project), "error")) == found


def test_nothing_with_merge_markers_is_approved(project, flow):
    append(project, "docs/refunds/01-idea.md", CONFLICT)
    adr(project, "0001-guests", CONFLICT, "Proposed")
    before = project.files()
    held = flow.on("approve", "idea", "--yes", code=1)["held"]
    assert "merge-unresolved" in rules(held[0])
    assert project.json("adr", "accept", "1", code=1)["error"]["code"] == "adr_unmerged"
    assert project.files() == before


def test_a_lost_map_fails(project, flow):
    project.git("mv", flow.map_path, flow.map_path.replace(".yaml", ".yml"))
    for narrowed in ([], ["--name", "refunds"], ["--base", "main"], ["docs/refunds/01-idea.md"]):
        assert "map-invalid" in rules(check(project, *narrowed), "error")
    shutil.rmtree(project.root / LEDGER)
    assert "map-invalid" in rules(check(project, "--base", "main"), "error")


def test_a_feature_may_be_deleted_whole_or_renamed(project, flow):
    project.git("mv", "docs/refunds", "docs/returns")
    assert check(project, "--base", "main")["passed"]
    shutil.rmtree(project.root / "docs/returns")
    assert check(project, "--base", "main")["passed"]


def test_the_ledger_remembers_what_the_map_forgot(project, flow):
    project.write(flow.map_path, "version: 1\norchestration:\n  name: Refunds\n")
    append(project, "docs/refunds/01-idea.md", "\n- Guests too.\n")
    assert rules(check(project), "error") == {"approval-void"}


def test_a_new_feature_does_not_inherit_the_approvals_of_its_namesake(project, flow):
    shutil.rmtree(project.root / flow.folder)
    again = Flow(project)
    again.write("idea")
    again.edit("01-idea.md", "by hand", "by post")
    later = re.sub(r"created_at: .*", "created_at: 2999-01-01T00:00:00Z", project.read(again.map_path))
    project.write(again.map_path, later)
    assert check(project)["passed"]


@pytest.mark.parametrize("harm", ["delete", "rewrite", "move"])
def test_base_sees_harm_to_the_ledger(project, flow, harm):
    [entry] = (project.root / LEDGER).iterdir()
    if harm == "delete":
        entry.unlink()
    elif harm == "rewrite":
        entry.write_text(entry.read_text().replace('"approved"', '"rejected"'))
    else:
        project.write("sdd.config.yaml", "paths:\n  intelligence: docs/elsewhere\n")
    assert rules(check(project, "--base", "main"), "error") == {"approval-unrecorded"}


def test_only_what_the_ledger_approves_is_labelled_approved(project, flow):
    copy = "# Idea\n\nStatus: approved\n\n## Goals\n\n- Guests see all okapis.\n"
    project.write("docs/refunds/01-idea (1).md", copy)
    assert ", draft" in project.run("search", "okapis").out
    assert ", approved" in project.run("search", "minute").out
    shutil.rmtree(project.root / LEDGER)
    assert ", draft" in project.run("search", "minute").out


def test_name_fails_only_for_that_feature(project, flow):
    adr(project, "0001-a")
    adr(project, "0001-b")
    project.write(f"{LEDGER}/x.json", "{")
    assert "outside this feature, left out: 2" in project.run("check", "--name", "refunds", code=0).out
    append(project, "docs/refunds/01-idea.md", "\n- Guests too.\n")
    assert rules(check(project, "--name", "refunds"), "error") == {"approval-void"}


def test_a_nested_project_is_checked_by_its_own_config(project):
    inner = Sandbox(project.root / "apps/svc")
    inner.write("sdd.config.yaml", "language: en\n")
    Flow(inner).finish("idea")
    project.commit()
    idea = "apps/svc/docs/refunds/01-idea.md"
    assert check(project, idea)["passed"]
    append(project, idea, "\n- Guests too.\n")
    for narrowed in ([idea], ["apps"], ["--base", "main"]):
        [error] = [
            f for f in project.json("check", *narrowed, code=1)["findings"] if f["severity"] == "error"
        ]
        assert error["path"] == idea and "`sdd -C apps/svc approve" in error["fix"]
    assert "apps/svc" in project.run("check", code=0).err
    inner.write("sdd.config.yaml", "rules:\n  approval-void: warning\n")
    assert check(project, idea)["passed"]
    inner.write("sdd.config.yaml", "rules: [\n")
    assert "apps/svc" in project.json("check", idea, code=2)["error"]["message"]


def test_a_named_file_that_is_no_source_is_said_to_be_unread(project):
    project.write("README.md", "# Shop\n")
    adr(project, "0001-a")
    assert check(project, "README.md", "docs", "docs/adr/0001-a.md")["unread"] == ["README.md"]


@pytest.mark.parametrize(
    ("one", "other", "titles", "duplicate"),
    [
        ("2024-01-queue", "2024-06-cache", "", False),
        ("2024_01_queue", "2024_01_cache", "", False),
        ("ADR-2024-001-queue", "ADR-2024-002-cache", "", False),
        ("0001-cache", "0001-cache.pt-BR", "", False),
        ("0001-cache", "0001-cache_fr", "", False),
        ("0001-queue.en", "0001-fila.pt", "", False),
        ("0012-queue", "0012a-cache", "", False),
        ("0012.1-queue", "0012.2-cache", "", False),
        ("1089-a-oak", "1089-b-lids", "ADR 1089-a: Oak|ADR 1089-b: Lids", False),
        ("0012-a-queue", "0012-b-trees", "12. A queue|12. B-trees", True),
        ("0001-use-node.js", "0001-use-deno", "", True),
        ("0001-ship-it", "0001-hold", "", True),
        ("0001-a.pt-BR", "0001-b.pt-BR", "", True),
        ("2024-queue", "2024-cache", "", True),
    ],
)
def test_which_adr_names_share_a_number(project, one, other, titles, duplicate):
    for name, title in zip((one, other), (titles or "Queue|Cache").split("|"), strict=True):
        adr(project, name, title=title)
    assert ("adr-number-duplicate" in rules(check(project))) == duplicate


@pytest.mark.parametrize(
    ("goal", "unknown"),
    [
        ("Meet NIST 800-53 control AC-17.", False),
        ("Reuse the login of the Accounts feature (its RF-07).", False),
        ("Follow Gift cards, where RF-07 sets the limit.", False),
        ("Staff refund in one step (RF-07).", True),
        ("Staff refund in one step. Covers: RF-01, RF-07", True),
    ],
)
def test_an_id_must_be_known_where_an_item_traces_to_it_and_not_in_a_sentence(project, flow, goal, unknown):
    flow.write("prd")
    flow.edit("02-prd.md", "Staff refund a paid order in one step.", goal)
    assert ("id-unknown" in rules(check(project))) == unknown


@pytest.mark.parametrize(
    ("header", "malformed"),
    [
        ("globs: *.py\nalwaysApply: false", False),
        ("description: Style: Python\nglobs: **/*.py,**/*.pyi", False),
        ("description:\nglobs: {src,lib}/*.py", False),
        ("globs:\n  - *.py", True),
    ],
)
def test_a_cursor_header_need_not_be_yaml(project, header, malformed):
    project.write(".cursor/rules/python.mdc", f"---\n{header}\n---\n- Never use print for logging.\n")
    assert ("source-malformed" in rules(check(project))) == malformed


@pytest.mark.parametrize(("branch", "cloned"), [("develop", False), ("stable", True)])
def test_a_review_diffs_against_the_default_branch(project, tmp_path, branch, cloned):
    project.git("switch", "-qc", branch)
    project.write("docs/feed/02-prd.md", "# PRD: Feed\n\n## Goals\n\n- A feed.\n")
    project.commit()
    if cloned:
        project.git("clone", "-q", ".", str(tmp_path / "clone"))
        project = Sandbox(tmp_path / "clone")
    project.git("switch", "-qc", "feed")
    project.write("src/feed.py", "pass\n")
    project.commit()
    assert "src/feed.py" in project.pack("feed", "review")[0]
