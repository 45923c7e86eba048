"""Which ADR a citation means, and which ADRs still stand."""

from functools import partial

import pytest

import documents

# The title has no number, so the file's name alone must give it.
adr = partial(documents.adr, title="A record")


def cite(project, text):
    project.write("docs/mail/02-prd.md", f"# Mail\n\n## Goal\n\nAs decided in {text}.\n")
    return project.pack("mail", "techspec")


@pytest.mark.parametrize(
    ("old_status", "new_says"),
    [
        ("Superseded by [12](0012-x.md)", ""),
        ("Substituída pela ADR-12", ""),
        ("Accepted", "Supersedes: ADR-0003"),
        ("Accepted", "Supersedes: 3"),
        ("Accepted", "This decision supersedes [the first one](0003-old.md)."),
        ("Accepted", "## Supersedes\n\n- ADR 3"),
    ],
)
def test_supersession_from_either_side(project, old_status, new_says):
    adr(project, "0003-old", "Ship by pigeon.", old_status)
    adr(project, "0012-x", "Ship by courier.", more=new_says)
    pack, manifest = cite(project, "ADR-0003")

    assert "Ship by courier. [ADR, accepted; replaces 0003]" in pack
    assert "Ship by pigeon" not in pack
    [excluded] = manifest["excluded"]
    assert excluded["path"] == "docs/adr/0003-old.md" and "superseded" in excluded["reason"]
    assert {r["summary"]: r["status"] for r in project.learned()}["Ship by pigeon."] == "superseded"


@pytest.mark.parametrize(
    ("status", "new_says", "label"),
    [
        ("Accepted", "Partially supersedes ADR-0003.", "accepted; changed in part by 0012"),
        ("Accepted", "Supersedes the retry limit of ADR-0003.", "accepted; changed in part by 0012"),
        ("Proposed", "Supersedes ADR-0003.", "accepted"),
        ("Accepted", "This ADR does not supersede ADR-0003.", "accepted"),
        ("Accepted", "ADR-0007 supersedes ADR-0003, some say.", "accepted"),
    ],
)
def test_what_does_not_retire_an_adr(project, status, new_says, label):
    adr(project, "0003-old", "Ship by pigeon.", more="> Superseded note: the first draft used doves.")
    adr(project, "0012-x", "Wrap parcels twice.", status, more=new_says)
    assert f"Ship by pigeon. [ADR, {label}]" in cite(project, "ADR-0003")[0]


def test_two_adrs_that_supersede_each_other_do_not_hang(project):
    adr(project, "0001-a", "Use red.", "Superseded by ADR-2")
    adr(project, "0002-b", "Use blue.", "Superseded by ADR-1")
    assert "[ADR, accepted" not in cite(project, "ADR-1")[0]
    assert [row["status"] for row in project.json("adr", "list")["adrs"]] == ["superseded"] * 2


def test_a_decision_says_where_it_is_amended(project):
    adr(
        project,
        "0006-floor",
        "Coverage stays above 84%.\n\n## Amendment (May)\n\nThe floor is now 83%.\n\n"
        "## Amendment (June)\n\nThe floor is now 82%.",
    )
    pack, _ = cite(project, "ADR-6")
    assert "84%. [ADR, accepted; amended at line" in pack


def test_each_file_is_an_adr_and_a_template_is_none(project):
    for name in ("20250304-queue", "0014-tls", "0014-logs", "template", "0000-template", "README"):
        adr(project, name, f"About {name}.")
    assert project.json("intelligence", "status")["sources"] == {"adr": 3}
    pack, _ = cite(project, "ADR-14")
    assert "About 0014-tls." in pack
    assert "About 0014-logs." in pack


def test_a_citation_means_the_nearest_adr(project):
    adr(project, "0001-root", "Root rule.")
    adr(project, "0001-local", "Foreign rule.", under="docs/other")
    project.write("docs/other/02-prd.md", "# Other\n")
    cited = {
        row["path"]
        for row in cite(project, "ADR-1")[1]["included"]
        if row["reason"].startswith("cited by this")
    }
    assert cited == {"docs/adr/0001-root.md"}

    adr(project, "0001-own", "Own rule.", under="docs/mail")
    assert (
        next(row["path"] for row in cite(project, "ADR-1")[1]["included"] if row["kind"] == "adr")
        == "docs/mail/adr/0001-own.md"
    )
