"""The eight metrics, from maps, the ledger and events."""

from documents import adr
from sdd.core.schemas import validate


def metrics(project):
    report = project.json("intelligence", "metrics")
    validate(report, "intelligence-metrics", "metrics")
    return {metric["id"]: metric for metric in report["metrics"]}


def test_no_data_is_null(shop, project):
    shop.feature("billing", until="tasks")
    found = metrics(project)
    assert [metric["value"] for metric in found.values()] == [None] * 8
    assert [id for id, metric in found.items() if metric["proxy"]] == ["time_to_context"]


def test_packs_and_memories_come_from_the_features(shop, project):
    shop.feature("billing", until="review")
    shop.feature("checkout")
    shop.feature("refunds", until="prd")
    for slug, late in (("billing", "true"), ("checkout", "false")):
        entries = f"  idea: {{sha256: a, pack: {{at: x}}}}\n  prd: {{sha256: b, pack: {{late: {late}}}}}\n"
        unsaved = "  tasks: {state: draft}\n"
        about = "orchestration: {track: full}\nartifacts:\n"
        project.write(f"docs/{slug}/traceability-map.yaml", about + entries + unsaved)
    found = metrics(project)
    packs = found["pack_before_artifact"]
    assert (packs["value"], packs["samples"], packs["trend"]) == (75, 4, None)
    assert found["memory_saved"]["value"] == 50
    assert "before the artifact: 3 of 4 (75%)" in project.run("intelligence", "metrics").out


def test_commands_leave_their_figures(shop, project):
    shop.feature("billing", until="prd", prd="- RF-02: Sessions are stored in Redis.")
    adr(project, "0001-x", "Sessions must never be stored in Redis.", title="Sessions")
    project.run("intelligence", "learn", "--all", code=0)
    assert metrics(project)["stale_reprocessed"]["value"] == 0
    adr(project, "0001-x", "Sessions must never be stored in Redis.", title="No Redis")
    project.run("intelligence", "learn", "--all", code=0)
    for _ in range(2):
        _, manifest = project.pack("billing", "techspec")
    with open(project.root / ".sdd/events.jsonl", "a") as events:
        events.write('{"command": "context build", "exit": 0, "considered": "many", "ms": NaN}\n{"torn')
    found = metrics(project)
    assert found["sources_per_pack"]["value"] == manifest["considered"]
    assert found["conflicts_caught"]["value"] == 1
    assert found["stale_reprocessed"]["value"] == 1
    assert found["time_to_context"]["samples"] == 2


def test_only_confirmed_conflicts_count(shop, project):
    shop.feature("billing", until="prd", prd="- RF-02: Backups are copied to Virginia.")
    path = "docs/adr/0001-region.md"
    project.write(path, "# Region\n\nStatus: accepted\n\n## Decision\n\nCustomer data stays in the EU.\n")
    project.run(
        "conflicts", "report", f"{path}:7", "docs/billing/02-prd.md:9", "--why", "Not in the EU", code=0
    )
    _, manifest = project.pack("billing", "techspec")
    assert [conflict["certainty"] for conflict in manifest["conflicts"]] == ["possible"]
    assert metrics(project)["conflicts_caught"]["value"] == 0


def test_reviews_that_keep_repeating_faults_are_counted_and_show_no_fall(shop, project):
    faults = "## Findings\n\n- The gateway call has no timeout.\n- Card numbers are written to the log.\n"
    for slug, more in (
        ("billing", ""),
        ("checkout", ""),
        ("refunds", "- Rounding differs.\n- A typo in a label."),
    ):
        shop.feature(slug, review=faults + more)
    repeated = metrics(project)["repeated_findings_reduction"]
    assert (repeated["value"], repeated["hits"], repeated["samples"]) == (None, 2, 2)
    assert "Reviews that repeat a finding: 2 of 2 (100%)" in project.run("intelligence", "metrics").out


def test_a_fall_needs_features_whose_order_is_known(timeouts, project):
    timeouts.feature("tax", review="## Findings\n\n- Rounding differs between invoice lines.")
    timeouts.feature("vouchers")
    repeated = metrics(project)["repeated_findings_reduction"]
    assert ([row["value"] for row in repeated["by_feature"]], repeated["value"]) == ([100, 100, 0, 0], None)
    for day, slug in enumerate(("billing", "checkout", "refunds", "tax", "vouchers"), 1):
        project.write(f"docs/{slug}/01-idea.md", f"---\ndate: 2026-03-0{day}\n---\n# {slug}\n")
    assert metrics(project)["repeated_findings_reduction"]["value"] == 100
    assert "100% in the earlier half, 0% in the later" in project.run("intelligence", "metrics").out


def test_only_lessons_count_as_promoted(timeouts, project):
    adr(project, "0001-money", "Use cents.")
    timeouts.promote("decision-index")
    assert metrics(project)["patterns_promoted"]["value"] == 0
    timeouts.promote("--all")
    assert metrics(project)["patterns_promoted"]["value"] == 1


def test_a_brief_is_a_look_up(project):
    project.run("brief", "Add refunds", code=0)
    assert metrics(project)["time_to_context"]["samples"] == 1
