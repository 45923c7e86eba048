"""The eight metrics, from maps, the ledger and events."""

import json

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
    assert (packs["value"], packs["samples"], packs["trend"]) == (75, 4, {"earlier": 50, "later": 100})
    assert found["memory_saved"]["value"] == 50
    assert "50% in the earlier half, 100% in the later" in project.run("intelligence", "metrics").out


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


def test_repeated_findings_fall_and_promotions_count(timeouts, project):
    timeouts.feature("tax", review="## Findings\n\n- Rounding differs between invoice lines.")
    timeouts.feature("vouchers")
    timeouts.promote("--all")
    found = metrics(project)
    assert [row["value"] for row in found["repeated_findings_reduction"]["by_feature"]] == [100, 100, 0, 0]
    assert found["repeated_findings_reduction"]["value"] == 100
    assert found["patterns_promoted"]["value"] == 1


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


def test_a_pack_that_the_first_release_logged_counts_the_conflicts_that_are_confirmed(shop, project):
    adr(project, "0001-sessions", "Sessions are stored in Redis.")
    adr(project, "0002-no-redis", "Sessions must never be stored in Redis.")
    (conflict,) = project.json("conflicts", "list", code=None)["conflicts"]
    event = {"command": "context build", "exit": 0, "stage": "review", "conflicts": [conflict["id"], "C-0"]}
    project.write(".sdd/events.jsonl", json.dumps(event) + "\n")
    assert metrics(project)["conflicts_caught"]["value"] == 1
