import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import REPO
from install.installing import END, START
from sdd.read.model.stages import STAGES

FOLDERS = {path.name: path for path in [*REPO.glob("skills/*"), *REPO.glob("companion/skills/*")]}
SKILLS = sorted(FOLDERS)


def text_of(skill):
    return (FOLDERS[skill] / "SKILL.md").read_text("utf-8")


def validator(folder):
    program = shutil.which("agentskills", path=Path(sys.executable).parent)
    assert program, "Install the dev extra, which brings agentskills."
    return subprocess.run([program, "validate", folder], capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_is_valid_and_short(skill):
    done = validator(FOLDERS[skill])
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(text_of(skill).encode()) < 4000


@pytest.mark.parametrize(("quote", "code"), [('"', 0), ("", 1)])
def test_the_validator_takes_a_colon_or_braces_only_in_quotes(tmp_path, quote, code):
    (tmp_path / "demo").mkdir()
    text = f"---\nname: demo\ndescription: {quote}Use when: {{x}} fails{quote}\n---\n"
    (tmp_path / "demo/SKILL.md").write_text(text)
    assert validator(tmp_path / "demo").returncode == code


def test_every_description_is_quoted_so_that_an_edit_cannot_break_its_yaml():
    assert [skill for skill in SKILLS if not re.search(r'^description: ".+"$', text_of(skill), re.M)] == []


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_skill_starts_with_the_pack_and_stops_for_the_human(stage):
    text = text_of(f"sdd-{stage}")
    assert re.fullmatch(
        f"sdd (context build|artifact new) .*--stage {stage}.*", re.search(r"sdd [a-z][^`\n]*", text)[0]
    )
    assert "conflict" in text
    assert "--terms" in re.search(r"sdd [a-z][^`\n]*", text)[0] and "8 to 15 words" in text
    assert ("sdd conflicts review" in text) == (stage in ("prd", "techspec", "tasks"))
    assert re.search(r"exits? 3", text, re.I)
    assert re.search(r"sdd (artifact save|check)", text.rpartition("\n## ")[2])


def test_the_router_starts_at_the_brief():
    assert re.search(r"^ *sdd [a-z]+|`sdd [a-z]+", text_of("sdd"), re.M)[0].strip(" `") == "sdd brief"


def test_the_rules_and_the_router_name_every_skill_and_no_other():
    workflow = set(SKILLS) - {"sdd-companion"}
    for text in ((REPO / "rules/workflow.md").read_text("utf-8"), text_of("sdd")):
        assert set(re.findall(r"`(sdd(?:-[a-z]+)?)`", text)) == workflow


@pytest.mark.parametrize("path", sorted((REPO / "rules").iterdir()), ids=lambda path: path.name)
def test_rules_are_short_and_fit_any_encoding(path):
    text = path.read_text("utf-8")
    assert len(text) + len(START + END) <= 350 * 4 and text.isascii()
    assert "Never approve unasked" in text
