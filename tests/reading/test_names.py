"""Naming a feature, and finding the project."""

import pytest

from conftest import Sandbox
from documents import adr

PRD = "## Objetivo\n\nCobrar sem atraso.\n"


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Emissão de Boletos", "emissao-de-boletos"),
        ("Склад", "склад"),
        ("図書館", "図書館"),
        ("../x", "x"),
        ("CON", "con-feature"),
    ],
)
def test_any_name_gives_a_safe_slug(project, name, slug):
    built = project.json("context", "build", "--name", name, "--stage", "idea")
    assert built["next_artifact"] == f"docs/{slug}/01-idea.md"
    assert built["pack"] == f".sdd/intelligence/context-packs/{slug}/idea.md"


@pytest.mark.parametrize(
    "name",
    [
        "Dark Mode",
        "05.2",
        "5.2",
        "phase 5.2",
        "dark-mode",
        "05.2-dark-mode",
        "./.planning/phases/05.2-dark-mode/",
    ],
)
def test_a_title_slug_number_or_folder_names_a_feature(project, name):
    project.write(".planning/phases/05-light/05-CONTEXT.md", "# Phase 5: Light - Context\n")
    project.write(".planning/phases/05.2-dark-mode/05.2-CONTEXT.md", "# Phase 5.2: Dark Mode - Context\n")
    assert project.pack(name, "plan")[1]["feature"] == ".planning/phases/05.2-dark-mode"


def test_phases_are_ordered_as_numbers_and_ids_stay_text(project):
    numbers = ["05", "05.2", "05.2.1", "05.10"]
    for number in numbers:
        project.write(
            f".planning/phases/{number}-x/{number}-01-PLAN.md",
            "---\ndepends_on: [05.10, 0010]\n---\n# Do it\n",
        )
    features = project.json("intelligence", "status")["features"]
    assert [feature["slug"] for feature in features] == [f"{number}-x" for number in numbers]

    project.write("docs/a/traceability-map.yaml", "orchestration:\n  name: 05.10\ntracker:\n  issue: 0010\n")
    pack, _ = project.pack("docs/a", "prd")
    assert "Context Pack: 05.10," in pack
    assert "issue: 0010" in pack


def test_an_unknown_name_gets_suggestions(toolshed):
    error = toolshed.json("context", "build", "--name", "waitlst", "--stage", "prd", code=2)["error"]
    assert error["code"] == "unknown_feature"
    assert "Did you mean waitlist?" in error["hint"]


def test_equal_slugs_are_ambiguous_and_get_a_pack_each(project):
    project.write("a/docs/pay/02-prd.md", PRD)
    project.write("b/docs/pay/02-prd.md", PRD)
    result = project.run("context", "build", "--name", "pay", "--stage", "plan", code=2)
    assert "a/docs/pay, b/docs/pay" in result.err
    packs = {
        project.json("context", "build", "--name", f"{app}/docs/pay", "--stage", "plan")["pack"]
        for app in "ab"
    }
    assert len(packs) == 2


def test_the_name_comes_from_the_folder_or_the_branch(toolshed):
    args = ("context", "build", "--stage", "tasks")
    assert "--name" in toolshed.run(*args, code=2).err
    assert Sandbox(toolshed.root / "docs/lending").json(*args)["next_artifact"] == "docs/lending/04-tasks.md"
    toolshed.git("switch", "-qc", "feature/42-waitlist")
    assert toolshed.json(*args)["next_artifact"] == "docs/waitlist/04-tasks.md"


@pytest.mark.parametrize(
    "env",
    [
        {"LC_ALL": "C"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_accents_survive_any_locale(project, env):
    project.write("docs/cobrança/02-prd.md", PRD + "\nSem 図書館.\n")
    result = project.spawn("context", "build", "--name", "Cobrança", "--stage", "plan", env=env)
    assert result.code == 0, result.err
    assert "Cobrar sem atraso. `docs/cobrança/02-prd.md:3`" in result.out


def test_a_linked_worktree_is_its_own_root(toolshed, tmp_path):
    toolshed.git("worktree", "add", "-q", str(tmp_path / "tree"))
    Sandbox(tmp_path / "tree/src/api").run("intelligence", "learn", code=0)
    assert (tmp_path / "tree/.sdd/memory/learnings.jsonl").exists()
    assert not (toolshed.root / ".sdd").exists()


def test_work_with_no_folder_is_pointed_to_the_idea_stage(project):
    adr(project, "0001-ingress", "Ingress ends TLS at the gateway.")
    error = project.json("context", "build", "--name", "Ingress", "--stage", "techspec", code=2)["error"]
    assert "--stage idea" in error["hint"] and "adr/" not in error["hint"]
    assert "ends TLS" in project.pack("Ingress", "idea")[0]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("PRD -- Screen flow", "Screen flow"),
        ("Product Spec: Sign-in: step 2", "Sign-in: step 2"),
        ("Phase 3 Context: Sync", "Sync"),
        ("Design tokens", "Design tokens"),
        ("Template de Documento de Requisitos (PRD)", "screens"),
    ],
)
def test_a_title_loses_its_template_s_words(project, title, name):
    project.write("tasks/prd-screens/prd.md", f"# {title}\n\n{PRD}")
    assert [feature["name"] for feature in project.json("intelligence", "status")["features"]] == [name]
