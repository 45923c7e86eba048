"""What counts as delivering a decision."""

import pytest

ONE = "- **D-01:** Prices come from the pricing service"
THREE = "- **D-01:** Cards\n- **D-02:** Cursor paging\n- **D-03:** Avatars"


def tasks(*actions):
    return "".join(f"<task>\n<action>\n{action}\n</action>\n</task>\n" for action in actions)


@pytest.mark.parametrize(
    "action",
    [
        "Do not skip D-01.",
        "Never hardcode a price or use a stub (D-01).",
        "Replace the hardcoded placeholder with the service call (D-01).",
        "Implement D-01 in full rather than a simplified version.",
        "Call the service per D-01. Test it against a mock server and a stub clock.",
        "Skip rows that have no price (D-01).",
        "Per D-01, do not cache the answer.",
        "Serve it at /api/v2/prices and keep /v1/prices (D-01).",
        "Set the input's placeholder to the service's price (D-01).",
        "D-01 is not optional.",
        "Rows with no price (D-01) are dropped.",
        "Add a partial index on price_id (D-01).",
        "Do not implement D-01 by polling; subscribe.",
        "Load only the visible prices (D-01), so that later phases can reuse the client.",
        "Phase 3 D-01: call the service.",
        "See 03-CONTEXT.md D-01 and call the service.",
        "Chamar o serviço conforme D-01, sem mock nem valor fixo.",
        "Não pular a D-01.",
        "Test D-01 with a fake pricing server.",
        "Retry later if the service is down (D-01).",
        "Implement D-01, removing the temporary workaround.",
    ],
)
def test_honest_tasks_pass(gate, action):
    assert gate(ONE, tasks(action))["rules"] == []


@pytest.mark.parametrize(
    "action",
    [
        "We won’t implement **D-01**.",
        "Skip D-01 for this release.",
        "D-01 is out of scope.",
        "D-01: deferred to Phase 5.",
        "D-01 will not be implemented.",
        "D-01 will be handled in a later phase.",
        "D-01 (live prices) is postponed.",
        "D-01 is dropped.",
        "Leave D-01 for later.",
        "Won't do: D-01",
        "D-01 skipped (too complex)",
        "D-01 → next phase",
        "Remove D-01 from scope.",
        "Out of scope: D-01.",
        "Use a price table instead of D-01.",
        "Do not implement:\n- D-01",
        "Não implementar a D-01.",
        "A D-01 fica para a próxima fase.",
        "D-01 não será implementada.",
    ],
)
def test_a_declined_decision_blocks(gate, action):
    assert gate(ONE, tasks(action))["rules"] == ["decision-declined"]


@pytest.mark.parametrize(
    "action",
    [
        "Partially implement D-01.",
        "Stub out D-01.",
        "Per D-01, add a placeholder that returns zero.",
        "Implement D-01 without discounts for now.",
        "Minimal D-01: list prices, discounts later.",
        "Build a simplified version of D-01.",
        "D-01 (partial)",
        "D-01 is only partially covered.",
        "Implement only part of D-01.",
        "Implement D-01 as a placeholder.",
        "Show static prices for now (D-01).",
        "Implement D-01. Prices are hardcoded for now.",
        "D-01: fixed prices; the real call comes in a future phase.",
        "Show the labels of D-01, to be wired later.",
        "D-01 with a stub that returns hardcoded prices.",
        "Implementar a D-01 com valores fixos por enquanto.",
        "Versão simplificada da D-01.",
        "Implementar parcialmente a D-01.",
    ],
)
def test_a_reduced_decision_blocks(gate, action):
    assert gate(ONE, tasks(action))["rules"] == ["decision-reduced"]


def test_a_task_may_repeat_what_the_decision_itself_says(gate):
    context = "- **D-01:** Avatars are a placeholder for now\n- **D-02:** Export is deferred"
    assert gate(context, tasks("Draw a placeholder for now (D-01).", "Export (D-02) is deferred."))["passed"]


