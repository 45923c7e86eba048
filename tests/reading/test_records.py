"""Decision records are found wherever and however they are kept, and their status is read as written."""

import time

import pytest

from conftest import Sandbox
from documents import adr


def record(title, decision, status="Accepted"):
    stated = f"## Status\n\n{status}\n\n" if status else ""
    return f"# {title}\n\n{stated}## Decision\n\n{decision}\n"


def found(project, word):
    """The results that hold the word, as (path, status, authority)."""
    results = project.json("search", word, "--limit", "50")["results"]
    return [(row["path"], row["status"], row["authority"]) for row in results if word in row["text"]]


def adrs(project):
    return {row["source_artifact"] for row in project.learned() if "adr" in row["tags"]}


@pytest.mark.parametrize(
    "paths",
    [
        ("0001-nets.md", "0002-ropes.md"),
        ("handbook/choices/2025-03-01-nets.md", "handbook/choices/2025-04-01-ropes.md"),
        (".harbour/adrs/HRB-001-nets.md",),
        (".harbour/notes-on-choices/01-nets.md", ".harbour/notes-on-choices/02-ropes.md"),
        ("_adr/1/index.md", "_adr/2/index.md"),
        ("docs/adr/nets/README.md",),
        ("why/0001-nets/README.md", "why/0002-ropes/README.md"),
        ("proposals/nets.md", "proposals/ropes.md"),
        ("src/boats/adr-7-nets.md",),
        ("docs/adr/api/Port-ADR-Api-0003-nets.md",),
        ("docs/adr/0005-template-cache.md", "docs/adr/0006-index-by-port.md", "docs/adr/0007-agents.md"),
    ],
    ids=lambda paths: paths[0],
)
def test_records_are_found_without_config(project, paths):
    for number, path in enumerate(paths):
        project.write(path, record(f"Gear {number}", f"Gear {number} is kept in the north shed."))
    assert adrs(project) == set(paths)


def test_a_numbered_chapter_of_decisions_is_no_single_record(project):
    project.write("arc42/09-decisions/README.md", "# Decisions\n\nEach has a file here.\n")
    project.write("arc42/09-decisions/0001-nets.md", record("Nets", "Nets are tarred."))
    assert adrs(project) == {"arc42/09-decisions/0001-nets.md"}


def test_the_folder_that_adr_dir_names_holds_records(project):
    project.write(".adr-dir", "papers/kept\n")
    project.write("papers/kept/0001-nets.md", "# Nets\n\nNets are mended on Mondays.\n")
    assert adrs(project) == {"papers/kept/0001-nets.md"}
    assert project.json("adr", "new", "Ropes")["path"] == "papers/kept/0002-ropes.md"
    project.write("papers/kept/0003-oars.yaml", "status: accepted\n")
    assert [each["rule"] for each in project.json("check")["findings"]] == ["adr-unread"]


@pytest.mark.parametrize(
    ("folder", "text"),
    [
        ("guide", "# Chapter\n\n## Setting up\n\nInstall the pump, then prime it.\n"),
        ("tickets", record("Leak", "Replace the valve.")),
        ("tests/fixtures/choices", record("Sample", "Replace the valve.")),
    ],
)
def test_other_numbered_documents_are_no_records(project, folder, text):
    for name in ("01-a", "02-b", "03-c"):
        project.write(f"{folder}/{name}.md", text)
    assert adrs(project) == set()


def test_a_test_s_sample_records_are_not_the_project_s(project):
    adr(project, "0001-nets")
    adr(project, "0001-sample", under="core/integration-tests/shop")
    assert adrs(project) == {"docs/adr/0001-nets.md"}


def test_an_option_is_not_quoted_without_the_decision(project):
    project.write(
        "docs/adr/0001-gear.md",
        "# Gear\n\nStatus: Accepted\n\n## Decision\n\nWe take the second.\n\n"
        "## Pros and Cons of the Options\n\n### Nylon\n\n- Nylon twine resists rot in salt water.\n",
    )
    for number in range(2, 70):  # too many for all to be quoted anyway
        adr(project, f"{number:04}-other", f"Shed {number} is painted.")
    brief = project.run("brief", "Buy twine that resists rot in salt water", code=0).out
    assert "resists rot in salt water." in brief and "We take the second." in brief


