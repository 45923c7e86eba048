"""Telling without the engine that a shell command is of no concern.

A rule's pattern can match only a command that holds one of a few words. Those words are kept in a small file,
with a stamp of each file and folder that the rules came from.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

FILE = "cache/watched-commands.json"  # under .sdd/
_ALWAYS = ["approve"]
_MOST_BYTES = 8_000_000


def is_unwatched(folder: str, command: str) -> bool:
    """False also where the words are unknown or out of date."""
    words = saved_words(folder)
    letters = "".join(filter(str.isalnum, command)).casefold()  # quotes and escapes can split a word
    return words is not None and not any(word in letters for word in words)


def saved_words(folder: str) -> list[str] | None:
    """The words for commands run in `folder`, if they still hold."""
    root = folder
    while not os.path.isfile(file := os.path.join(root, ".sdd", FILE)):
        if root == os.path.dirname(root):
            return None
        root = os.path.dirname(root)
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError), open(file, "rb") as opened:
        saved = json.loads(opened.read(_MOST_BYTES))
        stamps = _stamps(root, saved["paths"])
        if saved["folder"] == folder and stamps[0] and saved["stamps"] == stamps:
            return [*_ALWAYS, *map(str, saved["words"])]
    return None


def to_save(root: str, folder: str, patterns: Iterable[str], paths: list[str]) -> str:
    """The text of the file."""
    words = sorted({word for pattern in patterns for word in _words_of(pattern)})
    return json.dumps({"folder": folder, "words": words, "paths": paths, "stamps": _stamps(root, paths)})


def _stamps(root: str, paths: list[str]) -> list[str]:
    """The first is of a file that sdd made. No sender can foresee it, so nobody can plant the words."""
    stamps = []
    for path in (".sdd/.gitignore", *paths):
        try:
            info = os.stat(f"{root}/{path}")
            stamps.append(f"{info.st_ino} {info.st_size} {info.st_mtime_ns} {info.st_ctime_ns}")
        except OSError:
            stamps.append("")
    return stamps


def _words_of(pattern: str) -> list[str]:
    """Words of which every match holds one. In doubt the empty word, which every command holds."""
    if re.search(r"\[[:\[]|\{\D|\(\?V", pattern):  # the rules' engine may read these otherwise
        return [""]
    try:
        return _needed(re._parser.parse(pattern))  # type: ignore[attr-defined]
    except Exception:  # noqa: BLE001  (the parser is private to Python, so any release may change it)
        return [""]


def _needed(items: Iterable[tuple[object, Any]]) -> list[str]:
    choices, run = [[""]], ""
    for operation, value in items:
        kind = str(operation)
        run = run + chr(value) if kind == "LITERAL" and chr(value).isalnum() else ""
        choices.append([run.casefold()])
        if kind == "SUBPATTERN":
            choices.append(_needed(value[-1]))
        elif kind == "BRANCH":
            choices.append([word for branch in value[1] for word in _needed(branch)])
    return max(choices, key=lambda words: min(map(len, words)))
