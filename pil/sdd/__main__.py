"""Starts the command line."""

import gc
import sys


def run() -> None:
    # A command builds many small objects and few cycles, so collecting often, and at exit, only costs time.
    gc.set_threshold(200_000)
    from sdd.cli.main import main

    code = main()
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    run()
