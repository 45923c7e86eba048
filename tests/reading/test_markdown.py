"""A document reads the same however it was saved or spelled, and its text stays text."""

import json
import unicodedata

import pytest

PRD = "docs/frete/02-prd.md"
ADR = "docs/adr/0001-fila.md"
FRETE = "---\nstatus: blocked\n---\n# Frete\n\n## Decisões\n\n- O cálculo é por região.\n"


def row(manifest, path):
    return next(row for row in manifest["included"] if row["path"] == path)


@pytest.mark.parametrize(
    "saved",
    [
        FRETE.replace("\n", "\r\n").encode(),
        FRETE.replace("\n", "\r").encode(),
        FRETE.encode("utf-8-sig"),
        FRETE.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{FRETE}".encode("utf-16-be"),
        FRETE.encode("cp1252"),
        unicodedata.normalize("NFD", FRETE).encode(),
        FRETE.replace("por", "por\0").encode(),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "utf-16-be", "cp1252", "decomposed", "a stray nul"],
)
def test_any_way_of_saving_reads_like_the_clean_file(project, saved):
    project.write(PRD, FRETE)
    clean = project.learned_undated()
    project.write(PRD, saved)

    assert project.learned_undated() == clean
    assert [record["summary"] for record in clean] == ["O cálculo é por região."]
    assert row(project.pack("frete", "techspec")[1], PRD)["state"] == "draft"
    assert project.files()[PRD] == saved


def test_a_file_that_is_not_unicode_is_named_until_it_is_saved_again(project):
    project.write(PRD, FRETE.encode("cp1252"))
    pack = ("context", "build", "--name", "frete", "--stage", "techspec")
    for command in (pack, pack, ("intelligence", "learn")):
        assert f"{PRD} is not Unicode" in project.run(*command, code=0).err
    assert "source-not-unicode" in project.run("check").out

    project.write(PRD, FRETE)
    assert "Unicode" not in project.run(*pack, code=0).err


@pytest.mark.parametrize(
    "sample",
    [
        "~~~\n### RF-99 Amostra de texto\n~~~",
        "````md\n```\n### RF-99 Amostra de texto\n```\n````",
        "<!--\n\n### RF-99 Amostra de texto\n\n-->",
        "Exemplo:\n\n    ### RF-99 Amostra de texto",
    ],
)
def test_a_sample_is_no_requirement(project, sample):
    project.write(PRD, f"# Frete\n\n{sample}\n\n### RF-01 Calcular o frete\n")
    assert project.said("requirement") == ["RF-01 Calcular o frete"]


def test_frontmatter_beats_a_later_block_that_looks_like_it(project):
    project.write(PRD, "---\nstatus: draft\n---\n# Frete\n\n---\nstatus: approved\n---\n")
    assert row(project.pack("frete", "techspec")[1], PRD)["state"] == "draft"


def test_invalid_frontmatter_warns_with_its_line_and_the_rest_is_read(project):
    project.write(
        PRD, "---\nstatus: approved\ntitle: Estoque: segunda etapa\n---\n## Decisão\nUsar lotes de dez.\n"
    )
    project.write(ADR, "# Fila\n## Decision\nUse one queue.\n")
    before = project.files()

    assert f"{PRD}:3: the frontmatter is not valid YAML" in project.run("intelligence", "learn", code=0).err
    assert project.said("decision") == ["Use one queue.", "Usar lotes de dez."]
    assert project.files() == before


@pytest.mark.parametrize("bullet", ["• ", "•\t", "  ◦ ", "\t•\t", "\uf0b7\t"])
def test_a_list_pasted_from_a_word_processor_is_a_list(project, bullet):
    project.write(ADR, f"# Fila\n\n## Decision\n\n{bullet}Use one queue.\n{bullet}Retry each job twice.\n")
    assert project.said("decision") == ["Use one queue.", "Retry each job twice."]
    assert "- Retry each job twice. [" in project.run("search", "retry", code=0).out


@pytest.mark.parametrize(
    "section",
    [
        "## Decision\n\n!!! note\n\n    Use one queue for all.\n",
        '!!! note "Decision"\n    Use one queue for all.\n',
        '## Decision\n\n???+ tip inline ""\n\n    - Use one queue for all.\n\n    ```\n    no\n    ```\n',
        '=== "Decision"\n\n    !!! info\n\n        Use one queue for all.\n',
        "## Decision\n\n:::note\nUse one queue for all.\n:::\n",
        ":::tip[Decision]\n\nUse one queue for all.\n\n:::\n",
    ],
)
def test_an_admonition_holds_prose(project, section):
    project.write(ADR, f"# Fila\n\nSome history comes first here.\n\n{section}\n## Notes\n\nNone so far.\n")
    assert project.said("decision") == ["Use one queue for all."]


