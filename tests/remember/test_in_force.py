"""Where a remembered rule comes back, and how it is enforced."""

import json

import pytest

NO_MOCKS = "Never mock the database in tests."
NO_REQUESTS = ("Use the shared client, never requests.", "--in", "app/**", "--forbid-import", "^requests$")


def test_a_rule_comes_back_in_a_brief_a_pack_why_and_show(team, project):
    rule = team.remember(NO_MOCKS, "--why", "A mock hid a bug.", "--in", "tests/**")
    task = "Mock the database in the order tests"
    brief = project.run("brief", task, code=0).out
    assert f"{NO_MOCKS} Why: A mock hid a bug. [rule" in brief and f"`{rule['path']}:5`" in brief
    assert NO_MOCKS in project.pack("Faster tests", "idea", "--about", task)[0]
    assert NO_MOCKS in project.run("why", "tests/test_orders.py", code=0).out
    assert NO_MOCKS in project.run("show", rule["id"], code=0).out


def test_a_session_starts_with_the_rules_of_the_whole_project(team, project):
    team.remember("Money is whole cents.")
    team.remember(NO_MOCKS, "--in", "tests/**")
    event = {
        "hook_event_name": "SessionStart",
        "session_id": "a",
        "cwd": str(project.root),
        "source": "startup",
    }
    note = project.spawn("hook", "--client", "claude", stdin=json.dumps(event)).out
    assert "Money is whole cents." in note and NO_MOCKS not in note


def test_a_scoped_rule_is_left_out_where_the_files_lie_outside_it(team, project):
    team.remember(NO_MOCKS, "--in", "tests/**")
    for path, is_shown in (("tests/test_new.py", True), ("app/orders.py", False)):
        assert (NO_MOCKS in project.run("brief", "Mock the database", "--path", path).out) == is_shown
        assert (NO_MOCKS in project.run("why", path).out) == is_shown
        assert team.texts(path) == [NO_MOCKS] * is_shown
    assert team.texts("tests") == team.texts(".") == [NO_MOCKS]


def test_among_300_rules_the_right_one_leads(team, project):
    things = (
        "order invoice refund cart coupon parcel ticket review banner account report label wallet tax menu"
    )
    ways = "logged cached validated encrypted paginated archived translated audited indexed signed"
    for thing in things.split():
        for way in ways.split():
            for place in ("tests", "the database"):
                project.write(
                    f"memory/rules/{thing}-{way}-{place[:3]}.md", f"Each {thing} is {way} in {place}.\n"
                )
    rule = team.remember(NO_MOCKS)
    assert len(team.rules()) == 301
    assert project.json("brief", "Mock the database in the refund tests")["quotes"][0]["path"] == rule["path"]


def test_a_correction_fails_a_diff_until_a_line_is_waived(team, project):
    rule = team.remember(*NO_REQUESTS)
    project.commit()
    project.write("tests/test_mail.py", "import requests\n")
    project.run("check", "--base", "HEAD", code=0)
    project.write("app/orders.py", "import requests\n")
    assert NO_REQUESTS[0] in project.run("check", "--base", "HEAD", code=1).out
    assert "[rule, enforced]" in project.run("brief", "Fetch rates with requests").out
    project.write("app/orders.py", f"import requests  # sdd-allow {rule['id']}: the vendor's SDK needs it\n")
    project.run("check", "--base", "HEAD", code=0)


@pytest.mark.parametrize("how", ["deleted", "narrowed", "forgotten"])
def test_only_an_approval_lifts_a_check(team, project, how):
    rule = team.remember(*NO_REQUESTS)
    project.commit()
    project.write("app/orders.py", "import requests\n")
    if how == "deleted":
        (project.root / rule["path"]).unlink()
    elif how == "narrowed":
        project.write(rule["path"], project.read(rule["path"]).replace("app/**", "app/mail.py"))
    else:
        project.approved("forget", rule["id"], "--why", "The client is gone.")
    project.run("check", "--base", "HEAD", code=0 if how == "forgotten" else 1)


