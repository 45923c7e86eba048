"""What `memory archive` takes: a file, a folder, a feature, a request's ID, or what is past its window."""

import os
from typing import NamedTuple

from sdd.checks.memory import folders, forwards, is_execution, is_standing
from sdd.core.errors import SddError
from sdd.read.hyperlinks import unlinked
from sdd.read.model.ids import id_key
from sdd.read.project.memory_tree import FOLDERS
from sdd.workflow.memory.tree import COMPACTED, ORIGINAL, Tree, is_index, is_markdown, lies_in


class Item(NamedTuple):
    path: str
    id: str  # this and the ties as `id_key` gives them
    layer: str | None
    ties: set[str]  # the requests and batches that it names, and the folders that it lies in


def item(tree: Tree, path: str, id: str, ties: list[str]) -> Item:
    parts = tree.parts(path)
    named = [unlinked(value).strip("`* ").removesuffix(".md") for value in ties]
    keys = set(map(id_key, named + parts[1:-1])) - {"", id_key("active")}
    return Item(path, id_key(id), FOLDERS.get("".join(parts[:1])), keys)


def active_items(tree: Tree) -> list[Item]:
    paths = (path for path in _notes(tree, tree.root) if not tree.is_archived(path))
    return [item(tree, path, tree.id_of(path), tree.head(path).ties) for path in paths]


def under_id(items: list[Item], id: str) -> list[str]:
    """The document with this ID, the episodes that name it, and the raw notes that name any of those."""
    id = id_key(id)
    found = [each for each in items if each.id == id or (each.layer == "episodic" and id in each.ties)]
    return _with_raw_notes(items, found, id)


def _with_raw_notes(items: list[Item], chosen: list[Item], *names: str) -> list[str]:
    """The paths of `chosen`, and of the raw notes that belong to one of them or to one of `names`."""
    ids = {*map(id_key, names), *(each.id for each in chosen)}
    raw = [each for each in items if each.layer == "raw" and ids & each.ties]
    return sorted({each.path for each in chosen + raw})


def past_the_window(tree: Tree) -> list[str]:
    """Semantic memory and runbooks stay in force however old they are, so only a person picks those."""
    excess = (item for folder in folders(tree.index) if tree.parts(folder.path) for item in folder.excess)
    return [item.path for item in excess if is_execution(item)]


def files_named(tree: Tree, typed: str, migrate: bool) -> list[str]:
    path = tree.project.relative(typed)
    real = tree.project.path(path)
    if os.path.islink(tree.project.cwd / typed):
        raise SddError("is_link", f"{typed} is a link to {path}", "Give the path of the file itself.")
    if (source := tree.index.sources.get(path)) and source.stage:
        hint = "Give the feature's folder to archive its raw notes."
        raise SddError("not_memory", f"{path} is a feature's artifact, which stays with its feature", hint)
    if real.is_file():
        return [require_note(tree, path, migrate)]
    if real.is_dir() and tree.is_archived(path):
        _refuse_archived(tree, path, migrate)
        return _notes(tree, path)
    items = active_items(tree)
    if real.is_dir() and tree.parts(path) and path != tree.root:
        return _with_raw_notes(items, [each for each in items if each.path.startswith(f"{path}/")], real.name)
    for feature in tree.index.features:
        if path == feature.path or typed == feature.slug:  # its artifacts stay where its kit expects them
            return _with_raw_notes(items, [], feature.slug, feature.path)
    if found := under_id(items, typed):
        return found
    message = f"{typed} is no file or feature, and no folder or ID inside {tree.root}/"
    raise SddError("not_found", message, "The indexes that `sdd memory index` writes list the IDs.")


def require_note(tree: Tree, path: str, migrate: bool = False) -> str:
    """`path`, if it is a file that may be archived or distilled."""
    if not tree.project.path(path).is_file():
        raise SddError("not_found", f"There is no file {path}", "Give the path of a file in the memory tree.")
    _refuse_archived(tree, path, migrate)
    source = tree.index.sources.get(path)
    if source and source.kind == "remembered":
        raise SddError("not_memory", f"{path} is a rule, not a note", "Retire it with `sdd forget`.")
    if tree.parts(path):
        memory = not (is_index(path) or tree.parts(path)[-1].startswith(".") or forwards(tree.text(path)))
    else:
        memory = is_markdown(path) and (not source or source.kind in ("note", "raw", "memory"))
    if not memory:
        message = f"{path} is not a memory note: sdd or another tool reads it where it lies"
        hint = "Give a note, a request, a report or another document of the memory tree."
        raise SddError("not_memory", message, hint)
    return path


def _refuse_archived(tree: Tree, path: str, migrate: bool) -> None:
    if _is_dual(path):
        raise SddError("archived", f"{path} is already archived", "`sdd memory restore` brings it back.")
    if tree.is_archived(path) and not migrate:
        message = f"{path} is a legacy archive, which stays where it is"
        hint = "`sdd memory index` lists it. To move it to archive/original/ with syntheses, add --migrate."
        raise SddError("legacy_archive", message, hint)


def _is_dual(path: str) -> bool:
    return lies_in(ORIGINAL, path) or lies_in(COMPACTED, path)


def _notes(tree: Tree, folder: str) -> list[str]:
    files = tree.files(folder)
    return [path for path in files if not (is_standing(path) or _is_dual(path) or forwards(tree.text(path)))]
