"""Each client's documented input, and the output that it documents."""

import json

import pytest

from conftest import Sandbox
from sdd.cli.hooks import calls
from sdd.core.knowledge import table
from sdd.workflow.install.clients import CLIENTS

SHELL = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command"}
BEFORE = {"claude": "PreToolUse", "codex": "PreToolUse", "gemini": "BeforeTool"}


def payload(project, client, event, session="s1", **fields):
    if client == "cursor":
        common = {"conversation_id": session, "workspace_roots": [str(project.root)], "cursor_version": "2.1"}
    else:
        common = {"session_id": session, "transcript_path": "/t.jsonl", "cwd": str(project.root)}
    return json.dumps({**common, "hook_event_name": event, **fields})


def call(project, client, event, flag=None, **fields):
    stdin = payload(project, client, event, **fields)
    result = project.run("hook", "--client", flag or client, stdin=stdin, code=0)
    assert not result.err
    return result.json if result.out else None


def shell(project, client, command):
    if client == "cursor":
        return call(project, client, "beforeShellExecution", command=command, cwd=str(project.root))
    return call(project, client, BEFORE[client], tool_name=SHELL[client], tool_input={"command": command})


def edit(project, path, **fields):
    arguments = {"file_path": str(project.root / path)}
    return call(project, "claude", "PreToolUse", tool_name="Edit", tool_input=arguments, **fields)


def context(reply, event):
    assert reply.keys() == {"hookSpecificOutput"}
    assert reply["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
    assert reply["hookSpecificOutput"]["hookEventName"] == event
    return reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "cursor"])
def test_a_session_starts_with_the_feature_and_its_next_step(shop, client):
    if client == "cursor":
        text = call(shop, client, "sessionStart")["additional_context"]
    else:
        text = context(call(shop, client, "SessionStart", source="startup"), "SessionStart")
    assert "Refunds" in text
    assert shop.json("next", "--name", "refunds")["command"] in text
    assert len(text.splitlines()) <= 5


def test_the_branch_chooses_among_features(shop):
    shop.run("new", "Gift cards", code=0)
    text = context(call(shop, "claude", "SessionStart"), "SessionStart")
    assert "active feature" not in text
    assert "docs/refunds" in text and "docs/gift-cards" in text
    shop.commit()
    shop.git("switch", "-qc", "feature/gift-cards")
    assert "active feature is Gift cards" in context(call(shop, "claude", "SessionStart"), "SessionStart")


def test_a_project_without_features_adds_nothing(project):
    assert call(project, "claude", "SessionStart") is None


def test_an_edit_gets_its_decisions_once_a_session(shop):
    text = context(edit(shop, "src/billing/invoice.py"), "PreToolUse")
    assert "whole cents" in text and "docs/adr/0001-money.md:8" in text
    assert edit(shop, "src/billing/invoice.py") is None
    assert edit(shop, "src/billing/new_file.py") is None  # the same decision governs it
    assert edit(shop, "src/billing/invoice.py", session="../../other")
    call(shop, "claude", "SessionStart", source="compact")
    assert edit(shop, "src/billing/invoice.py")


def test_an_edit_that_nothing_governs_adds_nothing(shop):
    assert edit(shop, "src/other.py") is None
    assert edit(shop, "../outside/src/billing/invoice.py") is None


def test_codex_names_its_files_in_a_patch(shop):
    patch = "*** Begin Patch\n*** Add File: a.txt\n+x\n*** Update File: src/billing/invoice.py\n*** End Patch"
    reply = call(shop, "codex", "PreToolUse", tool_name="apply_patch", tool_input={"command": patch})
    assert "whole cents" in context(reply, "PreToolUse")


def test_a_patch_that_mentions_approval_is_no_command(shop):
    patch = "*** Begin Patch\n*** Add File: a.txt\n+sdd approve x\n*** End Patch"
    assert call(shop, "codex", "PreToolUse", tool_name="apply_patch", tool_input={"command": patch}) is None


def test_gemini_takes_context_after_the_edit(shop):
    tool = {"tool_name": "replace", "tool_input": {"file_path": "src/billing/invoice.py"}}
    assert call(shop, "gemini", "BeforeTool", **tool) is None
    assert "whole cents" in context(call(shop, "gemini", "AfterTool", **tool), "AfterTool")


def test_context_stays_under_the_smallest_cap(project):
    decisions = "".join(f"- Regra {n} de `src/a.py`: {'ação longa ' * 200}\n" for n in range(40))
    project.write("docs/adr/0001-long.md", f"# Long\n\nStatus: Accepted\n\n## Decision\n{decisions}")
    assert 0 < len(context(edit(project, "src/a.py"), "PreToolUse").encode()) <= 2400


@pytest.mark.parametrize(("client", "decision"), [("claude", "ask"), ("codex", "deny")])
def test_approval_is_put_to_the_human_or_denied(project, client, decision):
    reply = shell(project, client, "uv run sdd approve x --yes")["hookSpecificOutput"]
    assert (reply["hookEventName"], reply["permissionDecision"]) == ("PreToolUse", decision)
    assert "sdd approve" in reply["permissionDecisionReason"]


