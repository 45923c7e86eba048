"""`sdd show`: a record, a part, an ID or a place, as written."""

import pytest

from documents import adr
from sdd.core.schemas import validate

WRAP = "### D2. Wrap\n\nWrap twice:\n\n```\npaper, string\n```"
PARTS = f"### D1. Size\n\nParcels are small.\n\n{WRAP}\n\n### D3. End\n\nDone."


@pytest.fixture
def post(project):
    adr(project, "0041-parcels", PARTS)
    adr(project, "0007-old", "Ship by pigeon.", "Superseded by ADR-0041")
    for name in ("north", "south"):
        project.write(
            f"docs/{name}/CONTEXT.md",
            f"<decisions>\n- **D-03:** Go {name}.\n  - By road.\n- **D-04:** Rest.\n</decisions>\n",
        )
    project.write("src/notes.txt", "private\n")
    return project


def shown(project, *args):
    data = project.json("show", *args)
    validate(data, "show", "show")
    return data["results"]


def test_a_record_is_shown_whole_with_its_authority_and_successor(post):
    new, old = shown(post, "ADR-41", "7")
    assert new["text"] == post.read("docs/adr/0041-parcels.md").rstrip()
    assert (old["authority"], old["superseded_by"]) == ("ADR, superseded", "docs/adr/0041-parcels.md")


def test_a_part_and_a_line_in_it_give_its_section(post):
    [part] = shown(post, "ADR-41 D2")
    assert part["text"] == WRAP
    assert shown(post, f"{part['path']}:{part['line'] + 2}")[0]["text"] == part["text"]


def test_an_id_needs_its_feature_where_several_have_it(post):
    assert shown(post, "d-3", "--name", "south")[0]["text"] == "- **D-03:** Go south.\n  - By road."
    assert "docs/north, docs/south" in post.run("show", "D-03", code=2).err


@pytest.mark.parametrize(
    ("ref", "said"),
    [
        ("ADR-9", "There is no ADR"),
        ("ADR-41 D9", "It has D1, D2, D3."),
        ("src/notes.txt:1", "not one of the documents"),
        ("src/notes.txt", "not one of the documents"),
        ("docs/adr/0007-old.md:999", "no such line"),
        ("RF-77", "is called RF-77"),
    ],
)
def test_what_is_not_there_is_explained(post, ref, said):
    result = post.run("show", ref, code=2)
    assert said in result.err and "private" not in result.out


def test_every_id_that_sdd_prints_opens(post):
    post.write("memory/rules/no-tape-1a2b.md", "Parcels are never taped.\n")
    post.write("docs/adr/0042-weight.md", "Status: Accepted\n## Decision\nA parcel weighs at most 5 kg.\n")
    post.write("AGENTS.md", "- A parcel weighs at most 9 kg.\n")
    post.write("docs/specs/mail/spec.md", "# SPEC-0017: Mail\n\n### REQ-3: Limit\n\nThe limit MUST be 50.\n")
    assert shown(post, "no-tape-1a2b")[0]["text"] == "Parcels are never taped."
    assert (
        shown(post, post.json("search", "taped")["results"][0]["id"])[0]["text"] == "Parcels are never taped."
    )
    conflict = next(
        each for each in post.json("conflicts", "list", code=None)["conflicts"] if each["kind"] == "value"
    )
    assert {side["path"] for side in shown(post, conflict["id"])} == {"AGENTS.md", "docs/adr/0042-weight.md"}
    assert shown(post, "SPEC-0017 REQ-3")[0]["text"] == "### REQ-3: Limit\n\nThe limit MUST be 50."
    assert shown(post, "SPEC-17")[0]["line"] == 1


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a.rst", "Deploy\n======\n\nThe database password is ``{}`` for now.\n"),
        ("a.rst", "Deploy\n======\n\nThe database password is :samp:`{}` for now.\n"),
        ("a.adoc", "= Deploy\n\npassword:: {}\n"),
        ("a.md", "# Deploy\n\n```yaml\npassword:\n  {}\n```\n"),
        ("a.md", "# Deploy\n\nThe database password\nis [{}](https://example.com) for now.\n"),
    ],
)
def test_no_format_shows_a_password(project, name, written):
    password = f"Tr0ub{2 + 2}dor{1 + 2}xQz9"
    project.write(f"docs/adr/0001-{name}", written.format(password))
    text = project.run("show", "ADR-1", code=0).out
    assert "[REDACTED]" in text and password not in text


def test_an_id_that_several_specifications_use_needs_one_of_them(project):
    for number, name in (1, "mail"), (2, "post"):
        requirements = (
            f"### REQ-3: Size\n\nA {name} MUST be small.\n\n### SPEC-{number}-REQ-4: Age\n\nIt MUST be new.\n"
        )
        project.write(f"openspec/specs/{name}/spec.md", f"# SPEC-{number}: {name}\n\n{requirements}")
    assert '"openspec/specs/mail/spec.md REQ-3"' in project.run("show", "REQ-3", code=2).err
    assert shown(project, "openspec/specs/post/spec.md REQ-3")[0]["text"].endswith("A post MUST be small.")
    assert shown(project, "SPEC-2 REQ-4")[0]["text"] == "### SPEC-2-REQ-4: Age\n\nIt MUST be new."


def test_a_search_result_of_plain_prose_opens(project):
    project.write("docs/notes.md", "# Notes\n\nZebras like hay.\n")
    assert (
        shown(project, project.json("search", "zebra")["results"][0]["id"])[0]["text"] == "Zebras like hay."
    )


def test_a_waiting_proposal_and_a_candidate_open(toolshed):
    waiting = toolshed.json("remember", "Never lend ladders overnight.", code=3)["proposal"]["id"]
    assert "+Never lend ladders overnight." in shown(toolshed, waiting)[0]["text"]
    candidate = toolshed.json("promote")["candidates"][0]
    assert shown(toolshed, candidate["id"])[0]["path"] == candidate["evidence"][0]["path"]


def test_an_id_that_heads_plain_prose_opens(project):
    project.write("docs/paging.md", "# Paging\n\n### REQ-3: Limit\n\nThe default limit MUST be 50.\n")
    assert "MUST be 50" in shown(project, "REQ-3")[0]["text"]


def test_several_things_are_shown_in_the_order_asked(project):
    project.write("docs/adr/0001-queue.md", "# Queue\n\nStatus: Accepted\n\n## Decision\n\nUse one queue.\n")
    waiting = project.json("remember", "Keep jobs small.", code=3)["proposal"]["id"]
    assert [each["ref"] for each in project.json("show", "ADR-1", waiting)["results"]] == ["ADR-1", waiting]
