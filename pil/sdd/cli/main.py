"""The entry point: the table of commands, and the one error boundary."""

import importlib
import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from sdd import __version__
from sdd.cli.shared import STDOUT, Run, emit_json, say, write
from sdd.core.errors import BAD_INPUT, SddError
from sdd.core.project import find_root
from sdd.core.state import ObstacleError, State, shown

# Each command is `module:function` under sdd.cli, imported only when it runs.
COMMANDS = {
    "brief": "brief:brief",
    "remember": "rules:remember",
    "forget": "rules:forget",
    "rules": "rules:rules",
    "show": "brief:show",
    "context build": "context:build",
    "intelligence learn": "intelligence:learn",
    "intelligence status": "intelligence:status",
    "intelligence health": "intelligence:health",
    "intelligence metrics": "intelligence:metrics",
    "search": "search:search",
    "why": "search:why",
    "conflicts list": "conflicts:list_",
    "conflicts review": "conflicts:review",
    "conflicts report": "conflicts:report",
    "conflicts resolve": "conflicts:resolve",
    "init": "workflow:init",
    "new": "workflow:new",
    "next": "workflow:next_",
    "artifact new": "artifact:new",
    "artifact save": "artifact:save",
    "adr new": "adr:new",
    "adr accept": "adr:accept",
    "adr list": "adr:list_",
    "adr supersede": "adr:supersede",
    "adr renumber": "adr:renumber",
    "shared sync": "adr:sync",
    "check": "check:check",
    "trace": "decisions:trace",
    "decisions capture": "decisions:capture",
    "decisions coverage": "decisions:coverage",
    "approve": "approve:approve",
    "reject": "approve:reject",
    "recover": "approve:recover",
    "promote": "promote:promote",
    "memory learn": "intelligence:learn",
    "memory init": "memory:init",
    "memory add": "memory:add",
    "memory status": "memory:status",
    "memory index": "memory:index",
    "memory archive": "memory:archive",
    "memory distill": "memory:distill",
    "memory restore": "memory:restore",
    "memory confirm": "memory:confirm",
    "install": "install:install",
    "uninstall": "install:uninstall",
    "doctor": "install:doctor",
    "template list": "template:list_",
    "template eject": "template:eject",
    "template diff": "template:diff",
    "completion": "serve:completion",
    "mcp": "serve:mcp",
    "hook": "serve:hook",
}
GROUPS = {
    "context": "Build the Context Pack for a stage.",
    "intelligence": "Learn, and show status, health and metrics.",
    "conflicts": "List, look for, raise and settle contradictions.",
    "artifact": "Start and save a stage's document.",
    "adr": "Record, list and supersede architecture decisions.",
    "shared": "Bring in an organisation's decisions.",
    "decisions": "Lock decisions, and check that the plan covers them.",
    "memory": "Keep the memory tree small without losing any of it.",
    "template": "See and override templates.",
}
# How `sdd --help` lists the commands, the everyday ones first.
SECTIONS = {
    "Every day": "brief remember why check",
    "Rules and decisions": "rules forget adr show search conflicts shared",
    "A human's decision": "approve reject recover",
    "A feature, stage by stage": "new next artifact context decisions trace",
    "Memory and health": "intelligence memory promote",
    "Setting up": "install uninstall doctor init template completion hook mcp",
}
BUG = 70
INTERRUPTED = 130


