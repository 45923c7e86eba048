"""Releases wrote these ledgers. The lines that they added are left out, so the ledger alone must hold."""

import json
from pathlib import Path

import pytest

FROZEN = json.loads((Path(__file__).parent / "promoted-by-0.1.0.json").read_bytes())


def test_its_approvals_and_rejections_stay_in_force(shop, project):
    for path, text in FROZEN["files"].items():
        if "/ledger/" not in path:
            project.write(path, text)
    assert sorted(row["id"] for row in shop.candidates()) == FROZEN["candidates"]
    for path, text in FROZEN["files"].items():
        project.write(path, text)
    assert shop.candidates() == []
    assert [row["id"] for row in shop.candidates("--again")] == [FROZEN["rejected"]]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize("outcome", ["approved", "rejected"])
def test_the_promotions_of_a_frozen_project_hold(shop, project, release, outcome):
    frozen = json.loads((Path(__file__).parent.parent / "released" / release / "project.json").read_bytes())
    files = {path: "".join(lines) for path, lines in frozen["files"].items()}
    ledger = {path: text for path, text in files.items() if "/ledger/" in path and "-promotion-" in path}
    for path, text in files.items():
        is_promoted = path.rpartition("/")[0] == "docs/_project-intelligence" or "project-lessons" in path
        if path not in ledger and not is_promoted:
            project.write(path, text.encode())
    decided = {row["id"] for text in ledger.values() for row in json.loads(text)["data"]["statements"]}
    assert decided & {row["id"] for row in shop.candidates()}
    for path, text in ledger.items():
        project.write(path, text.replace('"outcome": "approved"', f'"outcome": "{outcome}"').encode())
    assert not decided & {row["id"] for row in shop.candidates()}
