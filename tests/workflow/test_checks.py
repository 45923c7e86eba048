"""Each of the workflow's rules fires on its fault, and stays quiet on what is merely different."""

import pytest

from workflow.flow import Flow, check, rules

FAULTS = [
    ("prd", "## Metrics", "## Weather", "section-missing"),
    ("prd", "- Median refund time falls to 1 minute.", "", "slot-unfilled"),
    ("prd", "- Median refund time falls to 1 minute.", "TBD", "slot-unfilled"),
    ("prd", "past refunds", "`[TODO: what]`", "slot-unfilled"),
    ("prd", "- **RF-0", "- **Item ", "id-none"),
    ("prd", "**RF-02:**", "**RF-1:**", "id-duplicate"),
    ("prd", "(RF-01)", "(RF-09)", "id-unknown"),
    ("prd", "**R-01:** ", "", "id-missing"),
    ("prd", "past refunds", "[NEEDS CLARIFICATION: which?]", "clarification-open"),
    ("prd", "## Risks", "```\n## Risks", "source-malformed"),
    ("tasks", "Depends on: T-01", "Depends on: T-07", "id-unknown"),
    ("tasks", "Depends on: none", "Depends on: T-02", "task-cycle"),
]
HARMLESS = [
    ("## Requirements", "## 4. REQUISITOS"),
    ("## Metrics", "## Success metrics"),
    ("past refunds.", "past refunds (RF-01.2) over an RF433 link.\n  - AC-07: Newest first."),
    ("- **RF-02:** The system lists", "\n### RF-02 History\n\n- Newest first.\n- The system lists"),
    ("past refunds.", "past refunds.\n\n~~~\n- **RF-01:** [TODO: sample]\n~~~"),
    (
        "past refunds.",
        "past refunds, and each `[TODO]` or TODO note, as RF-12 of `docs/cart/02-prd.md` does.",
    ),
    ("past refunds.", "past refunds.\n\n| ID | priority |\n|---|---|\n| RF-01 | high |"),
    ("- **R-01:** Staff refund an order twice. Mitigation: show earlier refunds.", "None."),
]


def edited(project, stage, old, new):
    flow = Flow(project).finish(*{"prd": ["idea"], "tasks": ["idea", "prd", "techspec"]}[stage])
    flow.edit(flow.write(stage).rpartition("/")[2], old, new)
    return flow


@pytest.mark.parametrize(("stage", "old", "new", "rule"), FAULTS)
def test_save_and_check_find_the_fault(project, stage, old, new, rule):
    edited(project, stage, old, new)
    saved = project.run("artifact", "save", "--name", "refunds", "--stage", stage, "--json")
    assert rule in rules(saved.json) & rules(check(project))
    assert saved.code == bool(rules(saved.json, "error"))


@pytest.mark.parametrize(("old", "new"), HARMLESS)
def test_other_ways_of_writing_pass(project, old, new):
    assert edited(project, "prd", old, new).on("artifact save", "prd")["findings"] == []


def test_the_config_changes_a_severity(project):
    flow = edited(project, "prd", "**R-01:** ", "")
    project.write("sdd.config.yaml", "rules:\n  id-missing: error\n")
    flow.on("artifact save", "prd", code=1)
    project.write("sdd.config.yaml", "rules:\n  id-missing: off\n  id-mising: error\n")
    assert flow.on("artifact save", "prd")["findings"] == []
    (finding,) = check(project)["findings"]
    assert (finding["rule"], finding["line"], finding["fix"]) == (
        "rule-unknown",
        3,
        "Did you mean id-missing?",
    )


def test_faults_in_the_order_of_work(project):
    flow = Flow(project).finish("idea", "prd", "techspec", "tasks", "review")
    assert rules(check(project)) == {"stage-skipped", "task-open"}
    flow.edit("07-review.md", "Ready", "Not ready")
    flow.on("reject", "techspec")
    (project.root / "docs/refunds/01-idea.md").unlink()
    assert rules(check(project)) >= {"artifact-unsaved", "approval-skipped", "artifact-gone"}


def test_an_unreadable_artifact_fails_the_gate(project):
    flow = Flow(project)
    project.write(flow.write("idea"), b"\x00\x01\x02\x00\x00\xff" * 9)
    assert "01-idea.md" in flow.on("artifact save", "idea", code=1)["error"]["message"]
    assert rules(check(project)) == {"source-unreadable"}
    assert not flow.on("artifact new", "idea")["created"]


def test_adr_rules(project):
    for path in ("adr/0014-tls", "adr/14-logs", "adr/20250304-a", "adr/20250304-b", "cart/adrs/0014-own"):
        project.write(f"docs/{path}.md", "# A\n\nStatus: Accepted\n")
    project.write("docs/adr/0015-vague.md", "# A\n\nStatus: Pondering\n")
    project.write("docs/adr/0016-old.md", "# A\n\nStatus: Superseded by ADR 99\n")
    assert {(finding["rule"], finding["path"]) for finding in check(project)["findings"]} == {
        ("adr-number-duplicate", "docs/adr/14-logs.md"),
        ("adr-status-unknown", "docs/adr/0015-vague.md"),
        ("adr-link-broken", "docs/adr/0016-old.md"),
    }