def test_a_rule_whose_files_are_gone_is_stale(team, project):
    scoped = team.remember(NO_MOCKS, "--in", "tests/**")
    naming = team.remember("Send all mail through `app/mail.py`.")
    assert [rule["stale"] for rule in team.rules()] == [False, False]
    project.git("rm", "-q", "tests/test_orders.py", "app/mail.py")
    project.commit()
    assert [rule["stale"] for rule in team.rules()] == [True, True]
    assert project.run("rules").out.count("stale") == 2
    assert team.findings() == [("rule-stale", scoped["path"]), ("rule-stale", naming["path"])]
    assert "No file is in that scope" in team.summary("remember", "Use hooks.", "--in", "web/**")


@pytest.mark.parametrize(
    ("written", "why", "globs"),
    [
        (f"{NO_MOCKS}\n", "", []),
        (f"# {NO_MOCKS}\n\nWhy: It hid a bug.\n", "It hid a bug.", []),
        (
            f"---\npaths: '*.py'\n---\n# Mocks\n\n{NO_MOCKS}\n\n## Why\n\nIt hid\na bug.\n",
            "It hid a bug.",
            ["*.py"],
        ),
    ],
)
def test_a_rule_may_be_written_by_hand(team, project, written, why, globs):
    project.write("memory/rules/mocks.md", written.replace("\n", "\r\n").encode("utf-16"))
    project.write("memory/rules/README.md", "Our rules are kept here.\n")
    project.write("memory/rules/later.md", "---\nstatus: draft\n---\nUse Redis.\n")
    assert [(r["id"], r["text"], r["why"], r["in"]) for r in team.rules()] == [
        ("mocks", NO_MOCKS, why, globs)
    ]


def test_a_confirmed_note_that_names_a_file_reaches_why(team, project):
    note = project.json("memory", "add", "Totals in `app/orders.py` are rounded twice.")
    project.approved("promote", note["path"])
    said = project.run("why", "app/orders.py").out
    assert "rounded twice" in said and "no authority" not in said


def test_a_project_with_no_rules_is_pointed_to_the_adopt_skill(team, project):
    for command in (["rules"], ["brief", "Add refunds"]):
        assert "sdd-adopt" in project.run(*command, code=0).out
    assert "sdd-adopt" in project.run("install", "--client", "claude", code=3).out.partition("diff --git")[0]


def test_a_rule_that_only_excludes_files_is_not_stale(team, project):
    project.write("memory/rules/no-mocks.md", f"---\nin: ['!tests/**']\n---\n{NO_MOCKS}\n")
    assert [rule["stale"] for rule in team.rules()] == [False]


@pytest.mark.parametrize(("first", "again"), [((), "app/**"), (("--in", "app/**"), "!app/mail.py")])
def test_only_replacing_a_rule_narrows_it(team, project, first, again):
    rule = team.remember(NO_MOCKS, *first)
    assert f"--replaces {rule['id']}" in project.run("remember", NO_MOCKS, "--in", again, code=2).err
    team.remember(NO_MOCKS, "--in", again, "--replaces", rule["id"])
    assert [again in each["in"] for each in team.rules()] == [True]


def test_the_pull_request_summary_names_a_deleted_rule_that_had_no_check(team, project):
    rule = team.remember(NO_MOCKS)
    project.commit()
    project.git("rm", "-q", rule["path"])
    summary = project.run("check", "--base", "HEAD", "--format", "markdown").out
    assert f"### Rules that this change deletes\n- `{rule['path']}`" in summary


def test_a_file_with_checks_and_no_sentence_is_listed_by_its_name(project):
    block = "## Enforcement\n\n```yaml\nforbid_import: [{pattern: '^redis$'}]\n```\n"
    project.write("memory/rules/no-redis.md", block)
    [rule] = project.json("rules")["rules"]
    assert (rule["id"], rule["enforced"]) == ("no-redis", True)
