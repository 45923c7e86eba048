"""`adr new` and `adr accept`, and ADRs that were accepted unfilled."""

import pytest

from documents import adr
from sdd.core.schemas import validate
from workflow.flow import Flow, check

PATH = "docs/adr/0007-queue.md"
BODY = "\n## Decision\n\nThe proposed queue holds every refund.\n"


@pytest.mark.parametrize(
    "head",
    [
        "# Queue\n\n- **Status:** {Word}\n- **Date:** 2026-01-02\n",
        "# Queue\n\n**Status**: {Word}, pending nothing\n",
        "# Queue\n\n## Status\n\n{Word}\n",
        "# Queue\n\n| Field | Value |\n|---|---|\n| Status | {Word} |\n",
        '---\nstatus: "{word}"  # MADR\n---\n# Queue\n\nStatus: {Word}\n',
        "# Queue\n\n```\nstatus: open\n```\n\nStatus: _{Word}_\n",
    ],
)
def test_only_the_status_changes_and_only_after_a_yes(project, head):
    def saved(word):
        return (head.format(Word=word, word=word.lower()) + BODY).replace("\n", "\r\n").encode("utf-8-sig")

    project.write(PATH, saved("Proposed"))
    assert "The proposed queue holds every refund." in project.run("adr", "accept", "7", code=3).out
    assert project.files() == {PATH: saved("Proposed")}
    project.approved("adr", "accept", "ADR-007")
    assert project.files()[PATH] == saved("Accepted")
    assert project.json("adr", "accept", PATH)["proposal"] is None


def test_an_adr_with_no_status_gets_one(project):
    project.write(PATH, "# Queue\n" + BODY)
    project.approved("adr", "accept", PATH)
    assert project.read(PATH) == "# Queue\n\nStatus: Accepted\n" + BODY


def test_what_cannot_be_accepted(project):
    project.write(PATH, "# Queue\n\nStatus: Rejected\n" + BODY)
    project.write("docs/adr/0008-a.md", "# A\n\n![](https://badges.test/badge/status-proposed-grey)\n" + BODY)
    for path in ("docs/adr/0009-a.md", "docs/cart/adrs/0009-b.md"):
        project.write(path, "# A\n\nStatus: Proposed\n" + BODY)
    codes = [project.json("adr", "accept", name, code=2)["error"]["code"] for name in ("7", "8", "9", "10")]
    assert codes == ["adr_retired", "adr_status", "ambiguous_adr", "unknown_adr"]


def test_new_and_approve_lead_to_accept(project):
    command = "sdd adr accept docs/adr/0001-queue.md"
    assert command in project.run("adr", "new", "Queue", code=0).out
    assert command in project.run("approve", "docs/adr/0001-queue.md", "--yes", code=2).err


@pytest.mark.parametrize(
    ("language", "proposed", "accepted"), [("en", "Proposed", "Accepted"), ("pt-BR", "Proposta", "Aceita")]
)
def test_an_unfilled_adr_is_not_accepted_and_is_reported_if_it_was(project, language, proposed, accepted):
    project.run("init", "--language", language, code=0)
    path = project.json("adr", "new", "Queue")["path"]
    blank = project.read(path)
    assert check(project)["findings"] == []
    assert project.json("adr", "accept", "1", code=1)["error"]["code"] == "adr_unfilled"
    project.write(path, blank.replace(proposed, accepted))
    assert [finding["rule"] for finding in check(project)["findings"]] == ["adr-unfilled"] * 3

    project.write(path, blank.replace("<!-- fill", "Refunds wait in one queue.\n\n<!-- fill"))
    project.approved("adr", "accept", "1")
    assert f"**Status:** {accepted}" in project.read(path)
    assert check(project)["findings"] == []


def test_an_empty_decision_is_reported_without_its_guide_comment(project):
    project.write(PATH, "# Queue\n\nStatus: Accepted\n\n## Decision\n\n## Notes\n")
    assert [(f["rule"], f["line"]) for f in check(project)["findings"]] == [("adr-unfilled", 5)]