class LazyGroup(click.Group):
    prefix = ""

    def list_commands(self, ctx: click.Context) -> list[str]:
        below = (name.removeprefix(self.prefix) for name in COMMANDS if name.startswith(self.prefix))
        return list(dict.fromkeys(name.split()[0] for name in below))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = self.prefix + cmd_name
        if name in GROUPS:
            group = LazyGroup(name, help=GROUPS[name])
            group.prefix = f"{name} "
            return group
        if name not in COMMANDS:
            return None
        module, function = COMMANDS[name].split(":")
        command: click.Command = getattr(importlib.import_module(f"sdd.cli.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = {"Commands": " ".join(self.list_commands(ctx))} if self.prefix else SECTIONS
        for title, names in sections.items():
            commands = {name: self.get_command(ctx, name) for name in names.split()}
            rows = [(name.ljust(12), each.get_short_help_str(200)) for name, each in commands.items() if each]
            with formatter.section(title):
                formatter.write_dl(rows)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        typed = self.prefix + args[0]
        if typed in COMMANDS or typed in GROUPS or args[0].startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        from difflib import get_close_matches

        near = [name for name in COMMANDS if name.endswith(f" {args[0]}")]
        near = near or get_close_matches(typed, [*COMMANDS, *GROUPS], 1)
        message = f"No such command {args[0]!r}."
        if near:
            message += f" Did you mean {' or '.join(f'`sdd {name}`' for name in near)}?"
        raise click.UsageError(message, ctx)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", metavar="DIR", default=".", help="Run as if in DIR.")
@click.version_option(__version__, message="sdd %(version)s")
@click.pass_context
def cli(ctx: click.Context, folder: str) -> None:
    """Hand coding agents what the project has already decided."""
    ctx.ensure_object(Run).folder = Path(folder)


def main() -> int:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    if sys.getfilesystemencoding() == "ascii":  # accents in arguments and file names would be lost
        import subprocess

        return subprocess.call([sys.executable, "-X", "utf8", "-P", "-m", "sdd", *sys.argv[1:]])
    code = execute(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    return code


def execute(args: list[str]) -> int:
    """Run one command and return its exit code."""
    run = Run()
    try:
        result: Any = cli.main(args, "sdd", standalone_mode=False, obj=run, windows_expand_args=False)
        code = result if isinstance(result, int) else 0
        write(sys.stdout, "")
    except click.exceptions.NoArgsIsHelpError as error:
        say(error.format_message())
        code = BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        code = INTERRUPTED
    except Exception as error:  # noqa: BLE001
        code = _report(_explain(error, run), "--json" in args)
    # Clients read exit 2 from a hook as "block the user's action", which a fault of ours must never do.
    if code and _command_word(args) == "hook":
        return 0
    run.log(code)
    return code


def _command_word(args: list[str]) -> str:
    words = (word for before, word in zip(["", *args], args, strict=False) if before != "-C")
    return next((word for word in words if not word.startswith("-")), "")


def _explain(error: Exception, run: Run) -> SddError:
    if isinstance(error, SddError):
        return error
    if isinstance(error, click.ClickException):
        context = getattr(error, "ctx", None)
        hint = f"Run `{context.command_path if context else 'sdd'} --help`."
        return SddError("usage", error.format_message(), hint)
    if isinstance(error, ObstacleError):
        message = f"{error.filename} {error.strerror}, so sdd will not write there"
        return SddError("io", message, "sdd did not make it. Remove it, then try again.")
    if isinstance(error, OSError):
        message = f"{error.filename or 'A file'}: {error.strerror or error}"
        return SddError("io", message, "Check the permissions and the free disk space, then try again.")
    import traceback

    from sdd.core.redact import redact

    hint = "This is a bug in sdd; please report it."
    with suppress(OSError):
        # Not `run.project`: opening the project may be what failed.
        state = State(find_root(run.folder.resolve()))
        state.write("error.log", redact("".join(traceback.format_exception(error))))
        hint = f"This is a bug in sdd; please report it with {shown('error.log')}."
    return SddError("internal", f"{type(error).__name__}: {error}", hint, BUG)


def _report(error: SddError, as_json: bool) -> int:
    if as_json and not error.message.startswith(STDOUT):
        with suppress(OSError):
            emit_json({"error": {"code": error.code, "message": error.message, "hint": error.hint}})
            return error.exit_code
    say(f"sdd: {error.message}\n{error.hint}")
    return error.exit_code
