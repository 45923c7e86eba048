"""The agent words candidates, drops weak ones, and ties a finding to a rule."""

import pytest

QUALITY = "docs/_project-intelligence/quality-health.md"


@pytest.fixture
def ids(shop, project):
    """A candidate of each of four types, by type."""
    for slug in ("billing", "checkout"):
        shop.feature(
            slug,
            techspec="## Risks\n\n- The provider sends a webhook twice. Mitigation: watch the logs.",
            tasks="## Validation\n\n- `cd web && npm test`",
            review=f"## Findings\n\n- The {slug} worker calls `time.sleep` while it holds a lock.",
            memory="## Patterns\n\n- Every handler takes an idempotency key.",
        )
    return {row["type"]: row["id"] for row in shop.candidates()}


def test_sources_quotes_what_each_feature_said_and_proposes_nothing(ids, project):
    listed = project.run("promote", "--all", "--sources", code=0).out
    assert all(id in listed for id in ids.values())
    assert (
        "The billing worker calls `time.sleep` while it holds a lock. `docs/billing/07-review.md:9`" in listed
    )
    assert ids["risk"] not in project.run("promote", ids["finding"], "--sources", code=0).out


def test_one_proposal_takes_several_wordings_and_leaves_out_the_dropped(ids, shop):
    diff = shop.promote(
        *("--all", "--drop", ids["pattern"]),
        *("--as", ids["finding"], "Never sleep under a lock"),
        *("--as", ids["risk"], "Webhooks arrive twice. Mitigation: deduplicate by event ID"),
        *("--as", ids["command"], "npm test -- --run"),
    )["diff"]
    assert "+Never sleep under a lock\n" in diff
    assert "+- Webhooks arrive twice. Mitigation: deduplicate by event ID. (" in diff
    assert "+- `cd web && npm test -- --run` (" in diff
    assert "idempotency" not in diff
    assert [row["id"] for row in shop.candidates()] == [ids["pattern"]]


def test_a_wording_alone_chooses_its_candidate(ids, shop):
    document, rule = shop.propose("--as", ids["finding"], "Never sleep under a lock")["files"]
    assert document == QUALITY and rule.startswith("memory/rules/never-sleep-under-a-lock-")


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_a_finding_becomes_a_rule_that_fails_code(ids, shop, project, language):
    project.write("sdd.config.yaml", f"language: {language}\n")
    for path in ("app/worker.py", "tools/wait.py"):
        project.write(path, "import time\n\ntime.sleep(1)\n")
    project.commit()

    def broken():
        findings = project.json("check", code=None)["findings"]
        return [(each["path"], each["line"]) for each in findings if each["rule"] == "decision-broken"]

    rule = ("--text", 'Never "sleep": it blocks', "--forbid-pattern", r"time\.sleep\(", "--in", "app/**")
    proposal = shop.propose(ids["finding"], *rule)
    assert "app/worker.py:3" in proposal["summary"] and "tools/wait.py" not in proposal["summary"]
    assert broken() == []
    project.run("approve", proposal["id"], "--yes", code=0)
    assert broken() == [("app/worker.py", 3)]
    assert "repeated_finding" not in shop.signals()


def test_a_finding_that_was_promoted_can_gain_a_check(ids, shop, project):
    shop.promote("--as", ids["finding"], "Never sleep")
    shop.promote("--as", ids["finding"], "Never sleep", "--forbid-import", "^time$")
    assert [(rule["text"], rule["enforced"]) for rule in project.json("rules")["rules"]] == [
        ("Never sleep", True)
    ]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["--all", "--drop", "finding-000000"], "no candidate"),
        (["--as", "risk-register", "Words"], "candidate's ID"),
        (["--as", "{finding}", " "], "empty"),
        (["--as", "{finding}", "Words", "--drop", "{finding}"], "not one of the chosen"),
        (["--all", "--forbid-pattern", "x"], "exactly one candidate"),
        (["--as", "{finding}", "Words", "--forbid-pattern", "("], "not a regular expression"),
        (["--as", "{finding}", "Words", "--forbid-import", ""], "has no pattern"),
        (["--as", "{finding}", "Words", "--require-pattern", "x"], "needs --in"),
        (["--as", "{finding}", "Words", "--forbid-pattern", "x", "--in", "../app/**"], "hold `..`"),
    ],
)
def test_bad_requests_name_the_cause(ids, project, args, said):
    assert said in project.run("promote", *(arg.format(**ids) for arg in args), code=2).err
