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
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.kits import KITS, homes
from sdd.read.records.places import is_adr_folder

NEVER_ENTERED = frozenset(table("files")["skipped_folders"]).union(*(kit.installed for kit in KITS.values()))
_HIDDEN_DEPTH = table("files")["records"]["hidden_depth"]
_KIT_HOMES = frozenset(homes())
_KNOWN = _KIT_HOMES.union(table("files")["client_folders"], *(kit.entered for kit in KITS.values()))


class Folder(NamedTuple):
    path: str  # empty for the root
    files: dict[str, os.DirEntry[str]]
    folders: list[str]
    # 1 for some tool's dot folder, 2 for a folder in it; else 0. Only records are looked for in those.
    hidden_depth: int


def walk(project: Project, skipped: dict[str, str], nested: list[str]) -> Iterator[Folder]:
    """Every folder worth reading, parents first.

    One that cannot be listed goes to `skipped`, and one with a config of its own to `nested`.
    """
    route = _Route(project)
    waiting = [("", 0)]
    while waiting:
        path, hidden_depth = waiting.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(route.root + path)}
            folders = [name for name, entry in entries.items() if entry.is_dir(follow_symlinks=False)]
        except OSError as error:
            skipped[path] = f"{path} cannot be listed: {error.strerror}"
            continue
        is_other_project = ".git" in entries or "pyvenv.cfg" in entries
        if path and CONFIG_FILE in entries:
            nested.append(path)
        elif not is_other_project or not path or route.is_asked_for(path):
            files = {name: entries[name] for name in entries.keys() - folders}
            folder = Folder(path, files, folders, hidden_depth)
            yield folder
            waiting += route.below(folder)


class _Route:
    """Which folders are entered."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.root = os.path.join(project.root, "")
        sources = project.config["sources"]
        globs = [*sources["features"], *(glob for globs in sources["include"].values() for glob in globs)]
        named = [*project.config["paths"].values(), *(glob.split("*")[0].strip("/") for glob in globs)]
        self.named = "".join(f"\0{folder}/" for folder in named)
        self.excluded = sources["exclude"]
        self.ignored: set[str] | None = None

    def is_asked_for(self, path: str) -> bool:
        """Whether it is named for records, or leads to a folder that the config names."""
        return f"\0{path}/" in self.named or is_adr_folder(path.rpartition("/")[2])

    def below(self, folder: Folder) -> Iterator[tuple[str, int]]:
        """The path and hidden depth of each child to enter, last first."""
        if self.ignored is None and ".gitignore" in folder.files:
            self.ignored = _ignored_folders(self.project)
        for name in sorted(folder.folders, reverse=True):
            path = f"{folder.path}/{name}" if folder.path else name
            if any(matches(glob, path) for glob in self.excluded):
                continue
            is_ignored = f"{path}/" in (self.ignored or ()) and _KIT_HOMES.isdisjoint(path.split("/"))
            is_wanted = name not in NEVER_ENTERED and not is_ignored
            is_open = (is_wanted and name[0] != ".") or _is_known(self.root + path)
            if (is_open and not folder.hidden_depth) or self.is_asked_for(path):
                yield path, 0
            elif is_wanted and folder.hidden_depth < _HIDDEN_DEPTH:
                yield path, folder.hidden_depth + 1


def _is_known(location: str) -> bool:
    """Whether it is a kit's or a client's folder, a feature or a memory tree: read even if it is ignored."""
    signs = (f"{location}/{MAP_FILE}", f"{location}/human-requests")
    return os.path.basename(location) in _KNOWN or any(map(os.path.exists, signs))


def _ignored_folders(project: Project) -> set[str]:
    """Those that .gitignore files name and git does not track, each with a final slash."""
    listing = ("ls-files", "-z", "--others", "--ignored", "--directory", "--exclude-per-directory=.gitignore")
    listed = git(project.root, *listing)
    if listed is None:  # this is no repository, so git is lent an empty one
        from tempfile import TemporaryDirectory

        with suppress(OSError), TemporaryDirectory() as empty:
            git(project.root, "init", "--quiet", "--bare", "--template=", empty)
            lent = (f"--git-dir={empty}", "--work-tree=.")
            listed = git(project.root, *lent, *listing, f"--exclude={shown('')}")
    return set((listed or "").split("\0"))
