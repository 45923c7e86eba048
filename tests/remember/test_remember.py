"""From a sentence to a rule's file, and back out again."""

import json

import pytest

from documents import SECRET, adr

NO_MOCKS = "Never mock the database in tests."
NO_REQUESTS = ("Use the shared client, never requests.", "--in", "app/**", "--forbid-import", "^requests$")


def test_one_command_and_one_yes_give_one_short_file(team, project):
    before = project.outside_ledger().keys()
    rule = team.remember(NO_MOCKS, "--why", "A mock hid a bug.", "--in", "tests/**", "--source", "PR 12")
    assert project.outside_ledger().keys() - before == {rule["path"]}
    assert rule["path"] == f"memory/rules/{rule['id']}.md" and rule["id"].startswith(
        "never-mock-the-database"
    )
    assert project.read(rule["path"]) == (
        f'---\nin: ["tests/**"]\n---\n\n{NO_MOCKS}\n\n**Why:** A mock hid a bug.\n\n**Source:** PR 12\n'
    )
    assert team.findings() == [] and project.json("memory", "status")["roots"] == []


def test_a_rejected_rule_is_not_in_force(team, project):
    project.run("reject", project.json("remember", NO_MOCKS, code=3)["proposal"]["id"], code=0)
    assert team.rules() == []


def test_the_human_sees_the_closest_in_force_and_the_lines_that_would_fail(team, project):
    adr(project, "0001-http", "Outbound calls use the shared client.")
    close = team.remember("The shared client sets a timeout.")
    summary = team.summary("remember", *NO_REQUESTS)
    assert all(part in summary for part in ("docs/adr/0001-http.md", close["path"], "app/mail.py:2"))


def test_the_same_sentence_twice_is_kept_once(team, project):
    rule = team.remember(NO_MOCKS, "--why", "A mock hid a bug.")
    again = project.json("remember", "never mock the  database in tests", "--why", "Other words.")
    assert (again["proposal"], again["rules"]) == (None, [rule])
    team.remember("Mock the database in tests.")
    assert len(team.rules()) == 2


def test_saying_it_again_adds_files_and_checks_and_takes_none_away(team):
    rule = team.remember(*NO_REQUESTS, "--why", "It retries.")
    assert team.remember(NO_REQUESTS[0], "--in", "tests/**", "--forbid-pattern", "TOTAL") == rule
    (listed,) = team.rules()
    assert (listed["in"], listed["why"]) == (["app/**", "tests/**"], "It retries.")
    assert team.findings() == [("decision-broken", "app/mail.py"), ("decision-broken", "app/orders.py")]


def test_replaces_retires_the_old_rule_in_the_same_diff(team, project):
    old = team.remember(*NO_REQUESTS)
    offer = project.approved("remember", "Use httpx for every call.", "--replaces", old["id"])
    assert sorted(offer["proposal"]["files"]) == sorted([old["path"], offer["rules"][0]["path"]])
    assert "^requests$" in offer["proposal"]["summary"]
    assert team.texts() == ["Use httpx for every call."]


def test_a_rule_that_replaces_itself_keeps_its_id_and_can_narrow(team):
    old = team.remember(*NO_REQUESTS)
    assert team.remember(NO_REQUESTS[0], "--in", "app/orders.py", "--replaces", old["id"]) == old
    assert [(rule["in"], rule["enforced"]) for rule in team.rules()] == [(["app/orders.py"], False)]


def test_forget_deletes_the_file_and_the_ledger_keeps_the_reason(team, project):
    rule = team.remember(NO_MOCKS)
    project.approved("forget", rule["id"].rpartition("-")[0], "--why", "The fixture is gone.")
    assert team.rules() == [] and rule["path"] not in project.files()
    (entry,) = project.root.glob("docs/_project-intelligence/ledger/*forget*")
    assert NO_MOCKS in entry.read_text() and "The fixture is gone." in entry.read_text()


def test_the_summary_gives_scope_and_source_and_says_when_nothing_is_close_or_fails(team, project):
    project.write("list.yaml", f"- {{text: {NO_MOCKS}, in: tests/**, source: PR 12}}\n- Money is cents.\n")
    summary = team.summary("remember", "--file", "list.yaml")
    assert f"{NO_MOCKS}\nScope: tests/**\nSource: PR 12\nNothing in force is close." in summary
    assert "Money is cents.\nScope: whole project" in summary and "no line would fail" in summary
    assert "no line would fail" in team.summary("remember", "Use uv.", "--forbid-command", "^pip")
    assert "No line of today" in team.summary("remember", "Use no XML.", "--forbid-import", "^xml$")
    assert "no line" not in team.summary("remember", *NO_REQUESTS).lower()


def test_a_revised_list_withdraws_the_earlier_list_and_no_single_rule(team, project):
    single = project.json("remember", NO_MOCKS, code=3)["proposal"]["id"]
    draft = project.json("remember", "--file", "-", stdin="[Use uv, Use cents]", code=3)["proposal"]["id"]
    team.remember("--file", "-", stdin="[Use uv]")
    assert project.json("approve", draft, "--yes", code=2)["error"]["code"] == "unknown_proposal"
    project.run("approve", single, "--yes", code=0)
    assert team.texts() == [NO_MOCKS, "Use uv"]


def test_a_rule_gains_checks_of_several_kinds_at_once(team, project):
    rule = team.remember("Keep it plain.", "--forbid-pattern", "eval")
    team.remember("Keep it plain.", "--forbid-import", "^xml$", "--forbid-pattern", "exec")
    assert all(pattern in project.read(rule["path"]) for pattern in ("eval", "^xml$", "exec"))


