"""`sdd adr list` and `sdd adr supersede`."""

import pytest

from documents import adr
from sdd.core.schemas import validate

OLD, NEW = "docs/adr/0001-cork.md", "docs/adr/0002-foam.md"
LINK_NEW, LINK_OLD = "[ADR-0002](0002-foam.md)", "[ADR-0001](0001-cork.md)"


def listed(project, *args):
    output = project.json("adr", "list", *args)
    validate(output, "adr-list", "output")
    return [(row["id"], row["status"], row["supersedes"], row["superseded_by"]) for row in output["adrs"]]


def both(project, header):
    for path, word in ((OLD, "Cork"), (NEW, "Foam")):
        project.write(path, f"{header.format(title=word)}\n\n## Decision\n\nFloats are {word}.\n")


@pytest.mark.parametrize(
    ("header", "old", "new"),
    [
        (
            "# {title}\n\n- **Status:** Accepted\n- **Owner:** crew",
            f"- **Status:** Superseded by {LINK_NEW}\n- **Owner:** crew",
            f"- **Status:** Accepted\n- **Owner:** crew\n\nSupersedes: {LINK_OLD}\n\n## Decision",
        ),
        (
            "# {title}\n\n## Status\n\nAccepted",
            f"## Status\n\nSuperseded by {LINK_NEW}\n",
            f"Accepted\n\nSupersedes: {LINK_OLD}\n\n## Decision",
        ),
        (
            '---\nstatus: "accepted"\nsupersedes: []\n---\n# {title}',
            'status: "superseded by ADR-0002"\n',
            f"# Foam\n\nSupersedes: {LINK_OLD}\n",
        ),
        (
            "# {title}\n\n| Field | Value |\n|---|---|\n| Status | Accepted |",
            f"| Status | Superseded by {LINK_NEW} |",
            f"| Status | Accepted |\n\nSupersedes: {LINK_OLD}",
        ),
        (
            "# {title}\n\nStatus: Accepted (2024-01-09)",
            f"Status: Accepted (2024-01-09) → Superseded by {LINK_NEW}",
            f"Supersedes: {LINK_OLD}",
        ),
        ("# {title}", f"Status: Superseded by {LINK_NEW}", f"Supersedes: {LINK_OLD}"),
        (
            "# {title}\n\n**Estado:** Aceita\n\nA escolha das boias que se usam em todos os barcos da frota.",
            f"**Estado:** Substituída por {LINK_NEW}",
            f"Substitui: {LINK_OLD}",
        ),
    ],
)
def test_the_status_changes_in_its_own_style_and_the_successor_gets_a_line(project, header, old, new):
    both(project, header)
    project.approved("adr", "supersede", "1", "--by", "ADR-2")
    assert old in project.read(OLD)
    assert new in project.read(NEW)
    first, second = listed(project)
    assert (first, second[2]) == (("ADR-0001", "superseded", [], ["ADR-0002"]), ["ADR-0001"])
    assert project.json("adr", "supersede", "1", "--by", "2")["proposal"] is None
    assert project.json("check")["findings"] == []


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".rst", "Floats\n======\n\nStatus\n------\n\nAccepted\n\nDecision\n--------\n\nFloats are cork.\n"),
        (".adoc", "= Floats\n:status: accepted\n\n== Decision\n\nFloats are cork.\n"),
    ],
)
def test_records_of_other_formats(project, suffix, text):
    for name in ("0001-cork", "0002-foam"):
        project.write(f"docs/adr/{name}{suffix}", text)
    project.approved("adr", "supersede", "1", "--by", "2")
    assert listed(project) == [
        ("ADR-0001", "superseded", [], ["ADR-0002"]),
        ("ADR-0002", "accepted", ["ADR-0001"], []),
    ]


@pytest.mark.parametrize(
    "status",
    [
        "## Status\n\n- 2024-01-02 proposed\n- 2024-01-09 accepted",
        "## Status\n\n- [x] Accepted\n- [ ] Superseded",
        "| Status | Date |\n|---|---|\n| Accepted | 2024-01-09 |",
    ],
)
def test_another_style_of_status_is_left_to_a_human(project, status):
    both(project, "# {title}\n\n" + status)
    error = project.json("adr", "supersede", "1", "--by", "2", code=2)["error"]
    assert error["code"] == "adr_status" and "Have a human add `Supersede" in error["hint"].replace(
        "Status: ", ""
    )


def test_what_the_frontmatter_supersedes_already_is_kept(project):
    both(project, "---\nstatus: accepted\nsupersedes: ADR-0009\n---\n# {title}")
    project.approved("adr", "supersede", "1", "--by", "2")
    assert "supersedes: ADR-0009\n" in project.read(NEW) and listed(project)[1][2] == ["ADR-0001"]


def test_entries_of_one_log_and_a_proposed_successor(project):
    cork = "## D-1: Cork\n\nStatus: Accepted\n\nFloats are cork.\n"
    project.write("DECISIONS.md", f"# Log\n\n{cork}\n## D-2: Foam\n\nStatus: Proposed\n\nUse foam.\n")
    offer = project.approved("adr", "supersede", "D-1", "--by", "D-2")
    assert "also accepts D-2" in offer["proposal"]["summary"]
    assert listed(project) == [("D-1", "superseded", [], ["D-2"]), ("D-2", "accepted", ["D-1"], [])]


