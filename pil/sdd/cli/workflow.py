"""`sdd init`, `sdd new` and `sdd next`."""

from collections import Counter
from typing import Any

import click

from sdd.cli.shared import Run, command, name_option, say
from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.templates import render, words_for
from sdd.core.text import one_line
from sdd.read.model.feature import Feature
from sdd.workflow.stages.progress import Progress, progress


@command
@click.option(
    "--language",
    type=click.Choice(["en", "pt-BR"], case_sensitive=False),
    help="The language of packs and templates. Default: en.",
)
def init(run: Run, language: str | None) -> None:
    """Write sdd.config.yaml, and say what the project already holds.

    Optional: every command works without it. An existing config is left as it is.
    """
    from sdd.workflow.init import published_site, write_config

    configured = run.project.config["language"]
    if created := write_config(run.project, language or configured):
        configured = language or configured
    if language not in (None, configured):
        say(f"warning: {CONFIG_FILE} exists. To change the language, set `language: {language}` in it.")
    in_use = any(feature.track for feature in run.index.features)  # then the choice has been made
    data = {
        "config": CONFIG_FILE,
        "created": created,
        "language": configured,
        "features": dict(Counter(feature.kit.name for feature in run.index.features)),
        "adrs": len(run.index.adrs.all),
        "site": None if in_use else published_site(run.project),
    }
    run.emit(data, render(run.project, "workflow/init.md.j2", **data))


@command
@click.argument("name")
@click.option("--quick", is_flag=True, help="One artifact and no checkpoint, for a small change.")
def new(run: Run, name: str, quick: bool) -> None:
    """Start a feature: its folder and its traceability map."""
    from sdd.workflow.stages.start import new_feature

    index, feature, created = new_feature(run.project, name, quick=quick)
    run.event["feature"] = feature.path
    standing = progress(index, feature).as_json()
    said = words_for(run.project, "workflow")["created" if created else "kept"]
    text = f"{said.format(path=feature.path)}\n{next_step(run, standing)}"
    run.emit({"created": created, "feature": standing["feature"], "next": standing}, text)


@command
@name_option
def next_(run: Run, name: str | None) -> None:
    """Show where a feature stands, and the one command to run now.

    With no feature named or implied, lists those in progress.
    """
    index = run.index
    try:
        feature = run.feature(name)
    except SddError:
        if name is not None:
            raise
        every = [Progress(index, feature) for feature in index.features if not feature.archived]
        unfinished = [each.as_json() for each in every if each.action != "done"]
        text = render(run.project, "workflow/features.md.j2", features=unfinished, one_line=one_line)
        run.emit({"features": unfinished}, text)
        return
    standing = progress(index, feature).as_json()
    run.event["stage"] = standing["stage"]
    text = render(run.project, "workflow/standing.md.j2", **standing, title=one_line(feature.name))
    run.emit(standing, f"{text}\n{render(run.project, 'workflow/next.md.j2', **standing)}")


def next_step(run: Run, standing: dict[str, Any]) -> str:
    """Of the lines that rest on a change, it gives those that this step is to edit. `next` gives all."""
    return render(run.project, "workflow/next.md.j2", **standing, only_in=standing["artifact"])


def what_next(run: Run, feature: Feature) -> str:
    """The closing lines of a command that is not itself a step. Another kit has its own next command."""
    if run.json or not feature.is_own:
        return ""
    return next_step(run, progress(run.index, feature).as_json())
