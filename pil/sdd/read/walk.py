"""Walking a project's folders, past what git ignores and what is not the project's own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.git import git
from sdd.core.globs import matches
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.state import shown
from sdd.read.kits import KITS, homes
from sdd.read.model.feature import MAP_FILE
from sdd.read.records.places import is_adr_folder

_NEVER = frozenset(table("files")["skipped_folders"]).union(*(kit.installed for kit in KITS.values()))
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
    route = _Route(project)
    waiting = [_Waiting("", in_kit=False, hidden_depth=0)]
    while waiting:
        here = waiting.pop()
        try:
            folder = _listed(route.root, here)
        except OSError as error:
            skipped[here.path] = f"{here.path} cannot be listed: {error.strerror}"
            continue
        if here.path and CONFIG_FILE in folder.files:
            nested.append(here.path)
        elif not here.path or not _is_other_project(folder):
            yield folder
            waiting += reversed(route.below(here, folder))


def _listed(root: str, here: _Waiting) -> Folder:
    files, folders = {}, []
    with os.scandir(root + here.path) as listing:
        for entry in listing:
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.name)
            else:
                files[entry.name] = entry
    return Folder(here.path, files, sorted(folders), here.hidden_depth > 0)


def _is_other_project(folder: Folder) -> bool:
    return ".git" in folder.folders or ".git" in folder.files or "pyvenv.cfg" in folder.files


class _Route:
    """Which folders are entered."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.root = os.path.join(project.root, "")
        sources = project.config["sources"]
        globs = [*sources["features"], *(glob for globs in sources["include"].values() for glob in globs)]
        self.named = {*project.config["paths"].values(), *(glob.split("*")[0].strip("/") for glob in globs)}
        self.excluded = sources["exclude"]
        self.ignored: set[str] | None = None

    def below(self, here: _Waiting, folder: Folder) -> list[_Waiting]:
        if self.ignored is None and ".gitignore" in folder.files:
            self.ignored = _ignored_folders(self.project)
        return [child for name in folder.folders if (child := self._child(here, name))]

    def _child(self, here: _Waiting, name: str) -> _Waiting | None:
        path = f"{here.path}/{name}" if here.path else name
        if self.excluded and any(matches(glob, path) for glob in self.excluded):
            return None
        is_wanted = name not in _NEVER and (here.in_kit or f"{path}/" not in (self.ignored or ()))
        in_the_open = not here.hidden_depth and (
            (is_wanted and name[0] != ".") or _is_known(self.root + path)
        )
        if in_the_open or _leads_to(path, self.named) or is_adr_folder(name):
            return _Waiting(path, here.in_kit or name in _KIT_HOMES, 0)
        if is_wanted and here.hidden_depth < _HIDDEN_DEPTH:
            return _Waiting(path, here.in_kit, here.hidden_depth + 1)
        return None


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
