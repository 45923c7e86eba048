"""What sdd knows, as TOML files in this package. They hold words and tables, and no logic."""

from functools import cache
from pathlib import Path
from typing import Any

import rtoml  # every command reads a dozen of these files, which takes tomllib six times as long

FOLDER = Path(__file__).parent


@cache
def table(name: str) -> dict[str, Any]:
    """The file `NAME.toml`."""
    return rtoml.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


@cache
def tables(folder: str) -> dict[str, dict[str, Any]]:
    """Every file of a folder, by its name without the suffix."""
    return {path.stem: table(f"{folder}/{path.stem}") for path in sorted((FOLDER / folder).glob("*.toml"))}
