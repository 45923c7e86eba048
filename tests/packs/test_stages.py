"""What each stage's pack holds."""

import pytest

from sdd.core.schemas import validate
from sdd.read.model.stages import STAGES

TECHSPEC = """
    # Tech Spec: Waitlist
    ## Decisions
    - A hold is a row in `claims`, expired by a job.
    ## Risks
    - R-02: Two expiries may race for one hold. Mitigation: lock the queue's first row.
    ## Validation commands
    - `make test-queue`
"""
PRECEDENT = "From similar features"
LIST = "From the rest of the project"
TASKS = """
    ## Tasks
    - [x] **T-01:** Add the queue table
    - [ ] **T-02:** Expire holds
      - Depends on: T-03
    - [ ] **T-03:** Give the first member a hold
      - Covers: RF-02, D-01
      - Depends on: T-01
      - Files: `toolshed/claims/service.py`
      - Done when: a return creates one hold.
      - Prompt: Listen for `tool_returned`.
      - Validation: `python try_holds.py`
"""


@pytest.fixture
def planned(toolshed):
    toolshed.write("docs/waitlist/03-techspec.md", TECHSPEC)
    toolshed.write("docs/waitlist/04-tasks.md", TASKS)
    return toolshed


def section(pack, heading):
    return pack.split(f"\n## {heading}")[1].split("\n## ")[0]


