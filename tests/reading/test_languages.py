"""A language is its file: records written in it get their states, decisions, options, relations and stems."""

import tomllib
from typing import NamedTuple

import pytest

from conftest import REPO
from sdd.core.project import Project
from sdd.index.index import Index
from sdd.read.records.status import state_of

FILES = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(REPO.glob("pil/sdd/core/knowledge/languages/*.toml"))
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
    "fr": Record(
        "décisions", "**Statut :**", "Acceptée", "Proposée", "Remplacée par l'ADR-2",
        "Décision", "Les factures des membres sont conservées dans une seule file.",
        "Alternatives écartées", "Un fichier pour chaque client.", "conserver",
    ),
    "de": Record(
        "entscheidungen", "Status:", "angenommen", "noch nicht entschieden", "ersetzt durch ADR-2",
        "Entscheidung", "Die Rechnungen der Mitglieder liegen in einer Warteschlange.",
        "Verworfene Alternativen", "Eine Datei für jeden Kunden.", "Rechnung",
    ),
    "it": Record(
        "decisioni", "- **Stato:**", "Accettata", "In discussione", "Sostituita dall'ADR-2",
        "Decisione", "Le fatture dei soci sono conservate in una sola coda.",
        "Opzioni scartate", "Un file per ogni cliente.", "fattura",
    ),
    "ru": Record(
        "решения", "**Статус:**", "Принято", "На рассмотрении", "Заменено ADR-2",
        "Решение", "Все счета хранятся в одной очереди, и мы не удаляем их.",
        "Отклонённые варианты", "Отдельный файл для каждого клиента.", "очередей",
    ),
    "ja": Record(
        "意思決定", "**ステータス**：", "承認済み", "承認待ち", "ADR-2により置き換え",
        "決定 / Decision", "会員の請求書を一つのキューに保存する。",
        "却下した案", "顧客ごとのファイル。", "請求書の保存先",
    ),
    "zh": Record(
        "架构决策", "状态：", "已接受", "待定", "已被ADR-2取代",
        "二、决策（最终）", "我们把会员的发票保存在一个队列中。",
        "被否决的方案", "每个客户一个文件。", "发票队列",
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
    free = ("stemmer", "ascii_stemmer", "stop_words", "endings")
    for group, concepts in FILES[language].items():
        if group not in free:
            assert set(concepts) <= set(FILES["en"][group]), group


@pytest.mark.parametrize(
    ("status", "state"),
    [
        ("Angenommen\nErsetzt ADR-3", "approved"),
        ("Ersetzt", "superseded"),
        ("Durch ADR-9 ersetzt", "superseded"),
        ("nicht mehr gültig", "superseded"),
        ("Accepté\nRemplace [3. Cache](0003-cache.md)", "approved"),
        ("Remplacé le 3 mars par ADR-9", "superseded"),
        ("Refusée", "rejected"),
        ("已接受\n取代 ADR-3", "approved"),
        ("未通过", "rejected"),
        ("ADR-9により置き換え", "superseded"),
        ("不採用", "rejected"),
        ("не принято", "draft"),
        ("to decide", "unknown"),
    ],
)
def test_a_status_is_not_taken_for_its_look_alike(status, state):
    assert state_of(status) == state


def test_a_rule_is_known_in_the_middle_of_unspaced_text(project):
    project.write("AGENTS.md", "# 说明\n\n## 其他\n\n- 所有API必须返回JSON。\n- 这个仓库很大。\n")
    assert project.said("constraint") == ["所有API必须返回JSON。"]


def test_characters_in_another_order_are_another_word(project):
    project.write("docs/adr/0001-a.md", "# 甲\n\n## 决策\n\n我们使用蜂蜜。\n")
    project.write("docs/adr/0002-b.md", "# 乙\n\n## 决策\n\n我们饲养蜜蜂。\n")
    found = project.run("search", "蜜蜂", code=0).out
    assert "0002-b.md" in found and "0001-a.md" not in found
