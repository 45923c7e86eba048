"""`sdd completion`."""

import click
from click.shell_completion import get_completion_class

from sdd.cli.shared import Run, command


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