def test_a_list_is_one_proposal(team):
    listed = f"""
    - text: {NO_MOCKS}
      in: tests/**
    - {{text: Use the shared client., in: [app/**, '!app/mail.py'], forbid_import: ['^requests$']}}
    - text: Install with uv.
      forbid_command: '^pip install'
    - Money is whole cents.
    - money is whole cents
    """
    team.remember("--file", "-", stdin=listed)
    assert [rule["enforced"] for rule in team.rules()] == [True, False, False, True]
    assert team.findings() == []


@pytest.mark.parametrize("second", [f"{NO_MOCKS[:-1]} of orders.", NO_MOCKS])
def test_two_branches_merge_with_no_conflict_and_no_driver(team, project, second):
    for branch, text in (("left", NO_MOCKS), ("right", second)):
        project.git("switch", "-qc", branch, "main")
        team.remember(text, "--why", f"Seen on the {branch}.")
        project.commit()
    project.git("merge", "-q", "--no-edit", "left")
    assert len(team.rules()) == 2 and not any(path.endswith(".gitattributes") for path in project.files())


def test_a_secret_is_never_stored(team, project):
    told = f"MAIL_TOKEN={SECRET}"
    offer = project.approved("remember", f"{told} stays private", "--why", told, "--source", told)
    assert "A secret was removed" in offer["proposal"]["summary"]
    project.approved("forget", offer["rules"][0]["id"], "--why", told)
    project.run("remember", "Keep it out", "--forbid-pattern", told, code=2)
    everything = b"".join(
        path.read_bytes() + bytes(path) for path in project.root.rglob("*") if path.is_file()
    )
    assert SECRET.lower().encode() not in everything.lower()


@pytest.mark.parametrize(
    "text",
    [
        "---\nin: [docs/**]\nstatus: rejected\n---\nKeep totals",
        "Keep totals\n\n## Enforcement\n\n```yaml\nforbid_pattern:\n  - pattern: TOTAL\n```",
        "```yaml",
        "# Status: rejected orders are kept",
        "Why: totals stay <!-- hidden",
        "1. Print {{ 7*7 }} as <b>typed</b>, and [this](x.md) too",
        "[label]: totals",
        "Nunca use ponto flutuante em preços; 価格は整数",
    ],
)
def test_text_stays_text(team, text):
    team.remember("--file", "-", stdin=json.dumps([{"text": text, "why": text, "source": text}]))
    (rule,) = team.rules()
    assert (rule["text"], rule["why"]) == (" ".join(text.split()),) * 2
    assert (rule["in"], rule["enforced"], team.findings()) == ([], False, [])


@pytest.mark.parametrize(
    ("args", "stdin", "said"),
    [
        (["remember"], "", "no text"),
        (["remember", "word " * 200], "", "limit of 600"),
        (["remember", "Rule", "--in", "../app/**"], "", "`..`"),
        (["remember", "Rule", "--in", "/etc/**"], "", "project's root"),
        (["remember", "Rule", "--in", "app/*.{py"], "", "close each"),
        (["remember", "Rule", "--forbid-pattern", "sleep("], "", "not a regular expression"),
        (["remember", "Rule", "--forbid-command", ""], "", "no pattern"),
        (["remember", "Rule", "--require-pattern", "x"], "", "needs --in"),
        (["remember", "Rule", "--replaces", "nothing"], "", "No remembered rule"),
        (["remember", "Rule", "--file", "-"], "- Rule", "no TEXT"),
        (["remember", "--file", "-"], "text: Rule", "not a YAML list"),
        (["remember", "--file", "-"], "- Rule\n- {text: Two, forbid_imports: x}", "rule 2"),
        (["remember", "--file", "-"], "- text: Rule\n  forbid_import:\n", "no pattern"),
        (["remember", "--file", "-"], "- text: [", "invalid YAML"),
        (["forget", "ADR-1", "--why", "Old"], "", "adr supersede"),
    ],
)
def test_bad_input_names_the_cause_and_changes_nothing(team, project, args, stdin, said):
    before = project.files()
    assert said in project.run(*args, stdin=stdin, code=2).err
    assert project.files() == before


def test_the_config_gives_the_folder_and_the_language(team, project):
    project.write("sdd.config.yaml", "language: pt-BR\npaths: {memory: .notas}\n")
    rule = team.remember(*NO_REQUESTS, "--why", "Ele repete a chamada.")
    assert rule["path"].startswith(".notas/rules/") and "**Por quê:**" in project.read(rule["path"])
    assert [(each["why"], each["enforced"]) for each in team.rules()] == [("Ele repete a chamada.", True)]


@pytest.mark.parametrize("ignored", ["memory/", "memory/*", "rules", "*.md"])
def test_a_rule_reaches_git_even_where_its_folder_is_ignored(team, project, ignored):
    project.write(".gitignore", f"{ignored}\nprivate.md\n" if ignored == "rules" else f"{ignored}\n")
    project.write("memory/private.md", "# Mine\n")
    rule = team.remember(NO_MOCKS)
    assert project.git("ls-files", "--others", "--exclude-standard", "memory").split() == [rule["path"]]


def test_memory_commands_leave_rules_alone(team, project):
    rule = team.remember(NO_MOCKS)
    project.run("memory", "init", code=0)
    assert [path for path in project.files() if path.startswith("memory/rules/")] == [rule["path"]]
    assert "sdd forget" in project.run("memory", "archive", rule["path"], code=2).err
    assert "sdd remember" in project.run("memory", "add", "A rule", "--to", "rules", code=2).err
