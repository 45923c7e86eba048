"""The hook where it runs for every repository, and where the index is not ready."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest

from documents import adr
from sdd.index.cache import readiness

RULES = "Never approve unasked"
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Store money as a float, not whole cents"}
START = {"hook_event_name": "SessionStart"}


def hook(project, fields, *flags):
    stdin = json.dumps({"session_id": "s", **fields})
    result = project.run("hook", "--client", "claude", *flags, stdin=stdin, code=0)
    assert not result.err
    return result.out


def shell(command, tool="Bash"):
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}}


def test_nothing_is_written_where_sdd_is_not_used(project):
    adr(project, "0001-money", "Money is stored as whole cents, never as a float.")
    assert hook(project, START, "--plugin") == hook(project, PROMPT, "--plugin") == ""
    assert "whole cents" in hook(project, PROMPT)
    assert '"ask"' in hook(project, shell("sdd approve x", "PowerShell"), "--plugin")
    assert not (project.root / ".sdd").exists()


def test_a_plugin_brings_the_rules_unless_the_project_has_its_own(shop):
    assert RULES in hook(shop, START, "--plugin")
    shop.approved("install", "--companion", "--client", "claude", "--no-hooks")
    told = hook(shop, START, "--plugin")
    assert "Refunds" in told and RULES not in told


def test_a_plugin_repeats_no_note_of_the_projects_hook(shop, monkeypatch):
    shop.approved("install", "--client", "claude", "--hooks")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.root))
    assert hook(shop, START, "--plugin") == ""
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop.root / "src"))
    assert "Refunds" in hook(shop, START, "--plugin")


def test_a_plugin_allows_ordinary_commands_only(project):
    assert '"allow"' in hook(project, shell("sdd show ADR-1"), "--plugin")
    assert hook(project, shell("sdd shared sync"), "--plugin") == ""


def test_copilot_is_answered_in_its_own_form_and_once(project, monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    assert json.loads(hook(project, shell("sdd approve x")))["permissionDecision"] == "ask"
    project.approved("install", "--client", "copilot")
    assert hook(project, shell("sdd approve x")) == ""


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_large_cold_index_is_filled_in_the_background(shop, monkeypatch):
    for cache in shop.root.glob(".sdd/cache/*.sqlite"):
        cache.unlink()
    monkeypatch.setattr(readiness, "MUCH_TO_READ", 10)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    assert hook(shop, PROMPT) == ""
    assert started[-1].wait() == 0
    assert "whole cents" in hook(shop, PROMPT)


def test_a_hook_does_not_wait_for_another_writer(shop):
    assert "Refunds" in hook(shop, START)
    [cache] = shop.root.glob(".sdd/cache/*.sqlite")
    with closing(sqlite3.connect(cache, isolation_level=None)) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert hook(shop, START) == ""
    assert "Refunds" in hook(shop, START)
