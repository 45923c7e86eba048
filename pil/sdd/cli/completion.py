"""`sdd completion`, and the completion of feature names."""

import posixpath
from collections import Counter
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from sdd.cli.shared import Run, command
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.read.project.inventory import take_inventory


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


def feature_names(context: click.Context, typed: str) -> list[str]:
    """From the folders alone: a key press must not wait for documents to be read."""
    try:
        project = Project(Path(context.find_root().params["folder"] or "."))
        folders = list(take_inventory(project, are_records=lambda folder, samples: False).features)
    except (SddError, OSError):
        return []
    names = Counter(map(posixpath.basename, folders))
    short = (base if names[base := posixpath.basename(path)] == 1 else path for path in folders)
    return sorted(name for name in (folders if "/" in typed else short) if name.startswith(typed))
