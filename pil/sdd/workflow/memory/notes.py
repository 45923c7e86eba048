"""Adding a note, with its provenance and without what it should not hold."""

import json
from collections import Counter
from datetime import date
from typing import NamedTuple

from sdd.changes.proposals import commit
from sdd.core.errors import SddError
from sdd.core.text import digest, one_line, slugify
from sdd.read.document import Document, parse
from sdd.read.hyperlinks import href
from sdd.read.memory_tree import FOLDERS
from sdd.workflow.memory import indexes
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.records import clean
from sdd.workflow.memory.selection import with_id
from sdd.workflow.memory.tree import Tree, join, quoted

# A note never starts as approved: that is for a human to say.
STATES = {"raw": "unconfirmed", "episodic": "recorded", "semantic": "draft", "procedural": "draft"}
DEFAULT_FOLDERS = {"raw": "raw", "episodic": "sessions", "semantic": "decisions", "procedural": "process"}


class Note(NamedTuple):
    id: str
    path: str
    layer: str
    status: str
    removed: dict[str, int]  # how many credentials and pieces of personal data of each kind
    unlinked: list[str]  # the request or batch, if no active document has that ID


def add(tree: Tree, text: str, folder: str, fields: dict[str, str]) -> Note:
    """`fields` holds title, origin, request and batch; any may be empty."""
    folder = folder_named(tree, folder)
    layer, removed = FOLDERS[folder], Counter[str]()

    def scrubbed(value: str) -> str:
        value, found = scrub(value)
        removed.update(found)
        return value

    body = scrubbed(text).strip()
    if not body:
        raise SddError("empty_note", "The note is empty", "Give its text, --file FILE, or - to read stdin.")
    fields = {name: one_line(scrubbed(value)) for name, value in fields.items()}
    document = parse(body)
    body = document.body.strip()
    opening = next((block.text for block in document.blocks if block.text), body)
    title = fields.pop("title") or clean(document.title or opening, 80)
    today = date.today()
    # From the content, not from a counter, so that notes added on two branches never share an ID.
    mark = digest(json.dumps([folder, title, body, fields]))[:6]
    name = "-".join(filter(None, (today.isoformat(), slugify(title)[:40].strip("-"), mark)))
    path = join(tree.root, "raw/active" if layer == "raw" else folder, f"{name}.md")
    front = {
        "id": f"N-{today:%Y%m%d}-{mark}",
        "title": title,
        "date": today.isoformat(),
        "status": STATES[layer],
    }
    ties = {fields[tie]: with_id(tree, fields[tie]) for tie in ("request", "batch") if fields[tie]}
    if not tree.exists(path):
        if not tree.index.memory_roots:
            indexes.create(tree)
        note = tree.render(
            "note",
            front=quoted(_frontmatter(front, fields, document)),
            title="" if body.startswith("# ") else title,
            body=body,
            ties={id: href(found[0], path) for id, found in ties.items() if found},
        )
        tree.write(path, note)
        indexes.refresh(tree, [path])
        commit(tree.project, tree.edits)
    return Note(front["id"], path, layer, STATES[layer], dict(removed), [id for id in ties if not ties[id]])


def _frontmatter(ours: dict[str, str], fields: dict[str, str], note: Document) -> dict[str, object]:
    """What sdd sets, then the fields that were given, then the rest of the note's own frontmatter."""
    front: dict[str, object] = {**ours, **{name: value for name, value in fields.items() if value}}
    for name, value in note.front.items():
        if name.isidentifier() and name != "state":
            front.setdefault(name, value)
    return front


def folder_named(tree: Tree, typed: str) -> str:
    """One of the tree's folders, from its name, its path or its layer."""
    name = typed.strip().lower().replace("\\", "/").removeprefix(f"{tree.root}/".lower()).split("/")[0]
    if (name := DEFAULT_FOLDERS.get(name, name)) not in FOLDERS:
        raise SddError(
            "unknown_folder", f"Memory has no folder {typed!r}", f"Use one of: {', '.join(FOLDERS)}."
        )
    return name
