"""What the kits mean by their marks, states and changes."""

import pytest

CHANGES = "openspec/changes"
LIVING = "openspec/specs/berths/spec.md"
KIRO = ".kiro/specs/berths"
CRITERIA = """# Requirements

### Requirement 1

#### Acceptance Criteria

1. WHEN a boat arrives THEN the system SHALL offer a berth
2. WHEN a storm is due THEN the system SHALL warn each skipper
3. WHEN a boat leaves THEN the system SHALL send an invoice
"""


def stay(nights, under=""):
    rule = f"### Requirement: Longest stay\n\nThe system SHALL end a stay after {nights} nights.\n"
    return f"# Berths\n\n## {under} Requirements\n\n{rule}"


def change(project, name, delta):
    project.write(f"{CHANGES}/{name}/proposal.md", "## Why\n\nThe longest stay needs a look.\n")
    project.write(f"{CHANGES}/{name}/specs/berths/spec.md", delta)


def standing(project):
    return project.json("next", "--name", "berths")


def test_a_modified_requirement_holds_for_its_change_and_the_living_one_elsewhere(project):
    project.write(LIVING, stay(21))
    change(project, "short", stay(7, "MODIFIED"))
    [conflict] = project.json("conflicts", "list")["conflicts"]
    assert (conflict["kind"], conflict["blocking"]) == ("declared", False)
    project.pack("short", "techspec")
    assert {each["status"] for each in project.learned()} == {"active"}


@pytest.mark.parametrize(
    "delta",
    [
        stay(21, "REMOVED"),
        "## RENAMED Requirements\n\n- FROM: `### Requirement: Longest stay`\n- TO: `### Requirement: Stay`\n",
    ],
)
def test_a_change_s_own_pack_says_which_living_requirement_it_changes(project, delta):
    project.write(LIVING, stay(21))
    change(project, "open", delta)
    assert f"[spec; this feature changes it] `{LIVING}:5`" in project.pack("open", "techspec")[0]


def test_an_added_requirement_that_contradicts_the_living_spec_stops_work(project):
    project.write(LIVING, stay(21))
    change(project, "short", stay(7, "ADDED"))
    project.pack("short", "techspec", code=3)


def test_an_archived_delta_is_history(project):
    project.write(LIVING, stay(21))
    change(project, "archive/2026-01-05-stays", stay(30, "ADDED"))
    pack, _ = project.pack("Longest stay in nights", "idea")
    assert "21 nights" in pack and "30 nights" not in pack


def test_what_a_change_removes_or_renames_is_not_required(project):
    renamed = "\n## RENAMED Requirements\n\n- FROM: `### Requirement: Fee`\n- TO: `### Requirement: Dues`\n"
    change(project, "open", stay(21, "REMOVED") + renamed)
    assert project.json("trace", "--name", "open")["requirements"] == []
    pack, _ = project.pack("Longest stay in nights", "idea")
    assert "- REMOVED Requirements: " in next(line for line in pack.split("\n") if "21 nights" in line)


@pytest.mark.parametrize(
    "file", [f"{CHANGES}/port/a/tasks.md", ".kiro/specs/port/a/tasks.md", "specs/port/001-a/spec.md"]
)
def test_a_folder_that_groups_features_is_none_itself(project, file):
    project.write(file, "- [ ] 1. Start\n")
    found = project.json("intelligence", "status")["features"]
    assert [each["path"] for each in found] == [file.rpartition("/")[0]]


@pytest.mark.parametrize(
    ("status", "ready"), [("complete", "04-02"), ("halted", "04-01"), ("blocked", "04-01")]
)
def test_a_summary_finishes_its_plan_unless_it_says_otherwise(project, status, ready):
    phase = ".planning/phases/PORT-04-berths"
    project.write(f"{phase}/04-01-PLAN.md", "<objective>Keep a ledger</objective>\n")
    project.write(f"{phase}/04-02-PLAN.md", "---\ndepends_on: [04-01]\n---\n<objective>Show it</objective>\n")
    project.write(f"{phase}/04-01-SUMMARY.md", f"---\nstatus: {status}\n---\n# Summary\n")
    assert project.json("next", "--name", "4")["task"]["id"] == ready


@pytest.mark.parametrize(
    ("tasks", "ready"),
    [
        ("- [ ] 1. Page\n  - _Depends: 2.1_\n- [ ] 2. Store\n  - [ ] 2.1 Ledger\n", "2.1"),
        ("- [ ] 1. Page\n  - _Depends:_ 2\n- [ ] 2. Ledger\n", "2"),
        ("- [ ] 1. Store\n  - [x] 1.1 Ledger\n  - [ ]* 1.2 Fuzz it\n- [ ] 2. Page\n  - _Depends: 1_\n", "2"),
        ("- [x] 1. Ledger\n- [ ]* 2. Fuzz it\n", None),
        ("## Task 1: Store\n\n- [x] 1.1 Ledger\n- [ ] 1.2 Backup\n", "1.2"),
    ],
)
def test_the_marks_on_a_task_decide_which_is_next(project, tasks, ready):
    project.write(f"{KIRO}/tasks.md", tasks)
    assert (standing(project)["task"] or {}).get("id") == ready


