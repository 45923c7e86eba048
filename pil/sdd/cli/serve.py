"""The commands that coding clients run: `hook` and `mcp`."""

from pathlib import Path

import click

from sdd.cli.hooks.calls import CLIENTS
from sdd.cli.hooks.entry import respond
from sdd.cli.shared import Run
from sdd.core.errors import SddError


@click.command()
@click.option("--client", type=click.Choice(CLIENTS), help="Who calls. Default: told from the input.")
@click.option("--plugin", is_flag=True, help="A plugin calls: stay silent where sdd is not used.")
@click.pass_obj
def hook(run: Run, client: str | None, plugin: bool) -> None:
    """Answer a coding client's hook call on standard input."""
    respond(client, plugin, "" if run.folder == Path() else str(run.folder))


@click.command()
@click.pass_obj
def mcp(run: Run) -> None:
    """Serve packs, search and checks to an MCP client, over stdio."""
    try:
        from sdd.cli.mcp import build_server
    except ImportError as error:
        message = "`sdd mcp` needs version 2 of the `mcp` package, which is not installed"
        hint = 'Install sdd again with the extra: `pip install "sdd-pil[mcp]"`, or ".[mcp]" in a checkout.'
        raise SddError("missing_extra", message, hint) from error
    build_server(None if run.folder == Path() else run.folder.resolve()).run()
