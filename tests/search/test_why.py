import pytest

from code_records import ADR, record
from documents import CODE, adr
from sdd.core.schemas import validate


def feature(project, slug, decision, more=""):
    project.write(f"docs/{slug}/03-techspec.md", f"# {slug}\n\n## Decisions\n- {decision}\n{more}")


def why(project, *paths):
    data = project.json("why", *paths)
    validate(data, "why", "why")
    return [(row["path"], row["via"]) for row in data["results"] if not row["guess"]]


def test_the_file_outranks_its_folder_and_others_are_left_out(project):
    adr(project, "0001-wide", "Everything under `src/` is typed.")
    adr(project, "0002-folder", "Code in `src/pay/` never logs a card number.")
    adr(project, "0003-file", "Every call in `src/pay/gateway.py` carries an idempotency key.")
    adr(project, "0004-other", "Mail in `src/mail/send.py` is queued.")
    assert [path[9:13] for path, _ in why(project, "src/pay/gateway.py")] == ["0003", "0002", "0001"]


@pytest.mark.parametrize("glob", ['["src/pay/**"]', "src/pay", '["./src/pay/"]', "\n  - src/*/gateway.py"])
def test_an_adr_governs_what_it_affects(project, glob):
    front = f"---\nstatus: accepted\naffects: {glob}\n---\n"
    project.write(
        "docs/adr/0001-money.md", f"{front}# Money\n\n## Decision\nMoney is stored as whole cents.\n"
    )
    assert why(project, "src/pay/gateway.py") == [("docs/adr/0001-money.md", "affects")]
    assert why(project, "src/payroll/run.py") == []


def test_a_superseded_adr_governs_nothing(project):
    adr(project, "0001-old", "Retry three times in `src/a.py`.", "Superseded by ADR-0002")
    adr(project, "0002-new", "Calls in `src/a.py` go through the outbox.")
    assert why(project, "src/a.py") == [("docs/adr/0002-new.md", "named")]


def test_a_feature_that_names_a_file_brings_its_decisions_and_risks(project):
    more = "\n## Risks\n- Webhooks may arrive twice.\n\n## Code areas\n- `src/pay/hooks.py` receives them.\n"
    feature(project, "checkout", "Charge the card only after stock is reserved.", more)
    rows = project.json("why", "src/pay/hooks.py")["results"]
    assert [(row["type"], row["via"]) for row in rows] == [("decision", "feature"), ("risk", "feature")]


def test_a_commit_ties_a_file_to_a_feature_through_renames(project):
    feature(project, "checkout", "Charge the card only after stock is reserved.")
    project.write("src/cartão.py", CODE)
    project.commit()
    project.write("src/alone.py", "x = 1\n")
    project.commit()
    assert why(project, "src/cartão.py") == [("docs/checkout/03-techspec.md", "commit")]
    assert why(project, "src/alone.py") == []
    project.git("mv", "src/cartão.py", "src/card.py")
    project.git("mv", "docs/checkout", "docs/payments")
    project.write("src/alone.py", "x = 2\n")
    project.commit()
    assert why(project, "src/card.py") == [("docs/payments/03-techspec.md", "commit")]
    assert why(project, "src/alone.py") == []


def test_a_commit_across_many_features_ties_nothing(project):
    for slug in ("one", "two", "three"):
        feature(project, slug, f"Keep a queue for part {slug} of the work.")
    project.write("src/a.py", CODE)
    project.commit()
    assert why(project, "src/a.py") == []


def test_what_names_a_file_follows_its_rename(project):
    adr(project, "0001-key", "Every call in `src/old.py` carries a key.")
    project.write("src/old.py", CODE)
    project.commit()
    project.git("mv", "src/old.py", "src/new.py")
    project.commit()
    assert why(project, "src/new.py") == [("docs/adr/0001-key.md", "named")]


def test_paths_as_people_type_them(project):
    adr(project, "0001-key", "Every call in `src/a.py` carries a key.")
    file = project.write("src/a.py", CODE)
    for typed in ("./src/a.py", "src\\a.py", file):
        assert "carries a key" in project.run("why", typed, code=0).out
    assert "carries a key" in project.run("-C", project.root / "src", "why", "a.py", code=0).out
    missing = project.run("why", "src/b.py", code=0)
    assert "No decision" in missing.out and "does not exist" in missing.err
    assert project.json("why", "../x", code=2)["error"]["code"] == "outside_project"


def test_a_folder_is_asked_about_with_its_files(project):
    adr(project, "0001-key", "Every call in `src/pay/gateway.py` carries a key.")
    project.write("src/pay/gateway.py", CODE)
    assert why(project, "src/pay/") == [("docs/adr/0001-key.md", "named")]


