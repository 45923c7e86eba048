"""Each signal where it fires, and where it must not."""

import pytest

from documents import adr
from sdd.core.text import approval_digest


def test_a_sound_project_has_every_signal_at_zero(shop, project):
    shop.feature("billing")
    shop.feature("checkout")
    report = project.json("intelligence", "health", "--fail-on", "warning")
    assert {s["id"] for s in report["signals"] if not s["count"]} >= {
        *("missing_memory", "missing_artifact", "unvalidated_spec", "missing_adr", "unmitigated_risk"),
        *("repeated_finding", "recurring_command", "unpromoted_pattern", "stale_source"),
    }
    assert "Nothing to do." in project.run("intelligence", "health").out


@pytest.mark.parametrize("stage", ["idea", "prd", "techspec", "tasks", "execution"])
def test_work_in_progress_is_not_blamed(shop, stage):
    shop.feature("billing", until=stage)
    assert shop.signals() == {}


def test_a_reviewed_feature_owes_a_memory(shop):
    shop.feature("billing", until="review")
    (row,) = shop.signals()["missing_memory"]["evidence"]
    assert row["path"] == "docs/billing/07-review.md"
    assert "sdd artifact new --name billing --stage memory" in row["next"]


def test_the_quick_track_owes_nothing(shop, project):
    project.write("docs/typo/traceability-map.yaml", "orchestration: {track: quick, state: done}\n")
    project.write("docs/typo/04-tasks.md", "# Typo\n\n- [x] T-01: Fix it\n")
    project.write("docs/typo/07-review.md", "# Review\n\nFine.\n")
    assert shop.signals() == {}


def test_other_kits_owe_only_their_own_files(shop, project):
    for file in ("spec.md", "plan.md", "tasks.md", "review.md"):
        project.write(f"specs/001-cart/{file}", "# Cart\n\nStatus: Draft\n\n## Decisions\n\n- Use Redis.\n")
    for file in ("01-01-PLAN.md", "01-01-SUMMARY.md", "01-VERIFICATION.md"):
        project.write(f".planning/phases/01-login/{file}", "# Login\n")
    assert shop.signals() == {}
    (project.root / "specs/001-cart/plan.md").unlink()
    assert "specs/001-cart/plan.md" in shop.signals()["missing_artifact"]["evidence"][0]["message"]


def test_a_skipped_stage_is_a_missing_artifact(shop):
    shop.feature("billing", until="tasks", without=["techspec"])
    (row,) = shop.signals()["missing_artifact"]["evidence"]
    assert "docs/billing/03-techspec.md" in row["message"]


def test_a_draft_is_unvalidated_only_once_it_is_built_upon(shop, project):
    shop.feature("billing", until="prd")
    project.write("docs/billing/02-prd.md", "# Billing\n\nStatus: draft\n")
    assert shop.signals() == {}
    project.write("docs/billing/03-techspec.md", "# Billing\n\nStatus: draft\n")
    assert shop.places("unvalidated_spec") == ["docs/billing/02-prd.md:1"]


def test_an_edit_after_approval_is_unvalidated(shop, project):
    shop.feature("billing", until="prd")
    text = project.read("docs/billing/02-prd.md")
    entry = f"artifacts:\n  prd: {{state: approved, sha256: {approval_digest(text)}}}\n"
    project.write("docs/billing/traceability-map.yaml", entry)
    assert shop.signals() == {}
    project.write("docs/billing/02-prd.md", text + "- RF-02: And more.\n")
    assert "changed after its approval" in shop.signals()["unvalidated_spec"]["evidence"][0]["message"]


def test_an_architectural_decision_needs_an_adr(shop, project):
    shop.feature("billing", techspec="## Decisions\n\n- Publish invoices through Kafka.")
    shop.feature("checkout", techspec="## Decisions\n\n- Use a blue button.\n- Reuse the existing database.")
    assert shop.places("missing_adr") == ["docs/billing/03-techspec.md:7"]
    adr(project, "0001-events", "Events travel over Kafka.")
    assert shop.signals() == {}


def test_a_recurring_risk_needs_one_mitigation(shop):
    risks = ("The provider may deliver a webhook twice.", "Duplicate webhooks from the provider.")
    shop.saying("techspec", "Risks", *risks, "Tax tables go out of date.")
    assert shop.places("unmitigated_risk") == [f"docs/{s}/03-techspec.md:7" for s in ("billing", "checkout")]
    shop.saying("techspec", "Risks", risks[0], f"{risks[1]} Mitigation: deduplicate by event ID.")
    assert shop.signals() == {}


@pytest.mark.parametrize(
    ("ending", "fires"),
    [
        ("; mitigação: chave de idempotência.", False),
        (": mitigar com chave de idempotência.", False),
        (", sem mitigação.", True),
        (". Mitigação: a definir.", True),
        (". Mitigation: none yet.", True),
        (". No mitigation yet.", True),
        (". Mitigation: no retry is sent without a key.", False),
    ],
)
def test_what_counts_as_a_mitigation(shop, ending, fires):
    shop.saying(
        "prd", "Riscos", "Webhook duplicado do provedor", f"O provedor envia webhook duplicado{ending}"
    )
    assert ("unmitigated_risk" in shop.signals()) == fires


