"""An entry holds all that belongs to its ID, so that a change anywhere in it is noticed."""

import pytest

from sdd.read.artifacts.entries import entries


@pytest.mark.parametrize(
    "written",
    [
        "**RF-01:** A page holds:\n\n- 20 posts\n\n**RF-02:** It opens.",
        "**RF-01: A page holds:**\n\n20 posts\n\n**RF-02: It opens.**",
        "RF-01: A page holds: 20 posts\nRF-02: It opens.",
        "- **RF-01:** A page holds:\n  - 20 posts\n- **RF-02:** It opens.",
        "### RF-01: A page holds:\n\n20 posts\n\n### RF-02: It opens.",
    ],
)
def test_each_shape_of_a_requirement(written):
    found = entries("prd.md", f"## Requirements\n\n{written}\n\n## Notes\n\nNo more.\n")
    assert [(each.id, each.text) for each in found] == [
        ("RF-01", "RF-01: A page holds: 20 posts"),
        ("RF-02", "RF-02: It opens."),
        ("", "No more."),
    ]
