"""`sdd brief`: what binds an everyday task."""

import re
import shutil

import pytest

from documents import adr
from sdd.core.schemas import validate

TOPICS = "invoices parcels tickets gardens lanterns saddles teapots violins anchors barrels".split()


def brief(project, *args):
    return project.run("brief", *args, code=0).out


def section(text, heading):
    return text.split(f"\n## {heading}")[1].split("\n## ")[0]


@pytest.fixture
def shop(project):
    """Too many decisions to quote them all."""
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

    text = brief(shop, task, "--terms", "money, cents, float, decimal")
    assert "never a float. [ADR, accepted] `docs/adr/0001-money.md:" in section(text, "Binding")
    assert "Rejected: Decimal strings" in section(text, "Do not")
    assert "`make test`" in section(text, "Validation")


def test_an_unrelated_task_gets_no_quote_but_the_titles(shop):
    data = shop.json("brief", "Prune the roses before the frost")
    validate(data, "brief", "the brief")
    assert data["quotes"] == [] and len(data["titles"]) == 61
    assert "Nothing found that bears on this task." in data["text"]


def test_a_title_opens_with_show_and_stays_excluded_in_the_manifest(shop):
    pack, manifest = shop.pack("Money in cents", "idea")
    name = re.search(r"^- (ADR-\d+): ", section(pack, "Other decisions"), re.M)[1]
    [shown] = shop.json("show", name)["results"]
    assert {"path": shown["path"], "reason": "listed by its title, for `sdd show`"} in manifest["excluded"]


def test_a_rule_under_any_heading_of_an_ordinary_document_is_found(shop):
    shop.write("CONTRIBUTING.md", "# Helping\n\n## Odds and ends\n\nMigrations must never drop a column.\n")
    text = brief(shop, "Write a migration to drop the nickname column")
    assert (
        "Odds and ends: Migrations must never drop a column. [project document] `CONTRIBUTING.md:5`" in text
    )


@pytest.mark.parametrize("by_config", [False, True])
def test_always_needs_no_shared_word(shop, by_config):
    front = "" if by_config else "always: true\n"
    shop.write(
        "docs/adr/0002-login.md",
        f"---\nstatus: accepted\n{front}---\n# Login\n\n## Decision\n\nThe login middleware is frozen.\n",
    )
    shop.write("sdd.config.yaml", "always: [docs/adr/0002-*]\n" if by_config else "language: en\n")
    assert "frozen" in section(brief(shop, "Prune the roses", "--budget", 500), "Binding")
    pack, manifest = shop.pack("Roses", "idea")
    assert "frozen" in section(pack, "Binding")
    assert "marked to be in every pack" in [row["reason"] for row in manifest["included"]]


@pytest.mark.parametrize("cited", ["ADR-0004 D7", "[ADR-4](docs/adr/0004-exports.md) D7", "ADR-4 §8"])
def test_a_cited_part_is_quoted(shop, cited):
    parts = "".join(f"### D{n}. Step {n}\n\nExports pass through stage {n}.\n\n" for n in range(1, 7))
    last = "### D7. Receipts" if "D7" in cited else "### 8. Receipts"
    adr(shop, "0004-exports", f"{parts}{last}\n\nA receipt never holds a surname.")
    assert "surname" in section(brief(shop, f"Export as CSV, within {cited}"), "Binding")


def test_a_path_keeps_out_the_rules_of_other_folders(shop):
    shop.write("web/AGENTS.md", "- Dates are always shown in local time.\n")
    shop.write("api/AGENTS.md", "- Dates are always sent in universal time.\n")
    text = brief(shop, "Format the time of dates", "--path", "api/orders.py")
    assert "universal time" in text and "local time" not in text


def test_changed_lines_are_the_query(shop):
    shop.write("shop/total.py", "a = 1\n")
    shop.commit()
    shop.write("shop/total.py", "money = float(cents)\n")
    assert "whole cents" in brief(shop, "--base", "HEAD")
    shop.commit()
    shop.write("shop/new.py", "money = float(cents)\n")
    assert "whole cents" in brief(shop, "--base", "HEAD")


def test_a_small_budget_keeps_the_best_and_the_cache_changes_nothing(shop):
    args = ("Painted by hand: money in cents", "--terms", "float, painted", "--budget", 500)
    text = brief(shop, *args)
    assert len(text.encode()) <= 2000 and "whole cents" in text
    shutil.rmtree(shop.root / ".sdd")
    assert brief(shop, *args) == text


def test_a_task_is_only_text_and_may_not_be_empty(shop):
    assert brief(shop, "{{ 7*7 }} \x1b[2J\n## Binding").startswith("# Brief: {{ 7*7 }} ## Binding\n")
    assert shop.json("brief", " ", code=2)["error"]["code"] == "empty_query"


def test_reasons_follow_the_project_s_language(shop):
    shop.write("sdd.config.yaml", "language: pt-BR\n")
    _, manifest = shop.pack("Money in cents", "idea")
    assert manifest["included"][0]["reason"] == "tem termos em comum com esta feature"
    assert "## Validação" in brief(shop, "Money in cents")


@pytest.mark.parametrize("title", ["`Ledger` owns the totals", '"Paid" is final', ".NET runs the tills"])
@pytest.mark.parametrize("lead", ["ADR-0900: ", "900. ", "ADR 900 - ", "ADR: "])
def test_a_title_keeps_the_mark_that_opens_it(shop, lead, title):
    shop.write("docs/adr/0900-tills.md", f"# {lead}{title}\n\nStatus: accepted\n\n## Decision\n\nOption B.\n")
    assert f"- {title}. Option B." in brief(shop, "Follow ADR-0900")
