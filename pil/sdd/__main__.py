"""Starts the command line."""

import gc
import os
import sys


def run() -> None:
    # A command builds many small objects and few cycles, so collecting them often only costs time.
    gc.set_threshold(200_000)
    code = _start(sys.argv[1:])
    # Every command has flushed its output and closed its files, so taking the interpreter apart is skipped.
    os._exit(code)


def _start(args: list[str]) -> int:
    """An installed hook runs before every tool call, so it skips the parser, which is slow to import."""
    match args:
        case ["hook", "--client", client] | ["hook", "--client", client, "--plugin"]:
            from sdd.cli.hooks.calls import CLIENTS
            from sdd.cli.hooks.entry import run_alone

            if client in CLIENTS and sys.getfilesystemencoding() != "ascii":
                return run_alone(client, "--plugin" in args)
    from sdd.cli.main import main

    return main()


if __name__ == "__main__":
    run()