def test_a_finding_in_other_words_is_one_problem(timeouts):
    signal = timeouts.signals()["repeated_finding"]
    assert signal["count"] == 1
    assert timeouts.places("repeated_finding") == [
        f"docs/{slug}/07-review.md:9" for slug in ("billing", "checkout", "refunds")
    ]


def test_one_feature_repeating_itself_is_no_recurrence(shop):
    shop.feature("billing", review="## Findings\n\n- No gateway timeout.\n- The gateway lacks a timeout.")
    shop.feature("checkout", review="## Findings\n\n- The gateway logs card numbers.")
    assert shop.signals() == {}


def test_clean_reviews_are_no_finding(shop):
    shop.saying("review", "Findings", *["No actionable findings remain in the reviewed scope."] * 3)
    assert shop.signals() == {}


def test_min_features_is_the_threshold(timeouts, project):
    project.write("sdd.config.yaml", "promotion: {min_features: 4}\n")
    assert timeouts.signals() == {}


def test_a_command_recurs_whatever_its_arguments_until_the_rules_name_it(shop, project):
    shop.saying(
        "tasks", "Validation", "`uv run pytest tests/a -q`", "`uv run pytest tests/b && make docs-check`"
    )
    (row, _) = shop.signals()["recurring_command"]["evidence"]
    assert "`uv run pytest tests/b`" in row["message"]
    project.write("AGENTS.md", "# Rules\n\nRun `pytest -x` before you finish.\n")
    assert shop.signals() == {}


def test_a_pattern_recurs_until_the_rules_state_it(shop, project):
    patterns = ("Store money as integer cents.", "Money amounts are stored in integer cents.")
    shop.saying("memory", "Patterns", *patterns)
    assert shop.signals()["unpromoted_pattern"]["count"] == 1
    project.write("AGENTS.md", "# Rules\n\n- Always store money in integer cents.\n")
    assert shop.signals() == {}


def test_a_source_is_stale_from_its_change_until_the_next_learn(shop, project):
    shop.feature("billing")
    project.run("intelligence", "learn", "--all", code=0)
    assert shop.signals() == {}
    shop.feature("billing", prd="- RF-02: Send reminders.")
    assert shop.places("stale_source") == ["docs/billing/02-prd.md:1"]
    project.run("intelligence", "learn", "--all", code=0)
    assert shop.signals() == {}


def test_contradicting_adrs_are_an_open_conflict_until_one_is_superseded(shop, project):
    adr(project, "0001-sessions", "Sessions are stored in Redis.")
    adr(project, "0002-no-redis", "Sessions must never be stored in Redis.")
    signal = shop.signals()["open_conflict"]
    assert (signal["severity"], len(signal["evidence"])) == ("error", 2)
    adr(project, "0001-sessions", "Sessions are stored in Redis.", "Superseded by ADR-0002")
    assert shop.signals() == {}


def test_broken_references(shop, project):
    adr(project, "0001-money", "Money is whole cents.")
    sound = "[ok](../adr/0001-money.md), ADR-1, [later](04-tasks.md), `[code](x.md)`, [web](https://a.example/b.md)"
    shop.feature("billing", until="techspec", techspec=sound)
    assert shop.signals() == {}
    shop.feature("billing", until="techspec", techspec=f"{sound}\n[moved](0001-money.md)\nSee ADR-0007.")
    moved, unknown = shop.signals()["broken_reference"]["evidence"]
    assert (moved["line"], "docs/billing/0001-money.md" in moved["message"]) == (6, True)
    assert (unknown["line"], "ADR 7" in unknown["message"]) == (7, True)


def test_a_rule_about_a_deleted_file_is_a_broken_reference(shop, project):
    project.write("AGENTS.md", "# Rules\n\n- Prices must go through `src/money.py`.\n")
    code = project.write("src/money.py", "CENTS = 100\n")
    project.commit()
    assert shop.signals() == {}
    code.unlink()
    project.commit()
    assert shop.places("broken_reference") == ["AGENTS.md:3"]


def test_memory_over_its_cap(shop, project):
    for folder in ("decisions", "handoffs", "human-requests", "sessions", "validation"):
        project.write(f"memory/{folder}/note.md", "# Note\n\nShort.\n")
    assert shop.signals() == {}
    project.write("memory/sessions/note.md", "# Note\n\n" + "A line.\n" * 300)
    assert shop.places("memory_over_cap") == ["memory/sessions/note.md:1"]


def test_the_text_of_a_program_is_no_command(shop):
    shop.saying("tasks", "Validation", *["`python3 -c \"import yaml; yaml.safe_load(open('ci.yml'))\"`"] * 2)
    assert shop.signals() == {}


def test_what_a_kit_has_archived_has_no_broken_links(shop, project):
    for path in (".planning/ROADMAP.md", ".planning/milestones/v1-ROADMAP.md"):
        project.write(path, "# Roadmap\n\nSee the [plan](gone.md).\n")
    project.write(".planning/phases/01-login/01-01-PLAN.md", "# Login\n")
    assert shop.places("broken_reference") == [".planning/ROADMAP.md:3"]
