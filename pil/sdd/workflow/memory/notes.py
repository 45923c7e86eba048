"""Adding a note, with its provenance and without what it should not hold."""

import json
from datetime import date
from typing import Any

from sdd.changes.proposals import commit
from sdd.core.errors import SddError
from sdd.core.text import digest, one_line, slugify
from sdd.read.artifacts.notes import read_note
from sdd.read.hyperlinks import href
from sdd.read.model.ids import id_key
from sdd.read.project.memory_tree import FOLDERS
from sdd.workflow.memory import indexes
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.selection import active_items
from sdd.workflow.memory.tree import Tree, clean, join, quoted

# A note never starts as approved: that is for a human to say.
STATES = {"raw": "unconfirmed", "episodic": "recorded", "semantic": "draft", "procedural": "draft"}
DEFAULT_FOLDERS = {"raw": "raw", "episodic": "sessions", "semantic": "decisions", "procedural": "process"}


def add(tree: Tree, text: str, folder: str, fields: dict[str, str]) -> dict[str, Any]:
    """Write the note, and return what `--json` says of it. `fields` has title, origin, request and batch."""
    folder = folder_named(tree, folder)
    layer, today = FOLDERS[folder], date.today()
    text, removed = scrub(text)
    for name, value in fields.items():
        fields[name], found = scrub(one_line(value))
        removed += found
    note = read_note(text.strip())
    if not (body := note.body.strip()):
        raise SddError("empty_note", "The note is empty", "Give its text, --file FILE, or - to read stdin.")
    title = fields.pop("title") or clean(note.title or note.summary or body, 80)
    # From the content, not from a counter, so that notes added on two branches never share an ID.
    mark = digest(json.dumps([folder, title, body, fields]))[:6]
    id = f"N-{today:%Y%m%d}-{mark}"
    name = "-".join(filter(None, (today.isoformat(), slugify(title)[:40].strip("-"), mark)))
    path = join(tree.root, "raw/active" if layer == "raw" else folder, f"{name}.md")
    # The note's own frontmatter is kept a level down, where no key such as `always` gives it authority.
    kept = {key: value for key, value in note.front.items() if key not in ("status", "summary")}
    front = {"id": id, "title": title, "date": today.isoformat(), "status": STATES[layer], **fields}
    more = {"summary": note.front.get("summary"), "metadata": kept}
    ids = list(filter(None, (fields["request"], fields["batch"])))
    ties = {id: href(each.path, path) for id in ids for each in active_items(tree) if each.id == id_key(id)}
    if not tree.exists(path):
        tree.write(path, tree.render("note", front=quoted(front | more), title=title, body=body, ties=ties))
        if not indexes.are_committed(tree):  # else two branches that each add a note would edit one file
            indexes.refresh(tree, [path])
        commit(tree.project, tree.edits)
    added = {"id": id, "path": path, "layer": layer, "status": STATES[layer]}
    return added | {"removed": dict(removed), "unlinked": sorted(set(ids) - set(ties))}


def folder_named(tree: Tree, typed: str) -> str:
    """One of the tree's folders, from its name, its path or its layer."""
    name = typed.removeprefix(f"{tree.root}/").lower().split("/")[0]
    if (name := DEFAULT_FOLDERS.get(name, name)) not in FOLDERS:
        hint = f"Use one of: {', '.join(FOLDERS)}. For a rule, use `sdd remember`."
        raise SddError("unknown_folder", f"Memory has no folder {typed!r} for notes", hint)
    return name
