"""What a proposal's text shows in full, and what it gives as one line."""

from sdd.changes.edits import Move, Write
from sdd.changes.proposals import propose
from sdd.core.project import Project

SKILL = ".agents/skills/sdd/SKILL.md"


def test_installing_lists_its_own_text_and_shows_edits_and_settings(project):
    project.write("AGENTS.md", "# Ours\n")
    command = ("install", "--client", "claude", "--hooks")
    shown = project.run(*command, code=3).out
    proposal = project.json(*command, code=3)["proposal"]
    listing, diff = shown.split("diff --git", 1)
    assert f"* {SKILL}: new, " in listing and f"a copy of {SKILL}" in listing
    assert "diff --git a/.agents" not in shown and "diff --git a/.claude/skills" not in shown
    assert "+<!-- sdd:rules:start -->" in diff and "+++ b/.claude/settings.json" in diff

    assert f"sdd approve {proposal['id']} --full" in listing
    assert f"+++ b/{SKILL}" in proposal["diff"]
    assert proposal["diff"] in project.run("approve", proposal["id"], "--full", code=3).out

    project.run("approve", proposal["id"], "--yes", code=0)
    shown = project.run("uninstall", code=3).out
    assert f"* {SKILL}: removed, " in shown and f"--- a/{SKILL}" not in shown


def test_other_proposals_show_new_text_once_however_long(project):
    project.write("note.md", "A note.\n")
    text = "".join(f"- Lesson {number}.\n" for number in range(200))
    edits = [Write("a.md", text), Write("b.md", text), Move("note.md", "old/note.md")]
    proposal = propose(Project(project.root), "archive", "Archive", edits)
    shown = project.run("approve", proposal.id, code=3).out
    assert shown.count("+- Lesson 199.") == 1
    assert "  a.md: new, 200 lines\n* b.md: new, a copy of a.md\n  old/note.md: moved from note.md\n" in shown
