"""`show` and the summary use what code cites, and the ADR template's rule works."""

import pytest

from documents import adr


@pytest.fixture
def cited(project):
    """So many ADRs that a small pack cannot quote them all."""
    for number in range(3, 60):
        adr(project, f"{number:04}-other", f"Topic{number} follows policy{number}.")
    adr(project, "0001-money", "Amounts are whole cents.")
    adr(project, "0002-mail", "Letters wait in an outbox.")
    project.write("src/a.py", "# ADR-0001\n# ADR-0002\nx = 1\n")
    project.commit()
    return project


def test_show_lists_the_code_that_cites_a_decision(cited):
    assert cited.json("show", "ADR-2")["results"][0]["cited_in"] == [{"path": "src/a.py", "line": 2}]
    assert "Code that cites it: `src/a.py:2`" in cited.run("show", "ADR-2").out
    assert "Code that" not in cited.run("show", "ADR-3").out


def test_the_summary_quotes_what_the_changed_code_cites(cited):
    cited.write("src/a.py", cited.read("src/a.py") + "y = 2\n")
    summary = cited.run("check", "--base", "HEAD", "--format", "markdown", code=0).out
    assert "Amounts are whole cents. [ADR, accepted] `docs/adr/0001-money.md:7` → `src/a.py`" in summary


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_the_template_s_rule_counts_once_it_leaves_its_comment(project, language):
    project.run("init", "--language", language, code=0)
    path = project.json("adr", "new", "No module")["path"]
    text = project.read(path).replace("Proposed", "Accepted").replace("Proposta", "Aceita")
    project.write("src/a.py", "import MODULE\n")
    project.write(path, text)
    project.run("check", code=0)
    project.write(path, text.replace("```yaml", "-->\n\n```yaml").replace("```\n-->", "```"))
    assert "decision-broken" in project.run("check", code=1).out
