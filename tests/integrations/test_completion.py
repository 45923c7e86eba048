import os
import shutil
import subprocess
import sysconfig

import pytest

from sdd.core.schemas import validate

ENV = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


def in_bash(project, line):
    """What bash offers for the last word of `line`, once it has loaded our script."""
    if not shutil.which("bash"):
        pytest.skip("bash is not installed")
    script = """
        eval "$(sdd completion bash)"
        COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        $(complete -p sdd | sed 's/.*-F //') 2>/dev/null
        printf '%s\\n' "${COMPREPLY[@]}"
    """
    command = ["bash", "-c", script, "bash", *line.split(" ")]
    done = subprocess.run(command, cwd=project.root, env=os.environ | ENV, capture_output=True, text=True)
    return done.stdout.split()


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("sdd se", ["search"]),
        ("sdd context b", ["build"]),
        ("sdd context build --stage t", ["techspec", "tasks"]),
        ("sdd check --name ", ["docs/login", "refunds", "web/docs/login"]),
        ("sdd check --name re", ["refunds"]),
        ("sdd -C api check --name ", ["login"]),
        ("sdd -C nowhere/at/all search x --status su", ["superseded"]),
    ],
)
def test_bash_completes_commands_stages_and_features(project, line, offered):
    for folder in ("docs/refunds", "docs/login", "web/docs/login", "api/docs/login"):
        project.write(f"{folder}/01-idea.md", "# Idea\n")
    project.write("api/sdd.config.yaml", "language: en\n")
    assert in_bash(project, line) == offered
    assert not (project.root / ".sdd").exists()


def test_a_broken_config_offers_nothing(project):
    project.write("sdd.config.yaml", "budget: [")
    words = {"_SDD_COMPLETE": "bash_complete", "COMP_WORDS": "sdd check --name ", "COMP_CWORD": "3"}
    result = project.spawn(env=words)
    assert (result.code, result.out.strip(), result.err) == (0, "", "")


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_has_a_script(project, shell):
    data = project.json("completion", shell)
    validate(data, "completion", "completion")
    assert f"_SDD_COMPLETE={shell}_complete" in data["script"]
