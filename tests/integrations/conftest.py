import pytest

MONEY = """
---
status: accepted
affects: ["src/billing/**"]
---
# 1. Money

## Decision
Money is stored as whole cents, never as a float.
"""


@pytest.fixture
def shop(project):
    """One accepted ADR that governs src/billing, and one feature at its first stage."""
    project.write("docs/adr/0001-money.md", MONEY)
    project.write("src/billing/invoice.py", "total = 0\n")
    project.run("new", "Refunds", code=0)
    return project