def test_what_does_not_fit_is_counted(project):
    adr(project, "0001-many", "".join(f"- Rule number {n} holds in `src/a.py`.\n" for n in range(7)))
    data = project.json("why", "src/a.py", "--limit", 2)
    assert (len(data["results"]), data["more"]) == (2, 5)


def test_git_is_optional(project, monkeypatch):
    adr(project, "0001-key", "Every call in `src/a.py` carries a key.")
    monkeypatch.setenv("PATH", "")
    assert why(project, "src/a.py") == [("docs/adr/0001-key.md", "named")]


def test_short_names_count_unless_they_could_mean_another_file(project):
    adr(project, "0001-short", "Every call in `pay/gateway.py` carries a key.")
    adr(project, "0002-bare", "Retries live in `gateway.py` alone.")
    adr(project, "0003-common", "Nothing is exported from `index.ts` by default.")
    assert len(why(project, "src/pay/gateway.py")) == 2
    assert why(project, "src/pay/index.ts") == []
    project.write("gateway.py", CODE)
    assert why(project, "src/pay/gateway.py") == [("docs/adr/0001-short.md", "named")]


def test_a_feature_that_mentions_a_wide_folder_does_not_govern_it(project):
    feature(project, "vault", "The gateway is part of `apps/web`, not a service.")
    assert why(project, "apps/web/src/editor/toolbar/bold.ts") == []
    assert why(project, "apps/web/server.ts") == [("docs/vault/03-techspec.md", "named")]


def test_a_quick_change_s_decisions_govern_its_tasks_files(project):
    project.run("new", "Greeting", "--quick", code=0)
    tasks = "## Tasks\n\n- [x] **T-01:** Greet guests\n  - Files: `hello.py`, `test_hello.py`\n"
    project.write(
        "docs/greeting/04-tasks.md", f"# G\n\n{tasks}\n## Decisions\n\n- An empty name is a guest.\n"
    )
    project.write("hello.py", CODE)
    assert why(project, "hello.py") == [("docs/greeting/04-tasks.md", "feature")]
    assert why(project, "other.py") == []


@pytest.mark.parametrize(("language", "label"), [("en", "ADR, accepted"), ("pt-BR", "ADR, aceita")])
def test_why_search_and_packs_label_a_source_alike(project, language, label):
    project.run("init", "--language", language, code=0)
    adr(project, "0001-money", "Money in `src/pay.py` is stored as whole cents.")
    assert f"[{label}]" in project.run("why", "src/pay.py", code=0).out
    assert f"[{label}]" in project.run("search", "money", code=0).out
    assert label in project.pack("Money in cents", "idea")[0]


def test_a_folder_is_tied_by_affects_as_its_files_are(project):
    project.write(
        "docs/adr/0001-money.md",
        "---\nstatus: accepted\naffects: [src/pay/**]\n---\n## Decision\n\nUse cents.\n",
    )
    project.write("src/pay/bill.py", CODE)
    assert (
        why(project, "src/pay") == why(project, "src/pay/bill.py") == [("docs/adr/0001-money.md", "affects")]
    )


def rows(project, *paths):
    data = project.json("why", *paths)
    validate(data, "why", "why")
    return [(row["path"].rpartition("/")[2][:4], row["via"]) for row in data["results"]]


@pytest.fixture
def shop(project):
    adr(project, "0001-money", "- Amounts are whole cents.\n- Rounding happens once, at the total.")
    adr(project, "0002-mail", "Mail is queued in an outbox.")
    adr(project, "0003-time", "Clocks are injected.")
    return project


@pytest.mark.parametrize(
    "comment",
    ["# See ADR-0002.", "// @adr 0002", "@ADR(2)", "# docs/adr/0002-mail.md", "# adr/0002-old-name.md"],
)
def test_what_the_file_cites_comes_first(shop, comment):
    shop.write("src/a.py", f"cents = rounding(amounts)\n{comment}\n")
    first, second = shop.json("why", "src/a.py")["results"][:2]
    assert "Mail is queued" in first["text"] and (first["via"], first["cited_at"]) == ("cites", 2)
    assert (second["via"], second["guess"]) == ("text", True)
    assert "(a guess: " in shop.run("why", "src/a.py").out


def test_each_decision_speaks_once_before_any_speaks_twice(shop):
    shop.write("src/a.py", "# ADR-0001\n# ADR-0001\n# ADR-0003\n")
    assert [number for number, _ in rows(shop, "src/a.py")] == ["0001", "0003", "0001"]


