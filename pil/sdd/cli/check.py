"""`sdd check`."""

import os
import sys

import click

from sdd.checks import formats
from sdd.checks.run import Outcome, check_project, nested_paths
from sdd.cli.shared import Run, command, only_option, say, write, write_json
from sdd.core.errors import FAILED, SddError
from sdd.core.git import fork_point, git_line
from sdd.core.redact import redact
from sdd.core.templates import words_for
from sdd.core.text import one_line
from sdd.index.code.files import and_folders
from sdd.index.code.versions import Diff
from sdd.read.model.feature import Feature

FEW_UNREAD = 5


@command
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@only_option
@click.option("--base", metavar="REF", help="Report only on what changed since the work left REF.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "sarif", "markdown"], False),
    default="text",
    help="For a terminal, for GitHub annotations, as SARIF, or as a pull request summary.",
)
@click.option("--all", "everything", is_flag=True, help="List every finding, not the first few of each rule.")
def check(
    run: Run, paths: tuple[str, ...], name: str | None, base: str | None, form: str, everything: bool
) -> int:
    """Check the project's documents, and its code against the rules in force. Exits 1 on an error.

    Checks every feature unless --name, --base or PATH narrows it.
    """
    if run.json and form != "text":
        raise click.UsageError("--json and --format exclude each other")
    named = _named(run, paths)
    diff = None if base is None else Diff(run.project.root, fork_point(run.project.root, base))
    changed = [*named, *diff.paths] if diff else named or None
    index = run.index
    feature = run.feature(name) if name else None
    outcome = _check(run, feature, named, changed, diff)
    findings, waived = outcome.findings, outcome.waived
    errors = sum(finding.severity == "error" for finding in findings)
    counts = {"errors": errors, "warnings": len(findings) - errors, "outside": outcome.outside}
    shown = {**counts, "sources": outcome.sources, "by_name": bool(feature), "waivers": len(waived)}
    if outcome.unread:
        listed = ", ".join(outcome.unread[:FEW_UNREAD]) + (", ..." if outcome.unread[FEW_UNREAD:] else "")
        say(words_for(run.project, "check")["unread"].format(paths=one_line(listed)))

    prefix = git_line(run.project.root, "rev-parse", "--show-prefix") if form in ("github", "sarif") else ""
    if form == "sarif":
        write_json(formats.sarif(findings, prefix, run.project.config["language"]))
    elif form == "markdown":
        from sdd.checks.summary import summary

        run.emit({}, summary(index, feature, outcome, changed, diff, shown))
    elif form == "github":
        write(sys.stdout, redact(formats.github(findings, prefix)))  # the only CI commands that sdd means
        run.emit({}, formats.as_text(index, [], shown))
    else:
        data = {"passed": not errors, **counts, "findings": [finding.as_json() for finding in findings]}
        data |= {"unread": outcome.unread, "waivers": waived}
        text = formats.as_text(index, findings, shown, everything=everything)
        if feature and not errors:
            from sdd.cli.workflow import what_next

            text += what_next(run, feature)
        run.emit(data, text)
    return FAILED if errors else 0


def _named(run: Run, paths: tuple[str, ...]) -> list[str]:
    named = [run.project.relative(path) for path in paths]
    if missing := [path for path in named if not os.path.lexists(run.project.root / path)]:
        hint = "Give a file or folder of the project, or --name for a feature."
        raise SddError("no_file", f"{missing[0]} does not exist", hint)
    return named


def _check(
    run: Run, feature: Feature | None, named: list[str], changed: list[str] | None, diff: Diff | None
) -> Outcome:
    """Check the project, and each nested one that the change reaches."""
    outcome = check_project(run.index, feature, named, changed, diff)
    nested = {} if feature else nested_paths(run.index, named, changed or [])
    outcome.unread = [path for path in outcome.unread if nested.keys().isdisjoint(and_folders(path))]
    for folder, paths in nested.items():
        inner = Run()
        inner.folder = run.project.root / folder
        try:
            diff_there = diff and Diff(inner.project.root, diff.commit)
            named_there = [path for path in paths if f"{folder}/{path}" in named]
            outcome.add(folder, _check(inner, None, named_there, paths, diff_there))
        except SddError as error:
            raise SddError(error.code, f"In {folder}: {error.message}", error.hint) from error
    return outcome
