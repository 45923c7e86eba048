"""What is found, what is left alone, and what the config adds."""

import shutil
from collections import Counter

import pytest

from sdd.core.project import Project
from sdd.index.index import Index
from sdd.read.project import inventory

DECISION = "## Decision\n\nUse one queue.\n"


def status(project):
    return project.json("intelligence", "status")


@pytest.mark.parametrize("depth", ["", "apps/shop/"])
@pytest.mark.parametrize(
    ("file", "folder", "layout", "kind"),
    [
        ("docs/a/09-memory.md", "docs/a", "sdd", "memory"),
        (".planning/phases/01-a/01-CONTEXT.md", ".planning/phases/01-a", "gsd", "context"),
        (
            ".planning/milestones/v1-phases/01-a/01-02-PLAN.md",
            ".planning/milestones/v1-phases/01-a",
            "gsd",
            "tasks",
        ),
        ("specs/001-a/plan.md", "specs/001-a", "speckit", "techspec"),
        (
            "openspec/changes/archive/2025-01-02-a/proposal.md",
            "openspec/changes/archive/2025-01-02-a",
            "openspec",
            "prd",
        ),
        (".kiro/specs/a/design.md", ".kiro/specs/a", "kiro", "techspec"),
        ("tasks/prd-a/3_task.md", "tasks/prd-a", "tasks", "tasks"),
    ],
)
def test_every_layout_at_any_depth(project, depth, file, folder, layout, kind):
    project.write(depth + file, DECISION)
    found = status(project)
    assert [(f["path"], f["layout"]) for f in found["features"]] == [(depth + folder, layout)]
    assert found["sources"] == {kind: 1}


def test_project_wide_sources(project):
    for path in (
        "AGENTS.md", ".cursor/rules/style.mdc", ".specify/memory/constitution.md", ".kiro/steering/tech.md",
        "docs/_project-intelligence/risk-register.md", "docs/_project-intelligence/ledger/note.md",
        "notes/human-requests/req-1.md", "notes/decisions/0001-x.md", "notes/raw/active/n.md",
        "src/sessions/README.md", "src/validation/rules.md", "README.md",
    ):  # fmt: skip
        project.write(path, DECISION)
    assert status(project)["sources"] == {"rules": 4, "promoted": 1, "episodic": 1, "semantic": 1, "raw": 1}


def test_ordinary_documents_are_searched_but_give_no_learnings_and_fail_no_check(project):
    for path in ("CONTRIBUTING.md", "docs/design/cache.md", "CHANGELOG.md", "docs/blog/post.md", "src/a.md"):
        project.write(path, DECISION)
    (project.root / "docs/broken.md").write_bytes(bytes(range(256)) * 4)
    assert status(project)["sources"] == {"document": 2}
    assert project.json("intelligence", "learn")["learnings"]["active"] == 0
    project.run("check", code=0)


def test_other_tools_events_are_read_but_not_our_own(project):
    project.write(
        ".sdd/runs.jsonl", '{"type": "risk", "summary": "Deploys are slow.", "prompt": "private"}\n{"torn'
    )
    project.run("intelligence", "status")
    [record] = project.learned()
    assert (record["type"], record["summary"], record["confidence"] < 1) == (
        "risk",
        "Deploys are slow.",
        True,
    )
    assert status(project)["sources"] == {"events": 1}


def test_globs_reach_any_other_layout(project):
    project.write("rfcs/queue.md", DECISION)
    project.write("work/2025/billing/design.md", DECISION)
    project.write("docs/adr/0001-old.md", DECISION)
    project.write(
        "sdd.config.yaml",
        "sources:\n  features: [work/*/*]\n  include:\n    adr: [rfcs/*.md]\n  exclude: [docs/adr]\n",
    )
    found = status(project)
    assert found["sources"] == {"adr": 1, "techspec": 1, "config": 1}
    assert [f["path"] for f in found["features"]] == ["work/2025/billing"]


