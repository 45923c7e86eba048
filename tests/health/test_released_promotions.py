"""Release 0.1.0 wrote this ledger. The lines that it added are left out, so the ledger alone must hold."""

import json
from pathlib import Path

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
