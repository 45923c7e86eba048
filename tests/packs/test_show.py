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