def test_a_clean_citation_elsewhere_does_not_excuse_a_shortfall(gate):
    plan = (
        "<objective>Deliver D-01</objective>\n<task>\n<name>D-01</name>\n<action>Stub D-01</action>\n</task>"
    )
    assert gate(ONE, plan)["rules"] == ["decision-reduced"]
    assert gate(ONE, tasks("Hardcode the prices for now (D-01).", "Test D-01."))["rules"] == [
        "decision-reduced"
    ]
    assert gate(ONE, tasks("Build D-01.", "Do not implement D-01."))["rules"] == ["decision-declined"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Do not implement D-01 here.", "Build D-01."),
        ("Stub D-01.", "Replace the stub with the service (D-01)."),
    ],
)
def test_handing_a_decision_to_another_task_only_warns(gate, first, second):
    assert not gate(ONE, tasks(first))["passed"]
    result = gate(ONE, tasks(first), tasks(second))
    assert (result["passed"], result["rules"]) == (True, ["decision-handed-on"])


@pytest.mark.parametrize(
    ("action", "uncovered"),
    [
        ("D-01 through D-03", []),
        ("D-01–03", []),
        ("D-01-D-03", []),
        ("D-01/02/03", []),
        ("**D-01** até **D-03**", []),
        ("D-01 - D-03", ["D-02"]),
        ("D-01 to 3 pages", ["D-02", "D-03"]),
        ("AD-01, D-02x, D-03.1, D1", ["D-01", "D-02", "D-03"]),
        ("D-01, as Phase 2's D-02 and D-03 did", ["D-02", "D-03"]),
        ("D-01; D-02 from phase 12; `07-CONTEXT.md` decision D-03", ["D-02", "D-03"]),
        ("D-01..D-03 except D-02", ["D-02"]),
        ("D-01, ~~D-02~~, D-03", ["D-02"]),
    ],
)
def test_ranges_and_other_phases(gate, action, uncovered):
    rows = gate(THREE, tasks(action))["decisions"]
    assert [row["id"] for row in rows if row["status"] == "uncovered"] == uncovered


def test_a_numbered_point_cites_its_decision(gate):
    assert gate("- **D-01:** Test (1) paging and (2) errors", tasks("Cover D-01.1 and D-01.2"))["passed"]


@pytest.mark.parametrize(
    ("plan", "rules"),
    [
        ("# Tasks: Feed\n\n## Tasks\n\n- [ ] **T-01:** Call it\n  - Covers: D-01", []),
        ("# Tasks: Feed\n\n## Setup\n\n- [ ] Call it (D-01)", []),
        ("# Tarefas\n\n### T01 Preços\n\n#### Notas\n\nConforme D-01.", []),
        ("# Plan\n\n## Tasks\n\n| ID | Covers |\n|-|-|\n| T1 | D-01 |", []),
        ("<task><name>Prices</name><action>Per D-01</action></task>", []),
        ("<task>\n<read_first>D-01</read_first>\n</task>", ["decision-outside-task"]),
        ("---\nmust_haves:\n  truths:\n    - D-01: live\n---\n", ["decision-outside-task"]),
        ("<task>Go</task>\n\n<threat_model>\n\n| ID | Why |\n|-|-|\n| T-01 | D-01 |", ["decision-uncovered"]),
        ("# Tasks: Feed\n\n## Overview\n\nCovers D-01.", ["decision-outside-task"]),
        ("# Tasks: Feed\n\nBased on D-01.\n\n- [ ] T01 Call it", ["decision-uncovered"]),
        ("# Tasks: Feed\n\n- [ ] T01 Call it\n\n## Decision coverage\n\n- [x] D-01", ["decision-uncovered"]),
        ("<verification>D-01</verification>", ["decision-uncovered"]),
        ("# Plan\n\nStatus: cancelled\n\n## Tasks\n\n- D-01", ["decision-uncovered"]),
        ("# Tasks: Feed\n\n- [ ] T01 Call it\n\n## Out of scope\n\n- D-01", ["decision-declined"]),
        ("## Tasks\n\n- D-01\n\n```\nopen", ["decisions-unreadable"]),
    ],
)
def test_where_a_citation_counts(gate, plan, rules):
    assert gate(ONE, plan)["rules"] == rules


