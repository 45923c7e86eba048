"""Decisions that are copied in from elsewhere, and the file that pins each copy."""

import json
import re
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.project import Project

PIN_FILE = "pin.json"
NAME = r"[A-Za-z][A-Za-z0-9_-]{0,39}"
KINDS = ("adr", "rules", "remembered")


class Copied(NamedTuple):
    kind: str
    sha256: str  # of its normalised text, so that a checkout's line ends do not matter


class Pin(NamedTuple):
    source: str  # the folder or the URL
    ref: str
    commit: str  # empty for a folder outside git
    files: dict[str, Copied]  # by path, both at the source and below the copy's folder

    def as_text(self) -> str:
        files = {path: copied._asdict() for path, copied in sorted(self.files.items())}
        stored = {"version": 1, **self._asdict(), "files": files}
        return json.dumps(stored, indent=2, ensure_ascii=False) + "\n"


def shared_folder(project: Project) -> str:
    return f"{project.config['paths']['intelligence']}/shared"


def copy_names(project: Project) -> list[str]:
    """The sources that have a copy here, whatever the config says today."""
    folder = project.root / shared_folder(project)
    names = (path.parent.name for path in folder.glob(f"*/{PIN_FILE}"))
    return sorted(name for name in names if re.fullmatch(NAME, name))


def unsynced(project: Project) -> list[str]:
    """The sources that the config names and that have no copy here, so none of their rules is in force."""
    named = [entry["name"] for entry in project.config["shared"]]
    copied = copy_names(project) if named else []
    return [name for name in named if name not in copied]


def read_pin(project: Project, name: str) -> Pin:
    path = f"{shared_folder(project)}/{name}/{PIN_FILE}"
    try:
        stored = json.loads(project.read(path))
        files = {inner: Copied(row["kind"], row["sha256"]) for inner, row in stored["files"].items()}
        pin = Pin(str(stored["source"]), str(stored["ref"]), str(stored["commit"]), files)
        if stored["version"] != 1 or not all(_is_sound(inner, copied) for inner, copied in files.items()):
            raise ValueError("it lists something that is no copied file")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        hint = "Restore it from git, or run `sdd shared sync`."
        raise SddError("bad_pin", f"{path} is damaged: {error}", hint) from error
    return pin


def _is_sound(inner: str, copied: Copied) -> bool:
    stays_inside = {"", ".", ".."}.isdisjoint(inner.replace("\\", "/").split("/"))
    return stays_inside and copied.kind in KINDS and isinstance(copied.sha256, str)
