"""Dual archiving: the original's bytes and a synthesis, with indexes and links kept right."""

import posixpath
from collections.abc import Callable
from datetime import date
from itertools import count

from sdd.changes.edits import hash_of
from sdd.changes.proposals import Proposal, propose
from sdd.checks.memory import is_execution, limits, oversize
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.redact import redact
from sdd.core.text import digest, words
from sdd.read.hyperlinks import Link, href, key, relative, repoint
from sdd.read.notes import read_note
from sdd.workflow.memory import indexes
from sdd.workflow.memory.excerpts import Room, both_ends, opening_end
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.records import Record, clean, entry_for, records
from sdd.workflow.memory.relink import Repairs, Targets, always, repair
from sdd.workflow.memory.tree import COMPACTED, ORIGINAL, Tree, is_markdown, join, parent, quoted

# The bytes of opening lines in a synthesis: at most, and at least if the original has them.
LONGEST_OPENING, SHORTEST_OPENING = 1500, 300
RECORD_BYTES = 1000  # about what a synthesis spends on its frontmatter, provenance and gaps


def archive(tree: Tree, paths: list[str], summary: str | None = None) -> Proposal | None:
    if not paths:
        return None
    if summary is not None and len(paths) > 1:
        message = f"--summary is the synthesis of one file, and this would archive {len(paths)}"
        raise SddError("one_summary", message, "Archive that file first with its summary, then the rest.")
    earlier = records(tree)
    made = [_preserve(tree, path, summary, earlier) for path in paths]
    targets: Targets = {record.source: _into_archive(record) for record in made}
    for record in made:  # a link to a folder that this empties
        if len(tree.parts(parent(record.source))) > 1 and not tree.files(parent(record.source)):
            targets[parent(record.source)] = always(parent(record.synthesis))
    repairs = repair(tree, targets)
    # An archived file links to these and may not be edited, so their paths must still lead on.
    forwarded = [each for each in made if key(each.source) in repairs.frozen and is_markdown(each.source)]
    for record in forwarded:
        title = entry_for(tree, record.synthesis).title
        tree.write(record.source, tree.render("moved", title=title, **_links(record, record.source)))
    return conclude(tree, "archive", made, repairs, forwarded=[record.source for record in forwarded])


