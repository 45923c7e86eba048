"""Appending a table to TOML that people also write, and taking it out again; the twin of `jsonc`."""

from tomllib import loads as read

from sdd.workflow.install.settings import Setting

__all__ = ["add", "read", "remove"]


def add(text: str, setting: Setting, empty: dict[str, str]) -> str:
    return f"{text}\n{setting.shown()}" if text else setting.shown()


def remove(text: str, setting: Setting, empty: dict[str, str]) -> str:
    table = setting.shown()
    return text.replace(f"\n{table}" if f"\n{table}" in text else table, "", 1)