@pytest.mark.parametrize("mode", ["auto", "bypassPermissions"])
def test_approval_is_denied_in_a_mode_that_may_not_ask(project, mode):
    tool = {"tool_name": "Bash", "tool_input": {"command": "sdd approve x --yes"}, "permission_mode": mode}
    assert call(project, "claude", "PreToolUse", **tool)["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_gemini_and_cursor_ask(project):
    gemini, cursor = shell(project, "gemini", "sdd approve x"), shell(project, "cursor", "sdd approve x")
    assert gemini["decision"] == "ask" and gemini["reason"]
    assert cursor["permission"] == "ask" and cursor["user_message"] and cursor["agent_message"]


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "cursor"])
def test_other_commands_are_left_to_the_client(project, client):
    assert shell(project, client, "rm -r build") is None
    assert not (project.root / ".sdd").exists()


def test_cursor_running_claude_codes_hooks_denies_unless_its_own_can_ask(project):
    tool = {"tool_name": "Shell", "tool_input": {"command": "sdd approve x"}}
    assert call(project, "cursor", "preToolUse", flag="claude", **tool)["permission"] == "deny"
    project.write(".cursor/hooks.json", json.dumps([setting.value for setting in CLIENTS["cursor"].hooks]))
    assert call(project, "cursor", "preToolUse", flag="claude", **tool) is None


@pytest.mark.parametrize(
    ("transcript", "decision"), [("/u/.claude/a.jsonl", "ask"), ("/u/.codex/a.jsonl", "deny"), (None, "deny")]
)
def test_an_unnamed_client_is_asked_only_if_it_surely_can(project, monkeypatch, transcript, decision):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    tool = {"tool_name": "Bash", "tool_input": {"command": "sdd approve x"}, "transcript_path": transcript}
    reply = project.run("hook", stdin=payload(project, "claude", "PreToolUse", **tool)).json
    assert reply["hookSpecificOutput"]["permissionDecision"] == decision


def test_a_broken_config_silences_notes_but_not_the_guard(shop):
    shop.write("sdd.config.yaml", "budget: [")
    result = shop.run("hook", stdin=payload(shop, "claude", "SessionStart"), code=0)
    assert not result.out and "sdd.config.yaml" in result.err
    assert shell(shop, "gemini", "sdd approve x")["decision"] == "ask"


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        ((), ""),
        ((), "not json"),
        ((), "[" * 100_000),
        ((), '{"hook_event_name": 3}'),
        ((), '{"hook_event_name": "Stop"}'),
        ((), '{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": "x", "cwd": {}}'),
        (("--client", "nobody"), "{}"),
        (("--json",), "{}"),
        (("--no-such-flag", "extra"), "{}"),
    ],
    ids=range(9),
)
def test_a_fault_never_blocks(project, args, stdin):
    result = project.run("hook", *args, stdin=stdin, code=0)
    assert not result.out or result.json.keys() == {"version", "error"}
    assert "bug" not in result.out + result.err


def test_the_project_is_the_one_that_the_call_names(shop, tmp_path):
    stdin = "\ufeff" + payload(shop, "cursor", "sessionStart")  # PowerShell adds the mark
    result = Sandbox(tmp_path / "elsewhere").spawn("hook", stdin=stdin)
    assert result.code == 0 and "Refunds" in result.json["additional_context"]


def test_the_reason_is_in_the_projects_language(project):
    project.write("sdd.config.yaml", "language: pt-BR\n")
    assert "aprovação" in shell(project, "gemini", "sdd approve x")["reason"]


@pytest.mark.parametrize("client", calls.CLIENTS)
def test_every_installed_event_and_tool_is_understood(client):
    for event, tools in table("clients")[client]["hooks"]["events"].items():
        for tool in tools.split("|"):
            sent = json.dumps({"hook_event_name": event, "tool_name": tool}).encode()
            assert calls.Call(sent, client, False, "").moment, (event, tool)


@pytest.mark.parametrize(
    ("client", "event"),
    [("claude", "UserPromptSubmit"), ("codex", "UserPromptSubmit"), ("gemini", "BeforeAgent")],
)
def test_a_prompt_brings_the_rules_that_bear_once(toolshed, client, event):
    prompt = "Move the holds and queues to Redis"
    text = context(call(toolshed, client, event, prompt=prompt), event)
    assert "Redis for queues" in text and "photos" not in text
    assert call(toolshed, client, event, prompt=prompt) is None
    assert call(toolshed, client, event, prompt=prompt, session="s2")
    assert call(toolshed, client, event, prompt="Thanks, go on", session="s3") is None


def test_a_prompt_s_note_keeps_to_600_tokens(project):
    for number in range(9):
        filler = " ".join(f"filler{number}x{n}" for n in range(45))
        project.write(
            f"docs/adr/000{number + 1}-x.md", f"---\nalways: true\n---\n## Decision\n\nKeep {filler}.\n"
        )
    text = context(call(project, "claude", "UserPromptSubmit", prompt="Hello there"), "UserPromptSubmit")
    assert 1500 < len(text.encode()) <= 2400
