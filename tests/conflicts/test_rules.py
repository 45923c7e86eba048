"""What the rules find, and what they leave alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import REPO
from sdd.conflicts.cues import CUES
from sdd.conflicts.reading import read

CONFLICTS = ("value", "polarity", "choice", "rejected", "implicit", "declared")


def write_pair(project, number, title, decision, rejected, note):
    options = "".join(f"- {option.strip()}\n" for option in rejected.split(";") if option.strip())
    adr = f"# {title}\n\n## Status\n\nAccepted\n\n## Decision\n\n{decision}\n"
    project.write(f"docs/adr/{number:04}-record.md", adr + f"\n## Rejected alternatives\n\n{options}")
    project.write(f"docs/f-{number:04}/08-memory.md", f"# Memory\n\n## Decisions\n\n- {note}\n")


def found(project):
    return project.json("conflicts", "list")["conflicts"]


@pytest.mark.parametrize(
    ("kind", "decision", "rejected", "note"),
    [
        ("polarity", "Never use Redis.", "", "Redis backs the busy baskets of every shop kiosk."),
        ("polarity", "Pedidos nunca são apagados.", "", "O suporte apaga pedidos."),
        ("polarity", "A signature is required on orders.", "", "The signature on orders is optional."),
        ("choice", "Use PostgreSQL, never Redis.", "", "Keep the basket in Redis."),
        (
            "rejected",
            "All todo data is stored in one JSON file. Do not use a database.",
            "SQLite: users cannot edit it by hand.",
            "Archived todos are stored in a SQLite database, because it is fast to search.",
        ),
        ("value", "Orders expire after 30 minutes.", "", "Orders expire after 2 hours."),
        ("value", "An order upload is at most 1 GB.", "", "O upload de um pedido tem no máximo 500 MB."),
        ("value", "Orders allow 600 requests per minute.", "", "Orders allow 50 req/s."),
        ("choice", "Orders are stored in PostgreSQL.", "", "Orders are stored in MongoDB."),
        ("choice", "Orders are printed by Inkwell.", "", "Orders are printed by Papyrix."),
        (
            "rejected",
            "Orders arrive by webhook.",
            "Nightly export: too slow",
            "Orders come from a nightly export.",
        ),
    ],
)
def test_confirmed(project, kind, decision, rejected, note):
    write_pair(project, 1, "Orders", decision, rejected, note)
    [conflict] = found(project)
    assert (conflict["certainty"], conflict["kind"]) == ("confirmed", kind)
    assert conflict["winner"] == "docs/adr/0001-record.md"


@pytest.mark.parametrize(
    ("decision", "rejected", "note"),
    [
        ("Orders expire after 2 hours.", "", "Orders expire after 120 minutes."),
        ("Orders allow 600 requests per minute.", "", "Orders allow 10 req/s."),
        ("Orders are kept for at least 2 years.", "", "Orders are kept for 3 years."),
        ("Orders are immutable.", "", "Nobody can edit an order."),
        ("Orders must be encrypted.", "", "We never store an order unencrypted."),
        ("Orders are stored in PostgreSQL.", "Redis", "Orders use Postgres, not Redis."),
        ("Orders are stored in PostgreSQL.", "Redis", "Orders used to be stored in Redis."),
        ("Orders are stored in PostgreSQL.", "Redis", "Moved orders from Redis to PostgreSQL."),
        ("Orders are stored in PostgreSQL.", "Redis", "Should orders be stored in Redis?"),
        ("Orders are stored in PostgreSQL.", "Redis", "Feature flags are stored in Redis."),
        ("Orders expire after 2 hours in production.", "", "Orders expire after 5 minutes in staging."),
        ("Os pedidos ficam no MySQL.", "MongoDB", "Os pedidos ficavam no MongoDB."),
        ("A buyer with unpaid debts cannot place an order.", "", "A buyer places an order from the basket."),
        ("The order feed scrolls without end.", "", "Scroll the order feed as ADR-0001 says."),
    ],
)
def test_not_a_conflict(project, decision, rejected, note):
    write_pair(project, 1, "Orders", decision, rejected, note)
    assert found(project) == []


def test_a_target_is_not_surely_a_timeout(project):
    decision = "The refund gateway timeout for a paid order is 30 seconds."
    write_pair(project, 1, "Refund timeout", decision, "", "A refund answers within two seconds.")
    assert [conflict["certainty"] for conflict in found(project)] == ["possible"]


def test_the_example_project_has_only_its_declared_conflict(toolshed):
    assert [conflict["kind"] for conflict in found(toolshed)] == ["superseded"]


@pytest.mark.parametrize(
    ("file", "found_share", "false_share", "confirmed_share", "precision"),
    [("cases.txt", 0.9, 0.25, 0.6, 0.95), ("unseen.txt", 0.8, 0.35, 0.4, 0.9)],
)
def test_many_cases_in_one_project(project, file, found_share, false_share, confirmed_share, precision):
    lines = (REPO / "tests/conflicts" / file).read_text("utf-8").splitlines()
    cases = [[part.strip() for part in line.split("|")] for line in lines if not line.startswith("#")]
    for number, (_, *case) in enumerate(cases, 1):
        write_pair(project, number, *case)
    reported, confirmed = set(), set()
    for conflict in found(project):
        numbers = {int("".join(filter(str.isdigit, side["path"]))[:4]) for side in conflict["sides"]}
        if len(numbers) == 1:
            reported |= numbers
            confirmed |= numbers if conflict["certainty"] == "confirmed" else set()
    true = {number for number, case in enumerate(cases, 1) if case[0] in CONFLICTS}
    print(f"{len(true)} conflicts: {len(reported & true)} reported, {len(confirmed & true)} confirmed")
    print(
        f"{len(cases) - len(true)} others: {len(reported - true)} reported, {len(confirmed - true)} confirmed"
    )
    assert len(reported & true) >= found_share * len(true)
    assert len(reported - true) <= false_share * (len(cases) - len(true))
    assert len(confirmed & true) >= max(confirmed_share * len(true), precision * len(confirmed))


@pytest.mark.parametrize("suffix", ["", " for shop{}"])
def test_copies_do_not_multiply_into_pairs(project, suffix):
    for number in range(60):
        store = "Redis" if number % 2 else "MongoDB"
        note = f"Gift vouchers are stored in {store}{suffix.format(number)}."
        project.write(f"docs/f-{number}/08-memory.md", f"# Memory\n\n## Decisions\n\n- {note}\n")
    conflicts = found(project)
    assert 1 <= len(conflicts) <= (60 if suffix else 1)
    assert suffix or conflicts[0]["copies"] == 58


WORDS = [
    *(" ".join(phrase) for phrase in CUES),
    "5",
    "1,5",
    "٣",
    "²",
    "days",
    "(",
    ")",
    "`",
    ",",
    ":",
    "$",
    "Java",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=30))
def test_any_text_can_be_read(words):
    says = read(" ".join(words))
    assert all(set(denial.denied) <= says.denied for denial in says.denials)