def distill(tree: Tree, path: str, summary: str | None = None) -> Proposal | None:
    """Shrink a file that is over a limit, where it lies. A healthy one is left alone."""
    source, limit = tree.index.sources.get(path), limits(tree.project.config)
    note, saved = tree.note(path), tree.content(path) or b""
    if not (oversize(source, tree.project.config) if source else len(note.text.encode()) >= limit.alert):
        return None
    most_lines = limit.lines if not source or is_execution(source) else limit.alert
    if summary is None:  # three parts fill half of each limit, so that there is room to write again
        body = both_ends(note, Room(limit.alert // 6, most_lines // 6))
    else:  # the file keeps its ID, state and date
        short = read_note(scrub(summary)[0])
        body = (short.head or note.head) + short.body
    record = _preserve(tree, path, summary, records(tree), distilled=True)
    text = tree.render("distilled", body=body.rstrip(), **_links(record, path))
    size, lines = len(text.encode()), text.count("\n")
    if size >= limit.alert or lines >= most_lines:
        message = f"The shorter {path} would have {size / 1024:.1f} KB and {lines} lines"
        hint = f"Give --summary a file well under {limit.alert // 1024} KB and {limit.lines} lines."
        raise SddError("still_too_large", message, hint)
    tree.write(path, text, model=saved)
    remaining = {"".join(words(heading.text)) for heading in tree.note(path).headings}

    def to_proof(link: Link) -> str | None:
        return record.original if link.anchor and "".join(words(link.anchor)) not in remaining else None

    repairs = repair(tree, {path: to_proof})
    sealed = f'left: "{digest(tree.text(path))}"'
    tree.write(record.synthesis, tree.text(record.synthesis).replace('left: ""', sealed, 1))
    return conclude(tree, "distill", [record], repairs, size=len(tree.content(path) or b""), was=len(saved))


def conclude(tree: Tree, kind: str, made: list[Record], repairs: Repairs, **facts: object) -> Proposal | None:
    """Update the indexes, and put all that the tree has gathered into one proposal."""
    indexes.refresh(tree, [path for path in tree.changed if path not in repairs.files])
    originals = [record.original for record in made if tree.exists(record.original)]
    summary = tree.render(
        "summary",
        kind=kind,
        records=made,
        repairs=repairs,
        ignored=bool(originals and git(tree.project.root, "check-ignore", "--", originals[0])),
        secrets=[path for path in originals if redact(tree.text(path)) != tree.text(path)],
        facts=facts,
    )
    return propose(tree.project, kind, summary, tree.edits, {"renewed": repairs.renewed})


def _into_archive(record: Record) -> Callable[[Link], str]:
    """Only the original still has the headings that anchors name, or is the image that a page shows."""
    return lambda link: record.original if link.anchor or not is_markdown(record.source) else record.synthesis


def _links(record: Record, path: str) -> dict[str, str]:
    return {"synthesis": href(record.synthesis, path), "original": href(record.original, path)}


def _preserve(
    tree: Tree, path: str, summary: str | None, earlier: list[Record], distilled: bool = False
) -> Record:
    """Move the file to `original/`, and write its synthesis."""
    sha256, entry, source = hash_of(tree.content(path)), entry_for(tree, path), tree.index.sources.get(path)
    original, synthesis = _free_names(tree, path, sha256)
    sequence = 1 + max((record.sequence for record in earlier if record.source == path), default=0)
    record = Record(sequence, path, synthesis, original, sha256, "")
    body, first_left_out = _synthesis(tree, path, summary)
    left_out = [heading.text for heading in tree.note(path).headings if heading.line >= first_left_out]
    front = {
        "id": entry.id,
        "status": "distilled" if distilled else "archived",
        "date": source.date if source else "",
        "archived": date.today().isoformat(),
        "source": path,
        "original": relative(original, synthesis),
        "sha256": sha256,
    }
    text = tree.render(
        "synthesis",
        front=quoted(front),
        record=record,
        distilled=distilled,
        title=entry.title,
        body=repoint(body, path, lambda link: _working(tree, link), at=synthesis),
        by_agent=summary is not None,
        first_left_out=first_left_out,
        sections=clean("; ".join(left_out), 200) if first_left_out else "",
        was=entry.status,
        **_links(record, synthesis),
    )
    tree.move(path, original)
    tree.write(synthesis, text)
    return record


def _synthesis(tree: Tree, path: str, summary: str | None) -> tuple[str, int]:
    """The summary, else the opening lines; and the first line that it does not quote, or else 0."""
    size, note = len(tree.content(path) or b""), tree.note(path)
    if summary is not None:
        if len(summary.strip().encode()) > size:
            message = f"The summary is longer than {path}, which has {size:,} bytes"
            raise SddError("summary_too_long", message, "Shorten it, or leave --summary out.")
        return read_note(scrub(summary)[0]).body.strip(), 1
    room = min(LONGEST_OPENING, max(SHORTEST_OPENING, size - RECORD_BYTES))
    lines, end = note.text.split("\n"), opening_end(note, Room(room, room))
    opening = "\n".join(lines[note.head.count("\n") : end]).strip()
    is_whole = bool(note.text) and not "".join(lines[end:]).strip()
    if not is_whole and not read_note(opening).summary:  # its first paragraph alone is too long
        opening = f"{opening}\n\n{clean(note.summary, SHORTEST_OPENING)}".strip()
    return scrub(opening)[0], 0 if is_whole else end + 1


def _working(tree: Tree, link: Link) -> str | None:
    """A summary's links are read from the folder of the file that it sums up, else from the root."""
    readings = (link.target, posixpath.normpath(link.written))
    return next((path for path in readings if path[:2] != ".." and tree.exists(path)), link.target)


def _free_names(tree: Tree, path: str, sha256: str) -> tuple[str, str]:
    """The paths of the original and the synthesis. An earlier file of the same name is never replaced."""
    folder, name = tree.archive_place(path)
    stem, extension = posixpath.splitext(name)
    numbers = count(1)
    while True:
        synthesis = name if is_markdown(name) else f"{name}.md"
        names = join(folder, ORIGINAL, name), join(folder, COMPACTED, synthesis)
        if not any(map(tree.exists, names)):
            return names
        name = f"{stem}-{sha256[:8]}-{next(numbers)}{extension}"
