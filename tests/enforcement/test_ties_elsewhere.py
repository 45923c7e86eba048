"""The hook, `show`, packs and the summary use the ties of `why`, and the hook uses the rules."""

import json

import pytest

from code_records import record
from documents import adr


def hook(project, client, event, tool, **arguments):
    call = {"session_id": "s", "cwd": str(project.root), "hook_event_name": event}
    stdin = json.dumps(call | {"tool_name": tool, "tool_input": arguments})
    result = project.run("hook", "--client", client, stdin=stdin, code=0)
    assert not result.err
    return result.json["hookSpecificOutput"]["additionalContext"] if result.out else ""


def claude(project, tool="Edit", **arguments):
    return hook(project, "claude", "PreToolUse", tool, file_path="app/a.py", **arguments)


@pytest.fixture
def ruled(project):
    record(project)
    project.write("app/a.py", "import os\nimport redis\nx = 1\n")
    project.commit()
    return project


def test_the_hook_warns_of_each_edit_that_would_add_a_breach(ruled):
    ruled.run("intelligence", "learn", code=0)  # a session is remembered only where sdd is in use
    first = claude(ruled, old_string="x = 1", new_string="x = 2")
    assert "has a rule" in first and "breaks" not in first
    assert claude(ruled, old_string="x = 1", new_string="x = 3") == ""
    warning = claude(ruled, old_string="x = 1", new_string="x = 1\nfrom redis import Redis")
    assert '`app/a.py:4`: it imports "redis", which ADR-0007 forbids: "Never use Redis."' in warning
    assert claude(ruled, "Write", content="from redis import A  # sdd-allow ADR-7: agreed\n") == ""
    assert "`app/a.py:1`" in claude(ruled, "Write", content="from redis import A\n")


def test_the_hook_reads_a_patch(ruled):
    ruled.write("tools/c.py", "import redis\n")
    patch = (
        "*** Begin Patch\n*** Update File: app/a.py\n@@\n import os\n+import redis.x\n"
        "*** Add File: app/b.py\n+y = 1\n+import redis\n"
        "*** Update File: tools/c.py\n*** Move to: app/c.py\n*** End Patch\n"
    )
    warning = hook(ruled, "codex", "PreToolUse", "apply_patch", command=patch)
    places = [line.split("`")[1] for line in warning.split("\n") if "it imports" in line]
    assert places == ["app/a.py:2", "app/b.py:2", "app/c.py:1"]


def test_a_client_that_tells_after_the_edit_is_warned_too(ruled):
    ruled.write("app/a.py", ruled.read("app/a.py") + "import redis.x\n")
    warning = hook(ruled, "gemini", "AfterTool", "replace", file_path="app/a.py")
    assert "`app/a.py:4`" in warning and "`app/a.py:2`" not in warning


@pytest.fixture
def cited(project):
    """So many ADRs that a small pack cannot quote them all."""
    for number in range(3, 60):
        adr(project, f"{number:04}-other", f"Topic{number} follows policy{number}.")
    adr(project, "0001-money", "Amounts are whole cents.")
    adr(project, "0002-mail", "Letters wait in an outbox.")
    project.write("src/a.py", "# ADR-0001\n# ADR-0002\nx = 1\n")
    project.commit()
    return project


def test_show_lists_the_code_that_cites_a_decision(cited):
    assert cited.json("show", "ADR-2")["results"][0]["cited_in"] == [{"path": "src/a.py", "line": 2}]
    assert "Code that cites it: `src/a.py:2`" in cited.run("show", "ADR-2").out
    assert "Code that" not in cited.run("show", "ADR-3").out


def test_a_brief_binds_by_citation_and_only_suggests_a_guess(cited):
    binding = cited.run("brief", "Tidy up", "--path", "src/a.py", code=0).out.split("\n## ")[1]
    assert binding.startswith("Binding") and "whole cents" in binding and "outbox" in binding
    guessed = cited.run("brief", "Tidy up", "--path", "src/b.py", code=0).out
    assert "## Binding" not in guessed and "whole cents" in guessed.split("## May apply")[1]


@pytest.mark.parametrize(
    ("added", "first"), [("postLetters(outbox)", "outbox"), ("wholeCents(amounts)", "cents")]
)
def test_the_changed_lines_order_the_rules(cited, added, first):
    cited.run("new", "Tidy", code=0)
    cited.write("src/a.py", cited.read("src/a.py") + added + "\n")
    for text in (cited.run("brief", "--base", "HEAD").out, cited.pack("Tidy", "review", "--base", "HEAD")[0]):
        assert first in text.split("## Binding\n")[1].split("\n")[0]


def test_the_summary_says_why_each_decision_governs(cited):
    cited.write("src/a.py", cited.read("src/a.py") + "y = 2\n")
    summary = cited.run("check", "--base", "HEAD", "--format", "markdown", code=0).out
    assert "(the code cites it, line 2) → `src/a.py`" in summary


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_the_template_s_rule_counts_once_it_leaves_its_comment(project, language):
    project.run("init", "--language", language, code=0)
    path = project.json("adr", "new", "No module")["path"]
    text = project.read(path).replace("Proposed", "Accepted").replace("Proposta", "Aceita")
    project.write("src/a.py", "import MODULE\n")
    project.write(path, text)
    project.run("check", code=0)
    project.write(path, text.replace("```yaml", "-->\n\n```yaml").replace("```\n-->", "```"))
    assert "decision-broken" in project.run("check", code=1).out
