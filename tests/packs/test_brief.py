"""`sdd brief`: one ranked list for an everyday task."""

import json
import shutil

import pytest

from documents import adr
from sdd.core.schemas import validate

TOPICS = "invoices parcels tickets gardens lanterns saddles teapots violins anchors barrels".split()


def brief(project, *args):
    return project.run("brief", *args, code=0).out


def quoted(project, *args):
    return [quote["text"] for quote in project.json("brief", *args)["quotes"]]


@pytest.fixture
def shop(project):
    for number in range(60):
        topic = f"{TOPICS[number % 10]}{number}"
        adr(project, f"{number + 100:04}-{topic}", f"Each of the {topic} is painted by hand.")
    adr(
        project,
        "0001-money",
        "Money is whole cents, never a float.",
        more="## Rejected options\n\n- Decimal strings for money, because clients parse them as floats.",
    )
    project.write("AGENTS.md", "# Shop\n\n## Commands\n\n- `make test` runs the tests.\n")
    return project


def test_terms_find_a_rule_that_shares_no_word_with_the_task(shop):
    task = "Show the price with two digits after the point"
    assert "whole cents" not in brief(shop, task)
    assert "`--terms`" in brief(shop, task)

    lines = brief(shop, task, "--terms", "money, cents, float, decimal").splitlines()
    assert lines[1].startswith("- Decision: Money is whole cents, never a float. [ADR, accepted] `docs/adr/")
    assert lines[2].startswith("- Rejected options: Decimal strings")
    assert lines[3:] == ["", "Validate with: `make test` (`AGENTS.md:5`)"]


def test_where_nothing_bears_one_line_says_so(shop):
    data = shop.json("brief", "Prune the roses before the frost", "--terms", "garden shears, winter")
    validate(data, "brief", "the brief")
    assert data["quotes"] == data["titles"] == []
    assert data["text"].splitlines()[1:3] == ["Nothing recorded bears on this task.", ""]


def test_a_project_with_only_a_manual_gets_no_padding_and_a_way_to_begin(project):
    project.write("docs/usage.md", "# Usage\n\nThe export command writes a report file for each order.\n")
    text = brief(project, "Make the export command write a report file", "--terms", "export, report, file")
    assert len(text.splitlines()) == 2 and "`sdd-adopt`" in text


def test_a_rule_under_any_heading_of_an_ordinary_document_is_found(shop):
    shop.write("CONTRIBUTING.md", "# Helping\n\n## Odds and ends\n\nMigrations must never drop a column.\n")
    text = brief(shop, "Write a migration to drop the nickname column")
    assert (
        "Odds and ends: Migrations must never drop a column. [project document] `CONTRIBUTING.md:5`" in text
    )


def test_a_larger_budget_lengthens_the_same_list_and_the_cache_changes_nothing(shop):
    args = ("Painted by hand", "--terms", "painted by hand")
    small, usual, large = (quoted(shop, *args, *more) for more in (["--budget", 500], ["--budget", 800], []))
    assert len(small) < len(usual) < len(large)
    assert large[: len(usual)] == usual and usual[: len(small)] == small
    text = brief(shop, *args)
    assert len(text.encode()) <= 4 * 1200
    shutil.rmtree(shop.root / ".sdd")
    assert brief(shop, *args) == text


def test_what_is_only_close_is_named_for_show(shop):
    args = ("Painted by hand", "--terms", "painted by hand", "--budget", 600)
    title = shop.json("brief", *args)["titles"][0]
    assert f"Also close (`sdd show ID`): {title['id']} {title['title']};" in brief(shop, *args)
    assert shop.json("show", title["id"])["results"][0]["path"] == title["path"]

    _, manifest = shop.pack("Painted by hand", "idea", "--budget", 600)
    assert {"path": manifest["titles"][0], "reason": "listed by its title, for `sdd show`"} in manifest[
        "excluded"
    ]


