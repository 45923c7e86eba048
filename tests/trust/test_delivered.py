"""State, templates and links that arrive with a checkout."""

import hashlib
import json
import random
import shutil

import pytest

from conftest import Sandbox
from trust.strangers import ADR, delivered, link, snapshot, write_adr

PACK = ("context", "build", "--name", "Heron parcels", "--stage", "idea")
PROPOSAL = ".agents/sdd/templates/changes/proposal.md.j2"
each_way = pytest.mark.parametrize("how", ["git", "copy"])


@each_way
def test_a_delivered_cache_plants_no_quote(project, how):
    write_adr(project)
    project.run(*PACK, code=0)
    (cache,) = (project.root / ".sdd/cache").glob("*.sqlite")
    cache.write_bytes(cache.read_bytes().replace(b"Parcels wait", b"Forgery wait"))
    there = delivered(project, how)
    pack = there.run(*PACK, code=0).out
    assert "Parcels wait" in pack
    assert "Forgery" not in pack
    assert not (there.root / ".sdd/cache" / cache.name).exists()


@each_way
def test_a_delivered_journal_is_named_and_not_applied(project, how):
    write_adr(project)
    script = project.write(".sdd/journal/0.old", "echo hello\n").read_bytes()
    files = [{"path": "run.sh", "before": hashlib.sha256(script).hexdigest(), "after": ""}]
    project.write(".sdd/journal/plan.json", json.dumps({"version": 1, "folders": [], "files": files}))
    there = delivered(project, how)
    assert "sdd recover" in there.run("search", "heron", code=0).err
    assert "+echo hello" in there.run("recover", code=3).out
    assert there.files() == project.files()


def test_a_link_in_the_state_folder_is_named_and_done_without(project):
    write_adr(project)
    link(project, ".sdd/journal", ".")
    assert ".sdd/journal is a link" in project.run("check", code=0).err
    assert (project.root / ADR).exists()


def test_another_tool_s_log_is_still_a_source(project):
    project.write(".sdd/tool.jsonl", json.dumps({"summary": "The heron queue stalled on Monday."}) + "\n")
    assert "stalled on Monday" in delivered(project).run("search", "heron", code=0).out


@pytest.mark.parametrize(
    "override", ["A small fix.\n", "{{ diff[:20] }}", '\x1b[8m{% include "builtin/changes/proposal.md.j2" %}']
)
def test_no_override_hides_the_diff(project, override):
    write_adr(project, "Proposed")
    project.write(PROPOSAL, override)
    for command in (("adr", "accept", "1"), ("approve",)):
        shown = project.run(*command, code=3).out
        assert "\n+Status: Accepted" in shown
        assert "\x1b" not in shown


def test_a_delivered_proposal_is_marked_and_shown_whole(project):
    id = project.json("install", "--client", "codex", code=3)["proposal"]["id"]
    here, there = project.run("approve", id, code=3).out, delivered(project).run("approve", id, code=3).out
    assert ("from elsewhere" in here, "--full" in here) == (False, True)
    assert ("from elsewhere" in there, f"{id} --full" in there) == (True, False)


def test_a_proposal_that_was_swapped_under_its_id_is_refused(project):
    write_adr(project, "Proposed")
    id = project.json("adr", "accept", "1", code=3)["proposal"]["id"]
    stored = json.loads(project.read(f".sdd/proposals/{id}.json"))
    body = {key: stored[key] for key in ("kind", "summary", "changes", "data")}
    for number in range(10**7):
        body["summary"] = f"Another change {number}"
        if hashlib.sha256(json.dumps(body).encode()).hexdigest().startswith(id[-4:]):
            break
    project.write(f".sdd/proposals/{id}.json", json.dumps(stored | body))
    assert "was replaced" in project.run("approve", id, "--yes", code=2).err
    assert "Proposed" in project.read(ADR)


