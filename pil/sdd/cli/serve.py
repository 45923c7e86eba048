"""The commands that other programs run: `hook`, `mcp` and a shell's `completion`."""

from pathlib import Path

import click
from click.shell_completion import get_completion_class

from sdd.cli.hooks.calls import CLIENTS
from sdd.cli.hooks.entry import respond
from sdd.cli.shared import Run, command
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


@command
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], False))
def completion(run: Run, shell: str) -> None:
    """Print the script that completes commands, feature names and stages.

    For bash, add `eval "$(sdd completion bash)"` to ~/.bashrc.
    """
    completer = get_completion_class(shell)
    assert completer is not None
    script = completer(click.get_current_context().find_root().command, {}, "sdd", "_SDD_COMPLETE").source()
    run.emit({"shell": shell, "script": script}, script)