def test_templates_and_indexes_are_known_by_their_content(project):
    adr(project, "0001-nets", "Nets are mended on Mondays.")
    adr(project, "0002-ropes", "Ropes are coiled wet.")
    project.write(
        "docs/adr/0000-start.md", record("ADR-NNNN: {short title}", "Say what you chose.", "Proposed")
    )
    project.write("docs/adr/0099-all.md", "# All\n\n- [Nets](0001-nets.md)\n- [Ropes](0002-ropes.md)\n")
    assert adrs(project) == {"docs/adr/0001-nets.md", "docs/adr/0002-ropes.md"}


LOGS = {
    "headings": """
        # Decisions

        ## DEC-1: Floats

        - Status: Accepted
        - Decision: Floats are made of cork.

        ## DEC-2: New floats

        - Status: Accepted
        - Supersedes: DEC-1
        - Decision: Floats are made of foam.
        """,
    "dates": """
        # Decisions

        ### 2025-01-04 Floats

        Status: Deprecated

        Floats are made of cork.

        ### 2025-06-02 New floats

        Status: Accepted

        Floats are made of foam.
        """,
    "table": """
        # Decisions

        | # | Decision | Status |
        |---|---|---|
        | 1 | Floats are made of cork. | Superseded by 2 |
        | 2 | Floats are made of foam. | Accepted |
        """,
}


@pytest.mark.parametrize("form", LOGS)
def test_each_entry_of_a_log_has_its_own_status(project, form):
    project.write("DECISIONS.md", LOGS[form])
    statuses = {row["summary"]: row["status"] for row in project.learned() if row["type"] == "decision"}
    assert statuses == {"Floats are made of cork.": "superseded", "Floats are made of foam.": "active"}
    assert project.json("check")["findings"] == []


@pytest.mark.parametrize("prefix", ["ADR", "ADR-", "DEC-", "RFC-"])
def test_a_successor_is_found_through_a_link_to_its_file(project, prefix):
    link = f"[{prefix}002]({prefix}002-foam.md)"
    project.write(
        f"docs/adr/{prefix}001-cork.md", record("Cork", "Floats are cork.", f"Superseded by {link}")
    )
    project.write(f"docs/adr/{prefix}002-foam.md", record("Foam", "Floats are foam."))
    old, new = project.json("adr", "list")["adrs"]
    assert old["superseded_by"] == [new["id"]]
    assert project.json("search", new["id"])["results"][0]["text"].endswith("Floats are foam.")


