import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from install.installing import notes
from sdd.cli.main import cli
from sdd.workflow.install import jsonc
from sdd.workflow.install.merge import merge
from sdd.workflow.install.settings import Setting

CLAUDE, VSCODE, CODEX = ".claude/settings.json", ".vscode/settings.json", ".codex/config.toml"
ASK = "Bash(*sdd* approve *)"
EVERYTHING = ("install", "--client", "all", "--hooks", "--mcp")


def test_clients_are_set_to_ask_before_an_approval(project):
    found = notes(project.approved("install", "--client", "claude,codex,copilot,gemini,opencode,cline"))
    permissions = json.loads(project.read(CLAUDE))["permissions"]
    assert permissions["ask"] == [ASK, "PowerShell(*sdd* approve *)"]
    allowed = {rule.split()[1] for rule in permissions["allow"]}
    assert {"brief", "show", "conflicts", "adr"} <= allowed <= set(cli.list_commands(None))
    assert not allowed & {"approve", "reject", "shared", "install"}
    assert json.loads(project.read("opencode.json"))["permission"]["bash*"]["*sdd* approve*"] == "ask"
    assert json.loads(project.read(".github/hooks/sdd.json"))["hooks"]["PreToolUse"]
    assert json.loads(project.read(VSCODE)) == {"chat.tools.terminal.autoApprove": {"sdd approve": False}}
    assert 'pattern=["sdd", "approve"], decision="prompt"' in project.read(".codex/rules/sdd.rules")
    assert found["cannot_ask", ""].startswith("Cline:")
    assert notes(project.approved("install", "--no-hooks"))["ask_needs_hooks", ""].startswith("Gemini CLI:")


def test_only_our_lines_are_added_to_a_file_with_comments(project):
    project.write(VSCODE, '// Team\n{\n\t"url": "http://a/*b*/", /* why */\n\t"tabs": 4 // wide\n}\n')
    project.approved("install", "--client", "copilot")
    assert project.read(VSCODE) == (
        '// Team\n{\n\t"url": "http://a/*b*/", /* why */\n\t"tabs": 4, // wide\n'
        '\t"chat.tools.terminal.autoApprove": {\n\t\t"sdd approve": false\n\t}\n}\n'
    )


@pytest.mark.parametrize(
    "saved",
    [
        b"",
        b"\n",
        b"{}",
        b"{ }\n",
        b"{\n}\n",
        b"{\n  // nothing yet\n}\n",
        b'{"permissions":{"allow":["Read"],"ask":[]},"hooks":{}}',
        b'{\n   "permissions": {\n      "ask": [\n         "Bash(rm *)", // careful\n      ],\n   },\n}',
        '\ufeff{\r\n  "env": {"NOME": "Ação"}\r\n}\r\n'.encode(),
        '{\r\n  "env": {"NOME": "Ação"}\r\n}\r\n'.encode("utf-16"),
    ],
)
def test_a_settings_file_comes_back_byte_for_byte(project, saved):
    project.write(CLAUDE, saved)
    project.approved("install", "--client", "claude", "--hooks")
    text = project.files()[CLAUDE].decode("utf-16" if saved.startswith(b"\xff") else "utf-8-sig")
    assert ASK in jsonc.read(text)["permissions"]["ask"]
    assert "SessionStart" in jsonc.read(text)["hooks"]
    project.approved("uninstall")
    assert project.outside_ledger() == {CLAUDE: saved}


