"""`sdd shared sync`."""

import click

from sdd.cli.proposals import offer
from sdd.cli.shared import Run, command
from sdd.workflow.sharing.sync import propose_sync


@command
@click.argument("names", nargs=-1, metavar="[NAME]...")
def sync(run: Run, names: tuple[str, ...]) -> int:
    """Propose copying in the decisions and rules of the config's shared sources. It may use the network."""
    return offer(run, propose_sync(run.index, names))
