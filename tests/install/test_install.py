import json

import pytest
import yaml

from conftest import REPO, Sandbox
from install.installing import END, RECORD, REVIEW, START, notes
from sdd.changes.blocks import with_block
from sdd.core.project import Project
from sdd.core.schemas import validate
from sdd.index.index import Index
from sdd.workflow.install.rules import files_for_block

SKILLS = {path.name for path in (REPO / "skills").iterdir()}
DEVIN, ANTIGRAVITY = ".devin/config.json", ".antigravity/settings.json"
RULES = (REPO / "rules/workflow.md").read_text("utf-8")


def skills_in(project, folder):
    return {path.parent.name for path in (project.root / folder).glob("*/SKILL.md")}


def test_install_changes_nothing_until_it_is_approved(project):
    result = project.json("install", code=3)
    validate(result, "install", "output")
    validate(result, "proposal-offer", "output")
    assert project.files() == {}
    project.run("approve", result["proposal"]["id"], "--yes", code=0)
    assert set(project.outside_ledger()) == set(result["proposal"]["files"])
    assert skills_in(project, ".agents/skills") == SKILLS
    assert project.read("AGENTS.md") == f"{START}\n{RULES}{END}\n"
    validate(json.loads(project.read(RECORD)), "installed", RECORD)


@pytest.mark.parametrize(
    ("client", "sign", "rule", "frontmatter", "others"),
    [
        ("claude", "CLAUDE.md", ".claude/rules/sdd.md", None, {".claude/settings.json"}),
        ("codex", ".codex/config.toml", None, None, {".codex/rules/sdd.rules", ".codex/hooks.json"}),
        ("cursor", ".cursorrules", ".cursor/rules/sdd.mdc", {"alwaysApply": True}, {".cursor/hooks.json"}),
        ("claude", ".claude/x", ".claude/rules/sdd.md", None, {".claude/settings.json"}),
        ("copilot", ".github/prompts/x", None, None, {".vscode/settings.json", ".github/hooks/sdd.json"}),
        ("gemini", ".gemini/settings.json", "GEMINI.md", None, set()),
        ("windsurf", ".devin/x", ".devin/rules/sdd.md", {"trigger": "always_on"}, {DEVIN}),
        ("windsurf", ".windsurf/x", ".windsurf/rules/sdd.md", {"trigger": "always_on"}, {DEVIN}),
        ("kiro", ".kiro/x", ".kiro/steering/sdd.md", {"inclusion": "always"}, set()),
        ("opencode", "opencode.jsonc", None, None, set()),
        ("cline", ".cline/x", None, None, set()),
        ("cline", ".clinerules", None, None, set()),
        ("antigravity", ".agent/x", ".agents/rules/sdd.md", {"trigger": "always_on"}, {ANTIGRAVITY}),
        ("amp", ".amp/x", None, None, {".amp/settings.json"}),
        ("junie", ".junie/x", None, None, set()),
        ("junie", ".junie/AGENTS.md", ".junie/AGENTS.md", None, set()),
    ],
)
def test_each_client_is_detected_and_gets_its_own_files(project, client, sign, rule, frontmatter, others):
    project.write(sign, "")
    project.approved("install")
    assert json.loads(project.read(RECORD))["clients"] == [client]
    files = set(project.outside_ledger())
    expected = {sign, RECORD, "AGENTS.md", rule, *others} - {None}
    assert {path for path in files if "/skills/" not in path} == expected
    copies = {"claude": {".claude"}, "kiro": {".kiro"}, "junie": {".junie"}}.get(client, set())
    assert {path.split("/")[0] for path in files if "/skills/" in path} == {".agents", *copies}
    if rule:
        above, _, below = project.read(rule).partition(START)
        assert RULES in below
        assert next(yaml.safe_load_all(above), None) == frontmatter


def test_a_github_folder_alone_is_no_sign_of_copilot(project):
    project.write(".github/workflows/ci.yml", "on: push\n")
    assert ("no_client", "") in notes(project.approved("install"))


