"""`sdd hook`. `main.execute` turns any failure here into exit 0, which lets the user's work go on."""

from pathlib import Path

import click

from sdd.cli.hooks.calls import CLIENTS
from sdd.cli.hooks.entry import respond
from sdd.cli.shared import Run


@click.command()
@click.option("--client", type=click.Choice(CLIENTS), help="Who calls. Default: told from the input.")
@click.option("--plugin", is_flag=True, help="A plugin calls: stay silent where sdd is not used.")
@click.pass_obj
def hook(run: Run, client: str | None, plugin: bool) -> None:
    """Answer a coding client's hook call on standard input."""
    respond(client, plugin, "" if run.folder == Path() else str(run.folder))
