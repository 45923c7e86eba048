"""What every command shares: its options, its project and index, and its way of printing."""

import json
import os
import posixpath
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from sdd.core.errors import SddError
from sdd.core.escaping import for_terminal, json_without_ci_commands
from sdd.core.events import log_event
from sdd.core.files import MAX_BYTES, read_text, text_of
from sdd.core.project import Project
from sdd.core.redact import redact, redact_all
from sdd.core.text import one_line
from sdd.read.model.stages import STAGES, stage_named

if TYPE_CHECKING:
    from sdd.index.index import Index
    from sdd.read.model.feature import Feature

STDIN = "Standard input"
STDOUT = "Standard output"
MOST_WARNINGS = 3


class Run:
    """One run of one command."""

    def __init__(self) -> None:
        self.folder = Path()
        self.json = False
        self.event: dict[str, object] = {}  # what the command wants in its line of events.jsonl
        self._started = time.perf_counter()

    @cached_property
    def project(self) -> Project:
        if not self.folder.is_dir():
            raise SddError("no_folder", f"{self.folder} is not a folder", "Give -C the project's folder.")
        project = Project(self.folder)
        _say_warnings(project)
        if project.state.has_folder("journal"):  # a change was cut off; nothing may read half of it
            from sdd.changes.journal import recover

            for note in recover(project):
                say(note)
        return project

    @cached_property
    def index(self) -> "Index":
        return self.open_index()

    def open_index(self, *, rehash: bool = False) -> "Index":
        """Open the index afresh, so that it shows the files as they are now."""
        from sdd.index.index import Index

        self.index = Index(self.project, rehash=rehash, progress=sys.stderr.isatty())
        return self.index

    def feature(self, name: str | None, *, planned: bool = False) -> "Feature":
        """With `planned`, a GSD phase that so far is only in the roadmap will do."""
        from sdd.index.features.lookup import find_feature

        try:
            feature = find_feature(self.project, self.index.features, name)
        except SddError as error:
            from sdd.index.features.roadmap import planned_phase

            phase = planned_phase(self.index, name or "") if error.code == "unknown_feature" else None
            if phase is None:
                raise
            if not planned:
                message = f"Phase {phase.number} is in the roadmap, but has no folder yet"
                hint = f"Start it with your kit, or with `sdd decisions capture --name {phase.number}`."
                raise SddError("unknown_feature", message, hint) from error
            feature = phase
        self.event["feature"] = feature.path
        return feature

    def read(self, file: str, *, anywhere: bool = False) -> str:
        """The text of an input file, where `-` is standard input.

        Only a command whose result a human approves may read from `anywhere`, outside the project too.
        """
        if file != "-":
            path = self.project.cwd / file
            if not anywhere and not Path(os.path.realpath(path)).is_relative_to(self.project.root):
                hint = "Move it into the project, or give `-` and send its text on standard input."
                raise SddError("outside_project", f"{file} lies outside the project", hint)
            return read_text(path, file)
        data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise SddError("too_large", f"{STDIN} is over {MAX_BYTES // 1024:,} KB", "Send it in parts.")
        return text_of(data, STDIN)

    def emit(self, data: Mapping[str, object], text: str) -> None:
        """Print the result: `data` under --json, else `text`."""
        if self.json:
            emit_json(data)
        elif text:
            write(sys.stdout, _shown(text if text.endswith("\n") else text + "\n"))

    def log(self, code: int) -> None:
        if "project" in vars(self) and "command" in self.event:
            milliseconds = round((time.perf_counter() - self._started) * 1000)
            log_event(self.project, **self.event, exit=code, ms=milliseconds)
            _say_warnings(self.project)
            for obstacle in sorted(self.project.state.obstacles)[:MOST_WARNINGS]:
                say(f"warning: {one_line(obstacle)}, so sdd did without it. Remove it.")


def _say_warnings(project: Project) -> None:
    for warning in dict.fromkeys(project.warnings):
        say(f"warning: {warning}")
    project.warnings.clear()


def command(function: Callable[..., int | None]) -> click.Command:
    """Make `function(run, **options)` a command that takes --json. It returns its exit code, or None."""

    @wraps(function)
    def callback(as_json: bool, **options: Any) -> int | None:
        context = click.get_current_context()
        run = context.ensure_object(Run)
        run.json = as_json
        run.event["command"] = context.command_path.partition(" ")[2]
        return function(run, **options)

    made = click.command()(callback)
    made.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print the result as JSON."))
    return made


def _complete_name(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """From the folders alone: a key press must not wait for documents to be read."""
    from sdd.read.project.inventory import take_inventory

    try:
        project = Project(Path(context.find_root().params["folder"] or "."))
        folders = list(take_inventory(project, are_records=lambda folder, samples: False).features)
    except (SddError, OSError):
        return []
    names = Counter(map(posixpath.basename, folders))
    short = (base if names[base := posixpath.basename(path)] == 1 else path for path in folders)
    return sorted(name for name in (folders if "/" in typed else short) if name.startswith(typed))


_name_option = partial(click.option, "--name", shell_complete=_complete_name)
name_option = _name_option(
    help="The feature's title, slug, number or folder. Default: from the branch or the current folder."
)
only_option = _name_option(help="Only this feature: its title, slug, number or folder.")
terms_option = click.option(
    "--terms",
    default="",
    metavar="WORDS",
    help="8 to 15 words that a rule on this matter would use: synonyms, technologies, the opposite choice.",
)


def stage_option(*, required: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """--stage, with aliases resolved to the stage's own name."""
    return click.option(
        "--stage",
        required=required,
        metavar="STAGE",
        callback=lambda _context, _option, value: None if value is None else stage_named(value).name,
        shell_complete=lambda _context, _option, typed: [name for name in STAGES if name.startswith(typed)],
        help=f"One of {', '.join(STAGES)}.",
    )


def emit_json(data: Mapping[str, object]) -> None:
    write_json(json.dumps({"version": 1, **redact_all(dict(data))}, ensure_ascii=False, indent=2))


def write_json(text: str) -> None:
    write(sys.stdout, json_without_ci_commands(text) + "\n")


def say(message: str, end: str = "\n") -> None:
    """A message for the person, kept out of the result."""
    with suppress(OSError):  # there is nowhere left to report it
        write(sys.stderr, _shown(message) + end)


def _shown(text: str) -> str:
    return redact(for_terminal(text))


def write(stream: TextIO, text: str) -> None:
    """If the reader has gone, as `head` does, the command still ends with its own exit code."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):
            raise OSError(error.errno, error.strerror, STDOUT) from error


def warn(warnings: Iterable[str], lister: str = "`sdd intelligence status --all`") -> None:
    """Say the first few warnings, and which command lists the rest."""
    every = list(warnings)
    for warning in every[:MOST_WARNINGS]:
        say(f"warning: {warning}")
    if len(every) > MOST_WARNINGS:
        say(f"warning: {len(every) - MOST_WARNINGS} more; {lister} lists them all.")
