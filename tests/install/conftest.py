import os
import shutil
import sys
from pathlib import Path

import pytest

from conftest import REPO
from sdd.workflow.install import contents, rules


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A copy of the shipped skills and rules; change it to play the next version."""
    for folder in ("skills", "companion", "rules"):
        shutil.copytree(REPO / folder, tmp_path / "release" / folder)
    for module in (contents, rules):
        monkeypatch.setattr(module, "bundled", lambda folder: tmp_path / "release" / folder)
    return tmp_path / "release"
