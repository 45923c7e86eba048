"""Each release wrote a ledger for the same documents. The ledger alone must hold, without the added lines."""

import json
from pathlib import Path

import pytest


def frozen(release):
    return json.loads((Path(__file__).parent / f"promoted-by-{release}.json").read_bytes())


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_its_approvals_and_rejections_stay_in_force(shop, project, release):
    first = frozen("0.1.0")
    for path, text in first["files"].items():
        if "/ledger/" not in path:
            project.write(path, text)
    assert sorted(row["id"] for row in shop.candidates()) == first["candidates"]
    for path, text in frozen(release)["files"].items():
        project.write(path, text)
    assert shop.candidates() == []
    assert [row["id"] for row in shop.candidates("--again")] == [first["rejected"]]
