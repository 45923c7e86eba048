"""The gate judges by structure: which files it reads, which tasks are live, and what a phrase is about."""

import pytest

CONTEXT = """<decisions>
- **D-01:** Seats are numbered by row.
- **D-02:** Tickets carry a barcode.
</decisions>
<deferred>
- Gift vouchers — Phase 9
- Group booking discount codes for schools
</deferred>
"""
FIRST = "# Tasks: Box office\n\n## Tasks\n\n- [ ] **T-01:** Number the seats (D-01).\n"
WORK = "Print the barcode (D-02)"


@pytest.fixture
def rules(project):
    def run(rest, context="CONTEXT.md"):
        project.write("sdd.config.yaml", "")
        project.write(f"docs/box/{context}", CONTEXT)
        project.write("docs/box/04-tasks.md", f"{FIRST}{rest}\n")
        done = project.run("decisions", "coverage", "--name", "box", "--json")
        assert done.code == (not done.json["passed"])
        return sorted({finding["rule"] for finding in done.json["findings"]})

    return run


@pytest.mark.parametrize(
    "rest",
    [
        f"\n## Abandoned work\n\n- [ ] T-02 {WORK}",
        f"\n### Wave 2 (postponed)\n\n- [ ] T-02 {WORK}",
        f"\n## Tarefas canceladas\n\n- [ ] T-02 {WORK}",
        f"- [ ] T-02 {WORK} — cancelled: no printer",
        f"- [ ] ~~T-02 {WORK}~~",
        f"\n### Task 2: Barcodes\n\n**Status:** dropped\n\n{WORK}.",
        f"\n| Task | Work | State |\n|-|-|-|\n| T-02 | {WORK} | won't do |",
        f'\n<task status="cancelled">\n<action>{WORK}</action>\n</task>',
        f"\n### Task 2: Tickets\n\n- [ ] Barcodes (dropped)\n  - {WORK}",
        f"\n### Task 2: Tickets\n\n#### Out of scope\n\n{WORK}.",
        f"\n### Task 2: Barcodes\n\n{WORK}.\n\n#### Details\n\nStatus: cancelled",
        f"\n**T-02:** {WORK} (cancelled)",
        "\nD-02 still needs a task.",
        "\n## Decision coverage\n\n- [x] D-02",
    ],
)
def test_work_that_will_not_be_done_covers_nothing(rules, rest):
    assert rules(rest) == ["decision-uncovered"]


@pytest.mark.parametrize(
    "rest",
    [
        f"\n### Cancelled bookings\n\n- [ ] T-02 {WORK}",
        f"\n### Deferred printing\n\n- [ ] T-02 {WORK}",
        "- [ ] T-02 Print the barcode after a drag-and-drop D-02.",
        f"- [ ] T-02 {WORK} on paid and cancelled orders",
        f"- [ ] T-02 {WORK} on the lower half of the V1 ticket",
        f"- [ ] T-02 {WORK}. Keep the column nullable, since Phase 9 adds gift vouchers.",
        f"- [ ] T-02 {WORK} beside a placeholder",
        f"- [ ] T-02 {WORK}. Add group booking discount codes.",
    ],
)
def test_the_same_words_about_a_subject_change_nothing(rules, rest):
    assert rules(rest) == []


def test_a_decision_may_be_the_reason_for_putting_work_off(gate):
    context = "- **D-01:** Read the schema's top level. Nested types are deferred."
    result = gate(context, "<task><action>Note that full nesting is deferred by D-01.</action></task>")
    assert result["passed"]


@pytest.mark.parametrize("name", ["box-context.md", "CONTEXT-draft2.md"])
def test_a_context_under_a_near_name_locks(rules, name):
    assert rules("", context=name) == ["decision-uncovered"]


def test_a_spare_copy_of_the_plan_covers_nothing(project, rules):
    project.write("docs/box/04-tasks (2).md", f"# Tasks\n\n- [ ] T-02 {WORK}\n")
    assert rules("") == ["decision-uncovered", "plan-copy"]


def test_a_plan_with_merge_markers_fails(rules):
    sides = ["<" * 7 + " HEAD", f"- [ ] T-02 {WORK}", "=" * 7, "- [ ] T-02 Rest", ">" * 7 + " theirs"]
    assert rules("\n".join(sides)) == ["decisions-unreadable"]


def test_a_folder_in_the_place_of_a_plan_fails(project, rules):
    project.write("docs/box/02-PLAN.md/kept.txt", "text")
    assert rules(f"- [ ] T-02 {WORK}") == ["decisions-unreadable"]


def test_another_features_requirement_is_not_this_ones(project):
    for folder in ("001-seats", "002-refunds"):
        project.write(f"specs/{folder}/spec.md", "# Spec\n\n## Requirements\n\n- **FR-001**: It MUST log.\n")
    project.write("specs/002-refunds/tasks.md", "# Tasks\n\n- [ ] T001 Copy the logger of 001-seats FR-001\n")
    [row] = project.run("trace", "--name", "refunds", "--json").json["requirements"]
    assert row["status"] == "no_task"
