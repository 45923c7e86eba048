"""`sdd mcp`."""

from importlib.util import find_spec
from pathlib import Path

import click

from sdd.cli.shared import Run
from sdd.core.errors import SddError


@click.command()
@click.pass_obj
def mcp(run: Run) -> None:
    """Serve packs, search and checks to an MCP client, over stdio."""
    try:
        found = find_spec("mcp.server.mcpserver")
    except ModuleNotFoundError:
        found = None
    if not found:
        raise SddError(
            "missing_extra",
            "`sdd mcp` needs version 2 of the `mcp` package, which is not installed",
            'Install sdd again with the extra: `pip install "sdd-pil[mcp]"`, or ".[mcp]" in a checkout.',
        )
    from sdd.cli.mcp.server import build_server

    build_server(None if run.folder == Path() else run.folder.resolve()).run()
