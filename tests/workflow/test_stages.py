"""From `new` to memory: packs first, saving, and what `next` says."""

import json
import shlex
import shutil

import pytest

from documents import adr
from sdd.core.schemas import validate
from workflow.flow import TEXT, Flow, check, rules


@pytest.mark.parametrize(
    ("language", "name", "later", "carried"),
    [
        ("en", "Refunds", "Partial refunds of an order", ["idempotency key", "whole cents"]),
        ("pt-BR", "Estornos", "Estornos parciais de pedido", ["chave de idempotência", "centavos inteiros"]),
    ],
)
def test_a_feature_goes_through_every_stage_and_informs_the_next(project, language, name, later, carried):
    project.run("init", "--language", language, code=0)
    flow = Flow(project, name, language)
    for stage in TEXT:
        standing = flow.next()
        if stage == "discuss":
            assert standing["optional_command"].endswith("--stage discuss")
        else:
            assert standing["command"] == f"sdd artifact new --name {name.lower()} --stage {stage}"
        flow.finish(stage)
        if stage == "execution":  # T-01 has its summary; T-02 gets a tick
            standing = flow.next()
            assert (standing["task"]["id"], standing["tasks"]) == ("T-02", {"done": 1, "total": 2})
            project.run(*shlex.split(standing["command"])[1:], code=0)
            flow.edit("04-tasks.md", "[ ] **T-02", "[x] **T-02")

    assert (flow.next()["action"], flow.map["orchestration"]["state"]) == ("done", "done")
    assert check(project)["findings"] == []
    validate(flow.map, "traceability-map", "the map")
    assert all(
        entry["pack"]["at"] and "late" not in entry["pack"] for entry in flow.map["artifacts"].values()
    )

    types = {}
    for learning in project.learned("--all"):
        types.setdefault(learning["stage"], set()).add(learning["type"])
    assert types["idea"] >= {"goal", "user"}
    assert types["prd"] >= {"goal", "rejected_option", "user", "requirement", "criterion", "metric", "risk"}
    assert types["techspec"] >= {
        *("decision", "rejected_option", "constraint", "contract", "code_area", "pattern", "risk", "command")
    }
    assert types["tasks"] >= {"task"}
    assert types["execution"] >= {"evidence"}
    assert types["review"] >= {"evidence", "finding"}
    assert types["memory"] >= {"decision", "pattern", "pending"}

    pack = Flow(project, later, language).on("artifact new", "techspec")["pack_text"]
    assert all(decision in pack for decision in carried), pack


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_unfilled_templates_teach_nothing_and_cannot_be_saved(project, language):
    project.run("init", "--language", language, code=0)
    flow, quick = Flow(project), Flow(project, "Receipt", quick=True)
    for feature, stage in [*((flow, stage) for stage in TEXT), (quick, "tasks")]:
        feature.on("artifact new", stage)
        saved = project.run("artifact", "save", "--name", feature.folder, "--stage", stage, "--json").json
        assert not saved["passed"], stage
    assert project.learned("--all") == []
    project.run("adr", "new", "Use a queue", code=0)
    assert [learning["source_line"] for learning in project.learned("--all")] == [
        1
    ]  # the title that was typed


def test_the_pack_is_printed_until_a_current_one_exists(project):
    flow = Flow(project)
    args = ("artifact", "new", "--name", "refunds", "--stage", "idea")
    assert "# Context Pack" in project.run(*args, code=0).out
    flow.edit("01-idea.md", "## Goals", "## Goals\n\n- Mine.")
    before = project.files()

    again = project.run(*args, code=0).out
    assert "# Context Pack" not in again and "left as it is" in again
    assert project.files() == before

    project.write("AGENTS.md", "# Rules\n\n## Constraints\n\n- Refunds never exceed the amount paid.\n")
    assert "# Context Pack" in project.run(*args, code=0).out


