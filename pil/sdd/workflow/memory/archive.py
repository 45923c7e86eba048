"""Dual archiving, which keeps the original's bytes beside a synthesis, and its undoing."""

import posixpath
from datetime import date
from itertools import chain, count
from typing import NamedTuple

from sdd.changes.edits import hash_of
from sdd.changes.proposals import Proposal, propose
from sdd.checks.memory import forwards, is_execution, limits, oversize
from sdd.core.errors import FAILED, SddError
from sdd.core.git import git
from sdd.core.redact import redact
from sdd.core.text import digest
from sdd.read.artifacts.notes import Note, read_note
from sdd.read.hyperlinks import href, key, relative, repoint
from sdd.workflow.memory import indexes
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.relink import Repairs, repair
from sdd.workflow.memory.selection import item, under_id
from sdd.workflow.memory.tree import (
    ARCHIVE,
    COMPACTED,
    ORIGINAL,
    Record,
    Tree,
    clean,
    is_markdown,
    join,
    parent,
    quoted,
    within,
)

# The bytes of opening lines in a synthesis: at most, and at least if the original has them.
LONGEST_OPENING, SHORTEST_OPENING = 1500, 300
RECORD_BYTES = 1000  # about what a synthesis spends on its frontmatter, provenance and gaps


class Room(NamedTuple):
    bytes: int
    lines: int

    def holds(self, lines: list[str]) -> bool:
        return len(lines) <= self.lines and len("\n".join(lines).encode()) <= self.bytes


def archive(tree: Tree, paths: list[str], summary: str | None) -> Proposal | None:
    if not paths:
        return None
    if summary and len(paths) > 1:
        message = f"--summary is the synthesis of one file, and this would archive {len(paths)}"
        raise SddError("one_summary", message, "Archive that file first with its summary, then the rest.")
    earlier = tree.records(tree.root)
    made = [_preserve(tree, path, summary, earlier) for path in paths]
    moves, originals = {}, {}
    for record in made:
        originals[record.source], folder = record.original, parent(record.source)
        moves[record.source] = record.synthesis if is_markdown(record.source) else record.original
        if len(tree.parts(folder)) > 1 and not tree.files(folder):
            moves[folder] = parent(record.synthesis)
    repairs = repair(tree, moves, originals)
    forwarded = []
    for record in made:  # where an archived file links to it and may not be edited, its path must lead on
        if key(record.source) in repairs.frozen and is_markdown(record.source):
            title = tree.entry(record.synthesis).title
            tree.write(record.source, tree.render("moved", title=title, **_links(record, record.source)))
            forwarded.append(record.source)
    return conclude(tree, "archive", made, repairs, forwarded=forwarded)