def test_a_line_prefers_the_citation_above_it(shop):
    shop.write("src/a.py", "# ADR-0001\n" + "x = 1\n" * 60 + "# ADR-0003\n" + "y = 2\n" * 5)
    assert rows(shop, "src/a.py:3")[0] == ("0001", "cites")
    assert rows(shop, "src/a.py:65:4")[0] == ("0003", "cites")


def test_a_cited_part_is_the_line_that_is_quoted(project):
    adr(project, "0001-money", "- **D1:** Amounts are whole cents.\n- **D2:** Refunds take a week.")
    project.write("a.py", "cents = amounts  # ADR-0001 D2\n")
    assert "Refunds" in project.json("why", "a.py")["results"][0]["text"]


def test_a_cited_adr_that_is_superseded_follows_its_successor(project):
    adr(project, "0001-old", "Retry three times.", "Superseded by ADR-0002")
    adr(project, "0002-new", "Calls go through the outbox.")
    project.write("a.py", "# ADR-0001\n")
    assert rows(project, "a.py") == [("0002", "successor"), ("0001", "cites")]
    assert "- Superseded: Decision: Retry" in project.run("why", "a.py").out


def test_a_cited_id_means_that_of_the_cited_feature(project):
    for name, text in (("001-pay", "Cards are charged once."), ("002-mail", "Mail is sent in a minute.")):
        project.write(f"specs/{name}/spec.md", f"# {name}\n\n## Requirements\n\n- **FR-001**: {text}\n")
    project.write("a.py", "# Implements FR-001\n")
    project.write("b.py", "# Spec: 002-mail\n# Implements FR-001\n")
    data = project.json("why", "a.py", "b.py")
    assert [(row["governs"], row["path"]) for row in data["results"]] == [("b.py", "specs/002-mail/spec.md")]
    assert data["untied"] == ["a.py"]


def test_neighbours_are_read_as_they_are_today(shop):
    shop.write("src/post/one.py", "# ADR-0002\n")
    shop.write("src/post/two.py", "x = 1\n")
    shop.commit()
    assert rows(shop, "src/post/new.py") == [("0002", "neighbours")]
    shop.write("src/post/one.py", "# ADR-0003\n")
    assert rows(shop, "src/post/new.py") == [("0003", "neighbours")]
    assert rows(shop, "src/post")[0] == ("0003", "cites")


def test_a_commit_s_message_ties_its_files(shop):
    shop.commit()
    shop.write("a.py", "x = 1\n")
    shop.commit("Start the work\n\nAs ADR-3 decides.")
    assert rows(shop, "a.py") == [("0003", "history")]


def test_every_file_gets_an_answer(shop):
    paths = [f"src/f{number}.py" for number in range(30)]
    for path in paths:
        shop.write(path, "# ADR-0001\n")
    assert [row["governs"] for row in shop.json("why", *paths)["results"]] == paths


@pytest.mark.parametrize(
    ("front", "body"),
    [
        ('affects: ["src/{pay,bill}/*.py", "!src/pay/old.py"]', ""),
        (
            "affects:\n- {type: path, pattern: src/pay}\n- {type: path, pattern: '**/old.py', negate: true}",
            "",
        ),
        ("files: ['src/pay/card.*']", ""),
        ("id: 1", "## Applies To\n\n- The payments team\n- src/pay/card.py\n"),
    ],
)
def test_declared_files_in_every_form(project, front, body):
    project.write(
        "docs/adr/0001-a.md", f"---\nstatus: accepted\n{front}\n---\n## Decision\n\nUse cents.\n\n{body}"
    )
    assert why(project, "src/pay/card.py") == [("docs/adr/0001-a.md", "affects")]
    assert why(project, "src/pay/old.py") == []


def test_a_rule_ties_the_files_that_it_covers(project):
    record(project)
    assert why(project, "app/new.py")[0] == (ADR, "rule")
    assert why(project, "tools/new.py") == []


def test_a_path_anywhere_in_an_adr_ties_it(project):
    adr(project, "0001-a", "Totals are rounded once.\n\n## Context\n\nToday `src/b.py` rounds twice.")
    assert why(project, "src/b.py") == [("docs/adr/0001-a.md", "document")]


def test_adrs_that_differ_only_in_a_number_both_speak(project):
    for number in (1, 2):
        adr(project, f"000{number}-a", f"Amounts follow table {number}.")
    project.write("a.py", "# ADR-1, ADR-2\n")
    assert len(why(project, "a.py")) == 2
