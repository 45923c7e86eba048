"""Which files a source governs: all, unless it is a nested rule, a rule with globs or a package's ADR."""

import posixpath
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from sdd.core.globs import matches
from sdd.index.index import Index
from sdd.read.kits import homes
from sdd.read.model.record_names import ADR
from sdd.read.model.source import Source
from sdd.read.records.places import suggests_decisions

# Folders that hold documents about the folder above them. So does any whose name begins with a dot.
_DOCUMENT_FOLDERS = {"doc", "docs", "documentation", "memory", *homes()}
_FOLDER_RULES = ("/AGENTS.MD", "/CLAUDE.MD", "/GEMINI.MD")  # these govern the folder that they lie in
_WILD = frozenset("*?[")


class Scopes:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._scopes: dict[str, tuple[str, ...]] = {}
        self._named: dict[str, list[str]] = {}

    def of(self, path: str) -> tuple[str, ...]:
        """The globs of the files that a source governs; none if it is not limited."""
        if path not in self._scopes:
            self._scopes[path] = self._globs(self.index.sources[path])
        return self._scopes[path]

    def governs(self, path: str, files: Iterable[str]) -> bool:
        """Whether a source governs any of these files or folders."""
        globs = self.of(path)
        return not globs or any(matches(glob, file) for file in files for glob in globs)

    def overlap(self, one: str, other: str) -> bool:
        """Whether some file surely answers to both sources."""
        if self.of(one) and self.of(other):
            return any(_meet(first, second) for first in self.of(one) for second in self.of(other))
        limited, rest = (one, other) if self.of(one) else (other, one)
        feature = self.index.sources[rest].feature
        return not self.of(limited) or not feature or self.governs(limited, self.files_of(feature))

    def is_inside(self, inner: str, outer: str) -> bool:
        """Whether one source governs only a part of what the other does."""
        globs = self.of(inner)
        return bool(globs) and globs != self.of(outer) and all(self.governs(outer, [glob]) for glob in globs)

    def files_of(self, feature_path: str) -> list[str]:
        """A feature's own folder, and the files that its documents name."""
        if feature_path not in self._named:
            feature = self.index.feature_at(feature_path)
            statements = (
                self.index.statements(paths=[each.path for each in feature.sources]) if feature else []
            )
            named = [path for statement in statements for path in statement.paths]
            self._named[feature_path] = [feature_path, *named]
        return self._named[feature_path]

    def _globs(self, source: Source) -> tuple[str, ...]:
        if source.feature or source.kind not in ("rules", "adr"):
            return ()
        home = "" if source.origin else home_of(source.path)
        if source.kind == "adr":
            return (home,) if home in self._packages else ()
        # A glob with no folder, such as `*.py`, holds at any depth.
        written = [link.target for link in self.index.links(source, "affects")]
        globs = [glob if "/" in glob else f"**/{glob}" for glob in written]
        if globs and not {"**/*", "**/**"}.intersection(globs):
            return tuple(posixpath.join(home, glob.lstrip("/")) for glob in globs)
        return (home,) if home else ()

    @cached_property
    def _packages(self) -> set[str]:
        """The folders with ADRs of their own. A project's only ADRs are the project's, wherever they lie."""
        records = [adr for adr in self.index.adrs.all if not adr.feature and not adr.origin]
        homes = {home_of(record.path) for record in records}
        # Notes and RFCs elsewhere do not make the one ADR folder a package's.
        of_adrs = {home_of(record.path) for record in records if record.prefix == ADR}
        if len(of_adrs) == 1:
            return homes - of_adrs - {""}
        return homes - {""} if len(homes) > 1 else set()


def home_of(path: str) -> str:
    """The folder that a document is about: `packages/api` for `packages/api/docs/adr/0001.md`."""
    folders = path.split("/")[:-1]
    if path.upper().endswith(_FOLDER_RULES):
        return "/".join(takewhile(lambda name: name[0] != ".", folders))
    above = list(takewhile(lambda name: not _holds_documents(name), folders))
    return (
        "/".join(above) if above != folders else ""
    )  # a series in a folder of any other name is the project's


def _holds_documents(folder: str) -> bool:
    return folder.startswith(".") or folder.lower() in _DOCUMENT_FOLDERS or suggests_decisions(folder)


def _meet(one: str, other: str) -> bool:
    """Whether two globs share a file: one covers the other, or is a folder where the other looks."""
    if matches(one, other) or matches(other, one):
        return True
    return any(
        _WILD.isdisjoint(folder) and glob.startswith("**/") for folder, glob in ((one, other), (other, one))
    )
