"""Every `sdd` command and flag that people or agents are told to type exists in the real CLI."""

import re
from functools import cache

import click
import pytest

from conftest import REPO
from sdd.cli.main import COMMANDS, cli
from sdd.read.model.stages import ALIASES, STAGES

PATTERNS = (
    "skills/**/*.md",
    "companion/**/*.md",
    "rules/*.md",
    "templates/**/*.*",
    "docs/**/*.md",
    "README.md",
    "AGENTS.md",
)
FILES = sorted(path.relative_to(REPO).as_posix() for pattern in PATTERNS for path in REPO.glob(pattern))
CALL = r"(?<![\w.-])sdd +(?=([a-z-][^`\n]*))"
# In code, whatever follows `sdd` at the start of a command must be one of ours.
CALL_IN_CODE = re.compile(rf"(?:^|[$|&;(\"']|run:|bin/) *{CALL}")
CALL_IN_PROSE = re.compile(
    rf"(?<![\w.-])sdd +(?=((?:{'|'.join({n.split()[0] for n in COMMANDS})})\b[^`\n]*))"
)
WORD = re.compile(r"\"[^\"]*\"|'[^']*'|[^\s\"']+")
END = re.compile(r"\s(?:\|+|&&|#|>)\s|;\s|\s(?:\S*/)?sdd\s")
# Flags of other programs that the docs name on their own.
FOREIGN_FLAGS = {"--allow-all-tools", "--directory", "--yolo"}


def code_in(text):
    """Each line of a fenced block, and each inline code span."""
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        else:
            yield from ((number, code) for code in ([line] if fenced else re.findall(r"`([^`]+)`", line)))


def calls_in(text, is_template=False):
    calls = {(number, call) for number, code in code_in(text) for call in CALL_IN_CODE.findall(code)}
    for number, line in enumerate(text.split("\n"), 1):
        if is_template or line.startswith("    "):  # templates also print commands bare
            calls |= {(number, call) for call in CALL_IN_PROSE.findall(line)}
    return sorted(calls)


def options_of(command):
    options = {flag: param for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    return options | {"--help": None, "-h": None}


@cache
def all_flags():
    flags = set(options_of(cli))
    for name in COMMANDS:
        command = cli
        for word in name.split():
            command = command.get_command(None, word)
        flags |= set(options_of(command))
    return flags


def fault_in(call):
    call = re.sub(r"\{%.*?%\}", " ", re.sub(r"\{\{.*?\}\}", "VALUE", call)).replace("\\n", " ; ")
    words = [word.strip("[]().,:\\*") for word in WORD.findall(END.split(call)[0])]
    command = cli
    while words:
        word = words.pop(0)
        if re.match(r"--?[A-Za-z]", word):
            for flag in re.split(r"\\?\||/", word.partition("=")[0]):
                if flag not in options_of(command):
                    return f"no flag {flag}"
            option = options_of(command)[flag]
            if option and not option.is_flag and "=" not in word and words and words[0][:1] != "-":
                value = words.pop(0)
                choices = [*STAGES, *ALIASES] if flag == "--stage" else getattr(option.type, "choices", ())
                if choices and re.fullmatch(r"[a-z_-]+", value) and value not in choices:
                    return f"{flag} does not take {value}"
        elif isinstance(command, click.Group):
            if not (name := re.match(r"[a-z-]+", word)):
                return None  # a placeholder, as in `sdd COMMAND --json`
            if not (command := command.get_command(None, name[0])):
                return f"no command {name[0]}"
    return None


def faults_in(text, is_template=False):
    faults = [(number, f"sdd {call}", fault_in(call)) for number, call in calls_in(text, is_template)]
    for number, code in code_in(text):
        flag = re.fullmatch(r"(--[a-z][a-z-]*)(?: [^-]+)?", code)
        if flag and flag[1] not in all_flags() | FOREIGN_FLAGS:
            faults.append((number, code, "no command has this flag"))
    return [f"line {number}: {call}: {fault}" for number, call, fault in faults if fault]


@pytest.mark.parametrize("path", FILES)
def test_commands_and_flags_exist(path):
    assert faults_in((REPO / path).read_text("utf-8"), path.startswith("templates/")) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Run `sdd instal`.", "no command instal"),
        ("Run `sdd context make`.", "no command make"),
        ("```\n$ sdd -C app doctor --json | jq --raw-output . && sdd doctor --fix\n```", "no flag --fix"),
        ('`sdd context build --name "a --b" --stage design`', "--stage does not take design"),
        ("next: sdd approve {{ id }}{% if chat %} --force{% endif %}", "no flag --force"),
        ("Add `--everywhere`.", "no command has this flag"),
    ],
)
def test_the_check_can_fail(text, fault):
    (found,) = faults_in(text, is_template=True)
    assert found.endswith(fault)


@pytest.mark.parametrize(
    ("typed", "meant"), [("health", "intelligence health"), ("memory arhive", "memory archive")]
)
def test_an_unknown_command_names_the_one_meant(project, typed, meant):
    assert f"Did you mean `sdd {meant}`?" in project.run(*typed.split(), code=2).err
