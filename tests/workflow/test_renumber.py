"""`sdd adr renumber`, after two branches took one number."""

import pytest

from documents import adr
from workflow.flow import Flow, check

OURS, MOVED = "docs/adr/0002-outbox.md", "docs/adr/0003-outbox.md"
BOTH = "See [ADR-0002](adr/0002-outbox.md), not [ADR-0002](adr/0002-cache.md). ADR-2 and ADR-20 hold.\n"


def two_branches(project):
    adr(project, "0001-store")
    project.write("app.py", "import os\n")
    project.commit()
    project.git("switch", "-qc", "work")
    adr(project, "0002-outbox", "As ADR-0002 says, mail waits.", title="2. Outbox")
    project.write("mail.py", "# Follows ADR-2, in 0002-outbox.md.\n")
    project.write("docs/guide.md", BOTH)
    project.commit()
    project.git("switch", "-q", "main")
    adr(project, "0002-cache")
    project.write("app.py", "import os\n# Cached, as ADR-2 says.\n")
    project.commit()


@pytest.mark.parametrize(
    "steps",
    [
        ["switch -q work", "merge -q --no-edit main"],
        ["switch -q work", "rebase -q main"],
        ["merge -q --no-edit work"],
        ["merge -q --squash work", "commit -qm Squashed"],
    ],
    ids=lambda steps: steps[-1],
)
def test_only_its_own_branch_s_citations_change(project, steps):
    two_branches(project)
    for step in steps:
        project.git(*step.split())
    [finding] = project.json("check", code=1)["findings"]
    assert finding["rule"] == "adr-number-duplicate" and "sdd adr renumber" in finding["fix"]

    project.approved("adr", "renumber", OURS)
    assert OURS not in project.files()
    assert project.read(MOVED).startswith("# 3. Outbox") and "As ADR-0003 says" in project.read(MOVED)
    assert project.read("mail.py") == "# Follows ADR-3, in 0003-outbox.md.\n"
    assert project.read("docs/guide.md") == (
        "See [ADR-0003](adr/0003-outbox.md), not [ADR-0002](adr/0002-cache.md). ADR-3 and ADR-20 hold.\n"
    )
    assert "ADR-2 says" in project.read("app.py")
    assert project.json("check")["findings"] == []


def test_a_record_moves_with_its_own_folder(project):
    adr(project, "02-cache/README")
    adr(project, "02-outbox/README", "![Flow](flow.png)")
    project.write("docs/adr/02-outbox/flow.png", b"\x89PNG\0\0")
    project.approved("adr", "renumber", "docs/adr/02-outbox/README.md")
    assert {"docs/adr/03-outbox/README.md", "docs/adr/03-outbox/flow.png"} <= set(project.files())
    assert "![Flow](flow.png)" in project.read("docs/adr/03-outbox/README.md")


def test_a_dated_record_has_no_number_to_change(project):
    adr(project, "2025-03-04-outbox")
    error = project.json("adr", "renumber", "docs/adr/2025-03-04-outbox.md", code=2)["error"]
    assert error["code"] == "adr_unnamed"


def test_an_approved_document_that_cites_the_record_stays_approved(project):
    adr(project, "0002-cache")
    project.commit()
    adr(project, "0002-outbox")
    flow = Flow(project)
    flow.write("idea")
    flow.edit("01-idea.md", "by hand.", "by hand. See [it](../adr/0002-outbox.md), which is ADR-2.")
    flow.on("artifact save", "idea")
    flow.on("approve", "idea", "--yes")
    step = flow.next()

    project.approved("adr", "renumber", OURS)
    assert "(../adr/0003-outbox.md), which is ADR-3." in project.read(f"{flow.folder}/01-idea.md")
    assert flow.next() == step and check(project)["findings"] == []