def test_a_record_with_numbered_parts_is_no_log(project):
    parts = "### D1 Mesh\n\nThe mesh is 40 mm.\n\n### D2 Twine\n\nThe twine is nylon.\n"
    project.write("docs/adr/nets.md", f"# Nets\n\nStatus: Accepted\n\n## Decision\n\n{parts}")
    assert {authority for _, _, authority in found(project, "nylon")} == {"ADR, accepted"}


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("Status: ~~Proposed~~ Accepted", "accepted"),
        ("Status: ~~Accepted~~ Withdrawn", "rejected"),
        ("Status: Draft -> Approved", "accepted"),
        ("## Status\n\n- 2025-09-01 deprecated\n- 2024-02-01 accepted", "superseded"),
        ("## Status\n\n2024-01-01 proposed\n\n2024-01-09 accepted", "accepted"),
        ("## Status\n\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted"),
        ("## Status\n\n- Proposed (3 March 2025)\n- Accepted (20 March 2025)", "accepted"),
        ("## Status\n\n- Accepted, May 2025\n- Rejected, June 2023", "accepted"),
        ("> **DEPRECATED**: see the handbook.\n\nStatus: Accepted", "superseded"),
        ("> [!WARNING]\n> This decision is obsolete.\n\nStatus: Accepted", "superseded"),
        ("This ADR has been replaced by the harbour's own rules.\n\nStatus: Accepted", "superseded"),
        ("> Superseded: no\n\nStatus: Accepted", "accepted"),
        ("> Deprecated, but only the tar recipe.\n\nStatus: Accepted", "accepted"),
        ("> Obsolete nets are burned.\n\nStatus: Accepted", "accepted"),
        ("Status: Not yet approved", "proposed"),
        ("Status: No longer in use", "superseded"),
        ("Status: Superseded in part", "accepted"),
        ("Status: proposed | accepted | rejected", "status unknown"),
        ("| Owner | Status |\n|---|---|\n| Crew | Accepted |", "accepted"),
        ("![state](https://badges.test/badge/status-rejected-red)", "rejected"),
        ("**Status**\n\nAccepted", "accepted"),
        ("**Status** Accepted", "accepted"),
        ("<strong>Owner:</strong> crew<br><strong>Status:</strong> Accepted", "accepted"),
    ],
)
def test_a_status_is_read_as_people_write_it(project, written, label):
    project.write("docs/adr/0001-nets.md", f"# Nets\n\n{written}\n\n## Decision\n\nNets are tarred.\n")
    [row] = project.json("adr", "list")["adrs"]
    assert row["status"] == label.removeprefix("status ")


def test_a_body_that_retires_a_record_beats_its_frontmatter(project):
    project.write(
        "docs/adr/0001-nets.md",
        "---\nstatus: accepted\n---\n" + record("Nets", "Nets are tarred.", "Rejected"),
    )
    assert [row["status"] for row in project.learned()] == ["superseded"]


@pytest.mark.parametrize("note", ["Tar recipe superseded by ADR-2.", "Superseded by ADR-2#tar"])
def test_a_superseded_part_leaves_the_rest_in_force(project, note):
    adr(project, "0001-nets", "Nets are tarred.", more=note)
    adr(project, "0002-tar", "Tar is bought in.")
    assert found(project, "tarred") == [
        ("docs/adr/0001-nets.md", "active", "ADR, accepted; changed in part by 0002")
    ]


def test_an_amendment_s_own_number_names_no_record(project):
    adr(project, "0001-redes", "As redes são alcatroadas.")
    adr(project, "0002-boias", more="## Emenda 1 (2026-05-16)\n\nAs boias passam a ser de espuma.")
    assert [row["amended_by"] for row in project.json("adr", "list")["adrs"]] == [[], []]


def test_a_record_without_a_status_is_in_force_whatever_joins_it(project):
    project.write("docs/adr/0001-nets.md", record("Nets", "Nets are tarred.", status=""))
    assert found(project, "tarred") == [("docs/adr/0001-nets.md", "active", "ADR, no status")]
    assert project.json("check")["findings"] == []
    project.run("adr", "new", "Oars", code=0)
    adr(project, "0003-ropes")
    adr(project, "0004-sails")
    assert found(project, "tarred")[0][2] == "ADR, no status"
    assert [each["rule"] for each in project.json("check")["findings"]] == ["adr-status-unknown"]


def test_without_a_decision_heading_the_summary_and_proposal_stand_in(project):
    for name in ("0001-nets", "0002-ropes"):
        parts = {
            "Summary": "Dry all gear indoors.",
            "Motivation": "It rots.",
            "Proposal": "Build a heated loft.",
        }
        project.write(f"rfcs/{name}.md", "# Gear\n" + "".join(f"\n## {h}\n\n{t}\n" for h, t in parts.items()))
    decided = {row["summary"] for row in project.learned() if row["type"] == "decision"}
    assert decided == {"Dry all gear indoors.", "Build a heated loft."}


