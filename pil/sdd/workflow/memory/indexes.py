"""An `index.md` for each folder. Its table is a managed block, and people's text around it stays."""

import posixpath
from collections.abc import Iterable

from sdd.changes.blocks import block_of, with_block, without_block
from sdd.core.errors import SddError
from sdd.core.text import natural_key
from sdd.read.hyperlinks import href
from sdd.read.memory_tree import FOLDERS
from sdd.workflow.memory.records import entry_for, record
from sdd.workflow.memory.tree import ARCHIVE, COMPACTED, INDEX, ORIGINAL, Tree, is_index, join, parent, within

BLOCK = "index"
KEEP_BYTES = f"**/{ORIGINAL}/** -text -ident -working-tree-encoding"  # for .gitattributes
NEW_FOLDERS = (*(name for name in FOLDERS if name not in ("raw", "skills")), "raw/active", "raw/archive")
_NOT_TYPED = ("|", "<", "=======", ">>>>>>>")  # sdd's own lines, and the marks that a merge leaves


def create(tree: Tree) -> None:
    """The folders of the four layers, each with its index."""
    _set_up(tree)
    for name in NEW_FOLDERS:
        _refresh(tree, join(tree.root, name))
    refresh(tree)


def refresh(tree: Tree, paths: Iterable[str] | None = None) -> None:
    """Update the indexes that list `paths`, or all of them."""
    _set_up(tree)
    below = [path for path in (tree.files(tree.root) if paths is None else paths) if tree.parts(path)]
    folders = {_listed_in(tree, path) for path in below}
    for folder in list(folders):
        while folder != tree.root:
            folder = parent(folder)
            if paths is None or tree.exists(_index_path(tree, folder)):
                folders.add(folder)
    for folder in sorted(folders, key=lambda name: (name == tree.root, -len(name), name)):  # deepest first
        _refresh(tree, folder)


def are_committed(tree: Tree) -> bool:
    """Whether the tree has indexes that its .gitignore does not name."""
    is_ignored = INDEX in tree.text(join(tree.root, ".gitignore")).split("\n")
    return not is_ignored and any(map(is_index, tree.files(tree.root)))


def _set_up(tree: Tree) -> None:
    """Git ignores the indexes of a new tree: they are derived, and every branch would change them."""
    others = (s for s in tree.index.sources.values() if within(s.path, tree.root) and s.kind != "remembered")
    if tree.root not in tree.index.memory_roots and (other := next(others, None)):
        message = f"{other.path} would lose its authority if {tree.root}/ became a memory tree"
        raise SddError("folder_in_use", message, "Set paths.memory in sdd.config.yaml to another folder.")
    if not are_committed(tree):
        _add_line(tree, join(tree.root, ".gitignore"), INDEX)
    _add_line(tree, join(tree.root, ".gitattributes"), KEEP_BYTES)


def _add_line(tree: Tree, path: str, line: str) -> None:
    lines = tree.text(path).splitlines()
    if line not in lines:
        tree.write(path, "\n".join([*lines, line, ""]))


def _listed_in(tree: Tree, path: str) -> str:
    """An archive has one index for all that lies in it."""
    parts = tree.parts(path)[:-1]
    return join(tree.root, *parts[: parts.index(ARCHIVE) + 1]) if ARCHIVE in parts else parent(path)


def _index_path(tree: Tree, folder: str) -> str:
    own = (path for path in tree.files(folder) if parent(path) == folder and is_index(path))
    return max(own, default=join(folder, INDEX))


def _refresh(tree: Tree, folder: str) -> None:
    """An index that lists nothing and holds nobody's text goes, unless its folder is one of a layer."""
    path = _index_path(tree, folder)
    files = sorted(set(tree.files(folder)) - {path}, key=lambda file: (natural_key(file.lower()), file))
    if tree.is_archived(folder):
        rows, inner = _archived_rows(tree, folder, files, path), []
    else:
        rows = [_row(tree, file, path) for file in files if parent(file) == folder]
        names = {file.removeprefix(f"{folder}/").split("/")[0] for file in files if parent(file) != folder}
        inner = [_folder_row(tree, join(folder, name), path) for name in sorted(names)]
    text, heading = tree.text(path), f"# {tree.project.path(folder).name}\n"
    inside = (block_of(text, BLOCK, path) or "").split("\n")
    typed = [line for line in inside if line and not line.startswith(_NOT_TYPED)]
    has_own_text = typed or without_block(text, BLOCK, path) not in ("", heading)
    name = "/".join(tree.parts(folder))
    if files or has_own_text or name in (".", *FOLDERS, *NEW_FOLDERS):
        table = tree.render("index", rows=rows, folders=inner, committed=are_committed(tree))
        tree.write(path, with_block(text or heading, BLOCK, "\n".join([table, *typed]), path))
    elif tree.exists(path):
        tree.delete(path)


def _folder_row(tree: Tree, folder: str, path: str) -> dict[str, str]:
    listing, parts = _index_path(tree, folder), tree.parts(folder)
    return {
        "name": parts[-1],
        "link": href(listing if tree.exists(listing) else folder, path),
        "layer": ARCHIVE if ARCHIVE in parts else FOLDERS.get(parts[0], ""),
    }


def _archived_rows(tree: Tree, folder: str, files: list[str], path: str) -> list[dict[str, str]]:
    """A synthesis and its original share one row."""
    compacted = f"{join(parent(folder), COMPACTED)}/"
    kept = {file: found for file in files if file.startswith(compacted) and (found := record(tree, file))}
    originals = {found.original for found in kept.values()}
    rows = []
    for file in files:
        if file in kept:
            rows.append(_row(tree, file, path) | {"original": href(kept[file].original, path)})
        elif file not in originals:
            status = "archived" if file.startswith(compacted) else "legacy"
            rows.append(_row(tree, file, path) | {"status": status})
    return rows


def _row(tree: Tree, file: str, path: str) -> dict[str, str]:
    place = {"name": posixpath.basename(file), "link": href(file, path), "original": ""}
    return entry_for(tree, file)._asdict() | place