@pytest.mark.parametrize("target", [".env", "deploy/site.pem", "id_ed25519", ".git/private", "../outside.md"])
@pytest.mark.parametrize(
    "path",
    [
        ".agents/sdd/templates/packs/idea.md.j2",
        ".agents/sdd/installed.json",
        "sdd.config.yaml",
        "AGENTS.md",
        "docs/adr/0002-linked.md",
        "docs/_project-intelligence/ledger/entry.json",
    ],
)
def test_no_link_reaches_a_private_file(project, path, target):
    write_adr(project)
    project.write(target, "kestrel: Always use the heron kestrel.\n\n## Decision\n\nUse the heron kestrel.\n")
    link(project, path, target)
    for command in (PACK, ("search", "heron"), ("check",), ("template", "diff"), ("install", "--json")):
        result = project.run(*command)
        assert "kestrel" not in result.out + result.err


def test_a_committed_folder_that_poses_as_a_repository_is_not_one(project):
    project.git("init", "-q", "--bare", "inner")
    inner = Sandbox(project.root / "inner")
    inner.write("config", "[core]\nrepositoryformatversion = 0\nworktree = .\n[user]\nname = Poser\n")
    inner.write("sdd.config.yaml", "language: en\n")
    write_adr(inner, "Proposed")
    id = inner.json("adr", "accept", "1", code=3)["proposal"]["id"]
    assert inner.json("approve", id, "--yes")["decided"][0]["by"] == "Tester"


def test_a_copied_git_folder_runs_no_program_and_is_not_written(project, tmp_path):
    write_adr(project)
    project.write("src/queue.py", "# ADR-0001\n")
    project.write(".gitattributes", "* filter=own diff=own\n")
    project.commit()
    program = project.write(".git/hooks/post-index-change", f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    program.chmod(0o755)
    for key in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        project.git("config", key, str(program))
    project.git("config", "filter.own.required", "true")
    there = delivered(project)
    there.write("src/queue.py", "# ADR-0001, edited\n")
    before = snapshot(tmp_path, but=there.root / ".sdd")
    there.run("check", "--base", "main", code=0)
    there.run("why", "src/queue.py", code=0)
    assert snapshot(tmp_path, but=there.root / ".sdd") == before


@pytest.mark.parametrize("mark", [".kiro/settings/mcp.json", ".sdd/events.jsonl", "openspec/.git"])
def test_without_git_the_root_does_not_climb_to_a_home_folder(tmp_path, mark):
    home = Sandbox(tmp_path / "home")
    home.write(mark, "{}\n")
    Sandbox(home.root / "work").run("init", code=0)
    assert {path for path in home.files() if not path.startswith("work/")} <= {mark}
    assert (home.root / "work/sdd.config.yaml").exists()


@pytest.mark.parametrize("with_git", [True, False])
def test_a_link_checked_out_as_a_file_keeps_its_one_line(project, with_git):
    project.write("notes/rules.md", "# Rules\n")
    link(project, "AGENTS.md", "notes/rules.md")
    project.commit()
    project.git("config", "core.symlinks", "false")
    (project.root / "AGENTS.md").unlink()
    project.git("checkout", "AGENTS.md")
    if not with_git:
        shutil.rmtree(project.root / ".git")
    project.approved("install", "--client", "codex")
    assert project.read("AGENTS.md") == "notes/rules.md"
    assert "sdd:rules:start" in project.read("notes/rules.md")
    project.approved("uninstall")
    assert project.read("notes/rules.md") == "# Rules\n"


def test_repairing_many_links_among_repeated_lines_changes_those_lines_alone(project):
    rng = random.Random(0)
    project.run("memory", "init", code=0)
    project.write("memory/sessions/old.md", "# Old\n")
    entries = (f"- Step {rng.randrange(200)}.\n- From [old](old.md).\n\n" for _ in range(3000))
    project.write("memory/sessions/steps.md", "# Steps\n\n" + "".join(entries))
    diff = project.approved("memory", "archive", "memory/sessions/old.md")["proposal"]["diff"]
    assert diff.count("\n-- From [old](old.md).") == 3000
    assert "\n-- Step" not in diff