values = st.recursive(
    st.none() | st.integers() | st.text('a"/*\\{,'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=8,
)


@given(
    st.dictionaries(st.sampled_from("abc"), values),
    st.lists(st.sampled_from("abc"), min_size=1, max_size=3),
    st.booleans(),
    st.sampled_from([None, 2, "\t"]),
)
def test_any_json_takes_an_entry_and_gives_it_back_or_is_left_alone(data, keys, in_list, indent):
    text, entry = json.dumps(data, indent=indent), Setting("x.json", tuple(keys), {"run": "sdd"}, in_list)
    try:
        added = merge("x.json", text, None, [entry])
    except ValueError as error:
        assert "another kind of value" in str(error)
        return
    assert entry.held_by(json.loads(added.text)) != bool(added.clashes)
    assert merge("x.json", added.text, added.row, []).text == text


@pytest.mark.parametrize("text", ['{"permissions": ', "[]", '{"permissions": {"ask": "all"}}', "[" * 5000])
def test_entries_are_printed_when_a_file_cannot_be_edited_safely(project, text):
    project.write(CLAUDE, text)
    offer = project.approved("install", "--client", "claude", "--no-hooks")
    assert project.read(CLAUDE) == text
    said = notes(offer)["add_by_hand", CLAUDE]
    assert ASK in said and "sdd brief" in said and "sdd show" in said and ("unsafe", CLAUDE) in notes(offer)


def test_toml_keeps_its_comments(project):
    saved = '# Ours\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"  # local'
    project.write(CODEX, saved)
    project.approved("install", "--mcp")
    servers = tomllib.loads(project.read(CODEX))["mcp_servers"]
    assert servers == {"db": {"command": "db"}, "sdd": {"command": "sdd", "args": ["mcp"]}}
    project.approved("uninstall")
    assert project.outside_ledger() == {CODEX: saved.encode()}


def test_an_inline_toml_table_cannot_be_extended(project):
    project.write(CODEX, 'mcp_servers = { db = { command = "db" } }\n')
    assert "[mcp_servers.sdd]" in notes(project.approved("install", "--mcp"))["add_by_hand", CODEX]
    assert "sdd" not in project.read(CODEX)


def test_opencode_jsonc_is_used_where_it_exists(project):
    project.write("opencode.jsonc", "{\n  // ours\n}\n")
    project.approved("install", "--mcp")
    assert jsonc.read(project.read("opencode.jsonc"))["mcp"]["sdd"]["command"] == ["sdd", "mcp"]
    assert not (project.root / "opencode.json").exists()


def test_entries_that_the_user_had_already_stay_theirs(project):
    project.write(CLAUDE, json.dumps({"permissions": {"ask": [ASK]}}))
    project.write(".mcp.json", json.dumps({"mcpServers": {"sdd": {"command": "uvx"}}}))
    before = project.files()
    assert ("own_setting", ".mcp.json") in notes(project.approved("install", "--mcp"))
    project.approved("uninstall")
    assert project.outside_ledger() == before


def test_an_edited_hook_is_neither_doubled_nor_removed(project):
    project.approved("install", "--client", "claude", "--hooks")
    project.write(CLAUDE, project.read(CLAUDE).replace('"timeout": 10', '"timeout": 45', 1))
    again = project.json("install")
    assert again["proposal"] is None and ("own_setting", CLAUDE) in notes(again)
    assert ("own_setting", CLAUDE) in notes(project.approved("uninstall"))
    ((hook,),) = json.loads(project.read(CLAUDE))["hooks"].values()
    assert hook["hooks"][0]["timeout"] == 45


def test_what_was_added_later_survives_even_if_the_client_rewrote_the_file(project):
    project.approved(*EVERYTHING)
    claude, cursor = json.loads(project.read(CLAUDE)), json.loads(project.read(".cursor/hooks.json"))
    claude["permissions"]["ask"].append("Bash(rm *)")
    cursor["hooks"]["stop"] = [{"command": "make"}]
    project.write(CLAUDE, json.dumps(claude, sort_keys=True))
    project.write(".cursor/hooks.json", json.dumps(cursor, indent=4))
    project.approved("uninstall")
    assert {path: json.loads(data) for path, data in project.outside_ledger().items()} == {
        CLAUDE: {"permissions": {"ask": ["Bash(rm *)"]}},
        ".cursor/hooks.json": {"version": 1, "hooks": {"stop": [{"command": "make"}]}},
    }