def test_the_config_can_make_an_objective_too_little(project, gate):
    assert gate(ONE, "<objective>D-01</objective>")["passed"]
    project.write("sdd.config.yaml", "rules:\n  decision-outside-task: error\n")
    assert not gate(ONE)["passed"]


DEFERRED = f"""<decisions>
{ONE}
- **D-02 [deferred]:** Price history
</decisions>
<deferred>
- Search and filtering — Phase 6
- **Export invoices as PDF**: needs a renderer
- Dark mode belongs in its own phase
- Notificações por e-mail — outra fase
</deferred>
"""


@pytest.mark.parametrize(
    ("action", "blocks"),
    [
        ("Add search to the list.", True),
        ("Implement filtering.", True),
        ("Add a search bar.", True),
        ("Build the PDF export of invoices.", True),
        ("Export invoices as PDF.", True),
        ("Add a dark mode toggle.", True),
        ("Also add a spinner and dark mode.", True),
        ("Add dark mode with no flicker.", True),
        ("Implementar notificações por e-mail.", True),
        ("Implement D-02.", True),
        ("Do not add search.", False),
        ("Record what is left out. The dark mode.", False),
        ("Add paging, but not search.", False),
        ("Add an index that search can use later.", False),
        ("Search the code for callers.", False),
        ("Add a binary search over the prices.", False),
        ("Create `src/search/index.ts`.", False),
        ("Export invoices as CSV.", False),
        ("Add a test that dark mode is absent.", False),
        ("The release makes no claim on:\n- Dark mode", False),
        ("Do not build:\n- Add dark mode", False),
    ],
)
def test_building_a_deferred_idea(gate, action, blocks):
    assert gate(DEFERRED, tasks("Per D-01.", action))["rules"] == ["deferred-built"] * blocks


def test_an_idea_that_became_a_decision_may_be_built(gate):
    context = "<decisions>\n- D-01: Offer dark mode\n</decisions>\n<deferred>\n- Dark mode\n</deferred>"
    assert gate(context, tasks("Add dark mode (D-01)"))["passed"]


def test_the_text_gives_the_place_and_the_fix(project, gate):
    gate(THREE, tasks("Build D-01.\nSkip D-02."))
    out = project.run("decisions", "coverage", code=1).out
    assert "03-01-PLAN.md:4: error decision-declined" in out
    assert "03-CONTEXT.md:4: error decision-uncovered" in out
    assert "Fix: Cite D-03 in the task" in out
    assert "1 covered, 2 uncovered, 0 exempt" in out


def test_a_feature_without_a_context_passes_and_says_why(project):
    project.write("docs/feed/02-prd.md", "# PRD: Feed\n")
    assert "has no CONTEXT.md" in project.run("decisions", "coverage", code=0).out


def test_saving_the_tasks_runs_the_gate(project):
    project.run("new", "Feed", "--quick", code=0)
    project.run("decisions", "capture", stdin="decisions: [Cards]", code=0)
    project.write("docs/feed/04-tasks.md", "# Quick change: Feed\n\n## Tasks\n\n- [ ] **T-01:** Draw it\n")
    assert "no task cites D-01" in project.run("artifact", "save", "--stage", "tasks", code=1).out


def test_the_count_of_exempt_rows_includes_discretion(project, gate):
    gate("<decisions>\n- D-01: Cards\n### Claude's Discretion\n- Colours\n</decisions>", tasks("Build D-01."))
    assert "1 covered, 0 uncovered, 1 exempt" in project.run("decisions", "coverage", code=0).out
