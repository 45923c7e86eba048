"""The built package works away from the checkout, where skills, rules and templates are package data."""

import json
import subprocess
import sys
import zipfile

from conftest import REPO
from documents import adr


def test_the_wheel_installs_its_skills_and_builds_a_pack(project, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=REPO, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    env = {"PYTHONPATH": str(tmp_path / "site")}

    offered = project.spawn("install", "--json", env=env)
    assert offered.code == 3, offered
    assert project.spawn("approve", json.loads(offered.out)["proposal"]["id"], "--yes", env=env).code == 0
    assert project.read(".agents/skills/sdd/SKILL.md") == (REPO / "skills/sdd/SKILL.md").read_text("utf-8")

    adr(project, "0001-money", "Refunds use cents.", title="Money")
    project.write("docs/refunds/02-prd.md", "# Refunds\n\n## Goals\n\n- Staff issue refunds.\n")
    pack = project.spawn("context", "build", "--name", "refunds", "--stage", "techspec", env=env)
    assert "Refunds use cents." in pack.out, pack

    (tmp_path / "site/sdd/data/rules/workflow.md").write_text("From the wheel.\n")
    assert "+From the wheel." in project.spawn("install", env=env).out
