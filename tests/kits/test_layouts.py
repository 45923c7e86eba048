"""Where each kit keeps its work, and what `next` and packs make of it."""

import pytest

DESIGN = "# Berths\n\n## Decisions\n\n- Each berth is booked through one ledger.\n"
PLAN = "# Berths\n\n### Task 1: Ledger\n\n- [ ] Step 1: Write\n\n### Task 2: Page\n\n- [ ] Step 1: Draw\n"
STORY = "# Story 1.2: Book a berth\n\n## Tasks / Subtasks\n\n- [x] Task 1: Ledger\n- [ ] Task 2: Page\n"
LESSON = "# Berths\n\n## Solution\n\nEach berth is booked through one ledger.\n"


def status(project):
    return project.json("intelligence", "status")


@pytest.mark.parametrize("depth", ["", "apps/port/"])
@pytest.mark.parametrize(
    ("file", "layout", "slug", "kind"),
    [
        ("conductor/tracks/berths_20260301/spec.md", "conductor", "berths", "prd"),
        ("conductor/archive/berths/plan.md", "conductor", "berths", "tasks"),
        (".agent-os/specs/2025-08-01-berths/sub-specs/technical-spec.md", "agentos", "berths", "techspec"),
        ("agent-os/specs/20251020-berths/planning/requirements.md", "agentos", "berths", "spec"),
        ("agent-os/specs/2026-05-16-1854-berths/shape.md", "agentos", "berths", "techspec"),
        ("docs/superpowers/specs/2026-03-01-berths-design.md", "superpowers", "berths", "techspec"),
        ("docs/plans/2026-03-01-002-berths-plan.md", "plans", "berths", "tasks"),
        ("_bmad-output/implementation-artifacts/1-2-berth-review.md", "bmad", "1-2-berth-review", "tasks"),
        ("_bmad-output/specs/spec-berths/SPEC.md", "bmad", "berths", "prd"),
        ("docs/stories/1.2.story.md", "bmad", "1.2", "tasks"),
    ],
)
def test_a_feature_is_found_and_passes_the_check(project, depth, file, layout, slug, kind):
    project.write(depth + file, DESIGN)
    found = status(project)
    assert [(each["layout"], each["slug"]) for each in found["features"]] == [(layout, slug)]
    assert found["sources"][kind] == 1
    assert project.json("check")["findings"] == []


@pytest.mark.parametrize(
    ("file", "label"),
    [
        ("_bmad-output/planning-artifacts/architecture.md", "design"),
        ("_bmad-output/planning-artifacts/architecture/port-2026-03-01/ARCHITECTURE-SPINE.md", "design"),
        ("_bmad-output/project-context.md", "rules"),
        ("conductor/tech-stack.md", "design"),
        ("agent-os/standards/backend/api.md", "rules"),
        ("memory-bank/systemPatterns.md", "design"),
    ],
)
def test_what_a_kit_says_of_the_whole_project_binds(project, file, label):
    project.write(file, DESIGN)
    binding = project.run("brief", "Book a berth in the ledger").out
    assert f"one ledger. [{label}] `{file}:5`" in binding


def test_common_names_count_only_where_the_kit_is_in_use(project):
    project.write("docs/architecture.md", DESIGN)
    project.write("docs/solutions/harbours.md", LESSON)
    assert not {"design", "lesson"} & status(project)["sources"].keys()
    project.write("docs/stories/1.2.berths.md", STORY)
    project.write("docs/solutions/data/double-booking.md", f"---\nproblem_type: logic_error\n---\n{LESSON}")
    sources = status(project)["sources"]
    assert (sources["design"], sources["lesson"]) == (1, 2)


def test_the_prompts_that_a_kit_installs_are_not_read(project):
    project.write("_bmad/bmm/docs/guide.md", DESIGN)
    assert "document" not in status(project)["sources"]


def test_a_design_and_its_plan_are_one_feature(project):
    project.write("docs/superpowers/specs/2026-03-01-berths-design.md", DESIGN)
    plan = "docs/superpowers/plans/2026-03-01-berths.md"
    assert project.json("next", "--name", "berths")["artifact"] == plan
    project.write(plan, PLAN)
    standing = project.json("next", "--name", "berths")
    assert (standing["task"]["id"], standing["artifact"], standing["unmarked"]) == ("1", plan, True)
    assert "one ledger" in project.run("context", "build", "--name", "berths", "--stage", "execution").out
    project.write(plan, PLAN.replace("[ ]", "[x]", 1))
    standing = project.json("next", "--name", "berths")
    assert (standing["task"]["id"], standing["unmarked"]) == ("2", False)


def test_a_plan_in_prose_is_not_called_finished(project):
    project.write("agent-os/specs/2026-03-01-berths/plan.md", "# Plan\n\nAdd a ledger, then a page.\n")
    standing = project.json("next", "--name", "berths")
    assert (standing["stage"], standing["unmarked"]) == ("execution", True)


def test_a_story_is_named_by_its_number_and_has_no_folder(project):
    project.write("_bmad-output/implementation-artifacts/1-2-book-a-berth.md", STORY)
    project.write("_bmad-output/implementation-artifacts/1-3-pay.md", STORY)
    assert project.json("next", "--name", "1.2")["task"]["title"] == "Page"
    refused = project.json("adr", "new", "One ledger", "--name", "1.2", code=2)
    assert refused["error"]["code"] == "no_folder"


@pytest.mark.parametrize(("said", "action"), [("Done", "done"), ("Approved", "task")])
def test_a_story_is_finished_when_its_status_says_so(project, said, action):
    story = STORY.replace("## Tasks", f"## Status\n\n{said}\n\n## Tasks")
    project.write("docs/stories/1.2.story.md", f"{story}\n## QA Results\n\n- [ ] Perhaps cache it\n")
    standing = project.json("next", "--name", "1.2")
    assert (standing["action"], standing["tasks"]) == (action, {"done": 1, "total": 2})


def test_a_plan_md_may_be_a_list_of_tasks(project):
    project.write("conductor/tracks/berths/plan.md", "## Phase 1\n- [x] Task: Ledger\n- [~] Task: Page\n")
    assert project.json("next", "--name", "berths")["tasks"] == {"done": 1, "total": 2}


def test_an_idea_by_the_name_of_a_track_finds_that_track(project):
    project.write("conductor/archive/berths_20260301/spec.md", DESIGN)
    assert "one ledger" in project.run("context", "build", "--name", "Berths", "--stage", "idea").out


def test_a_log_entry_needs_no_blank_line_before_it(project):
    log = "# Log\n\n[2026-03-01] - One ledger\n- Berths share it.\n[2026-03-02 10:00:00] - Pay by card\n"
    project.write("memory-bank/decisionLog.md", log)
    assert [adr["title"] for adr in project.json("adr", "list")["adrs"]] == ["One ledger", "Pay by card"]


def test_status_names_openspec_by_its_living_specs_alone(project):
    project.write("docs/openspec/specs/berths/spec.md", "# Berths\n\nA stay SHALL end after 21 nights.\n")
    assert "Specification files: 1 (OpenSpec)" in project.run("intelligence", "status", code=0).out