def test_an_rfc_does_not_answer_to_an_adrs_number(project):
    adr(project, "0001-nets", "Nets are tarred.")
    for name in ("0001-boats", "0002-oars"):
        project.write(f"rfcs/{name}.md", record("Boats", "Boats are hired."))
    assert [row["id"] for row in project.json("adr", "list")["adrs"]] == ["ADR-0001", "RFC-0001", "RFC-0002"]
    assert {row["path"] for row in project.json("search", "ADR-1")["results"]} == {"docs/adr/0001-nets.md"}


def test_status_names_what_looks_like_decisions_and_its_line_adds_them(project):
    project.write("team/architecture/nets.txt", "Nets\n\nDecision: nets are tarred.\n")
    project.write("team/decisions/ropes.docx", b"PK")
    readable, other = project.json("intelligence", "status")["unread"]
    assert "team/decisions/" in other and "cannot read" in other
    project.write("sdd.config.yaml", readable.split("`")[1] + "\n")
    assert adrs(project) == {"team/architecture/nets.txt"}
    assert project.json("intelligence", "status")["unread"] == [other]


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ("docs/adr/ADR-007_nets.md", "docs/adr/ADR-008_ropes.md"),
        ("docs/adr/20250301-nets.md", f"docs/adr/{time.strftime('%Y%m%d')}-ropes.md"),
        ("docs/adr/03-nets/README.md", "docs/adr/04-ropes/README.md"),
        ("adr-001-nets.md", "adr-002-ropes.md"),
        ("docs/adr/0001-nets.rst", "docs/adr/0002-ropes.rst"),
        ("docs/adr/0001-nets.adoc", "docs/adr/0002-ropes.adoc"),
        ("docs/adr/0001-nets.mdx", "docs/adr/0002-ropes.mdx"),
    ],
)
def test_a_new_record_is_named_and_written_like_its_neighbours(project, existing, expected):
    project.write(existing, record("Nets", "Nets are tarred."))
    assert project.json("adr", "new", "Ropes")["path"] == expected
    [new] = [row for row in project.json("adr", "list")["adrs"] if row["path"] == expected]
    assert (new["status"], new["title"]) == ("proposed", "Ropes")


def test_a_new_record_goes_to_the_package_that_it_is_started_in(project):
    adr(project, "0001-nets", under="boats/docs")
    adr(project, "0001-paint", under="sheds/docs")
    adr(project, "0002-roof", under="sheds/docs")
    made = project.json("-C", project.root / "boats", "adr", "new", "Ropes")
    assert made["path"] == "boats/docs/adr/0002-ropes.md"


def test_a_number_is_never_given_out_twice(project):
    project.git("init", "-q")
    adr(project, "0001-nets")
    adr(project, "0005-gone")
    project.commit()
    (project.root / "docs/adr/0005-gone.md").unlink()
    assert project.json("adr", "new", "Ropes")["path"] == "docs/adr/0006-ropes.md"
    adr(project, "archive/0009-old", status="Deprecated")
    assert project.json("adr", "new", "Oars")["path"] == "docs/adr/0010-oars.md"


def test_a_page_that_only_includes_a_record_is_not_a_second_one(project):
    record = "Money\n=====\n\nDecision\n--------\n\nAmounts are whole cents.\n"
    project.write("shop/decisions/0001-money.rst", record)
    project.write("docs/decisions/0001-money.rst", ".. include:: ../../shop/decisions/0001-money.rst\n")
    listed = project.run("adr", "list", code=0).out
    assert listed.count("ADR-0001") == 1 and "docs/decisions" not in listed
    _, manifest = project.pack("Prices", "idea")
    reasons = {row["path"]: row["reason"] for row in manifest["excluded"]}
    assert "only includes" in reasons["docs/decisions/0001-money.rst"]