@pytest.mark.parametrize(
    ("clients", "parts"),
    [([], "rules"), (["--client", "cline"], "rules"), (["--client", "claude"], "rules, hooks, MCP server")],
)
def test_the_summary_names_only_what_a_client_gets(project, clients, parts):
    assert f"skills, {parts}) for" in project.run("install", "--mcp", *clients, code=3).out


def test_a_second_install_changes_nothing_and_choices_are_remembered(project):
    project.write(".cursorrules", "Be brief.\n")
    project.approved("install", "--client", "Claude Code, codex", "--hooks", "--mcp")
    assert not (project.root / ".cursor").exists()
    assert project.json("install")["proposal"] is None
    project.approved("install", "--client", "kiro", "--no-hooks")
    record = json.loads(project.read(RECORD))
    assert (record["clients"], record["hooks"], record["mcp"]) == (["claude", "codex", "kiro"], False, True)
    assert project.json("install")["proposal"] is None
    assert not (project.root / ".codex/hooks.json").exists()


def test_an_unknown_client_is_shown_the_known_ones(project):
    assert "codex, cursor" in project.run("install", "--client", "curser", code=2).err


@pytest.mark.parametrize(
    "saved",
    [
        b"",
        b"# Rules\n\nNo final newline",
        "\ufeff# Regras\r\n\r\nAção\r\n\r\n\r\n".encode(),
        "# Regras\r\nAção\n".encode("cp1252"),
        "# Regras\r\nAção\r\n".encode("utf-16"),
        "Ac\u0327a\u0303o\n".encode(),
    ],
)
def test_install_then_uninstall_leaves_the_project_as_it_was(project, saved):
    for path in ("AGENTS.md", "GEMINI.md", ".junie/AGENTS.md", ".cursor/rules/sdd.mdc"):
        project.write(path, saved)
    before, folders = project.files(), set(project.root.rglob("*"))
    project.approved("install", "--client", "all", "--hooks", "--mcp")
    assert project.files()["AGENTS.md"].startswith(saved)
    assert project.json("install")["proposal"] is None
    project.approved("uninstall")
    assert project.outside_ledger() == before
    left = {path.relative_to(project.root).parts[0] for path in set(project.root.rglob("*")) - folders}
    assert left - {".git"} == {".sdd", "docs"}
    assert project.json("uninstall")["proposal"] is None


def test_uninstalling_one_client_leaves_the_rest(project):
    project.approved("install", "--client", "cursor")
    before = project.outside_ledger()
    project.approved("install", "--client", "claude")
    project.approved("uninstall", "--client", "claude")
    assert project.outside_ledger() == before


def test_claude_md_as_a_link_to_agents_md(project):
    project.write("AGENTS.md", "# Rules\n\n- Money is never a float.\n")
    for name in ("CLAUDE.md", "GEMINI.md"):
        (project.root / name).symlink_to("AGENTS.md")
    project.approved("install")
    assert (project.root / "CLAUDE.md").is_symlink() and (project.root / "GEMINI.md").is_symlink()
    assert project.read("AGENTS.md").count(START) == 1
    assert project.json("intelligence", "status")["sources"]["rules"] == 1


def test_agents_md_as_a_link_keeps_the_link(project):
    project.write("CLAUDE.md", "# Rules\n")
    (project.root / "AGENTS.md").symlink_to("CLAUDE.md")
    project.approved("install")
    assert project.read("CLAUDE.md").count(START) == 1
    project.approved("uninstall")
    assert (project.root / "AGENTS.md").is_symlink()
    assert project.read("CLAUDE.md") == "# Rules\n"


def test_replacing_the_second_copy_with_a_link_loses_no_skill(project):
    project.approved("install", "--client", "claude")
    (project.root / ".claude/skills").rename(project.root / "old")
    (project.root / ".claude/skills").symlink_to("../.agents/skills")
    project.approved("install")
    project.approved("uninstall", "--client", "claude")
    assert skills_in(project, ".agents/skills") == SKILLS