def test_an_artifact_with_no_pack_is_refused_until_it_catches_up(project):
    text = project.read(Flow(project, "Other").write("idea"))
    flow = Flow(project)
    project.write("docs/refunds/01-idea.md", text)
    (finding,) = flow.on("artifact save", "idea", code=1)["findings"]
    assert finding["rule"] == "pack-missing"
    assert flow.next()["command"] in finding["fix"]
    assert "pack-missing" in rules(check(project, "--name", "refunds"))

    assert flow.on("artifact new", "idea")["pack_text"]
    assert project.read("docs/refunds/01-idea.md") == text
    flow.on("artifact save", "idea")
    assert flow.map["artifacts"]["idea"]["pack"]["late"] is True


def test_a_pack_from_context_build_counts(project):
    text = project.read(Flow(project, "Other").write("idea"))
    flow = Flow(project)
    project.pack("refunds", "idea")
    project.write("docs/refunds/01-idea.md", text)
    flow.on("artifact save", "idea")
    assert flow.map["artifacts"]["idea"]["pack"]["digest"]


def test_a_clone_knows_of_the_pack_and_the_approvals(project):
    flow = Flow(project).finish("idea")
    flow.write("prd")
    shutil.rmtree(project.root / ".sdd")
    assert flow.on("artifact save", "prd")["next"]["action"] == "approve"


def test_saving_learns_and_saving_again_changes_nothing(project):
    flow = Flow(project)
    flow.write("idea")
    digest = flow.on("artifact save", "idea")["sha256"]
    assert "one minute" in project.read(".sdd/memory/learnings.jsonl")
    assert flow.map["artifacts"]["idea"]["sha256"] == digest
    before = project.files()
    flow.on("artifact save", "idea")
    assert project.files() == before


def test_the_quick_track_has_one_artifact_and_still_a_pack(project):
    flow = Flow(project, "Receipt number", quick=True)
    assert flow.next()["command"] == "sdd artifact new --name receipt-number --stage tasks"
    flow.finish("tasks")
    assert flow.map["artifacts"]["tasks"]["pack"]
    assert flow.next()["command"].endswith("--stage execution --task T-01")
    shown = project.run("next", code=0).out
    assert "> tasks" in shown and "06-execution" not in shown + json.dumps(flow.next())
    flow.edit("04-tasks.md", "[ ] **T-01", "[x] **T-01")
    assert (flow.next()["action"], flow.next()["unproven"]) == ("evidence", ["AC-01"])
    assert "result for AC-01" in project.run("next", code=0).out
    flow.edit("04-tasks.md", "## Evidence\n", "## Evidence\n\n- AC-01: `make test` passed.\n")
    assert flow.next()["command"] == "sdd artifact save --name receipt-number --stage tasks"
    assert flow.on("artifact save", "tasks")["next"]["action"] == "done"
    assert check(project)["findings"] == []
    assert len(project.files()) == 2


def test_saving_tasks_runs_the_coverage_gate(project):
    flow = Flow(project).finish("idea", "prd", "discuss", "techspec")
    flow.write("tasks")
    flow.edit("04-tasks.md", ", D-01", "")
    assert rules(flow.on("artifact save", "tasks", code=1)) == {"decision-uncovered"}
    assert flow.map["artifacts"]["tasks"]["validation_status"] == "failed"


def test_a_tech_spec_that_contradicts_an_adr_is_not_saved(project):
    flow = Flow(project).finish("idea", "prd")
    adr(project, "0001-timeout", "The refund gateway timeout is 30 seconds.")
    flow.write("techspec")
    flow.edit(
        "03-techspec.md", "## Decisions\n\n", "## Decisions\n\n- The refund gateway timeout is 5 seconds.\n"
    )
    assert "contradicts-adr" in rules(flow.on("artifact save", "techspec", code=1))