PAGE = "# kite adr\n\n## kite adr create\n\nYou must pass a title.\n\n## kite adr list\n\nLists them.\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("site/adr.md", PAGE),
        ("docs/cli/decisions.md", PAGE),
        ("docs/adr/how-to-write-one.md", PAGE),
        ("crates/adrs/CHANGELOG.md", "# Changelog\n\n## 0.2.0\n\n- Added the title flag.\n"),
        (".claude/commands/adr/new.md", record("New", "Ask for a title.")),
        ("talk/ADR-0001-debate-log.md", "# Debate\n\n## Round 1\n\nWe must use Kafka.\n"),
    ],
)
def test_a_page_about_records_is_none(project, path, text):
    adr(project, "0001-nets")
    project.write(path, text)
    assert [row["path"] for row in project.json("adr", "list")["adrs"]] == ["docs/adr/0001-nets.md"]


@pytest.mark.parametrize(
    ("says", "relation"),
    [
        (
            "This ADR moves every float of the fleet to foam and, after a long trial, supersedes ADR-1.",
            "whole",
        ),
        ("Builds on ADR-2 and supersedes ADR-1.", "whole"),
        ("This ADR supersedes the hand-tied knots and the cork float portion of ADR-1.", "part"),
        ("Supersedes ADR-1 D2", "part"),
        ("Supersedes ADR-1 for the north fleet.", "part"),
        ("Builds on ADR-2, which supersedes ADR-1.", "none"),
    ],
)
def test_how_much_a_sentence_supersedes(project, says, relation):
    adr(project, "0001-cork")
    adr(project, "0002-air")
    adr(project, "0003-foam", status=f"Accepted. {says}")
    old = project.json("adr", "list")["adrs"][0]
    expected = {"whole": (["ADR-0003"], []), "part": ([], ["ADR-0003"]), "none": ([], [])}
    assert (old["superseded_by"], old["amended_by"]) == expected[relation]


@pytest.mark.parametrize("clause", ["D1 only; D2 still holds.", "in part (D1)", "D1"])
def test_departing_from_one_clause_leaves_a_shared_record_in_force(project, tmp_path, clause):
    adr(Sandbox(tmp_path / "org"), "0007-nets", "- D1: Nets are tarred.\n- D2: Ropes are coiled.")
    project.write("sdd.config.yaml", "shared:\n  - {name: org, path: ../org}\n")
    project.approved("shared", "sync")
    adr(project, "0001-wax", more=f"Departs from org:ADR-7 {clause}")
    shared = project.json("adr", "list")["adrs"][1]
    assert (shared["status"], shared["amended_by"]) == ("accepted", ["ADR-0001"])


def test_records_in_a_submodule_are_read(project):
    adr(project, "0001-nets")
    project.write("docs/adr/.git", "gitdir: ../../.git/modules/adr\n")
    assert adrs(project) == {"docs/adr/0001-nets.md"}


def test_what_a_client_imports_or_overrides_is_rules(project):
    project.write("CLAUDE.md", "See @.ai/policy.md, but not `@notes/a.md` or @../outside.md.\n")
    project.write(".ai/policy.md", "- Never store prices as floats.\n\n@more/money.md\n")
    project.write(".ai/more/money.md", "- Prices must carry a currency.\n\n@../policy.md\n")
    project.write("AGENTS.override.md", "- Never round a price twice.\n")
    project.write("notes/a.md", "- Never show prices.\n")
    quoted = {row["source_artifact"] for row in project.learned()} - {"CLAUDE.md"}
    assert quoted == {".ai/policy.md", ".ai/more/money.md", "AGENTS.override.md"}


def test_an_imported_file_has_the_scope_of_its_importers(project):
    rule = "---\npaths: ['{}/**']\n---\n@../../.ai/money.md\n"
    project.write(".claude/rules/api.md", rule.format("api"))
    project.write(".ai/money.md", "- Never store prices as floats.\n")
    for folder in ("api", "web", "tools"):
        project.write(f"{folder}/a.py", "import os\n")

    def governed():
        return [
            name for name in ("api", "web", "tools") if "floats" in project.run("why", f"{name}/a.py").out
        ]

    assert governed() == ["api"]
    project.write(".claude/rules/web.md", rule.format("web"))
    assert governed() == ["api", "web"]
