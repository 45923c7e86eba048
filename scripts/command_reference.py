"""Write docs/commands.md from the command line's own help. A test fails while the page is out of date."""

from pathlib import Path

import click

from sdd.cli.main import COMMANDS, cli

PAGE = Path(__file__).parent.parent / "docs/commands.md"
HEAD = """\
# Commands

Generated from the CLI by `python scripts/command_reference.py`.

`sdd -C DIR ...` runs as if in `DIR`. Every command but `hook` and `mcp` takes `--json`
([formats](formats.md)). Results go to stdout; progress and messages go to stderr.
The stages `specify`, `plan` and `implement` are aliases of `prd`, `techspec` and `execution`.

| exit | meaning |
|---|---|
| 0 | Done. |
| 1 | A check failed. |
| 2 | Bad usage or input. |
| 3 | A human must decide. |
| 70 | A bug in sdd. The traceback is in `.sdd/error.log`. |
| 130 | Interrupted. |
"""


def entry(name: str) -> str:
    command = cli
    for word in name.split():
        command = command.get_command(None, word)
    context = click.Context(command)
    arguments = command.collect_usage_pieces(context)[1:]
    lines = [f"\n## `{' '.join(['sdd', name, *arguments])}`\n", " ".join(command.help.split())]
    flags = [param for param in command.params if isinstance(param, click.Option) and param.name != "as_json"]
    options = [f"- `{flag}`: {text}" for flag, text in (param.get_help_record(context) for param in flags)]
    return "\n".join([*lines, *([""] if options else []), *options]) + "\n"


def page() -> str:
    return HEAD + "".join(map(entry, COMMANDS))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
