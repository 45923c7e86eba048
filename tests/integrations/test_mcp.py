"""The server as a real subprocess, driven by the SDK's own client."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ListRootsResult, Root

from conftest import REPO, Sandbox
from documents import adr

# Runs the CLI as it would run with the extra absent and with no network.
BARE = """
import sys
sys.modules["mcp"] = None
def forbid(event, args):
    if event.startswith("socket."):
        sys.stderr.write(f"forbidden: {event}")
        raise SystemExit(99)
sys.addaudithook(forbid)
if sys.argv[1] == "open-a-socket":
    import socket
    socket.socket()
from sdd.__main__ import run
run()
"""


def talk(project, conversation, **options):
    server = StdioServerParameters(
        command=sys.executable, args=["-P", "-m", "sdd", "mcp"], cwd=project.root, env=dict(os.environ)
    )

    async def session():
        with anyio.fail_after(300):
            async with Client(server, **options) as client:
                await conversation(client)

    anyio.run(session)


async def said(client, tool, error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == error, result
    return result.content[0].text


def bare(project, *args):
    command = [sys.executable, "-c", BARE, *args]
    return subprocess.run(
        command, cwd=project.root, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )


def test_each_tool_answers_as_its_command_does(shop):
    calls = [
        (
            "brief",
            {"task": "Prices", "terms": "cents", "paths": ["a.py", "b.py"]},
            "brief Prices --terms cents --path a.py --path b.py",
        ),
        ("show", {"refs": ["ADR-1"]}, "show ADR-1"),
        ("pack", {"stage": "prd", "name": "refunds"}, "context build --stage prd --name refunds"),
        ("search", {"query": "cents", "type": "decision"}, "search cents --type decision"),
        ("why", {"paths": ["src/billing/invoice.py"]}, "why src/billing/invoice.py"),
        ("rules", {}, "rules"),
        ("next", {"name": "refunds"}, "next --name refunds"),
        ("check", {}, "check"),
        ("health", {}, "intelligence health"),
    ]

    async def conversation(client):
        assert [tool.name for tool in (await client.list_tools()).tools] == [name for name, _, _ in calls]
        for name, arguments, command in calls:
            answer, printed = await said(client, name, **arguments), shop.run(*command.split()).out
            assert printed and answer.startswith(printed)

    talk(shop, conversation)


def test_tools_read_todays_files_and_report_bad_input(shop):
    shop.write("json.py", "raise SystemExit('a file of the project was run')\n")

    async def conversation(client):
        assert "Nothing found" in await said(client, "search", query="--outbox")
        adr(shop, "0001-outbox", "Use an outbox.", title="Outbox")
        assert "docs/adr/0001-outbox.md" in await said(client, "search", query="--outbox")
        assert "adr-number-duplicate" in await said(client, "check")
        assert "refunds" in await said(client, "next", error=True, name="refnds")
        assert "techspec" in await said(client, "pack", error=True, stage="nope")
        assert "outside the project" in await said(client, "why", error=True, paths=["../x"])
        await said(client, "search", error=True, query="a\0b")

    talk(shop, conversation, mode="legacy")


def test_nothing_approves(shop):
    proposal = shop.json("install", "--client", "claude", "--mcp", code=3)["proposal"]
    before = shop.files()

    async def conversation(client):
        await said(client, "approve", error=True, id=proposal["id"])
        await said(client, "next", error=True, name=f"x approve {proposal['id']} --yes")

    talk(shop, conversation)
    assert shop.files() == before
    shop.run("approve", proposal["id"], "--yes", code=0)
    assert json.loads(shop.read(".mcp.json")) == {"mcpServers": {"sdd": {"command": "sdd", "args": ["mcp"]}}}


def test_the_skills_are_prompts(project):
    skills = sorted(
        path.parent.name for path in [*REPO.glob("skills/*/SKILL.md"), *REPO.glob("companion/*/*/SKILL.md")]
    )

    async def conversation(client):
        prompts = (await client.list_prompts()).prompts
        assert [prompt.name for prompt in prompts] == skills
        assert all(prompt.description for prompt in prompts)
        text = (await client.get_prompt("sdd-review", {"request": "Refunds"})).messages[0].content.text
        assert "--stage review" in text and text.endswith("Refunds")
        assert "name: sdd-review" not in text

    talk(project, conversation)


def test_without_the_extra_the_command_says_how_to_get_it(project):
    done = bare(project, "mcp")
    assert done.returncode == 2
    assert "sdd-pil[mcp]" in done.stderr and "Traceback" not in done.stderr


def test_the_main_job_needs_neither_the_extra_nor_a_socket(shop):
    assert bare(shop, "open-a-socket").returncode == 99
    for command in ("intelligence learn --all", "search cents", "check", "--help"):
        done = bare(shop, *command.split())
        assert done.returncode == 0, done.stderr
    done = bare(shop, "context", "build", "--name", "refunds", "--stage", "prd", "--about", "money in cents")
    assert done.returncode == 0 and "whole cents" in done.stdout, done.stderr


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_server_started_elsewhere_follows_the_clients_roots(shop, tmp_path, mode):
    async def roots(_context):
        return ListRootsResult(roots=[Root(uri=shop.root.as_uri())])

    async def conversation(client):
        assert "whole cents" in await said(client, "search", query="money")

    talk(Sandbox(tmp_path / "elsewhere"), conversation, list_roots_callback=roots, mode=mode)


def test_a_folder_that_is_no_project_is_an_error(tmp_path):
    elsewhere = Sandbox(tmp_path / "elsewhere")

    async def conversation(client):
        assert "sdd -C DIR mcp" in await said(client, "search", error=True, query="money")
        assert not list(elsewhere.root.iterdir())
        adr(elsewhere, "0001-money", "Money is stored as whole cents.")
        assert "whole cents" in await said(client, "search", query="money")

    talk(elsewhere, conversation)
