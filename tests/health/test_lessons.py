"""What may be offered as a rule or a lesson, and what may not."""

import pytest

from documents import adr

HOME = "docs/_project-intelligence"


def test_the_decision_index_holds_accepted_adrs_that_are_disputed_or_name_a_lost_file(shop, project):
    adr(project, "0001-sessions", "Sessions are stored in Redis.")
    adr(project, "0002-no-redis", "Sessions must never be stored in Redis.")
    adr(project, "0003-money", "Prices go through `src/money.py`.")
    adr(project, "0004-mail", "Queue the mail.", "Proposed")
    code = project.write("src/money.py", "CENTS = 100\n")
    project.commit()
    code.unlink()
    project.commit()
    assert {"open_conflict", "broken_reference"} <= shop.signals().keys()
    shop.promote("--all")
    index = project.read(f"{HOME}/decision-index.md")
    assert [f"[000{number}]" in index for number in (1, 2, 3, 4)] == [True, True, True, False]


def test_a_later_package_adds_its_adr_of_the_same_name(shop, project):
    for package in ("web", "api"):
        text = "# Records\n\nStatus: accepted\n\n## Decision\n\nWe keep records.\n"
        project.write(f"packages/{package}/docs/adr/0001-records.md", text)
        shop.promote("decision-index")
    index = project.read(f"{HOME}/decision-index.md")
    assert (index.count("packages/web/"), index.count("packages/api/")) == (1, 1)


@pytest.mark.parametrize(
    ("first", "second", "line"),
    [
        ("`cd web && npm test`", "`npm test`", "`cd web && npm test` ("),
        (*["Run:\n\n```sh\ncd web\nnpm ci\nnpm test\n```"] * 2, "`cd web && npm test` ("),
        (*["`cd /home/ana/shop && npm test`"] * 2, "`npm test` ("),
    ],
)
def test_a_command_keeps_the_folder_that_the_features_give_it(shop, project, first, second, line):
    shop.saying("tasks", "Validation", first, second)
    shop.promote("--all")
    assert f"- {line}" in project.read(f"{HOME}/quality-health.md")
    assert shop.candidates() == []


def test_the_decision_index_holds_each_entry_of_a_log(shop, project):
    entry = "## DEC-{0}: {1}\n\nStatus: {2}\n\nDecision: we keep {1} in one place.\n\n"
    rows = [(1, "Money", "accepted"), (2, "Mail", "rejected"), (3, "Sessions", "accepted")]
    for count in (2, 3):
        project.write(
            "docs/decisions.md", "# Decisions\n\n" + "".join(entry.format(*r) for r in rows[:count])
        )
        shop.promote("decision-index")
    index = project.read(f"{HOME}/decision-index.md")
    assert [index.count(f"[DEC-{number}](../decisions.md#L") for number in (1, 2, 3)] == [1, 0, 1]


def test_the_shortest_wording_is_offered_without_its_ids(shop):
    longer = "Store money as integer cents, as carts do."
    shop.saying("memory", "Patterns", "Store money as integer cents (D-04).", longer)
    assert [row["text"] for row in shop.candidates()] == ["Store money as integer cents."]


@pytest.mark.parametrize(("stage", "heading"), [("review", "Patterns"), ("techspec", "Threat register")])
def test_what_describes_one_feature_by_its_place_is_no_lesson(shop, stage, heading):
    shop.saying(stage, heading, *["Handlers return typed errors."] * 4)
    assert shop.candidates() == []
