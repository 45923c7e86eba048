"""Appending a table to TOML that people also write, and taking it out again; the twin of `jsonc`."""

import json
import tomllib
from typing import Any

from sdd.workflow.install.settings import Setting


def read(text: str) -> dict[str, Any]:
    return tomllib.loads(text)


def show(setting: Setting) -> str:
    # JSON's strings, numbers, booleans and lists of them are also TOML's.
    rows = "".join(f"{key} = {json.dumps(value)}\n" for key, value in setting.value.items())
    return f"[{'.'.join(setting.keys)}]\n{rows}"


def add(text: str, setting: Setting, empty: dict[str, str]) -> str:
    return f"{text}\n{show(setting)}" if text else show(setting)


def remove(text: str, setting: Setting, empty: dict[str, str]) -> str:
    table = show(setting)
    return text.replace(f"\n{table}" if f"\n{table}" in text else table, "", 1)
