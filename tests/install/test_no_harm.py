"""After `install`, each client still does what it did before, and gets the rules."""

import json
import shutil
import subprocess

import pytest

from install.installing import END, RECORD, START, notes
from sdd.core.text import digest
from sdd.workflow.install.clients import CLIENTS

OURS = "Never approve unasked"
TEAMS = "- Never touch the zebra table.\n"
GEMINI = ".gemini/settings.json"


def start_note(project, client):
    call = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    return project.run("hook", "--client", client, stdin=call, code=0).out


@pytest.mark.parametrize(
    "client", [client for client in CLIENTS.values() if client.hooks], ids=lambda c: c.id
)
def test_a_hook_succeeds_for_someone_who_lacks_sdd(project, client, tmp_path):
    project.approved("install", "--client", client.id)
    for [entry] in json.loads(project.read(client.hooks[0].path))["hooks"].values():
        [action] = entry.get("hooks", [entry])
        line = [shutil.which("sh"), "-c", action["command"]]
        done = subprocess.run(line, env={"PATH": str(tmp_path)}, capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENT.md", "CONTEXT.md", "TEAM.md"])
def test_no_new_agents_md_hides_the_teams_own_file(project, name):
    project.write(".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n')
    project.write(name, TEAMS)
    project.approved("install", "--client", "all")
    assert not (project.root / "AGENTS.md").exists()
    assert project.read(name).startswith(TEAMS) and OURS in project.read(name)
    assert project.json("install")["proposal"] is None


def test_a_client_that_no_file_reaches_gets_the_rules_from_its_hook(project):
    project.write("CLAUDE.md", TEAMS)
    assert ("rules_by_hook", "CLAUDE.md") in notes(project.approved("install", "--client", "claude,codex"))
    assert OURS in start_note(project, "codex") and OURS not in start_note(project, "claude")
    assert ("rules_unread", "CLAUDE.md") in notes(project.approved("install", "--no-hooks"))


def test_rules_past_what_codex_reads_come_from_its_hook(project):
    project.write("AGENTS.md", TEAMS * 1200)
    project.approved("install", "--client", "codex")
    assert OURS in start_note(project, "codex")


@pytest.mark.parametrize(
    ("client", "path", "text", "holder"),
    [
        ("claude", "CLAUDE.local.md", TEAMS, ".claude/rules/sdd.md"),
        ("codex", "AGENTS.override.md", TEAMS, "AGENTS.override.md"),
        ("gemini", GEMINI, '{"context": {"fileName": "NOTES.md"}}', "NOTES.md"),
        ("gemini", GEMINI, '{"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}', "AGENTS.md"),
        ("codex", ".ruler/AGENTS.md", TEAMS, ".ruler/sdd.md"),
    ],
)
def test_the_rules_go_where_they_are_not_hidden_or_lost(project, client, path, text, holder):
    project.write(path, text)
    project.approved("install", "--client", client)
    holders = {name for name, data in project.outside_ledger().items() if START.encode() in data}
    assert holders == {"AGENTS.md", holder}


def test_a_rules_file_that_git_ignores_is_named(project):
    project.write(".gitignore", "/AGENTS.md\n.agents/\n")
    assert {("ignored", "AGENTS.md"), ("ignored", ".agents/skills")} <= set(
        notes(project.approved("install"))
    )


def test_what_an_earlier_release_took_away_is_reported_and_given_back(project):
    allowed, hook = "run_shell_command(sdd brief)", {"hooks": [{"command": "sdd hook --client gemini"}]}
    entries = [
        {"keys": ["tools", "allowed"], "value": allowed, "in_list": True},
        {"keys": ["hooks", "BeforeAgent"], "value": hook, "in_list": True},
    ]
    record = {
        "version": 1,
        "clients": ["gemini", "opencode"],
        "companion": False,
        "hooks": True,
        "mcp": False,
    }
    record["files"] = {}
    record["blocks"] = {"AGENTS.md": {"sha256": digest("Old rules."), "began_as": ""}}
    record["settings"] = {GEMINI: {"created": True, "entries": entries, "empty": {"": ""}}}
    project.write(RECORD, json.dumps(record))
    project.write(GEMINI, json.dumps({"tools": {"allowed": [allowed]}, "hooks": {"BeforeAgent": [hook]}}))
    project.write("AGENTS.md", f"{START}\nOld rules.\n{END}\n")
    project.write("CLAUDE.md", TEAMS)
    assert {("hides", "AGENTS.md"), ("denies_shell", GEMINI)} <= set(notes(project.json("doctor", code=1)))
    project.approved("install")
    settings = json.loads(project.read(GEMINI))
    assert settings.keys() == {"hooks"} and hook not in settings["hooks"]["BeforeAgent"]
    assert not (project.root / "AGENTS.md").exists()
    assert project.json("doctor")["passed"]


def test_hooks_that_were_never_declined_are_offered(project):
    project.approved("install", "--client", "claude", "--no-hooks")
    record = json.loads(project.read(RECORD))
    del record["no_hooks"]
    project.write(RECORD, json.dumps(record))
    assert project.json("doctor")["notes"] == []
    assert "sdd hook" in project.json("install", code=3)["proposal"]["diff"]


def test_promoted_lessons_that_keep_the_teams_file_hidden_are_reported(project):
    project.approved("install")
    lessons = "<!-- sdd:lessons:start -->\n- Use cents.\n<!-- sdd:lessons:end -->\n"
    project.write("AGENTS.md", project.read("AGENTS.md") + lessons)
    project.write("CLAUDE.md", TEAMS)
    assert ("lessons_hide", "AGENTS.md") in notes(project.json("doctor"))