@pytest.mark.parametrize("with_git", [True, False])
def test_gitignore_is_honoured_except_for_known_folders(project, with_git):
    project.write(".gitignore", "build/\n.planning/\n")
    project.write("build/docs/adr/0001-copy.md", DECISION)
    project.write("node_modules/x/AGENTS.md", DECISION)
    project.write(".planning/phases/01-a/01-CONTEXT.md", DECISION)
    if not with_git:
        shutil.rmtree(project.root / ".git")
    assert status(project)["sources"] == {"context": 1}


def test_links_lead_neither_outside_nor_to_secrets(project, tmp_path):
    (tmp_path / "outside.md").write_text(DECISION)
    project.write("AGENTS.md", "Workers must drain first.\n")
    project.write(".env", "## Decision\nUse the hidden value.\n")
    project.write("docs/adr/0003-x.md", DECISION)
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.root / "docs/adr/0001-out.md").symlink_to(tmp_path / "outside.md")
    (project.root / "docs/adr/0002-env.md").symlink_to("../../.env")

    assert {record["source_artifact"] for record in project.learned()} == {"AGENTS.md", "docs/adr/0003-x.md"}
    reasons = {row["path"]: row["reason"] for row in project.pack("x", "idea")[1]["excluded"]}
    assert reasons["CLAUDE.md"] == "the same file as AGENTS.md"
    assert "outside the project" in reasons["docs/adr/0001-out.md"]
    assert "may hold secrets" in reasons["docs/adr/0002-env.md"]


def test_a_bad_file_is_excluded_with_its_reason_and_the_rest_is_read(project):
    project.write("sdd.config.yaml", "limits:\n  file_kb: 1\n")
    project.write("docs/adr/0001-big.md", DECISION * 100)
    project.write("docs/adr/0002-image.md", b"\x89PNG\0\0\0\rIHDR\0\0")
    project.write("docs/adr/0003-fine.md", DECISION)
    project.write("docs/x/traceability-map.yaml", "orchestration: [\n")

    pack, manifest = project.pack("x", "techspec", "--about", "ADR-3")
    reasons = {row["path"]: row["reason"] for row in manifest["excluded"]}
    assert "Use one queue." in pack
    assert "over the limit of 1 KB" in reasons["docs/adr/0001-big.md"]
    assert "binary" in reasons["docs/adr/0002-image.md"]
    assert "traceability-map.yaml:2: invalid YAML" in reasons["docs/x/traceability-map.yaml"]


def test_an_empty_inventory_says_where_it_looked(project):
    warning = project.run("intelligence", "status", "--all", code=0).out
    assert ".planning/" in warning
    assert "sources.include in sdd.config.yaml" in warning


def test_a_manual_s_page_on_context_makes_no_feature(project):
    project.write("docs/handlers/context.md", "# Context\n\nEach handler gets one.\n")
    assert status(project)["features"] == []


@pytest.mark.parametrize(
    ("path", "text", "sources"),
    [
        ("src/deep/er/AGENTS.md", "- Never sail at night.\n", {"rules": 2}),
        ("AGENTS.md", "@.ai/a/b/c/d.md\n", {"rules": 2}),
        (".gitignore", "", {"rules": 1, "adr": 1}),
        ("why/01-a.md", DECISION, {"rules": 1, "adr": 3}),
        ("sdd.config.yaml", "sources: {include: {adr: [why/*.md]}}\n", {"rules": 1, "adr": 3, "config": 1}),
    ],
)
def test_a_survey_is_kept_until_something_that_it_saw_changes(project, monkeypatch, path, text, sources):
    for name in ("AGENTS.md", "src/deep/er/a.py", ".ai/a/b/c/d.md", "why/01-a.md", "why/02-b.md"):
        project.write(name, "Boats are hired.\n")
    for name in ("why/03-c.md", "build/docs/adr/0001-a.md"):
        project.write(name, DECISION)
    project.write(".gitignore", "build/\n")
    project.write("sdd.config.yaml", "language: en\n")
    monkeypatch.setattr(inventory, "UNSETTLED_NS", 0)

    def kinds():
        return Counter(source.kind for source in Index(Project(project.root)).sources.values())

    before = kinds()
    with monkeypatch.context() as patch:
        patch.delattr(inventory, "survey")
        assert kinds() == before == {"rules": 1, "config": 1}
    project.write(path, text)
    assert kinds() == sources | {"config": 1}
