"""What the rules find, and what they leave alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import REPO
from sdd.read.claims.values import choices, quantities
from sdd.read.claims.words import words_of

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
        ("polarity", "Orders are never deleted.", "", "Orders are deleted."),
        ("polarity", "Buyers can edit paid orders.", "", "Buyers cannot edit paid orders."),
        ("polarity", "Pedidos pagos nunca são apagados.", "", "Os pedidos pagos são apagados."),
        ("choice", "Use PostgreSQL for orders.", "", "We use Redis for orders, because it is fast."),
        ("choice", "O pedido é guardado no MySQL.", "", "O pedido é guardado no MongoDB."),
        ("value", "Orders expire after 30 minutes.", "", "Orders expire after 2 hours."),
        ("value", "An order upload is at most 1 GB.", "", "An order upload is at most 500 MB."),
        ("value", "Os pedidos expiram em duas horas.", "", "Os pedidos expiram em 30 minutos."),
        ("rejected", "Orders are stored in PostgreSQL.", "Redis", "Orders live in Redis."),
        ("choice", "Orders are stored in PostgreSQL.", "", "Orders are stored in MongoDB."),
        ("choice", "Orders are printed by Inkwell.", "", "Orders are printed by Papyrix."),
        (
            "rejected",
            "Orders are delivered by webhook.",
            "Nightly export: too slow",
            "Orders are delivered by a nightly export.",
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
        ("Add retries to the Redis driver.", "", "Add retries to the PostgreSQL driver."),
        ("Orders are stored in PostgreSQL.", "Redis", "Count page views with Redis."),
        ("Orders can be exported with Excel.", "", "Orders can be exported with Numbers."),
        ("The refund gateway timeout is 30 seconds.", "", "A refund answers within two seconds."),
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


def test_the_example_project_has_only_its_declared_conflict(toolshed):
    assert [conflict["kind"] for conflict in found(toolshed)] == ["superseded"]


@pytest.mark.parametrize(("file", "found_share"), [("cases.txt", 0.12), ("unseen.txt", 0.12)])
def test_many_cases_in_one_project(project, file, found_share):
    lines = (REPO / "tests/conflicts" / file).read_text("utf-8").splitlines()
    cases = [[part.strip() for part in line.split("|")] for line in lines if not line.startswith("#")]
    for number, (_, *case) in enumerate(cases, 1):
        write_pair(project, number, *case)
    confirmed, strays = set(), 0
    for conflict in found(project):
        numbers = {int("".join(filter(str.isdigit, side["path"]))[:4]) for side in conflict["sides"]}
        if len(numbers) == 1:
            confirmed |= numbers
        else:
            strays += 1
    true = {number for number, case in enumerate(cases, 1) if case[0] in CONFLICTS}
    print(f"{len(confirmed & true)} of {len(true)} conflicts; {strays} pairs across cases")
    print(f"{len(confirmed - true)} of {len(cases) - len(true)} others")
    assert len(confirmed & true) >= found_share * len(true)
    assert [cases[number - 1] for number in confirmed - true] == []


def test_copies_do_not_multiply_into_pairs(project):
    for number in range(60):
        note = f"Gift vouchers are stored in {'Redis' if number % 2 else 'MongoDB'}."
        project.write(f"docs/f-{number}/08-memory.md", f"# Memory\n\n## Decisions\n\n- {note}\n")
    assert [conflict["copies"] for conflict in found(project)] == [58]


WORDS = "at most|not|is|in|use|two|5|1,5|1.000|٣|²|days|(|)|`|,|:|%|Java".split("|")


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=6), max_size=30))
def test_any_text_can_be_read(parts):
    words = words_of(" ".join(parts), "en")
    assert all(0 <= value.start < value.end <= len(words) for value in (*quantities(words), *choices(words)))
