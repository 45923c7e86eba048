"""A requirement that changes after later artifacts were built on it."""

import pytest

from workflow.flow import TEXT, Flow, check

OLD = "A refund note has at most 80 characters."
NEW = "A refund note has at most 40 characters."
ALL = ("idea", "prd", "techspec", "tasks", "execution", "review")


def built(project, *stages, design=f"- {OLD} (RF-01)"):
    flow = Flow(project)
    requirements = f"- **RF-01:** {OLD}\n- **RF-02:** The system lists past refunds."
    flow.texts = TEXT | {
        "prd": TEXT["prd"] | {"requirements": (requirements,)},
        "techspec": TEXT["techspec"] | {"decisions": (f"{design}\n- Refunds are listed by date (RF-02).",)},
    }
    return flow.finish(*stages)


def change(flow, old=OLD, new=NEW):
    flow.edit("02-prd.md", old, new)
    return flow.on("approve", "prd", "--yes")["next"]


def affected(standing):
    return {
        row["id"]: [(each["stage"], each["id"]) for each in row["dependents"]] for row in standing["changed"]
    }


def winner(flow):
    [conflict] = flow.project.json("conflicts", "list")["conflicts"]
    return conflict["sides"][0]["path"].rpartition("/")[2]


def test_next_names_the_change_and_all_that_rests_on_it(project):
    flow = built(project, *ALL)
    standing = change(flow)
    assert affected(standing) == {
        "RF-01": [("techspec", ""), ("tasks", "T-01"), ("execution", "T-01"), ("review", "AC-01")]
    }
    text = project.run("next", "--name", "refunds").out
    assert "RF-01 changed" in text and NEW in text and "T-01: Build the refund handler" in text
    assert "T-02" not in text  # it only waits for T-01


def test_each_step_lists_only_its_own_file_s_lines_and_says_how_to_reopen_a_task(project):
    flow = built(project, *ALL[:5])
    flow.edit("02-prd.md", OLD, NEW)
    approve = ("approve", "--name", "refunds", "--yes", "--stage")
    text = project.run(*approve, "prd", code=0).out
    assert "03-techspec.md:" in text and "04-tasks.md:" not in text and "reopen" not in text
    text = project.run(*approve, "techspec", code=0).out
    assert "04-tasks.md:" in text and "06-execution.md:" not in text and "reopen its task" in text


def test_going_on_to_the_next_task_names_the_log_s_old_lines(project):
    flow = built(project, *ALL[:5])
    change(flow)
    flow.on("approve", "techspec", "--yes")
    flow.edit("04-tasks.md", "Write the test first.", "Cut the note at 40.")
    text = project.run("artifact", "save", "--name", "refunds", "--stage", "tasks", "--next", code=0).out
    before, pack = text.split("# Context Pack")
    assert "06-execution.md:" in before and "redo their work" in before and "Do task T-02" in pack


def test_saving_untouched_clears_nothing_and_an_edit_there_does(project):
    flow = built(project, *ALL)
    flow.edit("04-tasks.md", "[ ] **T-02", "[x] **T-02")
    change(flow)
    edits = (
        ("techspec", "03-techspec.md", "at most 80", "at most 40"),
        ("tasks", "04-tasks.md", "Write the test first.", "Cut the note at 40."),
        ("execution", "06-execution.md", "in one module", "again, for 40"),
        ("review", "07-review.md", "credits the buyer", "credits the buyer, with a note of 40"),
    )
    for stage, *edit in edits:
        standing = flow.on("artifact save", stage)["next"]
        assert (standing["stage"], standing["behind"]) == (stage, ["RF-01"])
        assert any(
            "RF-01" in each["message"] and edit[0] in each["path"] for each in check(project)["findings"]
        )
        flow.edit(*edit)
        if flow.on("artifact save", stage)["next"]["needs_human"]:
            flow.on("approve", stage, "--yes")
    assert flow.next()["changed"] == []
    assert "artifact-outdated" not in {each["rule"] for each in check(project)["findings"]}


def test_an_edit_elsewhere_or_a_tick_clears_nothing(project):
    flow = built(project, *ALL[:4])
    change(flow)
    flow.on("approve", "techspec", "--yes")
    flow.edit("04-tasks.md", "List past refunds", "List all past refunds")
    flow.edit("04-tasks.md", "[ ] **T-01", "[x] **T-01")
    assert flow.on("artifact save", "tasks")["next"]["behind"] == ["RF-01"]


@pytest.mark.parametrize("design", [f"- {OLD} (RF-01)", f"- {OLD}"])
def test_the_old_design_does_not_outrank_the_change_until_it_is_approved_again(project, design):
    flow = built(project, *ALL[:3], design=design)
    assert "sdd approve" in change(flow)["optional_command"]
    flow.on("artifact save", "techspec")
    assert winner(flow) == "02-prd.md"
    assert "so the change holds" in project.pack("refunds", "tasks")[0]
    assert NEW in project.run("approve", "--name", "refunds", "--stage", "techspec", code=3).out
    assert flow.on("approve", "techspec", "--yes")["next"]["stage"] == "tasks"
    assert winner(flow) == "03-techspec.md"