def test_a_conflict_that_precedence_cannot_settle_waits_for_a_human(project):
    flow = Flow(project).finish("idea", "prd")
    flow.write("techspec")
    for number, days in ((1, 30), (2, 5)):
        decision = f"The refund window for a paid order is {days} days."
        adr(project, f"000{number}-refund-{number}", decision)
    (conflict,) = flow.on("artifact save", "techspec", code=3)["conflicts"]
    assert "sha256" not in flow.map["artifacts"]["techspec"]
    assert not flow.on("artifact new", "review", code=3)["created"]
    flow.on("approve", "techspec", "--yes", code=3)

    ruling = project.json(
        "conflicts", "resolve", conflict["id"], "--winner", "docs/adr/0002-refund-2.md", code=3
    )
    flow.sdd("approve", ruling["proposal"]["id"], "--yes")
    flow.on("artifact save", "techspec")


def test_next_points_at_a_statement_that_lost_a_ruling(project):
    flow = Flow(project).finish("idea", "prd", "techspec")
    winner, spec = "docs/adr/0001-once.md", "docs/refunds/03-techspec.md"
    adr(project, "0001-once", "Requests are deduplicated by order number.")
    lost = TEXT["techspec"]["decisions"][0]
    place = f"{spec}:{project.read(spec).splitlines().index(lost) + 1}"
    project.run("conflicts", "report", f"{winner}:7", place, "--why", "Two ways.", code=0)
    assert flow.next()["stage"] == "tasks"

    (conflict,) = project.json("conflicts", "list")["conflicts"]
    ruling = project.json("conflicts", "resolve", conflict["id"], "--winner", winner, code=3)
    flow.sdd("approve", ruling["proposal"]["id"], "--yes")
    assert (flow.next()["action"], flow.next()["artifact"]) == ("overruled", spec)
    assert f"{place} lost ruling {conflict['id']} to {winner}:7" in project.run("next", code=0).out

    flow.edit("03-techspec.md", lost, "- Refund calls are told apart by their order number.")
    assert flow.on("artifact save", "techspec")["next"]["action"] == "approve"


def test_next_with_no_name_lists_what_is_in_progress(project):
    assert "sdd new" in project.run("next", code=0).out
    flow = Flow(project)
    Flow(project, "Receipt", quick=True)
    assert {standing["stage"] for standing in flow.sdd("next")["features"]} == {"idea", "tasks"}
    assert "sdd artifact new --name receipt --stage tasks" in project.run("next", code=0).out
    project.run("next", "--name", "nothing like it", code=2)


@pytest.mark.parametrize(
    ("files", "name", "stage", "artifact"),
    [
        ({"specs/001-cart/spec.md": "# Cart\n"}, "001", "techspec", "specs/001-cart/plan.md"),
        ({".kiro/specs/cart/requirements.md": "# Cart\n"}, "cart", "techspec", ".kiro/specs/cart/design.md"),
        (
            {"openspec/changes/cart/proposal.md": "## Why\nA.\n"},
            "cart",
            "tasks",
            "openspec/changes/cart/tasks.md",
        ),
        ({"tasks/prd-cart/prd.md": "# Cart\n"}, "cart", "techspec", "tasks/prd-cart/techspec.md"),
        (
            {".planning/phases/03-cart/03-RESEARCH.md": "# Cart\n"},
            "3",
            "tasks",
            ".planning/phases/03-cart/03-01-PLAN.md",
        ),
    ],
)
def test_another_kit_keeps_its_own_files(project, files, name, stage, artifact):
    for path, text in (files | {".specify/memory/constitution.md": "# Rules\n"}).items():
        project.write(path, text)
    before = project.files()
    standing = project.json("next", "--name", name)
    assert (standing["stage"], standing["artifact"]) == (stage, artifact)
    project.run(*shlex.split(standing["command"])[1:], code=0)
    assert artifact in project.run("artifact", "new", "--name", name, "--stage", stage, code=0).out
    assert (
        project.json("approve", "--name", name, "--stage", "prd", "--yes", code=2)["error"]["code"]
        == "other_kit"
    )
    project.run("check", code=0)
    assert project.files() == before

    project.write(artifact, "# Cart\n\n- [ ] T001 Build the cart\n")
    before = project.files()
    project.run("artifact", "save", "--name", name, "--stage", stage, code=0)
    assert project.files() == before


