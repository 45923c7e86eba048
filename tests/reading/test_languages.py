"""A language is its file: records written in it get their states, decisions, options, relations and stems."""

import tomllib
from typing import NamedTuple

import pytest

from conftest import REPO
from sdd.core.project import Project
from sdd.index.index import Index

FILES = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(REPO.glob("pil/sdd/knowledge/languages/*.toml"))
}


class Record(NamedTuple):
    folder: str
    status: str  # the label
    accepted: str
    proposed: str
    superseded: str  # by ADR-2
    decision_heading: str
    decision: str
    options_heading: str
    option: str
    query: str  # a word of the decision in another form


RECORDS = {
    "es": Record(
        "decisiones", "**Estado:**", "Aceptada", "Propuesta", "Reemplazada por ADR-2",
        "Decisión", "Las facturas de los socios se guardan en una sola cola.",
        "Alternativas descartadas", "Un archivo por cada cliente.", "guardar",
    ),
}  # fmt: skip


def write_records(project, words):
    def write(name, status, decision):
        text = f"# {name}\n\n{words.status} {status}\n\n## {words.decision_heading}\n\n{decision}\n"
        project.write(f"docs/{words.folder}/{name}.md", text)

    write("0001-a", words.superseded, "FTP.")
    write("0002-b", words.accepted, f"{words.decision}\n\n## {words.options_heading}\n\n- {words.option}")
    write("0003-c", words.proposed, "SMTP.")


@pytest.mark.parametrize("language", RECORDS)
def test_records_are_read_in_their_language(project, language):
    words = RECORDS[language]
    write_records(project, words)

    assert words.decision in project.said("decision")
    assert project.said("rejected_option") == [words.option]
    adrs = Index(Project(project.root)).adrs
    assert [adr.state for adr in adrs.all] == ["superseded", "approved", "draft"]
    assert adrs.successor(adrs.all[0].key) is adrs.all[1]
    assert adrs.all[1].language == language
    assert words.decision in project.run("search", words.query, code=0).out


@pytest.mark.parametrize("language", FILES)
def test_a_language_file_has_only_the_concepts_that_english_lists(language):
    free = ("stemmer", "ascii_stemmer", "stop_words", "endings", "spelled_out")
    for group, concepts in FILES[language].items():
        if group not in free:
            assert set(concepts) <= set(FILES["en"][group]), group
