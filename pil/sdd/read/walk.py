"""Walking a project's folders, past what git ignores and what is not the project's own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.git import git
from sdd.core.globs import matches
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.kits import KITS, homes
from sdd.knowledge import table
from sdd.model.feature import MAP_FILE
from sdd.read.records.places import is_adr_folder

_NEVER = frozenset(table("files")["skipped_folders"])
_HIDDEN_DEPTH = table("files")["records"]["hidden_depth"]
_KIT_HOMES = frozenset(homes())
_KNOWN = _KIT_HOMES.union(table("files")["client_folders"], *(kit.entered for kit in KITS.values()))


class Folder(NamedTuple):
    path: str  # empty for the root
    files: dict[str, os.DirEntry[str]]
    folders: list[str]
    is_hidden: bool  # in some tool's dot folder, where only decision records are looked for


class _Waiting(NamedTuple):
    path: str
    in_kit: bool
    hidden_depth: int  # 1 for an unknown dot folder, 2 for a folder in it; else 0


def walk(project: Project, skipped: dict[str, str], nested: list[str]) -> Iterator[Folder]:
    """Every folder worth reading, parents first. One that cannot be listed goes to `skipped`."""
    config = project.config["sources"]
    globs = [*config["features"], *(glob for globs in config["include"].values() for glob in globs)]
    named = {*project.config["paths"].values(), *(glob.split("*")[0].strip("/") for glob in globs)}
    ignored: set[str] | None = None
    root = os.path.join(project.root, "")
    waiting = [_Waiting("", in_kit=False, hidden_depth=0)]
    while waiting:
        path, in_kit, hidden_depth = waiting.pop()
        try:
            with os.scandir(root + path) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            skipped[path] = f"{path} cannot be listed: {error.strerror}"
            continue
        if path and (".git" in entries or CONFIG_FILE in entries or "pyvenv.cfg" in entries):
            if CONFIG_FILE in entries:
                nested.append(path)
            continue  # another project
        folders = sorted(name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False))
        for name in folders:
            del entries[name]
        prefix = f"{path}/" if path else ""
        if ignored is None and ".gitignore" in entries:
            ignored = _ignored_folders(project)
        yield Folder(path, entries, folders, hidden_depth > 0)
        for name in reversed(folders):
            child = prefix + name
            if any(matches(glob, child) for glob in config["exclude"]):
                continue
            is_unwanted = name in _NEVER or (not in_kit and f"{child}/" in (ignored or ()))
            if (
                (not is_unwanted and not hidden_depth and name[0] != ".")
                or (not hidden_depth and _is_known(root + child))
                or _leads_to(child, named)
            ):
                waiting.append(_Waiting(child, in_kit or name in _KIT_HOMES, 0))
            elif is_adr_folder(name):
                waiting.append(_Waiting(child, in_kit, 0))
            elif not is_unwanted and hidden_depth < _HIDDEN_DEPTH:
                waiting.append(_Waiting(child, in_kit, hidden_depth + 1))


def _is_known(location: str) -> bool:
    """A kit's or a client's folder, a feature or a memory tree, which is read even if hidden or ignored."""
    signs = (f"{location}/{MAP_FILE}", f"{location}/human-requests")
    return os.path.basename(location) in _KNOWN or any(map(os.path.exists, signs))


def _leads_to(folder: str, named: set[str]) -> bool:
    return any(f"{each}/".startswith(f"{folder}/") for each in named)


def _ignored_folders(project: Project) -> set[str]:
    """Those that .gitignore files name and git does not track, each with a final slash."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-per-directory=.gitignore")
    listed = git(project.root, *listing)
    if listed is None:  # this is no repository, so git is lent an empty one
        from tempfile import TemporaryDirectory

        with suppress(OSError), TemporaryDirectory() as empty:
            git(project.root, "init", "--quiet", "--bare", "--template=", empty)
            listed = git(
                project.root, f"--git-dir={empty}", "--work-tree=.", *listing, f"--exclude={shown('')}"
            )
    return set((listed or "").split("\0"))
