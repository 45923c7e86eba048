"""`sdd check`."""

import os

import click

from sdd.checks import formats
from sdd.checks.changed import about
from sdd.checks.report import as_text
from sdd.checks.run import run_checks
from sdd.cli.shared import Run, command, only_option
from sdd.core.errors import FAILED, SddError
from sdd.core.git import changed_since, fork_point, git_line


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
    """Check the project's documents. Exits 1 on an error.

    Checks every feature unless --name, --base or PATH narrows it.
    """
    if run.json and form != "text":
        raise click.UsageError("--json and --format exclude each other")
    changed = _changed(run, paths, base)
    index = run.open_index(rehash=True)
    feature = run.feature(name) if name else None
    found = run_checks(index, feature)
    findings = found if changed is None else about(index, found, changed)
    errors = sum(finding.severity == "error" for finding in findings)
    counts = {"errors": errors, "warnings": len(findings) - errors, "outside": len(found) - len(findings)}
    run.event.update(passed=not errors, errors=errors, warnings=counts["warnings"])

    prefix = git_line(run.project.root, "rev-parse", "--show-prefix") if form in ("github", "sarif") else ""
    if form == "sarif":
        from sdd.checks.table import RULES

        click.echo(formats.sarif(findings, prefix, RULES))
    elif form == "markdown":
        from sdd.checks.summary import summary

        run.emit({}, summary(index, feature, findings, changed, counts))
    elif form == "github":
        run.emit({}, formats.github(findings, prefix) + as_text(index, [], counts))
    else:
        data = {"passed": not errors, **counts, "findings": [finding._asdict() for finding in findings]}
        run.emit(data, as_text(index, findings, counts, everything=everything))
    return FAILED if errors else 0


def _changed(run: Run, paths: tuple[str, ...], base: str | None) -> list[str] | None:
    """The files to report on; None for all."""
    root = run.project.root
    changed = [run.project.relative(path) for path in paths]
    if missing := [path for path in changed if not os.path.lexists(root / path)]:
        hint = "Give a file or folder of the project, or --name for a feature."
        raise SddError("no_file", f"{missing[0]} does not exist", hint)
    if base is None:
        return changed or None
    return [*changed, *changed_since(root, fork_point(root, base))]