@pytest.mark.parametrize(("cited", "tied"), [("1.2", ["1.2"]), ("1.2-1.3", ["1.2", "1.3"]), ("11.2", [])])
def test_a_task_cites_criteria_by_their_numbers(project, cited, tied):
    project.write(f"{KIRO}/requirements.md", CRITERIA)
    project.write(f"{KIRO}/tasks.md", f"- [ ] 1. Add the mailer\n  - _Requirements: {cited}_\n")
    criteria = project.json("trace", "--name", "berths")["criteria"]
    assert [row["id"] for row in criteria if row["tasks"]] == tied
    pack, _ = project.pack("berths", "execution")
    assert ("warn each skipper" in pack) == bool(tied)


@pytest.mark.parametrize(
    ("pointer", "code"), [('{"feature_directory": "specs/002-fuel"}', 0), ("[1", 2), ("[]", 2)]
)
def test_the_feature_in_hand_is_the_one_that_the_kit_names(project, pointer, code):
    for name in ("001-berths", "002-fuel"):
        project.write(f"specs/{name}/spec.md", "# Spec\n")
    project.write(".specify/feature.json", pointer)
    built = project.json("context", "build", "--stage", "techspec", code=code)
    assert code or built["next_artifact"] == "specs/002-fuel/plan.md"


def test_the_stack_is_decided_and_a_placeholder_is_not(project):
    stack = "**Storage**: one SQLite file\n**Testing**: [e.g., some runner]\n"
    project.write("specs/001-berths/plan.md", f"# Plan: Berths\n\n## Technical Context\n\n{stack}")
    project.write(".specify/memory/constitution.md", "# Constitution\n\n## Rules\n\n[GOVERNANCE_RULES]\n")
    assert [each["summary"] for each in project.learned()] == ["Storage: one SQLite file"]
    assert project.said("decision")


def test_a_template_that_was_only_copied_is_not_written(project):
    project.write("specs/001-berths/spec.md", "# Berths\n")
    project.write("specs/001-berths/plan.md", "# Plan: [FEATURE]\n\n" + "Use [some library].\n\n" * 5)
    assert standing(project)["stage"] == "techspec"


@pytest.mark.parametrize(
    "command", ["trace", "decisions coverage", "check", "conflicts review --stage tasks"]
)
def test_commands_take_a_feature_that_has_no_folder(project, command):
    project.write("docs/plans/2026-03-01-berths.md", "# Berths\n\n### Task 1: Keep a ledger\n")
    project.run(*command.split(), "--name", "berths", code=0)


@pytest.mark.parametrize(
    ("context", "line"),
    [
        ("|\n  Stack: Node.\n\n  - Never join paths with a slash.\n  - Indent with tabs.", 5),
        (">\n  Never join paths\n  with a slash.", 3),
        ('"Never join paths with a slash."', 2),
    ],
)
def test_the_context_in_openspec_s_config_is_a_rule(project, context, line):
    rules = "rules:\n  tasks:\n    - Name each slash in a path."
    project.write("openspec/config.yaml", f"schema: spec-driven\ncontext: {context}\n{rules}\n")
    project.write("deploy/config.yaml", "context: Join paths with a slash in the cluster.\n")
    brief = project.run("brief", "Join paths with a slash", code=0).out
    assert f"Never join paths with a slash. [rules] `openspec/config.yaml:{line}`" in brief
    assert "Name each" not in brief and "cluster" not in brief


def test_a_broken_openspec_config_is_named(project):
    project.write("openspec/config.yaml", "schema: spec-driven\ncontext: [open\n")
    said = project.run("intelligence", "learn", code=0).err
    assert "openspec/config.yaml:3: it is not valid YAML" in said


def test_gsd_s_scaffold_decides_nothing(project):
    path = ".planning/phases/01-berths/01-CONTEXT.md"
    prompt = "_Decisions will be captured during /gsd-discuss-phase 1_"
    scaffold = f"# Phase 1\n## Decisions\n{prompt}\n## Deferred Ideas\n_Ideas to consider later_\n"
    project.write(path, scaffold)
    project.run("check", code=0)
    pack, manifest = project.pack("1", "tasks")
    assert "will be captured" not in pack
    assert "template" in next(row["reason"] for row in manifest["excluded"] if row["path"] == path)

    project.write(path, scaffold.replace(prompt, "- **D-01:** A berth has one boat."))
    pack, _ = project.pack("1", "tasks")
    assert "A berth has one boat" in pack and "consider later" not in pack