def test_a_map_without_notes_still_lets_the_change_win(project):
    flow = built(project, *ALL[:3])
    note = flow.map["artifacts"]["techspec"]["rests_on"]
    flow.edit("traceability-map.yaml", f"    rests_on: {note}\n", "")
    assert change(flow)["needs_look"][0]["stage"] == "techspec"
    assert winner(flow) == "02-prd.md"


def test_an_added_and_a_removed_requirement(project):
    flow = built(project, *ALL[:4])
    standing = change(
        flow, "**RF-02:** The system lists past refunds.", "**RF-03:** Refunds can be exported."
    )
    assert {row["id"]: row["change"] for row in standing["changed"]} == {"RF-03": "added", "RF-02": "removed"}
    assert ("tasks", "T-02") in affected(standing)["RF-02"]
    flow.edit("03-techspec.md", "listed by date (RF-02)", "exported as CSV (RF-03)")
    assert flow.on("approve", "techspec", "--yes")["next"]["behind"] == ["RF-03", "RF-02"]
    flow.edit("04-tasks.md", "Covers: RF-02", "Covers: RF-03")
    assert flow.on("artifact save", "tasks")["next"]["changed"] == []


def test_a_locked_decision_carries_the_change_to_its_tasks(project):
    flow = built(project, "idea", "prd")
    decision = "- **D-01:** The list has 20 rows a page (RF-02)."
    project.write(
        f"{flow.folder}/CONTEXT.md", f"# Refunds - Context\n\n<decisions>\n{decision}\n</decisions>\n"
    )
    flow.finish("techspec", "tasks")
    standing = change(flow, "lists past refunds", "lists this year's refunds")
    assert standing["stage"] == "discuss"
    assert standing["changed"][0]["affects"] == ["D-01", "T-01", "T-02"]


@pytest.mark.parametrize(
    "edit", [(OLD, OLD.replace(" at most ", "\n  **at most** ")), ("1 minute", "2 minutes")]
)
def test_rewrapping_or_an_edit_outside_the_requirements_needs_only_a_save(project, edit):
    flow = built(project, *ALL[:3])
    standing = change(flow, *edit)
    assert (standing["action"], standing["changed"]) == ("look", [])
    assert flow.on("artifact save", "techspec")["next"]["stage"] == "tasks"


def test_an_undone_change_is_none(project):
    flow = built(project, *ALL[:4])
    change(flow)
    flow.on("artifact save", "tasks")
    assert change(flow, NEW, OLD)["changed"] == []


def test_trace_names_what_changed_since_a_commit(project):
    flow = built(project, *ALL)
    project.commit()
    trace = ("trace", "--name", "refunds", "--base", "HEAD")
    assert flow.sdd(*trace)["changed"] == []
    flow.edit("02-prd.md", OLD, NEW)
    flow.edit("02-prd.md", "**RF-02:** The system lists past refunds.", "**RF-03:** Refunds can be exported.")
    changed = [(row["id"], row["change"], row["affects"]) for row in flow.sdd(*trace)["changed"]]
    assert changed == [
        ("RF-01", "edited", ["AC-01", "T-01"]),
        ("RF-03", "added", []),
        ("RF-02", "removed", ["T-02"]),
    ]
    assert f"- Changed: RF-01: {NEW}" in project.run(*trace).out
    flow.sdd(*trace[:-1], "nowhere", code=2)


@pytest.mark.parametrize(
    ("folder", "spec", "requirements", "tasks", "expected"),
    [
        (
            "specs/001-notes",
            "spec.md",
            "## Requirements\n\n- **FR-001**: Notes MUST fit 80 columns.\n- **FR-002**: Keep notes.\n",
            "- [ ] T001 Cut the notes (FR-001)\n- [ ] T002 Store the notes (FR-002)\n",
            ("FR-001", ["T001"]),
        ),
        (
            ".kiro/specs/notes",
            "requirements.md",
            "## Requirements\n\n### Requirement 1: Width\n\n**User Story:** As a clerk, I want notes.\n\n"
            "#### Acceptance Criteria\n\n1. WHEN a note passes 80 columns THEN the system SHALL cut it\n",
            "- [ ] 1. Cut the notes\n  - _Requirements: 1.1_\n- [ ] 2. Store the notes\n",
            ("Requirement 1", ["1"]),
        ),
    ],
)
def test_trace_follows_a_change_in_another_kit(project, folder, spec, requirements, tasks, expected):
    project.write(f"{folder}/{spec}", f"# Notes\n\n{requirements}")
    project.write(f"{folder}/tasks.md", f"# Tasks\n\n{tasks}")
    project.commit()
    project.write(f"{folder}/{spec}", f"# Notes\n\n{requirements}".replace("80", "40"))
    first = project.json("trace", "--name", "notes", "--base", "HEAD")["changed"][0]
    assert (first["id"], first["affects"]) == expected


def test_a_pack_leads_with_the_change_and_marks_what_was_written_before_it(project):
    flow = built(project, *ALL[:4], design="- Cut long remarks at column 80 (RF-01).")
    change(flow)
    lines = project.pack("refunds", "execution")[0].split("\n")
    changed = next(at for at, line in enumerate(lines) if line.startswith("## Changed"))
    stale = next(at for at, line in enumerate(lines) if "column 80" in line)
    assert NEW in lines[changed + 1] and changed < stale
    assert "written before RF-01 changed]" in lines[stale]
