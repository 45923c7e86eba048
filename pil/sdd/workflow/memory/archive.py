"""Dual archiving: the original's bytes and a synthesis, with indexes and links kept right."""

import os
import posixpath
from collections.abc import Callable, Iterable
from datetime import date
from itertools import chain, count

from sdd.changes.edits import hash_of
from sdd.changes.proposals import Proposal, propose
from sdd.checks.memory import is_execution, limits, oversize
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.redact import redact
from sdd.core.text import digest, words
from sdd.read.document import parse
from sdd.read.hyperlinks import Link, href, key, links, relative, repoint
from sdd.workflow.memory import indexes
from sdd.workflow.memory.distil import distil
from sdd.workflow.memory.extract import Gap, extract, uncovered
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.records import Record, entry_for, records
from sdd.workflow.memory.relink import Repairs, Targets, always, repair
from sdd.workflow.memory.tree import COMPACTED, ORIGINAL, Tree, is_markdown, join, parent, quoted

BINDING = ("decision", "constraint", "rejected_option", "risk", "pending", "finding")


def archive(tree: Tree, paths: list[str], summary: str | None = None) -> Proposal | None:
    if not paths:
        return None
    if summary is not None and len(paths) > 1:
        raise SddError(
            "one_summary",
            f"--summary is the synthesis of one file, and this would archive {len(paths)}",
            "Archive that file first with its summary, then the rest.",
        )
    earlier = records(tree)
    made = [_preserve(tree, path, summary, earlier) for path in paths]
    targets: Targets = {record.source: _into_archive(record) for record in made}
    for record in made:  # a link to a folder that this empties
        if len(tree.parts(parent(record.source))) > 1 and not tree.files(parent(record.source)):
            targets[parent(record.source)] = always(parent(record.synthesis))
    repairs = repair(tree, targets)
    forwarded = [record for record in made if key(record.source) in repairs.frozen]
    # An archived file links here and may not be edited, so the path must still lead on.
    for record in forwarded:
        if is_markdown(record.source):
            note = tree.render(
                "moved", **_links(record, record.source), title=entry_for(tree, record.synthesis).title
            )
            tree.write(record.source, note)
    return conclude(tree, "archive", made, repairs, forwarded=[record.source for record in forwarded])


def distill(tree: Tree, path: str, summary: str | None = None) -> Proposal | None:
    """Shrink a file that is over a limit, where it lies. A healthy one is left alone."""
    source = tree.index.sources.get(path)
    if source and not oversize(source, tree.project.config):
        return None
    limit, document, saved = limits(tree.project.config), tree.document(path), tree.content(path)
    if not source and (not document.text or len(document.text.encode()) < limit.alert):
        return None
    max_lines = limit.lines if not source or is_execution(source) else limit.alert
    if summary is None:  # half of each limit, so that there is room to write again
        body, gaps = distil(document, _lines_of(tree, path, ("pending",)), limit.alert // 2, max_lines // 2)
    else:
        body, gaps = scrub(summary)[0], uncovered(document, summary)
        if parse(body).body_line == 1:  # the file keeps its ID, state and date
            body = document.head + body
    record = _preserve(tree, path, summary, records(tree), distilled=True)
    text = tree.render("distilled", body=body.rstrip(), gaps=gaps, **_links(record, path))
    size, lines = len(text.encode()), text.count("\n")
    if size >= limit.alert or lines >= max_lines:
        raise SddError(
            "still_too_large",
            f"The shorter {path} would have {size / 1024:.1f} KB and {lines} lines",
            f"Give --summary a file well under {limit.alert // 1024} KB and {limit.lines} lines.",
        )
    tree.write(path, text, model=saved)
    remaining = {"".join(words(block.text)) for block in parse(text).blocks if block.kind == "heading"}

    def to_proof(link: Link) -> str | None:
        return record.original if link.anchor and "".join(words(link.anchor)) not in remaining else None

    repairs = repair(tree, {path: to_proof})
    sealed = f'left: "{digest(tree.text(path))}"'
    tree.rewrite(record.synthesis, lambda synthesis: synthesis.replace('left: ""', sealed, 1))
    return conclude(
        tree, "distill", [record], repairs, size=len(tree.content(path) or b""), was=len(saved or b"")
    )


def conclude(
    tree: Tree, kind: str, made: Iterable[Record], repairs: Repairs, **facts: object
) -> Proposal | None:
    """Update the indexes, and put all that the tree has gathered into one proposal."""
    made = list(made)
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
    sha256, entry, document = hash_of(tree.content(path)), entry_for(tree, path), tree.document(path)
    original, synthesis = _free_names(tree, path, sha256)
    sequence = 1 + max((record.sequence for record in earlier if record.source == path), default=0)
    record = Record(sequence, path, synthesis, original, sha256, "")
    gaps: list[Gap]
    if summary is None:
        body, gaps = extract(document, _lines_of(tree, path, BINDING))
    else:
        body = parse(scrub(summary)[0]).body.strip()
        body = repoint(body, path, lambda link: _working(tree, link), at=synthesis)
        gaps = uncovered(document, summary)
    cited = {link.target for link in links(document.text, path) if link.target != key(path)}
    source, root = tree.index.sources.get(path), tree.project.root
    front = {
        "id": entry.id,
        "title": entry.title,
        "summary": entry.summary,
        "status": "distilled" if distilled else "archived",
        "layer": source.kind if source else "",
        "date": source.date if source else "",
        "archived": date.today().isoformat(),
        "source": path,
        "original": relative(original, synthesis),
        "sha256": sha256,
    }
    front = {name: value for name, value in front.items() if value}
    if distilled:
        front["left"] = ""  # `distill` sets it, once it knows the text that it leaves
    text = tree.render(
        "synthesis",
        front=quoted(front),
        record=record,
        title=entry.title,
        body=body,
        by_agent=summary is not None,
        is_text=bool(document.text),
        was=entry.status,
        gaps=gaps,
        cited={target: href(target, synthesis) for target in sorted(cited) if os.path.exists(root / target)},
        **_links(record, synthesis),
    )
    tree.move(path, original)
    tree.write(synthesis, text)
    return record


def _lines_of(tree: Tree, path: str, types: tuple[str, ...]) -> set[int]:
    return {learning.line for learning in tree.index.statements(paths=[path], types=types)}


def _working(tree: Tree, link: Link) -> str | None:
    """A summary's links are read from the folder of the file that it sums up, else from the root."""
    readings = (link.target, posixpath.normpath(link.written))
    return next((path for path in readings if path[:2] != ".." and tree.exists(path)), link.target)


def _free_names(tree: Tree, path: str, sha256: str) -> tuple[str, str]:
    """An earlier file of the same name is never replaced."""
    folder, name = tree.archive_place(path)
    stem, extension = posixpath.splitext(name)
    for mark in chain(("", f"-{sha256[:8]}"), (f"-{sha256[:8]}-{number}" for number in count(2))):
        name = stem + mark + extension
        synthesis = name if is_markdown(name) else f"{name}.md"
        names = join(folder, ORIGINAL, name), join(folder, COMPACTED, synthesis)
        if not any(map(tree.exists, names)):
            return names
    raise AssertionError("the numbers never end")