@pytest.mark.parametrize(
    ("existing", "made"),
    [
        ([], "docs/adr/0001-use-a-queue.md"),
        (["doc/decisions/0009-a.md", "doc/decisions/0010-b.md"], "doc/decisions/0011-use-a-queue.md"),
        (["docs/adrs/ADR-007-a.md", "docs/adrs/template.md"], "docs/adrs/ADR-008-use-a-queue.md"),
    ],
)
def test_an_adr_is_numbered_and_named_like_the_others(project, existing, made):
    for path in existing:
        project.write(path, "# A\n\nStatus: Accepted\n")
    printed = project.json("adr", "new", "Use a queue")
    validate(printed, "adr-new", "output")
    assert printed["path"] == made
    assert check(project)["findings"] == []


@pytest.mark.parametrize(
    ("language", "heading", "proposed", "accepted"),
    [("en", "Decision", "Proposed", "Accepted"), ("pt-BR", "Decisão", "Proposta", "Aceita")],
)
def test_a_new_adr_binds_once_accepted(project, language, heading, proposed, accepted):
    project.run("init", "--language", language, code=0)
    flow = Flow(project)
    path = flow.sdd("adr", "new", "Refunds queue", "--name", "refunds")["path"]
    assert path == "docs/refunds/adrs/0001-refunds-queue.md"
    flow.edit(
        "adrs/0001-refunds-queue.md", f"## {heading}\n", f"## {heading}\n\nRefunds go through one queue.\n"
    )

    def state():
        return next(
            row["state"] for row in project.pack("refunds", "techspec")[1]["included"] if row["path"] == path
        )

    assert state() == "draft"
    flow.edit("adrs/0001-refunds-queue.md", proposed, accepted)
    assert state() == "approved"


def test_a_link_to_a_renamed_adr_is_reported(project):
    adr(project, "0001-old", status="Superseded by [2](0002-docker.md)")
    adr(project, "0002-containers")
    [finding] = project.json("check")["findings"]
    assert finding["rule"] == "adr-link-broken" and "0002-docker.md" in finding["message"]


def test_accepting_shows_the_closest_decision_in_force(project):
    adr(project, "0001-store", "Refunds wait in a PostgreSQL table.")
    adr(project, "0002-paint", "Sheds are painted green.")
    adr(project, "0003-redis", "Refunds wait in Redis.", "Proposed")
    summary = project.json("adr", "accept", "3", code=3)["proposal"]["summary"]
    assert "docs/adr/0001-store.md:7" in summary and "green" not in summary


def test_a_title_cannot_give_a_new_record_a_status(project):
    adr(project, "0001-store")
    error = project.json("adr", "new", "Supersedes ADR-1 (deprecated)", code=2)["error"]
    assert error["code"] == "adr_status" and list(project.files()) == ["docs/adr/0001-store.md"]


def test_a_record_that_cannot_be_read_is_named_and_keeps_its_number(project):
    adr(project, "0001-store")
    project.write("docs/adr/0001-store.json", "{}")
    project.write("docs/adr/0002-no-mongo.yaml", "status: accepted\n")
    listed = project.run("adr", "list", code=0).out
    assert ".yaml" in listed and ".json" not in listed
    [finding] = project.json("check", code=0)["findings"]
    assert (finding["rule"], finding["path"]) == ("adr-unread", "docs/adr/0002-no-mongo.yaml")
    assert project.json("adr", "new", "Outbox")["path"] == "docs/adr/0003-outbox.md"


def test_a_series_without_numbers_gets_none(project):
    project.write("docs/decisions/nets.md", "# Nets\n\nNets are tarred.\n")
    for title in ("Ropes", "Oars"):
        assert project.json("adr", "new", title)["path"] == f"docs/decisions/{title.lower()}.md"
    assert len(project.json("adr", "list")["adrs"]) == 3