def test_a_link_that_leaves_the_project_is_skipped(project, tmp_path):
    outside = Sandbox(tmp_path / "dotfiles")
    outside.write("AGENTS.md", "Shared rules.\n")
    (project.root / "AGENTS.md").symlink_to(outside.root / "AGENTS.md")
    (project.root / ".claude").symlink_to(outside.root)
    found = notes(project.approved("install"))
    assert {("skipped", "AGENTS.md"), ("skipped", ".claude/settings.json")} <= set(found)
    assert outside.files() == {"AGENTS.md": b"Shared rules.\n"}
    assert skills_in(project, ".agents/skills") == SKILLS


def test_a_start_marker_with_no_end_is_refused(project):
    project.write("AGENTS.md", f"# Rules\n\n{START}\nMy own text.\n")
    before = project.files()
    assert "AGENTS.md" in project.run("install", code=2).err
    assert project.files() == before


def test_a_quoted_marker_is_not_a_marker(project):
    text = f"The block begins at `{START}`.\n\n```\n{START}\n```\n"
    project.write("AGENTS.md", text)
    project.approved("install")
    assert project.read("AGENTS.md") == f"{text}\n{START}\n{RULES}{END}\n"


def next_version(release):
    for path in (*release.glob("skills/*/SKILL.md"), release / "rules/workflow.md"):
        path.write_text(path.read_text("utf-8") + "\nNew advice.\n", "utf-8")


@pytest.mark.parametrize("whose", ["own", "edited"])
def test_a_users_skill_survives_install_upgrade_and_uninstall(project, release, whose):
    mine = b"---\r\nname: sdd-review\r\n---\r\nMine.\r\n"
    if whose == "edited":
        project.approved("install")
    project.write(REVIEW, mine)
    first = notes(project.approved("install")) if whose == "own" else notes(project.json("install"))
    assert (whose, REVIEW) in first
    next_version(release)
    assert (whose, REVIEW) in notes(project.approved("install"))
    assert "New advice." in project.read(".agents/skills/sdd-prd/SKILL.md")
    assert "New advice." in project.read("AGENTS.md")
    removal = notes(project.approved("uninstall"))
    assert whose == "own" or ("left", REVIEW) in removal
    assert project.outside_ledger() == {REVIEW: mine}


def test_an_edited_block_is_kept_and_so_is_text_around_a_block(project, release):
    project.approved("install", "--client", "gemini")
    edited = project.read("AGENTS.md").replace("Never approve", "Never, ever approve")
    project.write("AGENTS.md", edited)
    project.write("GEMINI.md", "# Ours\n\n" + project.read("GEMINI.md"))
    next_version(release)
    assert ("edited_block", "AGENTS.md") in notes(project.approved("install"))
    assert "New advice." in project.read("GEMINI.md")
    assert ("left_block", "AGENTS.md") in notes(project.approved("uninstall"))
    assert project.outside_ledger() == {"AGENTS.md": edited.encode(), "GEMINI.md": b"# Ours\n"}


def test_a_windows_checkout_is_no_edit(project, release):
    project.approved("install", "--client", "claude")
    for path, data in project.outside_ledger().items():
        project.write(path, data.replace(b"\n", b"\r\n"))
    assert project.json("install")["proposal"] is None
    next_version(release)
    project.approved("install")
    assert project.files()[REVIEW].endswith(b"\r\nNew advice.\r\n")
    project.approved("uninstall")
    assert project.outside_ledger() == {}


def test_a_file_that_is_no_longer_shipped(project, release):
    project.approved("install")
    project.write(REVIEW, "Mine.\n")
    for skill in ("sdd-review", "sdd-idea"):
        (release / "skills" / skill / "SKILL.md").unlink()
    assert ("left", REVIEW) in notes(project.approved("install"))
    assert project.read(REVIEW) == "Mine.\n"
    assert not (project.root / ".agents/skills/sdd-idea").exists()
    assert project.json("install")["proposal"] is None


