"""An `index.md` for each folder. Its table is a managed block, and people's text around it stays."""

import posixpath
from collections.abc import Iterable

from sdd.changes.blocks import block_of, with_block, without_block
from sdd.core.errors import SddError
from sdd.core.text import natural_key
from sdd.read.hyperlinks import href
from sdd.read.project.memory_tree import FOLDERS
from sdd.workflow.memory.tree import ARCHIVE, INDEX, ORIGINAL, Tree, is_index, join, parent, within

BLOCK = "index"
KEEP_BYTES = f"**/{ORIGINAL}/** -text -ident -working-tree-encoding"  # for .gitattributes
NEW_FOLDERS = (*(name for name in FOLDERS if name not in ("raw", "skills")), "raw/active", "raw/archive")
_NOT_TYPED = ("|", "<", "=======", ">>>>>>>")  # sdd's own lines, and the marks that a merge leaves


def refresh(tree: Tree, paths: Iterable[str]) -> None:
    """Update the index of each folder above `paths`. An archive has one index for all that lies in it."""
    _set_up(tree)
    folders = {tree.root}
    for path in paths:
        folder = tree.root
        for name in tree.parts(path)[:-1]:
            folders.add(folder := join(folder, name))
            if name == ARCHIVE:
                break
    committed = are_committed(tree)
    for folder in sorted(folders, key=lambda folder: (len(folder), folder), reverse=True):  # inner ones first
        _refresh(tree, folder, committed)


def are_committed(tree: Tree) -> bool:
    """Whether the tree has indexes that its .gitignore does not name."""
    is_ignored = INDEX in tree.text(join(tree.root, ".gitignore")).split("\n")
    return not is_ignored and any(map(is_index, tree.files(tree.root)))


def _set_up(tree: Tree) -> None:
    """Git ignores the indexes of a new tree: they are derived, and every branch would change them."""
    if tree.root not in tree.index.memory_roots:
        for other in tree.index.sources.values():
            if within(other.path, tree.root) and other.kind != "remembered":
                message = f"{other.path} would lose its authority if {tree.root}/ became a memory tree"
                raise SddError(
                    "folder_in_use", message, "Set paths.memory in sdd.config.yaml to another folder."
                )
    _add_line(tree, ".gitattributes", KEEP_BYTES)
    if are_committed(tree):  # a merge keeps both sides' rows, which the next refresh puts right
        _add_line(tree, ".gitattributes", f"{INDEX} merge=union")
    else:
        _add_line(tree, ".gitignore", INDEX)


def _add_line(tree: Tree, name: str, line: str) -> None:
    lines = tree.text(path := join(tree.root, name)).splitlines()
    if line not in lines:
        tree.write(path, "\n".join([*lines, line, ""]))


def _index_path(tree: Tree, folder: str) -> str:
    own = (path for path in tree.files(folder) if parent(path) == folder and is_index(path))
    return max(own, default=join(folder, INDEX))


def _refresh(tree: Tree, folder: str, committed: bool) -> None:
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
    is_layer = "/".join(tree.parts(folder)) in (".", *FOLDERS, *NEW_FOLDERS)
    if files or is_layer or typed or without_block(text, BLOCK, path) not in ("", heading):
        table = tree.render("index", rows=rows, folders=inner, committed=committed)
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
    original_of = {record.synthesis: record.original for record in tree.records(folder)}
    originals, rows = set(original_of.values()), []
    for file in files:
        if file in original_of:
            rows.append(_row(tree, file, path) | {"original": href(original_of[file], path)})
        elif file not in originals:
            rows.append(_row(tree, file, path) | {"status": "legacy"})
    return rows


def _row(tree: Tree, file: str, path: str) -> dict[str, str]:
    place = {"name": posixpath.basename(file), "link": href(file, path), "original": ""}
    return tree.entry(file)._asdict() | place