@pytest.mark.parametrize("opening", ['!!! tip "At night"\n    ', ":::tip[At night]\n", "::: tip At night\n"])
def test_an_admonitions_title_leads_its_quote(project, opening):
    project.write(ADR, f"# Fila\n\n## Decision\n\n{opening}The queue is drained by one worker.\n")
    assert "At night: The queue is drained by one worker. [" in project.run("search", "drained", code=0).out


def test_every_kind_of_checkbox_counts(project):
    project.write("docs/x/04-tasks.md", "- [x] Schema\n  - [ ] Backfill\n\n1. [ ] Alerts\n\n+ [~] Runbook\n")
    pack, _ = project.pack("x", "execution")
    assert "1 of 4 done" in pack
    assert "\nBackfill\n" in pack


@pytest.mark.parametrize(
    "opening",
    [
        "## Decisões\n",
        "## DECISOES\n",
        "## 3. Decisão\n",
        unicodedata.normalize("NFD", "## Decisão\n"),
        "Decision\n--------\n",
        "## ✅ **Decision**\n",
        "**Decision:** ",
        "**Decision**: ",
        "**Decision**\n\n",
        "<decisions>\n- ",
    ],
)
def test_spellings_of_the_decision_section(project, opening):
    project.write(ADR, f"# Fila\n\nSome history comes first here.\n\n{opening}Use one queue for all.\n")
    assert project.said("decision") == ["Use one queue for all."]


@pytest.mark.parametrize(
    ("head", "state"),
    [
        ('---\nstatus: "accepted"\n---\n# Queue\n', "approved"),
        ("# Queue\n\n- **Status:** Aceito\n", "approved"),
        ("# Queue\n\n## Status\n\nAccepted (was proposed in May)\n", "approved"),
        ("# Queue\n\n| Field | Value |\n|---|---|\n| Status | Accepted |\n", "approved"),
        ("# Queue\n\n| Status | Date |\n|---|---|\n| Accepted | 2025-01-02 |\n", "approved"),
        ("# Queue\n\nEstado atual: aprovada\n", "approved"),
        ("# Queue\n\nStatus: not yet accepted\n", "draft"),
        ("# Queue\n\nStatus: simmering\n", "unknown"),
        ("# Queue\n", "unstated"),
    ],
)
def test_ways_to_write_a_status(project, head, state):
    project.write(ADR, f"{head}\n## Decision\n\nUse one queue.\n")
    _, manifest = project.pack("Queue", "idea", "--about", "see ADR-1")
    assert row(manifest, ADR)["state"] == state


@pytest.mark.parametrize(
    "ids", ["RF-04..RF-06", "RF-04 through RF-06", "RF-04/05/06", "RF-04 a RF-06", "RF-04–06"]
)
def test_a_range_of_ids_is_expanded(project, ids):
    requirements = "".join(f"- RF-0{n}: regra x{letter}\n" for n, letter in enumerate("abcdefg", 1))
    project.write(PRD, f"## Requisitos\n{requirements}")
    project.write("docs/frete/04-tasks.md", f"- [ ] T-01: Cobrir {ids}\n")
    pack, _ = project.pack("frete", "execution")
    assert [n for n in range(1, 8) if f" RF-0{n}: regra" in pack] == [4, 5, 6]


def test_a_unicode_line_separator_stays_in_one_record(project):
    project.write(ADR, "## Decision\nUse one\u2028queue.\n")
    project.learned()
    [line] = project.read(".sdd/memory/learnings.jsonl").splitlines()
    assert json.loads(line)["summary"] == "Use one queue."


def test_markup_in_a_document_or_a_name_stays_text(project):
    project.write(
        "docs/x/CONTEXT.md",
        "<decisions>\n\n- **D-01:** Print {{ 7*7 }} and `</decisions>` in \x1b[31mred.\n\n"
        "| Decision | Why |\n|---|---|\n| D-02: Split on a \\| b | pipes |\n\n</decisions>\n",
    )
    pack, _ = project.pack("x", "tasks")
    assert "D-01: Print {{ 7*7 }} and `</decisions>` in red." in pack
    assert "D-02: Split on a | b" in pack

    named, _ = project.pack("{{ 7*7 }} \x1b[2J$(id)", "idea")
    assert "sdd new '{{ 7*7 }} $(id)'" in named
    assert "\x1b" not in pack + named


def test_a_language_without_a_file_is_still_searched(project):
    project.write("docs/adr/0001-a.md", "# Αποθήκη\n\n## Απόφαση\n\nΤο απόθεμα μετριέται κάθε βράδυ.\n")
    project.write("docs/adr/0002-b.md", "# Αλληλογραφία\n\n## Απόφαση\n\nΤα μηνύματα περνούν από ουρά.\n")
    found = project.run("search", "απόθεμα", code=0).out
    assert "Το απόθεμα μετριέται κάθε βράδυ." in found
    assert "μηνύματα" not in found
