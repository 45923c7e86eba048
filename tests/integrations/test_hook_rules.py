"""Rules at the moment of a read, an edit, a command and a stop."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from sdd.cli.hooks import watch
from sdd.index.cache import readiness

RULES = [
    {"text": "Answer members in plain words."},
    {"text": "Labels are printed in capitals.", "in": ["labels/**"]},
    {"text": "Use httpx for the network.", "why": "It has timeouts.", "forbid_import": "^requests$"},
    {"text": "Packages come from pnpm.", "forbid_command": "^(npm|yarn) install"},
]
BAD = "import requests"
PATCH = f"*** Begin Patch\n*** Update File: app.py\n@@\n import os\n+{BAD}\n*** End Patch\n"
REPLACEMENT = {"old_string": "import os", "new_string": f"import os\n{BAD}"}
CAMEL_CASE = {"filePath": "app.py", "oldString": "import os", "newString": BAD}


@pytest.fixture
def ruled(project):
    project.write("app.py", "import os\n")
    project.write("old.py", f"{BAD}\nx = 1\n")
    project.write("labels/print.py", "WIDTH = 40\n")
    project.approved("remember", "--file", "-", stdin=json.dumps(RULES))
    project.commit()
    return project


def hook(project, event, client="claude", **fields):
    sent = {"hook_event_name": event, "session_id": "s", "transcript_path": "t", **fields}
    result = project.run("hook", "--client", client, stdin=json.dumps(sent), code=0)
    assert not result.err
    return result.out


def tool(project, name, arguments, client="claude", event="PreToolUse", **fields):
    return hook(project, event, client, tool_name=name, tool_input=arguments, **fields)


def is_refused(project, command):
    return '"deny"' in tool(project, "Bash", {"command": command})


@pytest.mark.parametrize(
    ("client", "event", "name", "arguments"),
    [
        ("claude", "PreToolUse", "Write", {"file_path": "new/a.py", "content": BAD}),
        ("claude", "PreToolUse", "Edit", {"file_path": "app.py", **REPLACEMENT}),
        ("claude", "PreToolUse", "MultiEdit", {"file_path": "app.py", "edits": [{}, REPLACEMENT]}),
        ("codex", "PreToolUse", "apply_patch", {"command": PATCH}),
        ("copilot", "PreToolUse", "Edit", PATCH),
        ("copilot", "PreToolUse", "Edit", {"path": "app.py", "old_str": "import os", "new_str": BAD}),
        ("copilot", "PreToolUse", "apply_patch", {"input": PATCH}),
        ("copilot", "PreToolUse", "replace_string_in_file", CAMEL_CASE),
        ("copilot", "PreToolUse", "multi_replace_string_in_file", {"replacements": [CAMEL_CASE]}),
        ("copilot", "PreToolUse", "insert_edit_into_file", {"filePath": "app.py", "code": BAD}),
        ("gemini", "BeforeTool", "replace", {"file_path": "app.py", **REPLACEMENT}),
        ("cursor", "preToolUse", "Write", {"file_path": "app.py", "content": BAD}),
    ],
)
def test_every_editing_tool_is_refused_a_breach(ruled, client, event, name, arguments):
    reply = tool(ruled, name, arguments, client, event)
    assert all(part in reply for part in ('"deny"', "Use httpx", "It has timeouts", "sdd-allow"))


@pytest.mark.parametrize(
    "arguments",
    [
        {"content": f"{BAD}\nx = 2\n"},
        {"old_string": f"{BAD}\nx = 1", "new_string": f"{BAD}\nx = 2"},
        {"old_string": f"{BAD}\nx  = 1", "new_string": f"{BAD}\nx = 2"},
    ],
)
def test_only_added_lines_count(ruled, arguments):
    assert '"deny"' not in tool(ruled, "Edit", {"file_path": "old.py", **arguments})


def test_a_refusal_quotes_a_remembered_rule_with_its_reason(ruled):
    reply = json.loads(tool(ruled, "Write", {"file_path": "a.py", "content": BAD}))["hookSpecificOutput"]
    said = 'which a rule forbids: "Use httpx for the network. Why: It has timeouts." (memory/rules/'
    assert said in reply["permissionDecisionReason"]


@pytest.mark.parametrize(("cell", "refused"), [("code", True), ("markdown", False)])
def test_a_new_cell_of_a_notebook_is_judged_as_its_kind(ruled, cell, refused):
    ruled.write("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": ["x = 1"]}]}, indent=1))
    arguments = {"notebook_path": "a.ipynb", "cell_type": cell, "new_source": f"# load\n{BAD}\n"}
    assert ('"deny"' in tool(ruled, "NotebookEdit", arguments)) is refused


def test_a_patch_that_moves_a_breach_under_a_rule_is_refused(ruled):
    ruled.write("vendor/a.py", BAD)
    patch = "*** Begin Patch\n*** Update File: vendor/a.py\n*** Move to: a.py\n*** End Patch\n"
    assert '"deny"' in tool(ruled, "apply_patch", {"command": patch}, "codex")


def test_the_project_is_found_from_the_file(ruled, tmp_path):
    ruled.git("worktree", "add", "-q", str(tmp_path / "tree"))
    ruled.write("../tree/sdd.config.yaml", "")
    ruled.git("init", "-q", "vendor")
    for file, refused in ((tmp_path / "tree/a.py", True), ("vendor/a.py", False), (tmp_path / "a.py", False)):
        assert ('"deny"' in tool(ruled, "Write", {"file_path": str(file), "content": BAD})) == refused
    assert not (tmp_path / ".sdd").exists() and not (ruled.root / "vendor/.sdd").exists()


def test_rules_are_enforced_while_the_index_is_filled(ruled, monkeypatch):
    monkeypatch.setattr(readiness, "make_ready", lambda project: False)
    assert hook(ruled, "SessionStart") == ""
    assert '"deny"' in tool(ruled, "Write", {"file_path": "a.py", "content": BAD})
    assert is_refused(ruled, "npm install")
    monkeypatch.undo()
    assert "plain words" in hook(ruled, "UserPromptSubmit", prompt="Go on")


def test_a_command_is_refused_but_not_its_mention(ruled):
    for _ in ("before the words are saved", "and after"):
        assert is_refused(ruled, "cd web && y'ar'n install left-pad")
        assert not is_refused(ruled, "grep -r 'npm install' docs")
        assert not is_refused(ruled, "pnpm test")


def test_a_new_changed_or_deleted_rule_holds_for_the_next_command(ruled):
    assert not is_refused(ruled, "make deploy")
    ruled.approved("remember", "Only CI deploys.", "--forbid-command", "^make deploy")
    assert is_refused(ruled, "make deploy") and not is_refused(ruled, "just ship")
    [file] = ruled.root.glob("memory/rules/only-ci*")
    file.write_text(file.read_text().replace("make deploy", "just ship"))
    assert is_refused(ruled, "just ship")
    file.unlink()
    assert not is_refused(ruled, "just ship")


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("^a|zebra", "a b"),
        ("^rm( -rf)? cache", "rm cache"),
        ("(?i)^DROPDB", "dropdb x"),
        ("^[[:alpha:]xyz]+ -f", "rm -f"),
        ("^gems? add", "gem add x"),
        ("^git push(?! --dry-run)", "git push"),
    ],
)
def test_the_saved_words_never_hide_a_match(project, pattern, command):
    project.approved("remember", "Do not.", "--forbid-command", pattern)
    assert not is_refused(project, "true") and watch.saved_words(str(project.root)) is not None
    assert is_refused(project, command)


@pytest.mark.parametrize("planted", ["[]", '{"folder": "ROOT", "words": [], "paths": [], "stamps": []}'])
def test_planted_words_are_not_believed(ruled, planted):
    ruled.write(f".sdd/{watch.FILE}", planted.replace("ROOT", ruled.root.as_posix()))
    assert is_refused(ruled, "npm install")


def test_an_ordinary_command_loads_no_engine(ruled):
    sent = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "pnpm test"}}
    line = [sys.executable, "-X", "importtime", "-m", "sdd", "hook", "--client", "claude"]
    first, second = (
        subprocess.run(line, cwd=ruled.root, input=json.dumps(sent), capture_output=True, text=True).stderr
        for _ in range(2)
    )
    assert "sdd.core.project" in first and "sdd.core.project" not in second and "click" not in second


def test_a_breach_left_in_the_tree_holds_the_stop_once(ruled):
    ruled.write("theirs.py", BAD)
    hook(ruled, "SessionStart", source="startup")
    assert hook(ruled, "Stop") == ""
    ruled.write("mine.py", BAD)
    hook(ruled, "SessionStart", source="compact")
    assert hook(ruled, "Stop", stop_hook_active=True) == ""
    reply = json.loads(hook(ruled, "Stop"))
    assert reply["decision"] == "block" and "mine.py:1" in reply["reason"] and "theirs" not in reply["reason"]
    ruled.write("mine.py", f"import os\n{BAD}")
    assert hook(ruled, "Stop") == ""
    assert "mine.py" in json.loads(hook(ruled, "stop", "cursor", session_id="other"))["followup_message"]


@pytest.mark.parametrize("has_commits", [True, False])
@pytest.mark.parametrize("commits", [True, False])
def test_the_stop_looks_at_all_that_the_session_wrote(project, has_commits, commits):
    project.write("theirs.py", BAD)
    project.approved("remember", "--file", "-", stdin=json.dumps(RULES))
    if has_commits:
        project.commit()
    hook(project, "SessionStart", source="startup")
    project.write("mine.py", BAD)
    if commits:
        project.commit()
    reason = json.loads(hook(project, "Stop"))["reason"]
    assert "mine.py:1" in reason and "theirs" not in reason
    assert hook(project, "Stop") == ""


@pytest.mark.parametrize("parser", [None, SimpleNamespace(parse=lambda pattern: [("LITERAL", "a", "b")])])
def test_a_changed_parser_of_patterns_leaves_every_command_to_the_full_check(ruled, monkeypatch, parser):
    monkeypatch.setattr(watch, "re", SimpleNamespace(search=re.search, _parser=parser))
    assert not is_refused(ruled, "true") and not watch.is_unwatched(str(ruled.root), "true")
    assert is_refused(ruled, "npm install")


def test_standing_rules_reach_a_session_and_each_subagent(ruled):
    for event, fields in (("SessionStart", {"source": "compact"}), ("SubagentStart", {"agent_id": "a"})):
        told = hook(ruled, event, **fields)
        assert "plain words" in told and "capitals" not in told
    sent = json.loads(tool(ruled, "invoke_agent", {"prompt": "Look"}, "gemini", "BeforeTool"))
    assert sent["hookSpecificOutput"]["tool_input"]["prompt"].startswith("Look\n\nsdd: ")


def test_after_compaction_they_go_with_the_next_note(ruled):
    hook(ruled, "SessionStart", "copilot")
    assert "plain words" not in hook(ruled, "UserPromptSubmit", "copilot", prompt="Go on")
    assert hook(ruled, "PreCompact", "copilot") == ""
    assert "plain words" in tool(ruled, "Read", {"path": "app.py"}, "copilot")
    assert hook(ruled, "UserPromptSubmit", "copilot", prompt="Go on") == ""


def test_many_standing_rules_keep_to_600_tokens_and_are_counted(project):
    for number in range(300):
        project.write(f"memory/rules/rule-{number}.md", f"Keep shelf number {number} tidy and labelled.\n")
    text = json.loads(hook(project, "SessionStart"))["hookSpecificOutput"]["additionalContext"]
    assert 2200 < len(text.encode()) <= 2400
    assert f"{300 - text.count('Keep shelf')} more" in text


def test_a_scoped_rule_arrives_once_for_each_agent_on_a_read_or_a_creation(ruled):
    read = {"file_path": "labels/print.py"}
    assert "capitals" not in tool(ruled, "Read", {"file_path": "app.py"})
    assert "capitals" in tool(ruled, "Read", read)
    assert tool(ruled, "Read", read) == ""
    assert "capitals" in tool(
        ruled, "Write", {"file_path": "labels/new.py", "content": "x = 1"}, agent_id="a"
    )
    assert "capitals" in tool(
        ruled, "Bash", {"command": "sed -n 1,9p labels/print.py"}, "codex", agent_id="b"
    )
    assert tool(ruled, "read_file", read, "gemini", "BeforeTool", session_id="g") == ""
    assert "capitals" in tool(ruled, "read_file", read, "gemini", "AfterTool", session_id="g")


@pytest.mark.parametrize("fault", ["threading.Event().wait()", "1 / 0"])
def test_a_hook_that_hangs_or_crashes_lets_the_work_go_on(project, fault):
    program = f"""
import threading
from sdd.__main__ import run
from sdd.cli.hooks import answer, entry
entry.DEADLINE_SECONDS = 1
answer.answer = lambda call: {fault}
run()
"""
    line = [sys.executable, "-c", program, "hook", "--client", "claude"]
    done = subprocess.run(line, cwd=project.root, input=b'{"hook_event_name": "Stop"}', capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"") and b"Traceback" not in done.stderr


def test_a_patch_that_the_shell_applies_is_refused_too(ruled):
    tool(ruled, "Bash", {"command": "ls"}, "codex")  # from now on, a plain command is not looked into
    assert '"deny"' in tool(ruled, "Bash", {"command": f"apply_patch <<'END'\n{PATCH}\nEND"}, "codex")
