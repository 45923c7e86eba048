"""`sdd remember`, `sdd forget` and `sdd rules`."""

from collections.abc import Callable
from typing import Any

import click

from sdd.cli.shared import STDIN, Run, command, warn
from sdd.core.templates import render
from sdd.read.model.record_names import own_name
from sdd.read.project.memory_tree import is_rule_file

_RULE_OPTIONS = (
    ("--in", "GLOB", "The files that it applies to, from the project's root. Default: all."),
    ("--forbid-import", "REGEX", "Fail code that imports such a module."),
    ("--forbid-pattern", "REGEX", "Fail such a line."),
    ("--require-pattern", "REGEX", "Fail a file of --in that lacks it."),
    ("--forbid-command", "REGEX", "Refuse an agent's shell command that matches."),
)


def rule_options(function: Callable[..., int]) -> Callable[..., int]:
    """A rule's scope and checks. Each option may be repeated."""
    for flag, metavar, help in reversed(_RULE_OPTIONS):
        function = click.option(flag, multiple=True, metavar=metavar, help=help)(function)
    return function


@command
@click.argument("text", default="")
@click.option("--why", default="", metavar="TEXT", help="The reason, in a sentence.")
@rule_options
@click.option(
    "--source", multiple=True, metavar="REF", help="Where it came from: a commit, a file, a review."
)
@click.option("--replaces", default="", metavar="ID", help="Retire this rule in the same diff.")
@click.option("--file", metavar="FILE", help="Propose each rule of this YAML list, or of stdin for -.")
def remember(run: Run, file: str | None, **given: Any) -> int:
    """Propose a rule for the whole team, in one sentence."""
    from sdd.cli.proposals import offer
    from sdd.workflow.rules import remember as remembering
    from sdd.workflow.rules.rule import new_rule, rules_in_list

    if file and any(given.values()):
        raise click.UsageError("--file takes no TEXT and no other option. Put them in the list.")
    if file:
        asked = rules_in_list(run.read(file, anywhere=True), STDIN if file == "-" else file)
    else:
        asked = [new_rule(given)]
    proposal, paths = remembering.remember(run.index, asked, is_list=bool(file))
    result = {"rules": [{"id": own_name(path), "path": path} for path in dict.fromkeys(paths)]}
    if proposal:
        return offer(run, proposal, **result)
    run.emit({"proposal": None, **result}, render(run.project, "remember/known.md.j2", **result))
    return 0


@command
@click.argument("id")
@click.option("--why", required=True, metavar="TEXT", help="Why it no longer holds.")
def forget(run: Run, id: str, why: str) -> int:
    """Propose retiring a remembered rule."""
    from sdd.cli.proposals import offer
    from sdd.workflow.rules import remember as remembering

    return offer(run, remembering.forget(run.index, id, why))


@command
@click.argument("paths", nargs=-1, metavar="[PATH]...")
def rules(run: Run, paths: tuple[str, ...]) -> None:
    """List the remembered rules in force, or those that apply to these files."""
    from sdd.workflow.rules.listing import listed

    index = run.index
    rows = listed(index, [run.project.relative(path) for path in paths])
    warn(cause for path, cause in index.unreadable.items() if is_rule_file(run.project.config, path))
    adrs = sum(adr.is_in_force for adr in index.adrs.all)
    text = render(run.project, "remember/list.md.j2", rules=rows, adrs=adrs, filtered=bool(paths))
    run.emit({"rules": rows}, text)
