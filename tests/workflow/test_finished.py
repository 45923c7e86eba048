"""A feature is called finished only when its documents leave nothing open."""

import pytest

from workflow.flow import TEXT, Flow


def said(flow):
    return flow.project.run("next", "--name", flow.folder, code=0).out


@pytest.mark.parametrize(
    ("mark", "is_open"),
    [
        ("", True),
        (" Not fixed.", True),
        (" It has a fixed delay.", True),
        (" (fixed)", False),
        (" Fixed in T-02.", False),
    ],
)
def test_an_open_finding_is_named(project, mark, is_open):
    flow = Flow(project).finish(*list(TEXT)[:-2])
    flow.edit("04-tasks.md", "[ ] **T-02", "[x] **T-02")
    flow.write("review")
    flow.edit("07-review.md", "Fix: log it.", f"Fix: log it.{mark}")
    flow.on("artifact save", "review")
    flow.finish("memory")
    assert flow.next()["open_findings"] == ["F-01"] * is_open
    assert ("finished" in said(flow)) != is_open
    assert ("F-01" in said(flow)) == is_open


def test_ticked_tasks_do_not_verify_a_criterion(project):
    spec = "# Tips\n\n## Success Criteria\n\n- **SC-001**: A buyer adds a tip in one step.\n"
    project.write("specs/001-tips/spec.md", spec)
    project.write("specs/001-tips/plan.md", "# Plan\n\nOne form.\n")
    project.write("specs/001-tips/tasks.md", "# Tasks\n\n- [x] T001 Add the form\n")
    text = project.run("next", "--name", "tips", code=0).out
    assert "SC-001" in text and "finished" not in text
