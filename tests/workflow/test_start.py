"""`init`, `new` and `adr new`."""

import pytest

from sdd.core.schemas import validate
from workflow.flow import Flow, check


def test_init_writes_a_config_once(project):
    project.write("specs/001-cart/spec.md", "# Cart\n")
    made = project.json("init", "--language", "pt-br")
    validate(made, "init", "output")
    assert (made["created"], made["language"], made["features"]) == (True, "pt-BR", {"speckit": 1})
    before = project.files()
    again = project.run("init", "--language", "en", code=0)
    assert "já existe" in again.out and "language: en" in again.err
    assert project.files() == before


def test_the_examples_in_the_config_are_valid(project):
    project.run("init", code=0)
    about, rest = project.read("sdd.config.yaml").split("\n", 1)
    project.write("sdd.config.yaml", about + "\n" + rest.replace("# ", ""))
    result = project.run("check", "--json", code=0)
    assert (result.json["findings"], result.err) == ([], "")


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Emissão de Boletos", "emissao-de-boletos"),
        ("図書館", "図書館"),
        ("../x", "x"),
        ("CON", "con-feature"),
        ("2024", "2024"),
        ("no: {{ 7*7 }} <!-- # it's", "no-7-7-it-s"),
    ],
)
def test_any_name_stays_text(project, name, slug):
    flow = Flow(project, name).finish("idea")
    assert (flow.folder, flow.map["orchestration"]["name"]) == (f"docs/{slug}", name)
    assert name in project.read(f"docs/{slug}/01-idea.md").replace("\\<", "<")


def test_new_takes_nothing_over(project):
    Flow(project, "C API")
    project.write("docs/guide/index.md", "# Guide\n")
    before = project.files()
    assert project.json("new", "c api")["created"] is False
    for name in ("C++ API", "Guide", "adr", "???", "Cobran\udce7a"):
        project.run("new", name, code=2)
    assert project.files() == before


def test_new_uses_the_configured_folder(project):
    project.write("sdd.config.yaml", "paths:\n  features: work/features\n")
    assert Flow(project).finish("idea").folder == "work/features/refunds"


def test_an_idea_may_come_before_its_folder(project):
    made = project.json("artifact", "new", "--name", "Gift cards", "--stage", "idea")
    assert made["artifact"] == "docs/gift-cards/01-idea.md"
    project.run("artifact", "new", "--name", "Vouchers", "--stage", "prd", code=2)


@pytest.mark.parametrize(
    ("existing", "made"),
    [
        ([], "docs/adr/0001-use-a-queue.md"),
        (["doc/decisions/0009-a.md", "doc/decisions/0010-b.md"], "doc/decisions/0011-use-a-queue.md"),
        (["docs/adrs/ADR-007-a.md", "docs/adrs/template.md"], "docs/adrs/ADR-008-use-a-queue.md"),
        (["docs/adr/20250304-a.md", "docs/adr/2025-03-05-b.md"], "docs/adr/0001-use-a-queue.md"),
    ],
)
def test_an_adr_is_numbered_and_named_like_the_others(project, existing, made):
    for path in existing:
        project.write(path, "# A\n\nStatus: Accepted\n")
    printed = project.json("adr", "new", "Use a queue")
    validate(printed, "adr-new", "output")
    assert printed["path"] == made
    assert check(project)["findings"] == []


@pytest.mark.parametrize(
    ("language", "heading", "proposed", "accepted"),
    [("en", "Decision", "Proposed", "Accepted"), ("pt-BR", "Decisão", "Proposta", "Aceita")],
)
def test_a_new_adr_binds_once_accepted(project, language, heading, proposed, accepted):
    project.run("init", "--language", language, code=0)
    flow = Flow(project)
    path = flow.sdd("adr", "new", "Refunds queue", "--name", "refunds")["path"]
    assert path == "docs/refunds/adrs/0001-refunds-queue.md"
    flow.edit(
        "adrs/0001-refunds-queue.md", f"## {heading}\n", f"## {heading}\n\nRefunds go through one queue.\n"
    )

    def state():
        return next(
            row["state"] for row in project.pack("refunds", "techspec")[1]["included"] if row["path"] == path
        )

    assert state() == "draft"
    flow.edit("adrs/0001-refunds-queue.md", proposed, accepted)
    assert state() == "approved"
