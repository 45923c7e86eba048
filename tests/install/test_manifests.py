import json
import runpy

import pytest
import yaml

from conftest import REPO
from install.installing import notes

CONFIG = "openspec/config.yaml"


def test_the_manifests_are_current():
    wanted = runpy.run_path(str(REPO / "scripts/manifests.py"))["manifests"]()
    assert {path: (REPO / path).read_text("utf-8") for path in wanted} == wanted, "run scripts/manifests.py"


def test_a_plugin_offers_the_workflow_without_the_companion():
    folder = json.loads((REPO / ".codex-plugin/plugin.json").read_bytes())["skills"]
    names = {path.parent.name for path in (REPO / folder).rglob("SKILL.md")}
    assert "sdd" in names and "sdd-companion" not in names


@pytest.mark.parametrize(
    "saved",
    [
        b"",
        b"schema: spec-driven",
        b"schema: spec-driven\n\n# rules:\n#   proposal:\n#     - Be brief\n",
        b"context: |\n  rules:\n  Ours.\nrules:\n  # none yet\n",
        b"rules:\n    design:\n    - Draw it  # always\n    tasks:\noperations:\n  apply:\n",
        "\ufeffschema: spec-driven\r\nrules:\r\n  specs:\r\n    - >\r\n      Ação\r\n".encode(),
    ],
)
def test_openspec_rules_are_merged_and_taken_out_byte_for_byte(project, saved):
    project.write(CONFIG, saved)
    project.approved("install", "--companion")
    config = yaml.safe_load((project.root / CONFIG).read_bytes())
    assert "--stage techspec" in config["rules"]["design"][0]
    assert "--stage execution" in config["operations"]["apply"]["guidance"][0]
    project.run("install", code=0)
    project.approved("uninstall")
    assert project.outside_ledger() == {CONFIG: saved}


@pytest.mark.parametrize(
    "text", ["rules: {design: [Draw it]}\n", "rules: [\n", "- a\n", "rules: none\n", "a: &x 1\nb: *x\n"]
)
def test_openspec_rules_are_printed_when_they_cannot_be_merged(project, text):
    project.write(CONFIG, text)
    assert "sdd context build" in notes(project.approved("install", "--companion"))["add_by_hand", CONFIG]
    assert project.read(CONFIG) == text


def test_another_openspec_schema_gets_no_rules_for_artifacts_it_may_lack(project):
    project.write(CONFIG, "schema: ours\n")
    project.approved("install", "--companion")
    assert yaml.safe_load(project.read(CONFIG)).keys() == {"schema", "operations"}
