"""Which files a source governs: all, unless it is a nested rule, a rule with globs or a package's ADR."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain, takewhile

from sdd.core.globs import covers
from sdd.index.index import Index
from sdd.read.model.formats import SUFFIXES
from sdd.read.model.kits import homes
from sdd.read.model.record_names import ADR
from sdd.read.model.source import Source
from sdd.read.records.places import suggests_decisions

# Folders that hold documents about the folder above them. So does any whose name begins with a dot.
_DOCUMENT_FOLDERS = {"doc", "docs", "documentation", "memory", *homes()}
_NOT_CODE = (*SUFFIXES, ".txt", ".pdf", ".png", ".jpg", ".svg")
# These govern their own folder.
_FOLDER_RULES = ("/AGENTS.MD", "/AGENTS.OVERRIDE.MD", "/CLAUDE.MD", "/CLAUDE.LOCAL.MD", "/GEMINI.MD")
_EVERY_FILE = {"*", "**", "**/*", "**/**"}


class Scopes:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._scopes: dict[str, tuple[str, ...]] = {}
        self._named: dict[str, list[str]] = {}

    def of(self, path: str) -> tuple[str, ...]:
        """The globs of the files that a source governs, for `covers`; none if it is not limited."""
        if path not in self._scopes:
            self._scopes[path] = self._globs(self.index.sources[path])
        return self._scopes[path]

    def package(self, path: str) -> str:
        """The folder that an ADR is limited to; empty if it is the whole project's."""
        source = self.index.sources[path]
        if not source.traits.is_record or source.feature:
            return ""
        home = _home(source)
        return home if home in self._packages[source.origin] else ""

    def governs(self, path: str, files: Iterable[str]) -> bool:
        """Whether a source governs any of these files or folders."""
        globs = self.of(path)
        return not globs or any(covers(globs, file) for file in files)

    def overlap(self, one: str, other: str) -> bool:
        """Whether some file surely answers to both sources."""
        if self.of(one) and self.of(other):
            return self.governs(one, self._samples(other)) or self.governs(other, self._samples(one))
        limited, rest = (one, other) if self.of(one) else (other, one)
        feature = self.index.sources[rest].feature
        return not feature or self.governs(limited, self.files_of(feature))

    def is_inside(self, inner: str, outer: str) -> bool:
        """Whether one source governs only a part of what the other does."""
        if not self.of(inner) or self.of(inner) == self.of(outer):
            return False
        return all(self.governs(outer, [sample]) for sample in self._samples(inner))

    def files_of(self, feature_path: str) -> list[str]:
        """A feature's own folder, and the files that its documents name."""
        if feature_path not in self._named:
            feature = self.index.feature_at(feature_path)
            documents = [source.path for source in feature.sources] if feature else []
            named = [path for statement in self.index.statements(paths=documents) for path in statement.paths]
            self._named[feature_path] = [feature_path, *named]
        return self._named[feature_path]

    def _samples(self, path: str) -> list[str]:
        """A source's globs, to be tried as paths against those of another."""
        return [glob for glob in self.of(path) if not glob.startswith("!")]

    def _globs(self, source: Source) -> tuple[str, ...]:
        if source.traits.is_record:
            package = self.package(source.path)
            return (package,) if package else ()
        if source.feature or source.kind not in ("rules", "remembered"):
            return ()
        if source.loaded_by:
            return self._of_importers([path for path in source.loaded_by if path in self.index.sources])
        written = [link.target for link in self.index.links(source, "affects")]
        if not _EVERY_FILE.isdisjoint(written):
            written = [glob for glob in written if glob.startswith("!")]
        if source.kind == "remembered":
            return tuple(written)
        home = _home(source)
        globs = [_within(home, glob) for glob in written]
        if home and all(glob.startswith("!") for glob in globs):
            globs.append(home)
        return tuple(globs)

    def _of_importers(self, importers: list[str]) -> tuple[str, ...]:
        """An imported file holds wherever one of its importers does."""
        if len(importers) == 1:
            return self.of(importers[0])
        globs = list(map(self._samples, importers))
        return tuple(chain(*globs)) if all(globs) else ()

    @cached_property
    def _packages(self) -> dict[str, set[str]]:
        """The folders with ADRs of their own, by shared source. The project's are under ""."""
        records = defaultdict(list)
        for adr in self.index.adrs.all:
            if not adr.feature:
                records[adr.origin].append(adr)
        packages = defaultdict(set, {origin: _packages_among(adrs) for origin, adrs in records.items()})
        packages[""] = {folder for folder in packages[""] if not self._is_handbook(folder)}
        return packages

    def _is_handbook(self, folder: str) -> bool:
        """Whether it is a top folder with nothing but documents, which has no code of its own to govern."""
        if "/" in folder:
            return False
        for _, subfolders, names in os.walk(self.index.project.root / folder):
            subfolders[:] = [name for name in subfolders if not _holds_documents(name)]
            if any(not name.startswith(".") and not name.lower().endswith(_NOT_CODE) for name in names):
                return False
        return True


@lru_cache(maxsize=2)
def scopes_of(index: Index) -> Scopes:
    """The one that all callers share, so that each scope is worked out once."""
    return Scopes(index)


def _packages_among(records: list[Source]) -> set[str]:
    """A project's only ADRs are the project's, wherever they lie. Notes and RFCs elsewhere change nothing."""
    folders = set(map(_home, records))
    of_adrs = {_home(record) for record in records if record.prefix == ADR}
    if len(of_adrs) == 1:
        return folders - of_adrs - {""}
    return folders - {""} if len(folders) > 1 else set()


def _within(home: str, written: str) -> str:
    """A client's glob, from the project's root. To clients, one with no folder holds at any depth."""
    glob = written.removeprefix("!")
    glob = posixpath.join(home, glob.lstrip("/") if "/" in glob else f"**/{glob}")
    return f"!{glob}" if written.startswith("!") else glob


def _home(source: Source) -> str:
    """A shared copy is about the same folder as at its source."""
    if source.origin:
        return home_of(source.path.partition(f"shared/{source.origin}/")[2])
    return home_of(source.path)


def home_of(path: str) -> str:
    """The folder that a document is about: `packages/api` for `packages/api/docs/adr/0001.md`."""
    folder = path.rpartition("/")[0]
    if path.upper().endswith(_FOLDER_RULES):
        return "/".join(takewhile(lambda name: name[0] != ".", folder.split("/")))
    return _above_documents(folder)


@cache
def _above_documents(folder: str) -> str:
    above = "/".join(takewhile(lambda name: not _holds_documents(name), folder.split("/")))
    return "" if above == folder else above  # a series in a folder of any other name is the project's


def _holds_documents(folder: str) -> bool:
    return folder.startswith(".") or folder.lower() in _DOCUMENT_FOLDERS or suggests_decisions(folder)
