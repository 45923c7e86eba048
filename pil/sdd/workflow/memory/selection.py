"""What `memory archive` takes: a file, a folder, a feature, a request's ID, or what is past its window."""

import os

from sdd.checks.memory import folders, forwards, is_execution, is_standing
from sdd.core.errors import SddError
from sdd.read.hyperlinks import unlinked
from sdd.read.memory_tree import FOLDERS
from sdd.read.model.ids import id_key
from sdd.workflow.memory.records import id_of
from sdd.workflow.memory.tree import COMPACTED, ORIGINAL, Tree, is_index, is_markdown, join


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
    if real.is_dir() and tree.parts(path) and path != tree.root:
        _refuse_archived(tree, path, migrate)
        return _of_folder(tree, path)
    feature = next((f for f in tree.index.features if path == f.path or typed == f.slug), None)
    if feature:  # its artifacts stay where its kit expects them
        return _tied_to(tree, {id_key(feature.slug), id_key(feature.path)}, ("raw",))
    if real.is_dir():
        message = f"{typed} is neither a feature nor a folder inside the memory tree"
        hint = f"Give a file, a request's ID, or a folder such as {join(tree.root, 'sessions')}."
        raise SddError("not_a_front", message, hint)
    return _of_id(tree, typed)


def _of_folder(tree: Tree, folder: str) -> list[str]:
    """Its files, and the raw notes that belong to it or to one of them."""
    inside = [file for file in _items(tree, folder) if tree.is_archived(file) == tree.is_archived(folder)]
    ids = {id_key(id_of(tree, file)) for file in inside if not tree.is_archived(file)}
    ids.add(id_key(tree.project.path(folder).name))
    return sorted({*inside, *_tied_to(tree, ids, ("raw",))})


def _of_id(tree: Tree, id: str) -> list[str]:
    """The document with this ID, those that belong to it, and their raw notes."""
    tied = _tied_to(tree, {id_key(id)}, ("raw", "episodic"))
    batches = {id_key(id_of(tree, file)) for file in tied}
    if found := sorted({*with_id(tree, id), *tied, *_tied_to(tree, batches, ("raw",))}):
        return found
    message = f"{id} is not a file, a folder or an ID in active memory"
    hint = f"Look for it in {join(tree.root, 'index.md')}, which `sdd memory index` writes."
    raise SddError("not_found", message, hint)


def with_id(tree: Tree, id: str) -> list[str]:
    active = (path for path in _items(tree, tree.root) if not tree.is_archived(path))
    return [path for path in active if id_key(id_of(tree, path)) == id_key(id)]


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
    return any(f"/{folder}/" in f"/{path}/" for folder in (ORIGINAL, COMPACTED))


def _items(tree: Tree, folder: str) -> list[str]:
    files = tree.files(folder)
    return [path for path in files if not (is_standing(path) or _is_dual(path) or forwards(tree.text(path)))]


def _tied_to(tree: Tree, ids: set[str], layers: tuple[str, ...]) -> list[str]:
    """Active files of these layers that belong to one of `ids`."""
    active = (path for path in _items(tree, tree.root) if not tree.is_archived(path))
    layered = (path for path in active if FOLDERS.get(tree.parts(path)[0]) in layers)
    return [path for path in layered if ids & ties_of(tree, path, tree.head(path).ties)]


def ties_of(tree: Tree, path: str, ties: list[str]) -> set[str]:
    """The IDs of the requests and batches that a document names, and of the folders that it lies in."""
    named = (unlinked(value).strip("`* ").removesuffix(".md") for value in ties)
    inner = (name for name in tree.parts(path)[1:-1] if name != "active")
    return set(map(id_key, (*named, *inner))) - {""}
