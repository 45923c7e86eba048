"""Evidence that cites a file or a test which is not there. Nothing is run."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from sdd.core.errors import SddError
from sdd.core.git import git, git_line
from sdd.index.code.files import Files
from sdd.index.index import Index
from sdd.read.artifacts.proofs import Proof, evidence_in, proofs_in
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.formats import is_document
from sdd.read.model.source import Source


def check(index: Index, features: list[Feature], *, by_name: bool = True) -> Iterator[Finding]:
    """Another kit's reports are mostly history, so they are checked only by name."""
    for feature in features:
        if feature.archived or not (feature.is_own or by_name):
            continue
        for source in feature.of_kind("execution", "review"):
            stated = index.statements([each.path for each in feature.of_kind("prd", "spec")], ["criterion"])
            yield from _findings(index, source, {criterion.ref for criterion in stated if criterion.ref})
        if feature.is_quick:  # its criteria stand in the same file, and may name what is yet to be built
            for source in feature.of_kind("tasks"):
                yield from _findings(index, source, set())


def _findings(index: Index, source: Source, criteria: set[str]) -> Iterator[Finding]:
    for entry in evidence_in(source.path, index.project.read(source.path), criteria):
        for proof in not_found(index, source.path, entry.text):
            yield report("evidence-not-found", source.path, entry.line, name=str(proof))


def not_found(index: Index, path: str, text: str) -> list[Proof]:
    """What this text of the document at `path` cites in vain.

    A closed feature answers only for what was there when the document was last committed.
    """
    if index.project.config["rules"].get("evidence-not-found") == "off":  # the code may lie elsewhere
        return []
    missing = [proof for proof in proofs_in(text) if not _finder(index).finds(proof, path)]
    feature = index.feature_at(path)
    if missing and feature and (feature.of_kind("memory") or feature.is_quick or not feature.is_own):
        return [proof for proof in missing if not _was_there(index, proof, path)]
    return missing


class _Finder:
    def __init__(self, index: Index) -> None:
        self.root = index.project.root
        self.files = Files(index)

    def finds(self, proof: Proof, document: str) -> bool:
        if not proof.file:
            is_a_module = any(name.partition(".")[0] == proof.test for name in self._by_name)
            return is_a_module or any(self._holds(path, proof) for path in self._code)
        named = self._by_name.get(posixpath.basename(proof.file), [])
        if paths := [path for path in named if _is_called(path, proof.file)]:
            return not proof.test or any(self._holds(path, proof) for path in paths)
        beside = (proof.file, posixpath.join(posixpath.dirname(document), proof.file))
        if any(os.path.lexists(self.root / path) for path in beside):
            return True
        # What git ignores, such as a report that the tests write, is in no checkout.
        return git(self.root, "check-ignore", "--", proof.file) is not None

    def _holds(self, path: str, proof: Proof) -> bool:
        with suppress(SddError):
            text = self.files.text(path) or ""
            if proof.test not in text:
                return False
            return proof.filtered or bool(re.search(rf"(?<!\w){re.escape(proof.test)}(?!\w)", text))
        return bool(proof.file)  # nothing can be said against a named file that cannot be read

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files.all:
            paths[posixpath.basename(path)].append(path)
        return paths

    @cached_property
    def _code(self) -> list[str]:
        """Test files first, since a search ends at its first hit."""
        own = (path for path in self.files.all if self.files.is_own(path) and not is_document(path))
        return sorted(own, key=lambda path: "test" not in path.lower())


_finder = lru_cache(maxsize=1)(_Finder)


def _was_there(index: Index, proof: Proof, document: str) -> bool:
    """Whether the file or test existed at the document's last commit."""
    root, literal = index.project.root, f":(literal){document}"
    commit = git_line(root, "log", "-1", "--format=%H", "--", literal)
    if not commit:
        return False
    if proof.test:
        holders = git(root, "grep", "-z", "-l", "-w", "-F", "-e", proof.test, commit) or ""
        paths = [name.removeprefix(f"{commit}:") for name in holders.split("\0") if name]
    else:
        paths = (git(root, "ls-tree", "-z", "-r", "--name-only", commit) or "").split("\0")
    return any(_is_called(path, proof.file) if proof.file else not is_document(path) for path in paths)


def _is_called(path: str, written: str) -> bool:
    """People leave folders out: `store/error.rs` for `crates/store/src/error.rs`."""
    *folders, name = written.split("/")
    *above, real_name = path.split("/")
    rest = iter(above)
    return name == real_name and all(folder in rest for folder in folders)