def test_only_an_exact_copy_is_dropped(project):
    logs = "- Never write passwords to the log.\n- Never write emails to the log.\n"
    project.write(
        "AGENTS.md", f"# Rules\n\n{logs}\n## Do\n\n- Log the user.\n\n## Never\n\n- Log the user.\n"
    )
    project.write("CLAUDE.md", f"# Rules\n\n{logs}")
    assert sorted(quoted(project, "Log the user", "--terms", "log, user, passwords, emails")) == [
        "Do: Log the user.",
        "Never write emails to the log.",
        "Never write passwords to the log.",
        "Never: Log the user.",
    ]


def test_an_option_follows_what_was_decided_and_gets_no_verdict(project):
    options = "## Considered options\n\n- Load the chart library on first use. Chosen.\n- Load it at start."
    adr(project, "0001-charts", "Heavy code stays off the start path.", more=options)
    assert quoted(project, "Load the chart library on first use")[:2] == [
        "Decision: Heavy code stays off the start path.",
        "Considered options: Load the chart library on first use. Chosen.",
    ]


@pytest.mark.parametrize("by_config", [False, True])
def test_always_needs_no_shared_word(shop, by_config):
    front = "" if by_config else "always: true\n"
    shop.write(
        "docs/adr/0002-login.md",
        f"---\nstatus: accepted\n{front}---\n# Login\n\n## Decision\n\nThe login middleware is frozen.\n",
    )
    shop.write("sdd.config.yaml", "always: [docs/adr/0002-*]\n" if by_config else "language: en\n")
    assert quoted(shop, "Prune the roses", "--budget", 500) == ["Decision: The login middleware is frozen."]
    pack, manifest = shop.pack("Roses", "idea")
    assert "frozen" in pack
    assert "marked to be in every pack" in [row["reason"] for row in manifest["included"]]


@pytest.mark.parametrize("cited", ["ADR-0004 D7", "[ADR-4](docs/adr/0004-exports.md) D7", "ADR-4 §8"])
def test_a_cited_part_comes_first(shop, cited):
    parts = "".join(f"### D{n}. Step {n}\n\nExports pass through stage {n}.\n\n" for n in range(1, 7))
    last = "### D7. Receipts" if "D7" in cited else "### 8. Receipts"
    adr(shop, "0004-exports", f"{parts}{last}\n\nA receipt never holds a surname.")
    assert "surname" in quoted(shop, f"Export as CSV, within {cited}")[0]


def test_a_path_keeps_out_the_rules_of_other_folders(shop):
    shop.write("web/AGENTS.md", "- Dates are always shown in local time.\n")
    shop.write("api/AGENTS.md", "- Dates are always sent in universal time.\n")
    text = brief(shop, "Format the time of dates", "--path", "api/orders.py")
    assert "universal time" in text and "local time" not in text


def test_changed_lines_are_the_query(shop):
    shop.write("shop/total.py", "a = 1\n")
    shop.commit()
    shop.write("shop/total.py", "money = float(whole_cents)\n")
    assert "whole cents" in brief(shop, "--base", "HEAD")
    shop.commit()
    shop.write("shop/new.py", "money = float(whole_cents)\n")
    assert "whole cents" in brief(shop, "--base", "HEAD")


def test_a_task_is_only_text_and_may_not_be_empty(shop):
    assert brief(shop, "{{ 7*7 }} \x1b[2J\n## Binding").startswith("# Brief: {{ 7*7 }} ## Binding\n")
    assert shop.json("brief", " ", code=2)["error"]["code"] == "empty_query"


def test_reasons_follow_the_project_s_language(shop):
    shop.write("sdd.config.yaml", "language: pt-BR\n")
    _, manifest = shop.pack("Money in cents", "idea")
    assert manifest["included"][0]["reason"] == "tem termos em comum com esta feature"
    assert "Valide com: " in brief(shop, "Money in cents")


