"""What sdd prints is never obeyed, leaks nothing, and ends with the true exit code and cause."""

import json
import os
import random
import re
import string
import subprocess
import sys

import pytest

from trust.strangers import write_adr

COMMANDS = ["\n::warning::obeyed\n", "\r ::add-mask::x", "##[error]obeyed", "##vso[task.complete]", "\x1b[2J"]
FAKE = "".join(random.Random(0).choices(string.ascii_letters + string.digits, k=36))


def run_with(project, *args, **streams):
    return subprocess.run([sys.executable, "-m", "sdd", *args], cwd=project.root, text=True, **streams)


@pytest.mark.parametrize("text", COMMANDS)
def test_no_text_of_a_project_becomes_a_command(project, text):
    project.write("sdd.config.yaml", f"{json.dumps(text)}: 1\n")
    project.write(".agents/sdd/templates/packs/idea.md.j2", f"Pack {text}")
    write_adr(project, decision=f"Parcels wait in the heron queue {text}.")
    write_adr(project, path=f"docs/adr/0001-{text}.md")
    pack = ("context", "build", "--name", "Heron", "--stage", "idea")
    for command in (("check",), ("check", "--json"), ("check", "--format=sarif"), ("search", "heron"), pack):
        result = project.run(*command)
        assert not re.search(r"(?m)(^|\r)\s*::\w|##(vso)?\[|\x1b", f"{result.out}\n{result.err}"), command


def test_the_github_format_holds_only_its_own_commands(project):
    write_adr(project)
    write_adr(project, path="docs/adr/0001-a\n::warning::obeyed\n.md")
    lines = project.run("check", "--format=github", code=1).out.splitlines()
    commands = [line for line in lines if line.startswith("::")]
    assert commands
    assert all(re.match(r"::\w+ file=", line) for line in commands)


@pytest.mark.parametrize(
    "text",
    [
        "gh" + "p\\_{}",
        "sk\\_" + "live\\_{}",
        "gl" + "pat\\-{}",
        "API\\_TOKEN={}",
        "Cookie: `visit={}`",
        "**Set-Cookie:** visit={}; HttpOnly",
        '"cookie": "theme=dark; visit={}"',
        "the cookie `visit={}`",
        'document.cookie = "visit={}"',
        "`JSESSIONID={}`",
        "`connect.sid=s%3A{}`",
    ],
)
def test_escaped_tokens_and_cookies_are_neither_printed_nor_stored(project, text):
    write_adr(project, decision=f"The heron queue is called with {text.format(FAKE)} every time.")
    found = project.run("search", "heron", code=0).out
    assert "[REDACTED]" in found
    project.run("intelligence", "learn", code=0)
    stored = b"".join(path.read_bytes() for path in (project.root / ".sdd").rglob("*") if path.is_file())
    assert FAKE.lower() not in (found + stored.decode(errors="replace")).lower()


@pytest.mark.parametrize(
    ("command", "code"),
    [("check", 1), ("check --json", 1), ("check --format=sarif", 1), ("search heron", 0), ("install", 3)],
)
def test_a_closed_pipe_keeps_the_exit_code(project, command, code):
    write_adr(project)
    write_adr(project, path="docs/adr/0001-twin.md")
    reader, writer = os.pipe()
    os.close(reader)
    assert run_with(project, *command.split(), stdout=writer, stderr=writer).returncode == code
    os.close(writer)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_output_that_cannot_be_written_is_an_error(project, flags):
    write_adr(project)
    with open("/dev/full", "w") as full:
        done = run_with(project, "check", *flags, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr.startswith("sdd: Standard output: No space")


@pytest.mark.skipif(os.name == "nt", reason="needs fork")
def test_closed_streams_are_no_bug(project):
    write_adr(project)
    assert run_with(project, "check", preexec_fn=lambda: os.closerange(0, 3)).returncode == 0


@pytest.mark.parametrize("damage", [lambda data: data[:30], lambda data: data[:-99] + data[-99:][::-1]])
def test_a_damaged_template_cache_is_rebuilt(project, tmp_path, damage):
    write_adr(project)
    (tmp_path / "temp").mkdir()
    env = {"TMPDIR": str(tmp_path / "temp")}
    first = project.spawn("search", "heron", env=env)
    compiled = [path for path in (tmp_path / "temp").rglob("*") if path.is_file()]
    assert compiled
    for path in compiled:
        path.write_bytes(damage(path.read_bytes()))
    assert project.spawn("search", "heron", env=env) == first


def test_errors_name_their_cause(project, monkeypatch):
    write_adr(project)
    project.commit()
    assert "knows no commit" in project.run("check", "--base", "nowhere", code=2).err
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "needs git, which was not found" in project.run("check", "--base", "main", code=2).err
    project.write(".git/HEAD", "damaged")
    assert "needs a git repository" in project.run("check", "--base", "main", code=2).err
    project.write("sdd.config.yaml", "paths: {memory: ../notes}\n")
    assert "paths.memory: '../notes' is not allowed" in project.run("check", code=2).err


def test_an_input_file_outside_the_project_is_not_copied_in(project):
    (project.root.parent / "diary.txt").write_text("A private line.\n")
    (project.root / "link.txt").symlink_to("../diary.txt")
    before = project.files()
    for file in ("../diary.txt", "link.txt"):
        assert project.json("memory", "add", "--file", file, code=2)["error"]["code"] == "outside_project"
    assert project.files() == before
