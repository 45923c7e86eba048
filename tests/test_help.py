"""What a newcomer sees first: the help, and the project's status."""

import re

from documents import adr
from sdd.cli.main import COMMANDS


def test_the_help_lists_every_command_once_and_the_everyday_ones_first(project):
    text = project.run("--help", code=0).out.partition("Every day:")[2]
    listed = re.findall(r"^  ([a-z]+)  ", text, re.M)
    assert listed[:4] == ["brief", "remember", "why", "check"]
    assert sorted(listed) == sorted({name.split()[0] for name in COMMANDS})
    assert "..." not in text


def test_the_status_fits_one_screen_and_a_flag_lists_the_rest(project):
    for number in range(30):
        project.write(f"specs/{number:03}-part/spec.md", "---\nkey: [\n---\n# Part\n\n- It must work.\n")
    short = project.run("intelligence", "status", code=0)
    assert len((short.out + short.err).splitlines()) <= 24
    assert "Features: 30 (30 Spec Kit)" in short.out and "And 27 more." in short.out
    whole = project.run("intelligence", "status", "--all", code=0).out
    assert all(whole.count(f"specs/{number:03}-part") == 2 for number in range(30))


def test_the_status_names_one_next_step(project):
    def step():
        return project.json("intelligence", "status")["next"]

    assert step() == "install"
    waiting = project.json("install", "--client", "claude", code=3)["proposal"]["id"]
    assert step() == "approve"
    project.run("approve", waiting, "--yes", code=0)
    assert step() == "adopt"
    adr(project, "0001-queues", "Queues live in PostgreSQL.")
    assert step() == "brief"
    project.write("docs/adr/0002-image.md", b"\0\1\2\3" * 50)
    assert step() == "check"
