"""A config that is wrong, or merely written oddly."""

import pytest

from sdd.core.config import parse_config


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("language: klingon", "language"),
        ("budget:\n  default: 12", "at least 500"),
        ("paths:\n  features: ../elsewhere", "inside the project"),
        ("sources:\n  include:\n    essay: [x]", "The kinds are adr, rules"),
        ("budget: [1,\n", "invalid YAML"),
        ("- a list", "Keys and values"),
        ("version: 2", "this release reads 1"),
    ],
)
def test_a_bad_config_names_the_cause_and_the_fix(project, config, cause):
    project.write("sdd.config.yaml", config)
    error = project.json("intelligence", "status", code=2)["error"]
    assert error["message"].startswith("sdd.config.yaml")
    assert cause in error["message"] + error["hint"]


def test_an_unknown_key_warns_every_time_and_plain_spellings_pass(project):
    project.write("sdd.config.yaml", "Language: PT_br \r\nbudgets: 3\r\n".encode("utf-16"))
    for _ in range(2):
        result = project.run("intelligence", "status", code=0)
        assert "unknown key budgets is ignored. Did you mean budget?" in result.err
        assert "Documentos lidos" in result.out


@pytest.mark.parametrize("value", ["!!bool maybe", "!!timestamp soon", "!!int ''", "2025-13-45"])
def test_a_value_that_yaml_cannot_build_is_bad_input(project, value):
    project.write("sdd.config.yaml", f"language: {value}")
    assert project.json("check", code=2)["error"]["code"] == "bad_yaml"


def test_a_config_pasted_with_no_break_spaces():
    assert parse_config("language:\xa0pt-BR\nlimits:\n\xa0\xa0file_kb: 9\n")[0]["limits"] == {"file_kb": 9}


def test_a_dotted_key_is_a_nested_one():
    config, warnings = parse_config("budget.default: 3000\nbudget:\n  prd: 900\nbudget.typo: 1\n")
    assert (config["budget"]["default"], config["budget"]["prd"]) == (3000, 900)
    assert ["budget.typo" in warning for warning in warnings] == [True]