@pytest.mark.parametrize("header", ["# {title}\n\nStatus: Accepted", "---\nstatus: accepted\n---\n# {title}"])
def test_a_part_leaves_the_old_record_in_force(project, header):
    both(project, header)
    project.approved("adr", "supersede", "1", "--by", "2", "--part", "net floats: <small> ones")
    first = project.json("adr", "list")["adrs"][0]
    assert (first["status"], first["amended_by"]) == ("accepted", ["ADR-0002"])
    assert "net floats" in project.read(OLD) and "net floats" in project.read(NEW)


def test_what_still_cites_the_old_record_is_listed(project):
    both(project, "# {title}\n\nStatus: Accepted")
    project.write("specs/001-nets/spec.md", "# Nets\n\nFloats follow ADR-1.\n")
    project.write("src/nets.py", "import os\n# Cork, as ADR-0001 says.\n")
    offer = project.json("adr", "supersede", "1", "--by", "2", code=3)
    assert offer["cited_by"] == {"features": ["specs/001-nets"], "documents": [], "code": ["src/nets.py:2"]}
    assert "src/nets.py:2" in offer["proposal"]["summary"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("2", "2", "adr_same"), ("2", "1", "adr_retired"), ("1", "3", "adr_retired"), ("9", "2", "unknown_adr")],
)
def test_what_cannot_be_superseded(project, old, new, code):
    adr(project, "0001-cork", status="Superseded by ADR-2")
    adr(project, "0002-foam")
    adr(project, "0003-air")
    assert project.json("adr", "supersede", old, "--by", new, code=2)["error"]["code"] == code


def test_the_list_is_filtered_by_status_and_folder(project):
    adr(project, "0001-cork", status="Deprecated")
    adr(project, "0002-foam", status="Proposed")
    adr(project, "0003-paint", under="sheds/docs")
    assert [row[0] for row in listed(project, "--status", "Superseded")] == ["ADR-0001"]
    assert [row[0] for row in listed(project, "--status", "proposed", "--status", "accepted")] == [
        "ADR-0002",
        "ADR-0003",
    ]
    assert [row[0] for row in listed(project, "--folder", "sheds")] == ["ADR-0003"]
    assert "ADR-0002  foam  [proposed]" in project.run("adr", "list", code=0).out
    project.run("adr", "list", "--status", "soggy", code=2)
    project.run("adr", "list", "--folder", "nowhere", code=2)


def test_a_title_stays_text_in_the_graph(project):
    adr(project, "0001-cork", title='Cork"] --> x["<b>%%{init}; click `n0` #quot;')
    adr(project, "0002-foam", more="Supersedes ADR-1")
    adr(project, "0003-air", "As in ADR-2.")
    lines = project.run("adr", "list", "--format", "mermaid", code=0).out.splitlines()
    assert lines[0] == "flowchart LR"
    label = lines[1].removeprefix('  n0["').removesuffix('"]:::superseded').replace("<br>", "")
    assert "Cork" in label and not set(label) & set('"[]<>`%{')
    assert {"  n1 ==>|supersedes| n0", "  n2 -.->|cites| n1"} <= set(lines)


def test_a_large_graph_keeps_to_what_replaces_what_and_says_so(project):
    for number in range(1, 61):
        adr(project, f"{number:04}-float", "As in ADR-1.", more="Supersedes ADR-2" * (number == 3))
    graph = project.run("adr", "list", "--format", "mermaid", code=0).out
    assert graph.count("<br>float") == 2
    assert "Not drawn: 58 records and 59 ties" in graph
    around = project.run("adr", "list", "--format", "mermaid", "--around", "3", code=0).out
    assert around.count("<br>float") == 3


def test_a_record_that_was_split_lists_each_successor(project):
    project.write(OLD, "# Cork\n\nStatus: Superseded by ADR-0002\n\n## Decision\n\nFloats are cork.\n")
    project.write(NEW, "# Foam\n\nStatus: Accepted\n\n## Decision\n\nSmall floats are foam.\n")
    air = "# Air\n\nStatus: Accepted\n\nSupersedes ADR-0001\n\n## Decision\n\nLarge floats hold air.\n"
    project.write("docs/adr/0003-air.md", air)
    assert listed(project) == [
        ("ADR-0001", "superseded", [], ["ADR-0002", "ADR-0003"]),
        ("ADR-0002", "accepted", ["ADR-0001"], []),
        ("ADR-0003", "accepted", ["ADR-0001"], []),
    ]


def test_the_human_sees_which_checks_begin_and_end(project):
    rule = "Floats are {0}.\n\n## Enforcement\n\n```yaml\nforbid_import: [{{pattern: '^{0}$'}}]\n```"
    adr(project, "0001-cork", rule.format("foam"))
    adr(project, "0002-foam", rule.format("cork"), "Proposed")
    project.write("floats.py", "import cork\n")
    accepting = project.json("adr", "accept", "2", code=3)["proposal"]["summary"]
    assert "^cork$" in accepting and "floats.py:1" in accepting
    superseding = project.json("adr", "supersede", "1", "--by", "2", code=3)["proposal"]["summary"]
    assert "^foam$" in superseding and "floats.py:1" in superseding