def test_a_tech_spec_pack_gives_origin_sources_decisions_risks_and_the_next_artifact(toolshed):
    built = toolshed.json("context", "build", "--name", "Waitlist", "--stage", "techspec")
    validate(built, "context-build", "the result")
    pack = toolshed.read(built["pack"])

    assert built["next_artifact"] == "docs/waitlist/03-techspec.md"
    assert pack.startswith(
        "# Context Pack: Waitlist, tech spec\n\nWrite `docs/waitlist/03-techspec.md`. Goal: A member joins"
    )
    assert "docs/waitlist/02-prd.md" in section(pack, "Read first")
    assert (
        "enforced by a unique index on `claims`. [ADR, accepted] `docs/adr/0003-one-claim-per-tool.md:12`"
        in section(pack, LIST)
    )
    assert "Out of scope: Booking a tool" in section(pack, "Out of scope")
    assert "Left for the waitlist." in section(pack, "Left for this feature")
    assert "sit on hold" in section(pack, "Risks")
    assert "[ADR, proposed]" in section(pack, LIST)
    assert "cron" not in pack


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_the_manifest_accounts_for_every_source(planned, stage, language):
    planned.write("sdd.config.yaml", f"language: {language}")
    pack, manifest = planned.pack("waitlist", stage)
    validate(manifest, "manifest", "the manifest")

    rows = manifest["included"] + manifest["excluded"]
    assert sorted(row["path"] for row in rows) == sorted(planned.files())
    assert manifest["considered"] == len(rows)
    assert all(row["path"] in pack for row in manifest["included"])
    assert manifest["budget"]["used"] == -(-len(pack.encode()) // 4)
    assert manifest["next_artifact"] == f"docs/waitlist/{STAGES[stage].file}"
    assert ("## Manifesto" in pack) == (language == "pt-BR")


def test_a_feature_s_own_draft_does_not_feed_its_pack(toolshed):
    before, _ = toolshed.pack("waitlist", "techspec")
    toolshed.write(
        "docs/waitlist/03-techspec.md", "## Decisions\n- Resize catalogue photos on upload (ADR-0007).\n"
    )
    after, manifest = toolshed.pack("waitlist", "techspec")

    assert after.split("## Manifest")[0] == before.split("## Manifest")[0]
    reasons = {row["path"]: row["reason"] for row in manifest["excluded"]}
    assert "this stage or a later one" in reasons["docs/waitlist/03-techspec.md"]


def test_an_idea_needs_no_folder_and_learns_from_like_features(toolshed):
    pack, _ = toolshed.pack("Transfers", "idea", "--about", "offer a member the same tool from another shed")
    assert "Offering the same kind of tool from another shed." in pack
    assert "A member joins the queue" in section(pack, PRECEDENT)
    assert "Nothing found outside this feature on: transfers." in pack


def test_nothing_is_said_rather_than_filled(project):
    project.write("docs/adr/0001-x.md", "Status: accepted\n## Decision\nPaint the shed green.\n")
    pack, _ = project.pack("Invoices", "idea")
    assert "Nothing in ADRs" in pack and "green" not in pack


def test_a_prd_pack_brings_users_metrics_and_criteria_used_before(toolshed):
    toolshed.write(
        "docs/returns/01-idea.md",
        "## Goal\nA keeper at the desk takes returned tools back without wasted trips to the shed, "
        "and the catalogue shows them free.\n",
    )
    pack, _ = toolshed.pack("returns", "specify")
    assert "Users: Keeper: the volunteer" in section(pack, PRECEDENT)
    assert "Metrics: Wasted trips" in section(pack, PRECEDENT)
    assert "AC-02: Given a returned tool" in section(pack, PRECEDENT)

    listing = "{% for key, items in sections.items() %}{{ key }}: {{ items[0].text }}\n{% endfor %}"
    toolshed.write(".agents/sdd/templates/packs/prd.md.j2", listing)
    overridden, _ = toolshed.pack("returns", "specify")
    assert "metrics: Metrics: Wasted trips" in overridden and "users: " in overridden


def test_a_tasks_pack_leads_with_locked_decisions_and_carries_the_design(planned):
    pack, manifest = planned.pack("waitlist", "tasks")
    assert pack.index("D-01: The queue") < pack.index("A hold is a row")
    assert "AC-01" in section(pack, "Done when")
    assert "make test-queue" in manifest["commands"]


def test_execution_takes_the_next_task_that_is_ready_and_says_so(planned):
    pack, manifest = planned.pack("waitlist", "implement")
    assert "Do task T-03, the next that is ready" in pack
    assert manifest["commands"][0] == "python try_holds.py"
    for part in (
        "Builds on: T-01",
        "`toolshed/claims/service.py`",
        "a return creates one hold",
        "Listen for",
    ):
        assert part in section(pack, "Task T-03")
    assert "D-01" in section(pack, "Locked decisions")
    assert "RF-02" in section(pack, "Requirements")
    assert "RF-03" not in pack


def test_a_task_by_id_gets_a_pack_of_its_own(planned):
    built = planned.json("context", "build", "--name", "waitlist", "--stage", "execution", "--task", "t2")
    assert built["pack"].endswith("/execution-t-02.md")
    assert "Waits for, not yet done: T-03" in planned.read(built["pack"])
    result = planned.run(
        "context", "build", "--name", "waitlist", "--stage", "execution", "--task", "T-9", code=2
    )
    assert "T-01, T-02, T-03" in result.err


@pytest.mark.parametrize(
    "task", [[], ["--task", "2"], ["--task", "03-02"], ["--task", ".planning/phases/03-x/03-02-PLAN.md"]]
)
def test_a_gsd_plan_is_a_task_and_its_summary_means_done(project, task):
    phase = ".planning/phases/03-x"
    project.write(f"{phase}/03-01-PLAN.md", "<objective>Lay the table.</objective>\n")
    project.write(f"{phase}/03-01-SUMMARY.md", "# Laid\n")
    project.write(
        f"{phase}/03-02-PLAN.md",
        """
        ---
        depends_on: [03-01]
        files_modified: [src/cook.py]
        must_haves:
          truths: [Soup is hot]
          prohibitions:
            - statement: Never reheat the rice
        ---
        <objective>
        Cook the soup.
        </objective>
        <tasks>
          <task type="auto">
            <name>Task 1: Boil</name>
            <verify>
              <automated>stove --on &amp;&amp; taste</automated>
            </verify>
          </task>
        </tasks>
        """,
    )
    pack, manifest = project.pack("3", "execution", *task)
    assert manifest["next_artifact"] == f"{phase}/03-02-SUMMARY.md"
    assert manifest["commands"] == ["stove --on && taste"]
    assert "03-01-SUMMARY.md" in section(pack, "Read first")
    assert "Never reheat the rice" in section(pack, "Out of scope")
    for part in ("Cook the soup.", "`src/cook.py`", "Step: Boil", "Done when: Soup is hot"):
        assert part in section(pack, "Task 03-02")


def test_work_handed_on_by_number_reaches_that_feature_only(project):
    project.write("specs/4f-ingest/spec.md", "## Out of Scope\n- Writing to sinks (deferred to Epic 4G)\n")
    project.write("specs/4g-egress/spec.md", "# Egress\n")
    project.write("specs/4h-alerts/spec.md", "# Alerts\n")
    assert "Writing to sinks" in section(project.pack("4g", "plan")[0], "Left for this feature")
    assert "Left for this feature" not in project.pack("4h", "plan")[0]


def test_a_review_pack_gives_criteria_evidence_and_the_diff(planned):
    planned.commit()
    planned.git("switch", "-qc", "work")
    planned.write("toolshed/claims/service.py", "a = 1\nb = 2\n")
    planned.commit()
    planned.write("toolshed/queue.py", "c = 3\n")
    planned.write("docs/waitlist/06-execution.md", "## Evidence\n- `make test-queue`: 12 passed.\n")

    pack, _ = planned.pack("waitlist", "review", "--base", "main")
    assert "3 files differ from `main`: +5 -0. 1 of 3 tasks are done." in pack
    assert "`toolshed/claims/service.py` +2 -0" in pack
    assert "AC-02" in section(pack, "Requirements and criteria")
    assert "12 passed" in section(pack, "Evidence")
    assert planned.pack("waitlist", "review")[0] == pack
    assert (
        "'nope'"
        in planned.run(
            "context", "build", "--name", "waitlist", "--stage", "review", "--base", "nope", code=2
        ).err
    )


def test_a_memory_pack_gives_decisions_pending_items_and_pointers(planned):
    pack, _ = planned.pack("waitlist", "memory")
    assert "A hold is a row" in section(pack, "Already decided")
    assert "another shed" in section(pack, "Still open")
    assert "0003-one-claim-per-tool.md" in section(pack, "Canonical references")


def test_a_cited_adr_comes_before_what_only_shares_words(project):
    project.write(
        ".planning/PROJECT.md", "## Constraints\n- Parcel tracking numbers are shown to the buyer.\n"
    )
    project.write(
        "docs/adr/0001-x.md",
        "Status: accepted\n## Decision\nParcel tracking comes from the courier's feed.\n",
    )
    binding = section(project.pack("Parcel tracking numbers", "idea", "--about", "ADR-1")[0], LIST)
    assert binding.index("[ADR, accepted]") < binding.index("[project]")


def test_a_later_stage_implies_approval_only_in_other_kits(project):
    for folder, files in (
        ("specs/001-a", ("spec.md", "plan.md")),
        ("docs/b", ("02-prd.md", "03-techspec.md")),
    ):
        for name in files:
            project.write(f"{folder}/{name}", "**Status**: Draft\n")
    assert "[PRD, approval inferred]" in project.pack("001", "tasks")[0]
    assert "[PRD, draft]" in project.pack("b", "tasks")[0]


def test_a_phase_that_is_only_in_the_roadmap_gets_a_pack_from_its_goal(project):
    project.write(
        ".planning/ROADMAP.md", "### Phase 2: Exports\n**Goal**: Members download their invoices.\n"
    )
    project.write(
        ".planning/phases/01-a/01-CONTEXT.md", "<deferred>\n- Invoice download (Phase 2)\n</deferred>\n"
    )
    pack, manifest = project.pack("2", "discuss")
    assert "Goal: Members download their invoices. `.planning/ROADMAP.md:2`" in pack
    assert "Invoice download" in section(pack, "Left for this feature")
    assert manifest["next_artifact"] == ".planning/phases/02-exports/02-CONTEXT.md"


def test_criteria_that_differ_by_a_word_are_both_kept(project):
    criteria = "- AC-01: A saved list is loaded at start.\n- AC-02: No saved list is loaded at start.\n"
    project.write("docs/x/02-prd.md", f"## Acceptance criteria\n{criteria}")
    assert section(project.pack("x", "review")[0], "Requirements and criteria").count("- AC-0") == 2


def test_a_pack_names_no_file_that_the_kit_does_not_have(project):
    project.write("openspec/changes/add-feed/proposal.md", "## Why\n\nPeople miss what friends post.\n")
    assert "Write `openspec/changes/add-feed/design.md`" in project.pack("add-feed", "techspec")[0]
    for name, stage in (("add-feed", "discuss"), ("add-feed", "review"), ("Bookmarks", "idea")):
        pack, _ = project.pack(name, stage)
        assert "Write `" not in pack and "decisions capture" not in pack


def test_a_task_that_cites_nothing_gets_its_feature_s_closest_requirements(project):
    project.write(
        "specs/001-cards/spec.md", "# Cards\n\n## Requirements\n\n- A shopper redeems a code at checkout.\n"
    )
    project.write("specs/001-cards/tasks.md", "# Tasks\n\n- [ ] Redeem a code at checkout\n")
    assert "`specs/001-cards/spec.md:5`" in project.pack("1", "execution")[0]


def test_a_status_under_its_own_heading_is_no_passage(project):
    project.write("docs/adr/0001-x.md", "# Paint\n## Status\nAccepted\n## Decision\nPaint the shed green.\n")
    assert "0001-x.md:3" not in project.run("brief", "Show the accepted paint status", code=0).out


def test_what_is_out_of_scope_is_said_though_a_decision_has_its_words(project):
    project.write("docs/keys/02-prd.md", "## Out of scope\n- Changing `get_cache_key`.\n")
    project.write(
        "docs/keys/CONTEXT.md", "## Decisions\n- **D-01:** The helper is exported as `get_cache_key` is.\n"
    )
    pack, _ = project.pack("keys", "techspec")
    assert "Out of scope: Changing `get_cache_key`." in section(pack, "Out of scope")


def test_code_areas_in_one_folder_are_not_taken_for_repeats(project):
    names = ("masking.py", "__init__.py", "README.rst")
    areas = "".join(f"- `shop/user/accounts/internal/{name}`: changed.\n" for name in names)
    project.write("docs/mask/02-prd.md", "## Goals\n- Mask addresses.\n")
    project.write("docs/mask/03-techspec.md", f"## Code areas\n{areas}")
    pack, _ = project.pack("mask", "tasks")
    assert all(name in section(pack, "Where the code is") for name in names)


def test_a_command_that_a_feature_only_describes_is_no_validation(project):
    project.write(
        "docs/x/02-prd.md", "## Commands\n- `shop release promote` ships it.\n- `make test-shop` tries it.\n"
    )
    assert project.pack("x", "techspec")[1]["commands"] == ["make test-shop"]


def test_a_cited_adr_that_was_retired_is_not_quoted(project):
    project.write("docs/adr/0001-x.md", "Status: superseded\n## Decision\nPaint the shed green.\n")
    project.write("docs/x/02-prd.md", "## Goals\n- Paint the shed, as ADR-1 says.\n")
    assert "green" not in project.pack("x", "techspec")[0]
