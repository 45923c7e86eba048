"""A review's pack holds the diff against the plan."""

from workflow.flow import TEXT, Flow

TASKS = """- [x] **T-01:** Build the refund handler (RF-01, AC-01)
  - Files: `src/refunds.py`, `tests/refunds/`, `Makefile`, `CHANGES.rst`
- [x] **T-02:** List past refunds (RF-02)
  - Files: `src/listing.py`
- [ ] **T-03:** Export refunds
  - Files: `src/export.py`"""


def test_it_marks_files_that_no_task_names_and_ticked_tasks_that_changed_nothing(project):
    project.write("src/listing.py", "x = 1\n")
    project.commit()
    flow = Flow(project)
    flow.texts = TEXT | {"tasks": {"tasks": (TASKS,)}}
    flow.finish("idea", "prd", "techspec", "tasks")
    for path in (
        "src/refunds.py",
        "tests/refunds/test_credit.py",
        "Makefile",
        "CHANGES.rst",
        "src/billing.py",
    ):
        project.write(path, "x = 2\n")
    text = project.run("context", "build", "--name", "refunds", "--stage", "review", "--base", "HEAD").out
    assert [line for line in text.split("\n") if "**" in line] == [
        "- `src/billing.py` +1 -0 **no task names this file**",
        "- **T-02 is done, but these did not change:** `src/listing.py` `docs/refunds/04-tasks.md:10`",
    ]
