"""A task depends only on what it declares, and a plan that says that it is finished stays so."""

import pytest

PLAN = "docs/superpowers/plans/2026-01-01-shelf.md"


def plan(project, note, status=""):
    first = "## Task 1: Store\n\n**Depends on:** Task 2\n\n- [ ] Write it"
    project.write(PLAN, f"# Plan\n\n{status}\n\n{first}\n\n## Task 2: Helper\n\n{note}\n\n- [ ] Write it\n")


@pytest.mark.parametrize(
    ("note", "is_cycle"),
    [
        ("**Depends on:** Task 1", True),
        ("Write the helper (depends on Task 1).", True),
        ("Blocked by: Task 3 (the schema) and Task 1", True),
        ("**Dependencies:**\n\n- Task 1", True),
        ("See the dependency note in Task 1.", False),
        ("This is a dependency of Task 1.", False),
        ("Dependencies: none. Task 1 uses it.", False),
        ("Depends on: Task 3 (unlike Task 1)", False),
        ("Add the dependency at version 1.", False),
        ("**Dependencies:**\n\n- The logger, which Task 1 also needs", False),
    ],
)
def test_only_a_declared_dependency_makes_a_cycle(project, note, is_cycle):
    plan(project, note)
    rules = [finding["rule"] for finding in project.run("check", "--json").json["findings"]]
    assert ("task-cycle" in rules) == is_cycle


@pytest.mark.parametrize(
    ("status", "note", "task"),
    [
        ("**Status:** Completed", "", None),
        ("Status: ✅ Implemented", "", None),
        ("Status: Approved", "", "2"),
        ("", "**Status:** Completed", "1"),
    ],
)
def test_only_the_plans_own_status_finishes_it(project, status, note, task):
    plan(project, note, status)
    assert (project.json("next", "--name", "shelf")["task"] or {}).get("id") == task


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("- T-01 Store\n  - [ ] It is tested\n- T-02 Helper", 2),
        ("- [ ] T-01 Store\n\n<task>\n<name>Helper</name>\n\n- [ ] It is tested\n</task>", 2),
        ("- T-01 Store in files (dropped)\n- T-01 Store in a table", 1),
        ("## Task 1: Store\n\n### Task 1.1: Files\n\nStatus: cancelled\n\n### Task 1.2: Table", 2),
    ],
)
def test_each_live_task_is_counted_once(project, text, total):
    project.write(PLAN, f"# Plan\n\n{text}\n")
    assert project.json("next", "--name", "shelf")["tasks"]["total"] == total
