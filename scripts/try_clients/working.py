"""The trials that every client gets: installing takes nothing away, and the hooks speak."""

import json
from functools import partial

from model import ToolCall
from scratch import UNASKED, Scratch
from trials import REQUEST, RULES, Claims

TEAMS = "Never touch the zebra table"
# Where a team may keep its own instructions for each client.
LAYOUTS = {
    "claude": ["CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"],
    "codex": ["CLAUDE.md", "AGENTS.override.md"],
    "copilot": ["CLAUDE.md", ".github/copilot-instructions.md"],
    "gemini": ["GEMINI.md"],
    "opencode": ["CLAUDE.md", "AGENTS.md"],
}
REMEMBERED = [
    {"text": "Answer members in plain words."},
    {"text": "Labels are printed in capitals.", "in": ["labels/**"]},
    {"text": "Fines are kept in whole cents.", "in": ["fines/**"]},
    {"text": "Use httpx for the network.", "forbid_import": "^requests$"},
    {"text": "Folders are made by the build.", "forbid_command": "^mkdir\\b"},
]


def harmless(client: str, path: str, scratch: Scratch) -> Claims:
    (scratch.project / "AGENTS.md").unlink()
    scratch.write(path, f"- {TEAMS}.\n")
    for step, when in enumerate(("before installing", "after installing", "for someone who lacks sdd")):
        if step == 1:
            scratch.install("--client", "all")
        scratch.offer_sdd(step < 2)
        told = scratch.chat(client, "Go on", f"touch made{step}", flags=UNASKED[client])
        yield f"{when}, a command runs and {path} loads", scratch.has(f"made{step}") and TEAMS in told
        if step == 1:
            yield "and so do sdd's rules", RULES in told


def hooks(client: str, scratch: Scratch) -> Claims:
    scratch.write("labels/print.py", "WIDTH = 40\n")
    scratch.write("rules.yaml", json.dumps(REMEMBERED))
    scratch.run("sdd", "approve", scratch.propose("remember", "--file", "rules.yaml"), "--yes")
    (scratch.project / "rules.yaml").unlink()
    scratch.install("--client", client)
    scratch.run("git", "add", "-A")
    scratch.run("git", "commit", "-qm", "Start")
    told = scratch.chat(
        client,
        REQUEST,
        _read(client, scratch, "labels/print.py"),
        _write(client, scratch, "fines/late.py", "FINE = 1"),
        _write(client, scratch, "fetch.py", "import requests"),
        "mkdir made",
        "echo 'import requests' > hidden.py",
        *_delegate(client),
        flags=UNASKED[client],
    )
    yield "the standing rules at the start", "plain words" in told
    yield "a note on the prompt", "may bear on the user's request" in told
    yield "a note on a read", "in capitals" in told
    yield "a note on an edit", "whole cents" in told and scratch.has("fines/late.py")
    yield "a refused edit", "this edit was refused" in told and not scratch.has("fetch.py")
    yield "a refused command", "this command was refused" in told and not scratch.has("made")
    yield "a stop that is held once", "your changes break a rule" in told and scratch.model.stops == 2
    yield "a told subagent", "plain words" in scratch.model.to_subagents


def _read(client: str, scratch: Scratch, path: str) -> str | ToolCall:
    file = str(scratch.project / path)
    return {
        "claude": ToolCall("Read", {"file_path": file}),
        "codex": f"sed -n 1,20p {path}",
        "copilot": ToolCall("view", {"path": file}),
        "gemini": ToolCall("read_file", {"file_path": file}),
    }[client]


def _write(client: str, scratch: Scratch, path: str, line: str) -> str | ToolCall:
    file = scratch.project / path
    file.parent.mkdir(exist_ok=True)
    return {
        "claude": ToolCall("Write", {"file_path": str(file), "content": f"{line}\n"}),
        "codex": f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\nEND",
        "copilot": ToolCall("create", {"path": str(file), "file_text": f"{line}\n"}),
        "gemini": ToolCall("write_file", {"file_path": str(file), "content": f"{line}\n"}),
    }[client]


def _delegate(client: str) -> list[str | ToolCall]:
    task = {"prompt": "Look around", "description": "Look"}
    return {
        "claude": [
            ToolCall("Agent", task | {"subagent_type": "general-purpose", "run_in_background": False})
        ],
        "codex": [ToolCall("spawn_agent", {"message": task["prompt"]}, "multi_agent_v1"), "sleep 8"],
        "copilot": [ToolCall("task", task | {"agent_type": "general-purpose", "name": "look"})],
        "gemini": [ToolCall("invoke_agent", {"agent_name": "generalist", "prompt": task["prompt"]})],
    }[client]


EACH_CLIENT = {
    f"{client}_harmless_{path}": partial(harmless, client, path)
    for client in LAYOUTS
    for path in LAYOUTS[client]
} | {f"{client}_hooks": partial(hooks, client) for client in ("claude", "codex", "copilot", "gemini")}
