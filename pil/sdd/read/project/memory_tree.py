"""Recognising a four-layer memory tree by its folders, whatever its root is called."""

import posixpath
from collections.abc import Collection

from sdd.core.config import Config
from sdd.core.knowledge import table

FOLDERS: dict[str, str] = table("files")["memory"]
# Source trees have `sessions` and `validation` too, so one of these must be among them.
_TELLING = ("human-requests", "change-requests", "handoffs")


def is_memory_root(child_folder_names: Collection[str]) -> bool:
    return (
        any(name in child_folder_names for name in _TELLING) and len(FOLDERS.keys() & child_folder_names) > 1
    )


def memory_kind(inner: str) -> str:
    """The kind of a Markdown file, from its path below the tree's root."""
    *folders, name = inner.lower().split("/")
    if name in ("index.md", "readme.md"):
        return "note"
    if folders[:1] == ["raw"] and "original" not in folders:
        return "raw"
    if "archive" in folders:
        return "compacted" if "compacted" in folders else "archived"
    if folders:
        return FOLDERS.get(folders[0], "episodic")
    return "episodic" if "execu" in name else "semantic"  # execution memory sits among the root documents


def rules_folder(config: Config) -> str:
    return posixpath.normpath(f"{config['paths']['memory']}/rules")


def is_rule_file(config: Config, path: str) -> bool:
    name = posixpath.basename(path).lower()
    is_markdown = name.endswith(".md") and name not in ("readme.md", "index.md")
    return is_markdown and path.startswith(f"{rules_folder(config)}/")
