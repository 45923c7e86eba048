import shutil

from install.installing import REVIEW, notes
from sdd.core.schemas import validate


def test_doctor_fails_before_an_install_and_passes_after(project):
    before = project.json("doctor", code=1)
    assert list(notes(before)) == [("not_installed", "")]
    project.approved("install", "--client", "claude")
    after = project.json("doctor")
    assert (after["notes"], after["installed"]["clients"]) == ([], ["claude"])
    assert "No problems found." in project.run("doctor").out
    for result in (before, after):
        validate(result, "doctor", "output")


def test_what_has_gone_missing_is_an_error_that_install_mends(project):
    project.approved("install", "--client", "claude")
    (project.root / REVIEW).unlink()
    project.write("AGENTS.md", "# Rewritten\n")
    project.write(".claude/settings.json", "{}")
    missing = {("missing", path) for path in (REVIEW, "AGENTS.md", ".claude/settings.json")}
    assert set(notes(project.json("doctor", code=1))) == missing
    project.approved("install")
    assert project.json("doctor")["notes"] == []


def test_a_newer_version_is_a_warning(project, release):
    project.approved("install", "--client", "claude")
    (release / "skills/sdd-review/SKILL.md").write_text("New.\n")
    (release / "skills/sdd-idea/SKILL.md").unlink()
    found = notes(project.json("doctor"))
    assert {("outdated", REVIEW), ("obsolete", ".agents/skills/sdd-idea/SKILL.md")} <= set(found)


def test_agents_cannot_run_what_is_not_on_the_path(project, monkeypatch, tmp_path):
    project.approved("install", "--client", "claude")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert list(notes(project.json("doctor", code=1))) == [("not_on_path", "")]


def test_it_warns_of_what_a_client_would_cut_repeat_or_miss(project):
    project.write("AGENTS.md", "A long rule.\n" * 2500)
    assert ("rules_cut", "AGENTS.md") in notes(project.approved("install", "--client", "codex"))
    shutil.copytree(project.root / ".agents/skills/sdd", project.root / ".codex/skills/sdd")
    project.write("CLAUDE.md", "# Rules\n")
    found = notes(project.json("doctor"))
    assert {("rules_cut", "AGENTS.md"), ("listed_twice", ".codex/skills/sdd")} <= set(found)
    assert "--client claude" in found["client_not_installed", ""]
