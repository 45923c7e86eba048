"""Repairing every live link to files that move, and renewing the approvals that a repair would void."""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from sdd.checks.memory import forwards
from sdd.core.text import approval_digest, digest, words
from sdd.index.code.files import Files
from sdd.index.features.steps import SHORT_HASH
from sdd.read.hyperlinks import Link, key, links, repoint
from sdd.read.model.feature import MAP_FILE
from sdd.read.model.formats import is_document
from sdd.workflow.memory.tree import ARCHIVE, COMPACTED, ORIGINAL, Tree, is_index, lies_in


class Repairs(NamedTuple):
    files: dict[str, int]  # how many links each file had repaired
    frozen: dict[str, str]  # old path: an archived file that links to it, and is never edited
    renewed: list[dict[str, str]]


def repair(tree: Tree, moves: dict[str, str], originals: dict[str, str] | None = None) -> Repairs:
    """Point links to each old path in `moves` at its new one.

    A link to a heading that the file has lost goes to the file's entry in `originals`.
    """
    moves = {key(old): new for old, new in moves.items()}
    originals = {key(old): new for old, new in (originals or {}).items()}
    names = {posixpath.basename(old).removesuffix(".rst") for old in moves | originals}  # as :doc: writes it
    repairs, project_name = Repairs({}, {}, []), tree.project.root.name

    def new_target(link: Link) -> str | None:
        if link.anchor and link.target in originals:
            headings = ("".join(words(heading.text)) for heading in tree.note(link.target).headings)
            if "".join(words(link.anchor)) not in headings:
                return originals[link.target]
        return moves.get(link.target)

    for path in _documents(tree):
        text = tree.text(path)
        spelled = key(unquote(text)).replace("\\", "")
        if not any(name in spelled for name in names):
            continue
        affected = list(filter(new_target, links(text, path, project_name)))
        # Archived text is history. What sdd derived from it is not, so its links are kept working.
        is_derived = (is_index(path) and tree.parts(path)) or lies_in(COMPACTED, path) or forwards(text)
        if _is_archived(tree, path) and not is_derived:
            repairs.frozen.update((each.target, path) for each in affected if each.written[:5] != "file:")
        elif affected:
            tree.write(path, repoint(text, path, new_target, project_name=project_name))
            if not is_derived:
                repairs.files[path] = len(affected)
                repairs.renewed.extend(renew(tree, path, text))
    return repairs


def _documents(tree: Tree) -> Iterator[str]:
    """The project's documents, and those that sdd reads even where git ignores them. No original is one."""
    for path in sorted(
        {*Files(tree.index).listed, *tree.index.sources, *tree.files(tree.root), *tree.changed}
    ):
        if is_document(path) and not lies_in(ORIGINAL, path):
            file = tree.project.root / path
            if path in tree.changed or (os.path.isfile(file) and file.resolve() == file):
                yield path


def _is_archived(tree: Tree, path: str) -> bool:
    feature = tree.index.feature_at(path)
    return ARCHIVE in (tree.parts(path) or path.split("/")) or bool(feature and feature.archived)


def renew(tree: Tree, path: str, old: str) -> list[dict[str, str]]:
    """Carry the approval of a file's `old` text over to its text in the tree. Returns the ledger's rows."""
    source, new = tree.index.sources.get(path), tree.text(path)
    if not source:
        return []
    was, now, map_path = approval_digest(old), approval_digest(new), f"{source.feature}/{MAP_FILE}"
    if source.feature and was[:SHORT_HASH] in (text := tree.text(map_path)):
        for before, after in ((was, now), (digest(old), digest(new))):
            text = text.replace(before, after).replace(before[:SHORT_HASH], after[:SHORT_HASH])
        tree.write(map_path, text)
    if source.state == "approved" or source.kind == "context":
        return [{"path": path, "stage": source.stage, "sha256": now, "was": was}]
    return []
