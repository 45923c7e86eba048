"""`sdd template list`, `eject` and `diff`."""

import click

from sdd.cli.shared import Run, command
from sdd.core.errors import FAILED
from sdd.core.templates import OVERRIDES, render, words_for
from sdd.workflow import overrides


@command
def list_(run: Run) -> int:
    """List the templates, and which copy of each wins.

    Exits 1 if an override has a syntax error.
    """
    found = overrides.templates(run.project)
    text = render(run.project, "workflow/templates.md.j2", templates=found)
    run.emit({"templates": [template._asdict() for template in found]}, text)
    return FAILED if any(template.error for template in found) else 0


@command
@click.argument("name")
def eject(run: Run, name: str) -> None:
    """Copy a built-in template into the project, to edit it.

    NAME is as `template list` shows it, or shorter: packs/techspec, or prd for artifacts/prd.
    """
    name = overrides.resolve(name)
    path, created = f"{OVERRIDES}/{name}", overrides.eject(run.project, name)
    said = words_for(run.project, "workflow")["ejected" if created else "kept"]
    run.emit({"name": name, "path": path, "created": created}, said.format(path=path))


@command
@click.argument("name", required=False)
def diff(run: Run, name: str | None) -> None:
    """Compare an override, or all of them, with the built-in template."""
    overridden = [each.name for each in overrides.templates(run.project) if each.source == "override"]
    names = [overrides.resolve(name)] if name else overridden
    diffs = [{"name": each, "diff": overrides.diff(run.project, each)} for each in names]
    same = words_for(run.project, "workflow")["no_difference"]
    run.emit({"diffs": diffs}, "".join(each["diff"] for each in diffs) or same)
