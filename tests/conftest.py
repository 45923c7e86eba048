"""A real project in a temporary folder, driven through the command line."""

import io
import json
import os
import shutil
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from sdd.cli.main import BUG, execute
from sdd.core.schemas import validate

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

REPO = Path(__file__).parent.parent


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Sandbox:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        """Write bytes as they are, or text with its common indent removed."""
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        target.write_bytes(content)
        return target

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def files(self):
        """Every file outside .git and .sdd, with its bytes."""
        paths = (path.relative_to(self.root) for path in self.root.rglob("*") if path.is_file())
        return {
            p.as_posix(): (self.root / p).read_bytes() for p in paths if p.parts[0] not in (".git", ".sdd")
        }

    def outside_ledger(self):
        """Those files without the ledger, which keeps the approvals."""
        return {path: data for path, data in self.files().items() if "/ledger/" not in path}

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def run(self, *args, stdin="", code=None):
        """Run the CLI in this process, with no terminal."""
        out, err, real_stdin = io.StringIO(), io.StringIO(), sys.stdin
        sys.stdin = io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8")
        try:
            with redirect_stdout(out), redirect_stderr(err):
                exit_code = execute(["-C", str(self.root), *map(str, args)])
        finally:
            sys.stdin = real_stdin
        result = Result(exit_code, out.getvalue(), err.getvalue())
        assert result.code != BUG, self.read(".sdd/error.log")
        assert code is None or result.code == code, result
        return result

    def json(self, *args, code=0, stdin=""):
        return self.run(*args, "--json", stdin=stdin, code=code).json

    def approved(self, *args, stdin=""):
        """Run a command that proposes, see that it changed nothing, approve, and return its output."""
        before = self.files()
        offer = self.json(*args, code=3, stdin=stdin)
        validate(offer, "proposal-offer", "output")
        assert self.files() == before
        self.run("approve", offer["proposal"]["id"], "--yes", code=0)
        return offer

    def spawn(self, *args, stdin="", env=None):
        """Run the CLI as a process of its own."""
        done = subprocess.run(
            [sys.executable, "-m", "sdd", *map(str, args)],
            cwd=self.root,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def learned(self, *args):
        """Run learn, and return the records that it wrote."""
        self.run("intelligence", "learn", *args, code=0)
        return [json.loads(line) for line in self.read(".sdd/memory/learnings.jsonl").split("\n") if line]

    def learned_undated(self):
        """The records without their times, so that two runs can be compared."""
        return [record | {"learned_at": None} for record in self.learned()]

    def said(self, kind):
        """The learned statements of one type."""
        return [record["summary"] for record in self.learned() if record["type"] == kind]

    def pack(self, name, stage, *args, code=0):
        """The text of a pack and its manifest."""
        built = self.json("context", "build", "--name", name, "--stage", stage, *args, code=code)
        return self.read(built["pack"]), json.loads(self.read(built["manifest"]))


@pytest.fixture(autouse=True, scope="session")
def _own_git_config(tmp_path_factory):
    config = tmp_path_factory.mktemp("git") / "config"
    config.write_text("[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", str(config))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture
def project(tmp_path):
    """An empty git repository."""
    sandbox = Sandbox(tmp_path / "project")
    sandbox.git("init", "-q")
    return sandbox


@pytest.fixture
def toolshed(project):
    """The example project, committed."""
    shutil.copytree(REPO / "examples/toolshed", project.root, dirs_exist_ok=True, ignore=lambda *_: [".sdd"])
    project.commit()
    return project
