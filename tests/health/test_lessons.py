"""What may be offered as a rule or a lesson, and what may not."""

import pytest

from documents import adr

HOME = "docs/_project-intelligence"
NO_LESSONS = {
    "metadata": "Reviewer: GitHub Copilot",
    "metadata with an aside": "**Checked by:** Copilot Agent (automated review of the branch)",
    "a form": "Design Notes: Steering fit: folders by feature and named exports",
    "a score": "Compliance: 100%",
    "a score in words": "Test coverage: 94% of the lines in scope",
    "a count": "12/12 acceptance scenarios were verified",
    "a tick": "✅ Handlers return typed errors",
    "praise": "Excellent separation between the domain and its adapters.",
    "praise in Portuguese": "Ótima cobertura de testes no módulo de pagamentos.",
    "a clean bill": "No blocking issues were found in the payment module.",
    "one feature": "This feature keeps its handlers in one module.",
    "one phase": "Phase 3 moves the handlers into one module.",
    "a local ID": "The handlers of RF-04 share one module.",
}


@pytest.mark.parametrize("text", NO_LESSONS.values(), ids=NO_LESSONS)
def test_what_is_no_lesson_is_not_offered_under_any_heading(shop, text):
    listed = "\n\n".join(f"## {name}\n\n- {text}" for name in ("Decisions", "Patterns", "Findings"))
    for slug in ("billing", "checkout", "refunds"):
        shop.feature(slug, techspec=listed, review=listed, memory=listed)
    assert shop.candidates() == []


@pytest.mark.parametrize(
    "text",
    [
        "Money: always in whole cents.",
        "Release notes: every claim names the command that proved it.",
        "Branch coverage must stay above 80%.",
        "Never assume that a webhook is well formed.",
        "Background jobs go through the outbox table, as ADR-3 says.",
    ],
)
def test_a_rule_that_only_looks_like_one_of_those_is_offered(shop, text):
    shop.saying("memory", "Patterns", text, text)
    assert [row["text"] for row in shop.candidates()] == [text]


@pytest.mark.parametrize(
    ("stage", "text"),
    [
        ("review", "Handlers return typed errors."),  # a review describes one feature's code
        ("techspec", "No new dependencies are introduced."),
        ("techspec", "The layers are laid out in 02-prd.md for everyone."),
    ],
)
def test_a_note_about_its_own_feature_is_no_pattern(shop, stage, text):
    shop.saying(stage, "Patterns", *[text] * 4)
    assert shop.candidates() == []


def test_the_wording_offered_is_the_part_that_recurs(shop):
    shop.saying(
        "memory",
        "Patterns",
        "Store money as integer cents (D-04). Invoices hold `total_cents`.",
        "Store money as integer cents, as this feature does for carts.",
    )
    assert [row["text"] for row in shop.candidates()] == ["Store money as integer cents."]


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


SCRIPTS = '{"scripts": {"test": "vitest"}}'


@pytest.mark.parametrize(
    ("first", "second", "manifests", "line"),
    [
        ("`cd web && npm test`", "`npm test`", [], "`cd web && npm test` ("),
        (*["Run:\n\n```sh\ncd web\nnpm ci\nnpm test\n```"] * 2, [], "`cd web && npm test` ("),
        (*["`cd /home/ana/shop/web && npm test`"] * 2, ["web/"], "`cd web && npm test` ("),
        (*["`cd /home/ana/shop && npm test`"] * 2, [""], "`npm test`, from the project's root"),
        ("`npm test`", "`npm test`", ["web/"], "`cd web && npm test` ("),
        ("`npm test`", "`npm test`", ["", "web/"], "`npm test`, from the project's root"),
        ("`npm test`", "`npm test`", ["api/", "web/"], "`npm test`, from the folder of the package"),
    ],
)
def test_a_command_says_in_which_folder_it_runs(shop, project, first, second, manifests, line):
    for folder in manifests:
        project.write(f"{folder}package.json", SCRIPTS)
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