def distill(tree: Tree, path: str, summary: str | None) -> Proposal | None:
    """Shrink a file that is over a limit, where it lies. A healthy one is left alone."""
    source, limit = tree.index.sources.get(path), limits(tree.project.config)
    note, saved = tree.note(path), tree.content(path) or b""
    if not (oversize(source, tree.project.config) if source else len(note.text.encode()) >= limit.alert):
        return None
    most_lines = limit.lines if not source or is_execution(source) else limit.alert
    if summary:  # the file keeps its ID, state and date
        short = read_note(scrub(summary)[0])
        body = (short.head or note.head) + short.body
    else:  # three parts fill half of each limit, so that there is room to write again
        body = _both_ends(note, Room(limit.alert // 6, most_lines // 6))
    record = _preserve(tree, path, summary, tree.records(tree.root), "distilled")
    text = tree.render("distilled", body=body.rstrip(), **_links(record, path))
    size, lines = len(text.encode()), text.count("\n")
    if size >= limit.alert or lines >= most_lines:
        message = f"The shorter {path} would have {size / 1024:.1f} KB and {lines} lines"
        hint = f"Give --summary a file well under {limit.alert // 1024} KB and {limit.lines} lines."
        raise SddError("still_too_large", message, hint)
    tree.write(path, text, model=saved)
    repairs = repair(tree, {}, {path: record.original})
    sealed = f'left: "{digest(tree.text(path))}"'
    tree.write(record.synthesis, tree.text(record.synthesis).replace('left: ""', sealed, 1))
    return conclude(tree, "distill", [record], repairs, size=size, was=len(note.text.encode()))


def restore(tree: Tree, typed: str) -> Proposal | None:
    """`typed` is the former path (its latest version), an original, a synthesis, a former folder or an ID."""
    chosen, moves, places = _archived_as(tree, typed), {}, {}
    for record in chosen:
        if hash_of(tree.content(record.original)) != record.sha256:
            message = f"{record.original} is missing, or is not the file that {record.synthesis} records"
            hint = "Get it back from git, or copy it into place yourself if the change is meant."
            raise SddError("original_changed", message, hint, FAILED)
        left = tree.text(record.source)
        if tree.exists(record.source) and (digest(left) == record.left or forwards(left)):
            tree.delete(record.source)
        stem, extension = posixpath.splitext(record.source)
        marks = chain(["", "-restored"], map("-restored-{}".format, count(2)))  # newer text stays
        place = next(name for mark in marks if not tree.exists(name := stem + mark + extension))
        places[record.source] = moves[record.original] = moves[record.synthesis] = place
        tree.delete(record.synthesis)
    repairs = repair(tree, moves)  # before the originals are back, so that their bytes stay as they were
    for record in chosen:
        tree.move(record.original, places[record.source])
    return conclude(tree, "restore", chosen, repairs, places=places)


def _archived_as(tree: Tree, typed: str) -> list[Record]:
    """The latest version of each file that `typed` names."""
    every, path = tree.records(tree.root), key(tree.project.relative(typed))
    found = [r for r in every if within(key(r.source), path) or path in (key(r.original), key(r.synthesis))]
    if not found:
        items = [item(tree, r.source, tree.id_of(r.synthesis), tree.head(r.original).ties) for r in every]
        paths = under_id(items, typed)
        found = [record for record in every if record.source in paths]
    if not found:
        hint = "Give the path that the file had, its ID, or its path under archive/original/."
        raise SddError("not_archived", f"No archived original was found for {typed}", hint)
    return list({record.source: record for record in found}.values())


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


def _links(record: Record, path: str) -> dict[str, str]:
    return {"synthesis": href(record.synthesis, path), "original": href(record.original, path)}


def _preserve(
    tree: Tree, path: str, summary: str | None, earlier: list[Record], status: str = "archived"
) -> Record:
    """Move the file to `original/`, and write its synthesis."""
    sha256, entry, source = hash_of(tree.content(path)), tree.entry(path), tree.index.sources.get(path)
    original, synthesis = _free_names(tree, path, sha256)
    sequence = 1 + max((record.sequence for record in earlier if record.source == path), default=0)
    record = Record(sequence, path, synthesis, original, sha256, "")
    body, first_left_out = _synthesis(tree, path, summary)
    left_out = [each.text for each in tree.note(path).headings if 0 < first_left_out <= each.line]
    front = {
        "id": entry.id,
        "status": status,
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
        distilled=status == "distilled",
        entry=entry,
        body=repoint(body, path, lambda link: link.target, at=synthesis),
        by_agent=bool(summary),
        first_left_out=first_left_out,
        sections=clean("; ".join(left_out), 200),
        **_links(record, synthesis),
    )
    tree.move(path, original)
    tree.write(synthesis, text)
    return record


def _free_names(tree: Tree, path: str, sha256: str) -> tuple[str, str]:
    """The paths of the original and the synthesis. An earlier file of the same name is never replaced."""
    *folders, name = tree.parts(path) or [posixpath.basename(path)]
    if ARCHIVE in folders:  # a legacy archive's file stays in that archive
        above, below = folders[: folders.index(ARCHIVE)], folders[folders.index(ARCHIVE) + 1 :]
    else:
        above, below = folders[:1], folders[1:]
    home, name = join(tree.root, *above), join(*below, name).removeprefix("active/")
    stem, extension = posixpath.splitext(name)
    numbers, suffix = count(1), "" if is_markdown(name) else ".md"
    while any(map(tree.exists, names := (join(home, ORIGINAL, name), join(home, COMPACTED, name + suffix)))):
        name = f"{stem}-{sha256[:8]}-{next(numbers)}{extension}"
    return names


def _synthesis(tree: Tree, path: str, summary: str | None) -> tuple[str, int]:
    """The summary, else the opening lines; and the first line that it does not quote, or else 0."""
    size, note = len(tree.content(path) or b""), tree.note(path)
    if summary:
        if len(summary.strip().encode()) > size:
            message = f"The summary is longer than {path}, which has {size:,} bytes"
            raise SddError("summary_too_long", message, "Shorten it, or leave --summary out.")
        return read_note(scrub(summary)[0]).body.strip(), 1
    room = min(LONGEST_OPENING, max(SHORTEST_OPENING, size - RECORD_BYTES))
    lines, end = note.text.split("\n"), _opening_end(note, Room(room, room))
    opening = "\n".join(lines[note.head.count("\n") : end]).strip()
    if note.text and not "".join(lines[end:]).strip():
        return scrub(opening)[0], 0
    if not read_note(opening).summary:  # its first paragraph alone is too long
        opening = f"{opening}\n\n{clean(note.summary, SHORTEST_OPENING)}".strip()
    return scrub(opening)[0], end + 1


def _opening_end(note: Note, room: Room) -> int:
    """The number of the last line of the longest opening that fits, and that ends with a whole block."""
    lines = note.text.split("\n")
    start = end = note.head.count("\n")
    for block in note.blocks[1:]:
        if not room.holds(lines[start : block.line - 1]):
            return end
        end = block.line - 1
    return len(lines) if room.holds(lines[start:]) else end


def _both_ends(note: Note, room: Room) -> str:
    """The opening, the unticked items and the close, each within `room`. A log may grow at either end."""
    lines = note.text.split("\n")
    end = _opening_end(note, room)
    late = [block for block in note.blocks if block.line > end and room.holds(lines[block.line - 1 :])]
    # From a heading on, if one fits, or these lines would seem to stand under an earlier heading.
    starts = [block.line for block in late if block.kind == "heading"] or [block.line for block in late]
    start = min(starts, default=len(lines) + 1)
    unticked: list[str] = []
    for block in note.blocks:
        item = lines[block.line - 1 : block.end]
        if block.checkbox == " " and end < block.line < start and room.holds(unticked + item):
            unticked += item
    parts = ("\n".join(part).strip("\n") for part in (lines[:end], unticked, lines[start - 1 :]))
    return "\n\n…\n\n".join(filter(None, parts))
