"""What the rules find, and what they leave alone."""

import pytest

from conftest import REPO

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
        ("polarity", "Paid orders are never deleted.", "", "Paid orders are deleted."),
        ("polarity", "Buyers can edit paid orders.", "", "Buyers cannot edit paid orders."),
        ("polarity", "Pedidos pagos nunca são apagados.", "", "Os pedidos pagos são apagados."),
        ("choice", "Use PostgreSQL for orders. It has transactions.", "", "We use Redis for orders."),
        ("choice", "O pedido é guardado no MySQL.", "", "O pedido é guardado no MongoDB."),
        ("choice", "Orders are stored in PostgreSQL.", "Redis", "Orders are stored in `Redis`."),
        ("value", "Orders expire after 30 minutes.", "", "Orders expire after 45 minutes."),
        ("value", "Os pedidos expiram em 2 horas.", "", "Os pedidos expiram em 3 horas."),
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
        (
            "Orders are kept for 90 days in the EU region.",
            "",
            "Orders are kept for 400 days in the US region.",
        ),
        ("Orders of tier 1 are shipped first.", "", "Orders of tier 2 are shipped first."),
        ("Orders are stored in PostgreSQL.", "", "Orders are stored in Postgres."),
        ("Orders are never stored in Redis.", "", "Orders are never stored in MongoDB."),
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


@pytest.mark.parametrize("file", ["cases.txt", "unseen.txt"])
def test_no_look_alike_is_called_a_conflict(project, file):
    lines = (REPO / "tests/conflicts" / file).read_text("utf-8").splitlines()
    cases = [[part.strip() for part in line.split("|")] for line in lines if not line.startswith("#")]
    for number, (kind, *case) in enumerate(cases, 1):
        if kind not in CONFLICTS:
            write_pair(project, number, *case)
    assert len(project.files()) > 40 and found(project) == []


def test_copies_do_not_multiply_into_pairs(project):
    for number in range(30):
        write_pair(
            project, number + 1, "Orders", "Orders are stored in MySQL.", "", "Orders are stored in Redis."
        )
    assert [conflict["copies"] for conflict in found(project)] == [58]


def test_two_adrs_may_each_give_a_number_for_their_own_subject(project):
    write_pair(project, 1, "Mail", "A failed call is retried 3 times.", "", "Done.")
    write_pair(project, 2, "Payments", "A failed call is retried 5 times.", "", "Done.")
    assert found(project) == []
