"""What the installer's tests share."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from conftest import REPO
from sdd.install import contents

RECORD = ".agents/sdd/installed.json"
REVIEW = ".agents/skills/sdd-review/SKILL.md"
START, END = "<!-- sdd:rules:start -->", "<!-- sdd:rules:end -->"


def approved(project, *args):
    """Run a command, approve its proposal, and return its notes."""
    result = project.json(*args, code=3)
    project.run("approve", result["proposal"]["id"], "--yes", code=0)
    return notes(result)


def notes(result):
    return {(note["id"], note["path"]): note["message"] for note in result["notes"]}


def own_files(project):
    """Everything but the ledger, which keeps the approvals."""
    return {path: data for path, data in project.files().items() if "_project-intelligence/" not in path}


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A copy of the shipped skills and rules; change it to play the next version."""
    for folder in ("skills", "rules"):
        shutil.copytree(REPO / folder, tmp_path / "release" / folder)
    monkeypatch.setattr(contents, "bundled", lambda folder: tmp_path / "release" / folder)
    return tmp_path / "release"
