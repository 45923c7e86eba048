import pytest

from sdd.core.schemas import validate

OLD = "# 1. Sessions\n\nStatus: Superseded by ADR-0002\n\n## Decision\nSessions are kept in Memcached.\n"
NEW = """
# 2. Sessions in the database

Status: Accepted

## Decision
Sessions are kept in PostgreSQL.

## Rejected alternatives
- Signed cookies for sessions, because they cannot be revoked.
"""
PRD = """
# {name}

## Requirements
- **RF-01:** {requirement}

## Risks
- {risk}
"""


@pytest.fixture
def shop(project):
    project.write("docs/adr/0001-sessions.md", OLD)
    project.write("docs/adr/0002-database.md", NEW)
    login = {"requirement": "A buyer signs in by e-mail.", "risk": "Sessions may expire during checkout."}
    boleto = {"requirement": "A emissão de cobranças é diária.", "risk": "O banco pode recusar o arquivo."}
    project.write("docs/login/02-prd.md", PRD.format(name="Login", **login))
    project.write("docs/boletos/02-prd.md", PRD.format(name="Boletos", **boleto))
    return project


def found(project, *args):
    data = project.json("search", *args)
    validate(data, "search", "search")
    return data["results"]


def test_the_best_match_comes_first_with_its_place(shop):
    first = found(shop, "session", "postgresql")[0]
    assert (first["path"], first["line"], first["status"]) == ("docs/adr/0002-database.md", 6, "active")


def test_rejected_and_superseded_statements_say_so_first(shop):
    lines = shop.run("search", "sessions kept", code=0).out.splitlines()
    [old] = (line for line in lines if "Memcached" in line)
    [rejected] = (line for line in lines if "cookies" in line)
    assert old.startswith("- Superseded: ") and "replaced by docs/adr/0002-database.md" in old
    assert rejected.startswith("- Rejected alternatives: ")
    assert lines[0].startswith("- Sessions are kept in PostgreSQL.")


@pytest.mark.parametrize(
    ("options", "path"),
    [
        (("--type", "risk"), "docs/login/02-prd.md"),
        (("--name", "Login"), "docs/login/02-prd.md"),
        (("--status", "superseded"), "docs/adr/0001-sessions.md"),
    ],
)
def test_filters_apply_before_the_limit(shop, options, path):
    assert [row["path"] for row in found(shop, "sessions kept", "--limit", 1, *options)] == [path]


def test_accents_and_endings_do_not_matter(shop):
    assert [row["ref"] for row in found(shop, "COBRANCA")] == ["RF-01"]


def test_an_id_finds_what_it_names(shop):
    assert {row["feature"] for row in found(shop, "RF-1")} == {"docs/login", "docs/boletos"}
    assert found(shop, "RF-01 buyer")[0]["feature"] == "docs/login"
    assert found(shop, "ADR-2")[0]["path"] == "docs/adr/0002-database.md"


def test_a_query_is_only_text(shop):
    assert found(shop, 'postgresql" OR (x* NEAR {{ 7*7 }}; --')[0]["path"] == "docs/adr/0002-database.md"
    assert shop.run("search", "zebra {{ 7*7 }}\x1b[2J", code=0).out == "Nothing found for: zebra {{ 7*7 }}\n"


def test_bad_input_is_explained(shop):
    assert shop.json("search", "the", code=2)["error"]["code"] == "empty_query"
    assert "rejected_option" in shop.json("search", "x", "--type", "nope", code=2)["error"]["message"]
    assert "login" in shop.run("search", "sessions", "--name", "logn", code=2).err


def test_labels_follow_the_projects_language(shop):
    shop.write("sdd.config.yaml", "language: pt-BR\n")
    assert shop.run("search", "cookies", code=0).out.count("[ADR, aceita")
