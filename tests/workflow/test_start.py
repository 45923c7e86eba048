"""`init` and `new`."""

import pytest

from sdd.core.schemas import validate
from workflow.flow import Flow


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


@pytest.mark.parametrize("sign", ["mkdocs.yml", "docs/conf.py", "docs/.vitepress/config.ts", "docs/CNAME"])
def test_init_suggests_another_place_than_a_published_site(project, sign):
    assert project.json("init")["site"] is None
    project.write(sign, "x\n")
    text = project.run("init", code=0).out
    assert "published site" in text and text.endswith("    sdd install\n")
    suggested = [line[4:] for line in text.split("\n") if line.startswith("    ") and ":" in line]
    project.write("sdd.config.yaml", "\n".join(suggested))
    assert project.json("init")["site"] is None
    Flow(project).finish("idea")
    assert [path for path in project.files() if path.startswith("docs/") and path != sign] == []
