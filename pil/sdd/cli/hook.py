"""`sdd hook`. `main.execute` turns any failure here into exit 0, which lets the user's work go on."""

import json
import os
import sys
from pathlib import Path

import click

from sdd.cli.hooks.answer import answer
from sdd.cli.hooks.clients import CLIENTS, read_call
from sdd.cli.shared import Run, write_json
from sdd.core.errors import SddError
from sdd.core.redact import redact_all
from sdd.core.text import decode


@click.command()
@click.option("--client", type=click.Choice(list(CLIENTS)), help="Who calls. Default: told from the input.")
@click.option("--plugin", is_flag=True, help="A plugin calls: add no notes where sdd is not used.")
@click.pass_obj
def hook(run: Run, client: str | None, plugin: bool) -> None:
    """Answer a coding client's hook call on standard input (experimental)."""
    try:
        data = None if sys.stdin.isatty() else json.loads(decode(sys.stdin.buffer.read()), strict=False)
    except (ValueError, RecursionError) as error:
        hint = "Coding clients run this command; `sdd install --hooks` sets that up."
        raise SddError("bad_hook_input", f"Standard input is not JSON: {error}", hint) from error
    call = read_call(data, client)
    if run.folder == Path() and os.path.isdir(call.folder):
        run.folder = Path(call.folder)
    if reply := answer(call, run.folder, client, plugin):
        write_json(json.dumps(redact_all(reply)))