def test_the_companion_replaces_the_workflow(project):
    project.approved("install")
    project.approved("install", "--companion")
    assert skills_in(project, ".agents/skills") == {"sdd-companion", "sdd-remember", "sdd-adopt"}
    assert "sdd-companion" in project.read("AGENTS.md") and "sdd-prd" not in project.read("AGENTS.md")
    assert project.json("install")["proposal"] is None


def test_the_installation_is_not_evidence_about_the_project(project):
    project.approved("install", "--client", "all")
    project.run("intelligence", "learn", "--all", code=0)
    assert project.read(".sdd/memory/learnings.jsonl") == ""


@pytest.mark.parametrize("text", ["<<<<<<< HEAD\n", "[]", '{"version": 1}', '{"version": 2}'])
@pytest.mark.parametrize("command", ["install", "uninstall", "doctor"])
def test_a_damaged_list_of_files_stops_everything(project, command, text):
    project.write(RECORD, text)
    assert RECORD in project.run(command, code=2).err


def test_one_more_rule_reaches_every_installed_client_and_outlives_an_uninstall(project):
    project.approved("install", "--client", "cursor,gemini")
    changed = files_for_block(Project(project.root), "lessons")
    for path, start in changed.items():
        text = project.read(path) if (project.root / path).exists() else start
        project.write(path, with_block(text, "lessons", "Deduplicate webhooks.").encode())
    assert set(changed) == {"AGENTS.md", "GEMINI.md", ".cursor/rules/sdd-lessons.mdc"}
    assert project.read(".cursor/rules/sdd-lessons.mdc").startswith("---\nalwaysApply: true\n---\n")
    assert project.json("install")["proposal"] is None
    project.approved("uninstall")
    assert set(project.outside_ledger()) == set(changed)
    assert all("Deduplicate" in project.read(path) and START not in project.read(path) for path in changed)


def test_it_speaks_portuguese(project):
    project.write("sdd.config.yaml", "language: pt-BR\n")
    result = project.run("install", "--client", "cline", code=3)
    assert "Instalar o sdd" in result.out and "nota: Cline" in result.err


def test_only_the_latest_install_waits(project):
    full = project.json("install", code=3)["proposal"]["id"]
    companion = project.json("install", "--companion", code=3)["proposal"]["id"]
    assert [item["id"] for item in project.json("approve", code=3)["waiting"]] == [companion]
    assert project.json("approve", full, "--yes", code=2)["error"]["code"] == "unknown_proposal"


def test_a_kits_own_skills_are_not_the_projects_procedures(project):
    for skill in ("speckit-plan", "openspec-apply-change", "gsd-plan-phase", "deploy"):
        project.write(f".claude/skills/{skill}/SKILL.md", "# Steps\n\n## Rules\n\n- Never skip the zebra.\n")
    assert list(Index(Project(project.root)).sources) == [".claude/skills/deploy/SKILL.md"]


@pytest.mark.parametrize(
    ("path", "text", "needs_own"),
    [
        ("CLAUDE.md", "See @AGENTS.md\n", False),
        (".claude/CLAUDE.md", "@../AGENTS.md\n", False),
        (".claude/CLAUDE.md", "@AGENTS.md\n", True),
        ("CLAUDE.md", "Write `@AGENTS.md` to import it.\n", True),
    ],
)
def test_claude_code_gets_the_rules_once(project, path, text, needs_own):
    project.write("AGENTS.md", "Be brief.\n")
    project.write(path, text)
    project.approved("install")
    assert (".claude/rules/sdd.md" in project.files()) == needs_own


def test_at_a_terminal_it_summarises_offers_the_diff_and_applies(project, monkeypatch):
    monkeypatch.setattr("sdd.cli.install.at_terminal", lambda: True)
    declined = project.run("install", "--client", "claude", stdin="\n", code=3)
    assert "Install sdd" in declined.err and "+++" not in declined.err and project.files() == {}
    accepted = project.run("install", "--client", "claude", stdin="d\ny\n", code=0)
    assert "+++ b/AGENTS.md" in accepted.err and "sdd-adopt" in accepted.err.splitlines()[-1]
    assert project.json("doctor")["notes"] == []
    assert project.json("approve")["waiting"] == []
