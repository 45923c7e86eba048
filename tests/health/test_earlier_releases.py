"""What a human decided with release 0.1 or 0.2 holds, although statements are now cut otherwise."""

import json

import pytest

ENTRY = "20261231-promotion-0000aaaa"
FEATURES = ["billing", "checkout", "refunds"]


def decided(project, outcome, text, features=FEATURES, type="finding"):
    """The keys are those of wordings that sdd no longer makes."""
    row = {"id": f"{type}-000000", "type": type, "text": text, "targets": ["docs"], "features": features}
    entry = {"version": 1, "id": ENTRY, "kind": "promotion", "outcome": outcome, "by": "Tester", "ref": ""}
    entry |= {
        "at": "2026-12-31T11:38:06Z",
        "via": "chat",
        "data": {"statements": [row | {"keys": ["0" * 12]}]},
    }
    project.write(f"docs/_project-intelligence/ledger/{ENTRY}.json", json.dumps(entry))


@pytest.mark.parametrize("outcome", ["approved", "rejected"])
@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("The gateway call has no timeout.", True),
        ("Give every outbound call a timeout", True),  # in the human's words
        ("The gateway logs card numbers.", False),
    ],
)
def test_a_promotion_is_known_by_its_text_and_features(timeouts, project, outcome, text, holds):
    decided(project, outcome, text)
    assert (timeouts.candidates() == []) == holds
    assert ("repeated_finding" not in timeouts.signals()) == holds


def test_the_same_words_as_another_type_were_not_decided(timeouts, project):
    decided(project, "rejected", "The gateway call has no timeout.", type="risk")
    assert len(timeouts.candidates()) == 1


def test_only_a_later_feature_reopens_a_rejection(timeouts, project):
    decided(project, "rejected", "The gateway call has no timeout.", FEATURES[:2])
    assert timeouts.candidates() == []
    project.commit()
    assert timeouts.candidates() == []
    timeouts.feature("tax", review="## Findings\n\n- No timeout on the gateway call.")
    assert [len(row["evidence"]) for row in timeouts.candidates()] == [4]


def test_a_folder_is_known_by_a_shorter_path(shop, project):
    shop.saying("techspec", "Code areas", *["`pay/gateway.py`: retries."] * 3)
    assert len(shop.candidates(type="code_area")) == 1
    decided(project, "rejected", "src/pay/", type="code_area")
    assert shop.candidates(type="code_area") == []