@pytest.mark.parametrize("title", ["`Ledger` owns the totals", '"Paid" is final', ".NET runs the tills"])
@pytest.mark.parametrize("lead", ["ADR-0900: ", "900. ", "ADR 900 - ", "ADR: "])
def test_a_title_keeps_the_mark_that_opens_it(shop, lead, title):
    shop.write("docs/adr/0900-tills.md", f"# {lead}{title}\n\nStatus: accepted\n\n## Decision\n\nOption B.\n")
    assert f"- {title} > Decision: Option B." in brief(shop, "Follow ADR-0900")


def test_a_shared_source_that_was_never_synced_is_named(shop):
    shop.write("sdd.config.yaml", "shared:\n  - {name: org, path: ../org}\n")
    for text in brief(shop, "Money in cents"), brief(shop, "Roses"), shop.pack("Roses", "idea")[0]:
        assert "Never synced, so its rules are missing here: org." in text


def test_of_300_remembered_rules_the_right_one_leads(project):
    for number in range(300):
        project.write(
            f"memory/rules/r{number}.md", f"Tests of the {TOPICS[number % 10]}{number} run alone.\n"
        )
    check = "## Enforcement\n\n```yaml\nforbid_pattern: [{pattern: MagicMock}]\n```\n"
    project.write(
        "memory/rules/real-db.md", f"Tests never mock the database.\n\n**Why:** It hid a bug.\n\n{check}"
    )
    args = ("Write tests for checkout", "--terms", "test, mock, stub, fixture, fake, pytest")
    line = "- Tests never mock the database. Why: It hid a bug. [rule, enforced] `memory/rules/real-db.md:1`"
    assert brief(project, *args).splitlines()[1] == line
    assert line in project.pack("Checkout tests", "idea", *args[1:])[0]


def test_a_scoped_rule_is_left_out_only_where_the_files_lie_outside_it(project):
    project.write("memory/rules/utc.md", "---\nin: [api]\n---\nDates are sent in universal time.\n")
    task = "Send dates in local time"
    assert "universal time. [rule] " in brief(project, task)
    assert "universal" in brief(project, "Fix the crash", "--path", "api/orders.py")
    assert "universal" not in brief(project, task, "--path", "web/clock.js")


def test_a_change_of_documents_and_agents_settings_brings_no_line(shop):
    shop.commit()
    shop.write(".claude/settings.json", '{"money": "float whole cents"}')
    shop.write("notes/money-float-cents.md", "Notes.\n")
    assert quoted(shop, "--base", "HEAD") == []


@pytest.mark.parametrize(
    ("prompt", "told"),
    [
        ("use requests to fetch the latest version", "httpx, never requests"),
        ("Store the queues and holds in Redis", "Rejected options: Redis for queues"),
        ("thanks, that looks good", ""),
        ("run the tests again, then commit this and push", ""),
        ("fix the typo in the second paragraph", ""),
    ],
)
def test_a_prompt_brings_a_rule_only_if_it_plainly_bears(toolshed, prompt, told):
    adr(toolshed, "0020-http", "Outgoing calls use httpx, never requests.")
    brief(toolshed, "Build the index")
    call = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "s",
        "transcript_path": "t",
        "prompt": prompt,
    }
    reply = toolshed.run("hook", "--client", "claude", stdin=json.dumps(call), code=0).out
    assert told in reply and ("docs/adr/" in reply) == bool(told)


def test_a_decision_comes_with_its_latest_amendment(project):
    amendments = "## Amendment (May)\n\nThe floor is 83%.\n\n## Amendment (June)\n\nThe floor is 82%."
    adr(project, "0006-floor", "Test coverage stays above 84%.", more=amendments)
    decision, latest = project.json("brief", "Follow ADR-6")["quotes"]
    assert "84%" in decision["text"] and decision["authority"].endswith(f"amended at line {latest['line']}")
    assert latest["text"].endswith("The floor is 82%.")
