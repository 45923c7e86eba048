"""A ruling of an earlier release holds, although the statement's summary is now made in another way."""

import json

import pytest

from documents import adr
from sdd.core.text import digest

LEDGER = "docs/_project-intelligence/ledger/20261231-ruling-0000aaaa.json"
THEN = {  # each side's text, as release 0.2.0 recorded it
    "docs/adr/0001-cards.md": "Card numbers are kept by the bank.",
    "docs/adr/0002-vault.md": "A vault of our own: It holds every card number.",
}


def rule(project, texts):
    """The second side wins."""
    sides = [
        {"path": path, "sha256": digest(text.strip(".").casefold()), "text": text}
        for path, text in texts.items()
    ]
    data = {"conflict": "C-00000000", "sides": sides, "winner": sides[1]["sha256"], "why": "The bank charges"}
    entry = {"version": 1, "id": "20261231-ruling-0000aaaa", "kind": "ruling", "outcome": "approved"}
    entry |= {"by": "Tester", "at": "2026-12-31T11:38:06Z", "via": "chat", "ref": "", "data": data}
    project.write(LEDGER, json.dumps(entry))


@pytest.mark.parametrize(("now", "holds"), [("holds every", True), ("holds not every", False)])
def test_a_ruling_on_an_option_that_lost_its_letter(project, now, holds):
    adr(project, "0001-cards", "Card numbers are kept by the bank.")
    adr(
        project,
        "0002-vault",
        more=f"## Rejected options\n\n### A. A vault of our own\n\nIt {now} card number.",
    )
    rule(project, THEN)
    listed = project.json("conflicts", "list")["conflicts"]
    assert [(each["settled_by"], each["winner"]) for each in listed] == [
        ("ruling", "docs/adr/0002-vault.md")
    ] * holds


@pytest.mark.parametrize(
    ("written", "recorded"),
    [
        ("Keep the cards in our vault:\n\n```\nvault on\n```", "Keep the cards in our vault."),
        ("We keep these:\n\n| Field | Where |\n|---|---|\n| Card | Vault |", "We keep these: Card — Vault"),
        ("**Chosen option:** a vault of our own.", "Chosen option: a vault of our own."),
    ],
)
def test_a_ruling_on_a_statement_that_is_now_cut_otherwise(project, written, recorded):
    adr(project, "0001-cards", "Card numbers are kept by the bank.")
    adr(project, "0002-vault", f"Cards matter to us.\n\n{written}")
    rule(project, THEN | {"docs/adr/0002-vault.md": recorded})
    [conflict] = project.json("conflicts", "list")["conflicts"]
    assert conflict["settled_by"] == "ruling" and "vault" in conflict["sides"][0]["text"].lower()


def test_two_confirmed_statements_that_are_now_one(project):
    project.write("src/a.py", "a")
    project.write("src/b.py", "b")
    adr(project, "0001-tax", "Tax is rounded in `src/a.py` and summed in `src/b.py`.")
    project.commit()
    project.git("rm", "-qr", "src")
    project.commit()
    for name, status in (("a", "stale"), ("b", "active")):
        data = {
            "learning": f"L-{name * 12}",
            "path": "docs/adr/0001-tax.md",
            "references": [f"src/{name}.py"],
        }
        entry = {"version": 1, "id": f"20261231-confirm-{name * 8}", "kind": "confirm", "outcome": "approved"}
        entry |= {"by": "Tester", "at": "2026-12-31T11:38:06Z", "via": "chat", "ref": "", "data": data}
        project.write(f"docs/_project-intelligence/ledger/{entry['id']}.json", json.dumps(entry))
        assert [record["status"] for record in project.learned()] == [status]
