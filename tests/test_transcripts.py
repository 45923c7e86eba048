"""The README and the tutorial show real output."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from conftest import REPO


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (REPO / page).read_text("utf-8"), re.S)


def replay(page, project):
    """Run each `$` line in a shell. What follows it is its output, where `...` stands for any lines."""
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M)
    assert len(steps) >= 3
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for command, shown in steps:
        done = subprocess.run(
            command, shell=True, cwd=project.root, env=os.environ | {"PATH": path}, capture_output=True
        )
        pattern = "(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, done.stdout.decode()), (command, done.stdout.decode(), done.stderr)


def test_the_readme(project):
    project.write("app/client.py", "import httpx\n")
    project.commit()
    replay("README.md", project)
    call = {
        "hook_event_name": "PreToolUse",
        "session_id": "one",
        "transcript_path": "chat.jsonl",
        "cwd": str(project.root),
        "tool_name": "Write",
        "tool_input": {"file_path": str(project.root / "app/rates.py"), "content": "import requests\n"},
    }
    reply = project.spawn("hook", "--client", "claude", stdin=json.dumps(call)).json["hookSpecificOutput"]
    assert reply["permissionDecision"] == "deny"
    assert reply["permissionDecisionReason"].split() == blocks("README.md", "text")[0].split()
    project.write("app/rates.py", "import requests\n")
    project.run("check", "--base", "main", code=1)


def test_the_tutorial(toolshed):
    replay("docs/tutorial.md", toolshed)