def test_execution_is_saved_where_a_kit_only_ticks_its_tasks(project):
    project.write("specs/001-cart/spec.md", "# Cart\n")
    project.write("specs/001-cart/tasks.md", "- [x] T001 Build the cart\n- [ ] T002 Test the cart\n")
    assert "> execution  in progress" in project.run("next", code=0).out
    project.run("artifact", "save", "--stage", "execution", code=1)
    project.pack("001", "execution")
    assert project.json("artifact", "save", "--stage", "execution")["next"]["task"]["id"] == "T002"


def test_captured_decisions_need_no_saving(project):
    flow = Flow(project).finish("idea", "prd")
    project.run("decisions", "capture", "--name", "refunds", "--from-prd", "docs/refunds/02-prd.md", code=0)
    assert rules(check(project), "error") == set()
    assert (flow.next()["stage"], flow.next()["optional_command"]) == ("techspec", None)


def test_a_gsd_plan_is_done_once_it_has_its_summary(project):
    for plan in ("01", "02"):
        project.write(
            f".planning/phases/03-cart/03-{plan}-PLAN.md", f"<objective>\nBuild part {plan}.\n</objective>\n"
        )
    project.write(".planning/phases/03-cart/03-01-SUMMARY.md", "# Done\n")
    assert project.json("next", "--name", "3")["task"]["id"] == "03-02"
    project.write(".planning/phases/03-cart/03-02-SUMMARY.md", "# Done\n")
    assert project.json("next", "--name", "3")["action"] == "done"


def test_a_folder_written_by_hand_joins_the_workflow(project):
    project.write("docs/cart/02-prd.md", "# Cart\n\n- Estado atual: approved\n\n## Anything\n\nText.\n")
    assert project.json("next", "--name", "cart")["stage"] == "techspec"
    assert check(project)["findings"] == []
    flow = Flow(project, "cart").finish("techspec")
    assert (flow.next()["stage"], list(flow.map["artifacts"])) == ("tasks", ["techspec"])


@pytest.mark.parametrize(
    ("section", "text", "unproven"),
    [
        ("Verdict", "**Not ready:** refunds are paid twice.", []),
        ("Verdict", "Não está pronto.", []),
        ("Evidence", "- **AC-01:** not met: no test covers it.", ["AC-01"]),
    ],
)
def test_a_review_that_turns_the_work_down_holds_the_feature_there(project, section, text, unproven):
    flow = Flow(project).finish("idea", "prd", "techspec", "tasks")
    flow.edit("04-tasks.md", "[ ]", "[x]")
    assert flow.finish("execution", "review").next()["stage"] == "memory"
    assert "review-not-ready" not in rules(check(project))
    flow.edit("07-review.md", f"## {section}\n", f"## {section}\n\n{text}\n")
    step = flow.on("artifact save", "review")["next"]
    assert (step["stage"], step["action"], step["unproven"]) == ("review", "not_ready", unproven)
    assert "is not ready" in project.run("next", code=0).out

    assert flow.finish("memory").next()["action"] == "done"
    assert "review-not-ready" in rules(check(project), "warning")


@pytest.mark.parametrize(("group", "first"), [("1.", "1.1"), ("1.0", "1.1"), ("1.", "1.0")])
def test_a_group_is_done_once_its_subtasks_are(project, group, first):
    def standing(box):
        tasks = f"- [ ] {group} Store\n- [{box}] {first} Table\n- [x] 1.2 Index\n- [ ] 2. Screen\n"
        project.write(".kiro/specs/feed/tasks.md", f"# Tasks\n\n{tasks}")
        return project.json("next", "--name", "feed")

    assert (standing("x")["task"]["id"], standing("x")["tasks"]["done"]) == ("2", 3)
    assert standing(" ")["task"]["id"] == first
