"""An `index.md` for each folder. Its table is a managed block, and people's text around it stays."""

import posixpath
import re
from collections.abc import Iterable

from sdd.changes.blocks import block_of, with_block, without_block
from sdd.core.escaping import markdown_cell
from sdd.core.text import natural_key
from sdd.read.hyperlinks import href
from sdd.read.memory_tree import FOLDERS
from sdd.workflow.memory.records import Entry, entry_for, record
from sdd.workflow.memory.tree import ARCHIVE, COMPACTED, INDEX, ORIGINAL, Tree, is_index, join, parent

BLOCK = "index"
# Git must not convert an original's line ends; and two branches that each add a row should merge.
ATTRIBUTES = (f"**/{ORIGINAL}/** -text -ident -working-tree-encoding", f"{INDEX} merge=union")
NEW_FOLDERS = (*(name for name in FOLDERS if name not in ("raw", "skills")), "raw/active", "raw/archive")


def create(tree: Tree) -> None:
    """The folders of the four layers. Each gets its index, since git keeps no empty folder."""
    for name in NEW_FOLDERS:
        _refresh(tree, join(tree.root, name), keep_empty=True)
    refresh(tree)


def refresh(tree: Tree, paths: Iterable[str] | None = None) -> None:
    """Update the indexes that list `paths`, or all of them."""
    below = [path for path in (tree.files(tree.root) if paths is None else paths) if tree.parts(path)]
    folders = {_listed_in(tree, path) for path in below}
    for folder in list(folders):
        while folder != tree.root:
            folder = parent(folder)
            if paths is None or tree.exists(_index_path(tree, folder)):
                folders.add(folder)
    for folder in sorted(folders, key=lambda name: (name == tree.root, -len(name), name)):  # deepest first
        name = "/".join(tree.parts(folder))
        _refresh(tree, folder, keep_empty=name in NEW_FOLDERS or ("/" not in name and name != ARCHIVE))
    tree.rewrite(join(tree.root, ".gitattributes"), _with_attributes)


def _with_attributes(text: str) -> str:
    missing = "".join(f"{line}\n" for line in ATTRIBUTES if line not in text.split("\n"))
    if missing and text and not text.endswith("\n"):
        text += "\n"
    return text + missing


def _listed_in(tree: Tree, path: str) -> str:
    """An archive has one index for all that lies in it."""
    parts = tree.parts(path)[:-1]
    return join(tree.root, *parts[: parts.index(ARCHIVE) + 1]) if ARCHIVE in parts else parent(path)


def _index_path(tree: Tree, folder: str) -> str:
    own = (path for path in tree.files(folder) if parent(path) == folder and is_index(path))
    return max(own, default=join(folder, INDEX))


def _refresh(tree: Tree, folder: str, *, keep_empty: bool) -> None:
    path = _index_path(tree, folder)
    files = sorted(
        (file for file in tree.files(folder) if file != path), key=lambda f: natural_key(f.lower())
    )
    if tree.is_archived(folder):
        rows, inner = _archived_rows(tree, folder, files, path), []
    else:
        rows = [_row(entry_for(tree, file), path) for file in files if parent(file) == folder]
        names = {file.removeprefix(f"{folder}/").split("/")[0] for file in files if parent(file) != folder}
        inner = [_folder_row(tree, join(folder, name), path) for name in sorted(names)]
    text = tree.text(path)
    heading = f"# {posixpath.basename(folder) if folder != '.' else tree.project.root.name}\n"
    # A line that someone typed inside the block is theirs too.
    typed = [line for line in (block_of(text, BLOCK, path) or "").split("\n") if line[:1] not in "|<"]
    if rows or inner or keep_empty or typed or without_block(text, BLOCK, path) not in ("", heading):
        table = tree.render("index", rows=rows, folders=inner)
        tree.write(path, with_block(text or heading, BLOCK, "\n".join([table, *typed]), path))
    elif tree.exists(path):
        tree.delete(path)


def _folder_row(tree: Tree, folder: str, path: str) -> dict[str, str]:
    listing = _index_path(tree, folder)
    parts = tree.parts(folder)
    return {
        "name": _cell(posixpath.basename(folder)),
        "link": href(listing if tree.exists(listing) else folder, path),
        "layer": ARCHIVE if ARCHIVE in parts else FOLDERS.get(parts[0], ""),
    }


def _archived_rows(tree: Tree, folder: str, files: list[str], path: str) -> list[dict[str, str]]:
    compacted = f"{join(parent(folder), COMPACTED)}/"
    kept = {file: found for file in files if file.startswith(compacted) and (found := record(tree, file))}
    originals = {found.original for found in kept.values()}
    rows = []
    for file in (file for file in files if file not in originals):
        row = _row(entry_for(tree, file), path)
        if file in kept:
            rows.append(row | {"original": href(kept[file].original, path)})
        else:
            rows.append(row | {"status": "archived" if file.startswith(compacted) else "legacy"})
    return rows


def _row(entry: Entry, path: str) -> dict[str, str]:
    cells = {name: _cell(value) for name, value in entry._asdict().items()}
    return cells | {
        "name": _cell(posixpath.basename(entry.path)),
        "link": href(entry.path, path),
        "original": "",
    }


def _cell(text: str) -> str:
    """Names stand inside a link's brackets, so they may hold none of their own."""
    return re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", markdown_cell(text))
