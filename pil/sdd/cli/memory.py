"""`sdd memory ...`"""

import click

from sdd.changes.proposals import commit
from sdd.cli.proposals import offer
from sdd.cli.shared import STDIN, Run, command
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.core.text import normalise
from sdd.workflow.memory import archive as archiving
from sdd.workflow.memory import indexes, notes, promote, selection
from sdd.workflow.memory import status as reporting
from sdd.workflow.memory.tree import INDEX, Tree, join

summary_option = click.option(
    "--summary",
    metavar="FILE",
    help="Your own synthesis, or - for stdin. Default: the original's opening lines.",
)


@command
def init(run: Run) -> None:
    """Create the folders of the four layers, each with its index."""
    _write_indexes(run, indexes.NEW_FOLDERS)


@command
def index(run: Run) -> None:
    """Bring the index.md of each memory folder up to date."""
    if not run.index.memory_roots:
        raise SddError("no_memory", "This project has no memory tree", "Run `sdd memory init`.")
    _write_indexes(run, ())


@command
@click.argument("text", required=False)
@click.option("--file", metavar="FILE", help="Read the note from this file of the project.")
@click.option(
    "--to", "folder", default="raw", metavar="FOLDER", help="A memory folder or a layer. Default: raw."
)
@click.option("--title", default="", help="Default: the note's heading or first words.")
@click.option("--origin", default="session", help="Where it came from: a person, a tool, a meeting.")
@click.option("--request", default="", metavar="ID", help="The request or feature that it belongs to.")
@click.option("--batch", default="", metavar="ID", help="The batch that it belongs to.")
def add(run: Run, text: str | None, file: str | None, folder: str, **fields: str) -> None:
    """Add a note, without credentials or personal data. TEXT may be - for stdin."""
    if (text is None) == (file is None):
        raise SddError("usage", "Give the note once: as TEXT or as --file", "Run `sdd memory add --help`.")
    body = run.read(file or "-") if file or text == "-" else normalise(text or "")
    with run.project.lock():
        note = notes.add(Tree(run.index), body, folder, dict(sorted(fields.items())))
    run.emit(note, render(run.project, "memory/added.md.j2", note=note))


@command
def status(run: Run) -> None:
    """Show each layer against the policy, and what to do about any excess."""
    report = reporting.status(run.index)
    run.emit(report, render(run.project, "memory/status.md.j2", **report))


@command
@click.argument("path", required=False)
@summary_option
@click.option("--migrate", is_flag=True, help="Allow PATH to be a legacy archive.")
def archive(run: Run, path: str | None, summary: str | None, migrate: bool) -> int:
    """Propose archiving a file, a folder or a request's ID; with none, what is past the window."""
    tree = _tree(run, path)
    paths = selection.past_the_window(tree) if path is None else selection.files_named(tree, path, migrate)
    return offer(run, archiving.archive(tree, paths, _summary(run, summary)))


@command
@click.argument("path")
@summary_option
def distill(run: Run, path: str, summary: str | None) -> int:
    """Propose shrinking an oversized file in place, after preserving its original."""
    tree = _tree(run, path)
    path = selection.require_note(tree, run.project.relative(path))
    return offer(run, archiving.distill(tree, path, _summary(run, summary)))


@command
@click.argument("path")
def restore(run: Run, path: str) -> int:
    """Propose undoing an archive or a distillation."""
    return offer(run, archiving.restore(_tree(run, path), path))


@command
@click.argument("id")
def confirm(run: Run, id: str) -> int:
    """Propose marking an outdated statement as still true."""
    return offer(run, promote.confirm(run.index, id))


def _tree(run: Run, typed: str | None) -> Tree:
    return Tree(run.open_index(rehash=True), run.project.relative(typed) if typed else "")


def _write_indexes(run: Run, new_folders: tuple[str, ...]) -> None:
    with run.project.lock():
        tree = Tree(run.index)
        indexes.refresh(tree, tree.files(tree.root) + [join(tree.root, name, INDEX) for name in new_folders])
        changed = commit(run.project, tree.edits)
    result = {"root": tree.root, "changed": changed}
    run.emit(result, render(run.project, "memory/indexed.md.j2", **result))


def _summary(run: Run, file: str | None) -> str | None:
    if file is None:
        return None
    if not (text := run.read(file, anywhere=True)).strip():
        raise SddError("empty", f"{STDIN if file == '-' else file} is empty", "Write the text first.")
    return text
