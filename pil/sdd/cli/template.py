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
    project = run.project
    overridden = (template.name for template in overrides.templates(project) if template.source == "override")
    diffs = {
        found: overrides.diff(project, found) for found in ([overrides.resolve(name)] if name else overridden)
    }
    same = words_for(project, "workflow")["no_difference"]
    run.emit(
        {"diffs": [{"name": key, "diff": text} for key, text in diffs.items()]},
        "".join(diffs.values()) or same,
    )
