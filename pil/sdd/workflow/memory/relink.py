"""Repairing every live link to files that move, and renewing the approvals that a repair would void."""

import os
import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

from sdd.changes.maps import edit_yaml
from sdd.checks.memory import forwards
from sdd.core.text import approval_digest, digest
from sdd.index.code.files import Files
from sdd.index.steps import SHORT_HASH
from sdd.read.hyperlinks import Link, key, links, repoint
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.formats import is_document
from sdd.workflow.memory.tree import ARCHIVE, COMPACTED, ORIGINAL, Tree, is_index

Targets = dict[str, Callable[[Link], str | None]]  # for each old path, where a link to it should go


class Repairs(NamedTuple):
    files: dict[str, int]  # how many links each file had repaired
    frozen: dict[str, str]  # old path: an archived file that links to it, and is never edited
    renewed: list[dict[str, str]]


def always(path: str) -> Callable[[Link], str]:
    return lambda _link: path


def repair(tree: Tree, targets: Targets) -> Repairs:
    targets = {key(path): target for path, target in targets.items()}
    names = {posixpath.basename(path).removesuffix(".rst") for path in targets}  # as :doc: writes it
    repairs = Repairs({}, {}, [])
    project_name = tree.project.root.name

    def new_target(link: Link) -> str | None:
        return targets[link.target](link) if link.target in targets else None

    for path in _documents(tree):
        text = tree.text(path)
        spelled = key(unquote(text)).replace("\\", "")
        if not any(name in spelled for name in names):
            continue
        affected = [link for link in links(text, path, project_name) if new_target(link)]
        if _is_frozen(tree, path):
            for link in affected:
                if not link.written.startswith("file:"):
                    repairs.frozen[link.target] = path
        elif affected:
            tree.write(path, repoint(text, path, new_target, project_name=project_name))
            if not _is_derived(tree, path):
                repairs.files[path] = len(affected)
                repairs.renewed.extend(renew(tree, path, text))
    return repairs


def _documents(tree: Tree) -> list[str]:
    """The documents that git knows of, and the sources that sdd reads even where git ignores them."""
    paths = Files(tree.index).known_to_git or tree.files(".")
    root = tree.project.root
    return [
        path
        for path in sorted({*paths, *tree.index.sources, *tree.files(tree.root), *tree.changed})
        if is_document(path)
        and f"/{ORIGINAL}/" not in f"/{path}"
        and (path in tree.changed or (os.path.isfile(root / path) and (root / path).resolve() == root / path))
    ]


def _is_derived(tree: Tree, path: str) -> bool:
    if is_index(path):
        return bool(tree.parts(path))
    return f"/{COMPACTED}/" in f"/{path}" or forwards(tree.text(path))


def _is_frozen(tree: Tree, path: str) -> bool:
    """Archived text is history. What sdd derived from it is not, so its links are kept working."""
    if _is_derived(tree, path):
        return False
    feature = tree.index.feature_at(path)
    return ARCHIVE in (tree.parts(path) or path.split("/")) or bool(feature and feature.archived)


def renew(tree: Tree, path: str, old: str) -> list[dict[str, str]]:
    """Carry the approval of a file's `old` text over to its text in the tree. Returns the ledger's rows."""
    source = tree.index.sources.get(path)
    if not source:
        return []
    new = tree.text(path)
    swaps = {
        hashed(old)[:length]: hashed(new)[:length]
        for hashed in (digest, approval_digest)
        for length in (None, SHORT_HASH)
    }
    map_path = f"{source.feature}/{MAP_FILE}"
    if source.feature and approval_digest(old)[:SHORT_HASH] in tree.text(map_path):
        tree.write(map_path, edit_yaml(tree.text(map_path), map_path, lambda data: _swap(data, swaps)))
    if source.state != "approved" and source.kind != "context":
        return []
    return [
        {"path": path, "stage": source.stage, "sha256": approval_digest(new), "was": approval_digest(old)}
    ]


def _swap(node: dict[str, Any], swaps: dict[str, str]) -> None:
    for name, value in node.items():
        if isinstance(value, dict):
            _swap(value, swaps)
        elif isinstance(value, str) and value in swaps:
            node[name] = swaps[value]
