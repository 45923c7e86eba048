"""Each finding that the code can report has its words, with the same values in both languages."""

import ast
import tomllib
from string import Formatter

from conftest import REPO
from sdd.read.model.finding import all_rules

WORDS = tomllib.loads((REPO / "templates/rules/words.toml").read_text("utf-8"))


def slots(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def texts(table, above=""):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from texts(value, f"{above}{key}.")
        else:
            yield above + key, value


def reports():
    """Each call of `report` that spells out its rule and its case."""
    for path in REPO.glob("pil/sdd/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "report" and node.args[2:]:
                names = [node.args[0], *node.args[3:]]
                if all(isinstance(name, ast.Constant) for name in names):
                    yield [name.value for name in names], {keyword.arg for keyword in node.keywords}


def test_every_rule_has_a_summary_and_a_fix():
    assert WORDS["en"].keys() - {"terms"} == all_rules().keys()
    for rule in all_rules().values():
        assert rule.severity in ("error", "warning")
        words = rule.words()
        if not rule.health:  # SARIF prints these as they are
            assert slots(words["summary"] + words.get("help", words["fix"])) == set(), rule.id


def test_a_translation_uses_the_same_values():
    english = {key: slots(text) for key, text in texts(WORDS["en"])}
    assert {key: slots(text) for key, text in texts(WORDS["pt-BR"])} == english


def test_every_report_gives_the_values_that_its_words_need():
    calls = list(reports())
    assert calls
    for (rule, *cases), given in calls:
        words = WORDS["en"][rule]
        for case in cases:
            words = words | words[case]
        if None not in given:  # **values
            assert slots(words["message"] + words["fix"]) == given, (rule, cases)
