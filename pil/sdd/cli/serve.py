"""`sdd mcp`."""

from pathlib import Path

import click

from sdd.cli.shared import Run
from sdd.core.errors import SddError


@click.command()
@click.pass_obj
def mcp(run: Run) -> None:
    """Serve packs, search and checks to an MCP client, over stdio."""
    try:
        from sdd.cli.mcp import build_server
    except ImportError as error:
        raise SddError(
            "missing_extra",
            "`sdd mcp` needs version 2 of the `mcp` package, which is not installed",
            'Install sdd again with the extra: `pip install "sdd-pil[mcp]"`, or ".[mcp]" in a checkout.',
        ) from error
    build_server(None if run.folder == Path() else run.folder.resolve()).run()
