"""What governs one place in a file, and which rules reach a file by their scope."""

import pytest

from documents import adr
from sdd.core.project import Project
from sdd.index.index import Index
from sdd.packs.why.hunks import Hunk, governing, hunks_since, surely_tied

LIMITS = (
    "package web\n\n// SPEC-0017 REQ-3\nfunc limit() int {\n\treturn 50\n}\n\n// ADR-0002\nfunc send() {\n}\n"
)


def spec(project, name, number, heading, text):
    requirements = (
        f"### REQ-1: Routes\n\nRoutes MUST limit what they return.\n\n### {heading}: Lists\n\n{text}\n"
    )
    project.write(
        f"openspec/specs/{name}/spec.md", f"# SPEC-{number}: {name}\n\n## Requirements\n\n{requirements}"
    )


@pytest.fixture
def shop(project):
    adr(project, "0001-money", "Invoice amounts are stored as whole cents, never as decimals.")
    adr(project, "0002-mail", "Letters wait in an outbox.")
    return project


def said(project, *hunks):
    return [
        row.statement.text.rpartition(": ")[2]
        for row in governing(Index(Project(project.root)), list(hunks), 5)
    ]


def why(project, place):
    return [(row["text"].rpartition(": ")[2], row["via"]) for row in project.json("why", place)["results"]]


@pytest.mark.parametrize("heading", ["REQ-3", "SPEC-0017-REQ-3"])
def test_a_cited_requirement_is_that_of_the_cited_document(shop, heading):
    spec(shop, "api", "0017", heading, "The default limit MUST be 50.")
    spec(shop, "jobs", "0018", "REQ-3", "The default limit MUST be 9.")
    shop.write("web/limits.go", LIMITS)
    assert why(shop, "web/limits.go:5")[0] == ("The default limit MUST be 50.", "cites")
    assert said(shop, Hunk("web/limits.go", 5, 5, "\treturn 20"))[0] == "The default limit MUST be 50."
    assert said(shop, Hunk("web/limits.go", 10, 10, "\tgo()"))[0] == "Letters wait in an outbox."


def test_a_requirement_may_be_cited_by_its_title(shop):
    spec(shop, "api", "0017", "Requirement", "A page MUST hold 50 rows.")
    assert (
        said(shop, Hunk("a.go", text='// SPEC-0017 REQ "Lists"\nlimit := 9'))[0]
        == "A page MUST hold 50 rows."
    )


def test_a_citation_in_the_new_text_counts(shop):
    assert said(shop, Hunk("new.py", text="# ADR-0002\nx = 1")) == ["Letters wait in an outbox."]


def test_the_new_text_finds_its_rule_and_bland_text_finds_none(shop):
    [rule] = said(shop, Hunk("new.py", text="invoiceAmount = Decimal(cents) / 100"))
    assert "whole cents" in rule
    assert said(shop, Hunk("new.py", text="def swap(a, b):\n    return b, a")) == []


def test_a_file_s_path_alone_brings_no_note(shop):
    assert (
        said(shop, Hunk("invoice/amounts/cents.py", text="x = 1  # https://a.example/invoice/whole/cents"))
        == []
    )


def test_one_word_is_enough_only_if_the_code_imports_it(shop):
    adr(shop, "0003-http", "Use httpx, never requests.")
    assert said(shop, Hunk("new.py", text="import requests")) == ["Use httpx, never requests."]
    assert said(shop, Hunk("new.py", text="requests += 1")) == []


def test_a_statement_that_lost_a_conflict_is_not_given(shop):
    adr(shop, "0003-gifts", "Gift vouchers are stored in PostgreSQL.")
    shop.write(
        "docs/cards/08-memory.md", "# Memory\n\n## Decisions\n\n- Gift vouchers are stored in Redis.\n"
    )
    assert said(shop, Hunk("new.py", text="redis.store(gift_voucher)")) == [
        "Gift vouchers are stored in PostgreSQL."
    ]


@pytest.mark.parametrize(
    ("path", "front"),
    [
        ("src/pay/AGENTS.md", ""),
        (".cursor/rules/pay.mdc", 'globs: ["src/pay/**", "!**/old.py"]'),
        (".claude/rules/pay.md", "paths:\n  - src/{pay,bill}/*.py"),
        (".github/instructions/pay.instructions.md", 'applyTo: "src/pay/**"'),
        ("memory/rules/keys.md", "in: [src/pay]"),
    ],
)
def test_a_scoped_rule_reaches_its_files(shop, path, front):
    rule = "Never retry a charge without a key."
    shop.write("AGENTS.md", "# Rules\n\n- Commits have short subjects.\n")
    shop.write(path, f"---\n{front}\n---\n{rule}\n" if front else f"# Rules\n\n- {rule}\n")
    index = Index(Project(shop.root))
    assert [row.statement.path for row in surely_tied(index, "src/pay/new.py", 5)] == [path]
    assert surely_tied(index, "src/mail/new.py", 5) == []
    assert why(shop, "src/pay/new.py") == [(rule, "scope")]
    assert said(shop, Hunk("src/pay/new.py", text="x = 1")) == [rule]


def test_a_note_that_names_a_file_reaches_why(shop):
    shop.write("memory/episodic/2026-01-05-tax.md", "# Tax\n\nRounding twice in `src/tax.py` lost a cent.\n")
    shop.write("src/tax.py", "x = 1\n")
    assert ("Rounding twice in `src/tax.py` lost a cent.", "named") in why(shop, "src/tax.py")


def test_hunks_are_the_changed_lines_of_tracked_and_new_files(project):
    project.write("a b.py", "one\ntwo\nthree\n")
    project.write("same.py", "one\n")
    project.commit()
    project.write("a b.py", "one\n2\n2.5\nthree\n")
    project.write("new.py", "fresh")
    hunks = hunks_since(Index(Project(project.root)), "HEAD", ["a b.py", "new.py"])
    assert hunks == [Hunk("a b.py", 2, 3, "2\n2.5"), Hunk("new.py", 1, 1, "fresh")]


def test_a_line_past_the_end_of_a_file_is_refused(project):
    project.write("a.py", "x = 1\n")
    assert project.json("why", "a.py:40", code=2)["error"]["message"] == "a.py has no line 40"
