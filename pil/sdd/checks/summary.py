"""The Markdown summary for a pull request."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sdd.checks.code.weakened import entries_among
from sdd.checks.run import Outcome, touched_features
from sdd.core.escaping import markdown_code, markdown_text
from sdd.core.templates import render
from sdd.index.code.versions import Diff
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.index.search.quoting import label_of
from sdd.packs.closest import closest_to
from sdd.packs.why.hunks import Hunk, governing, hunks_since
from sdd.read.model.feature import Feature
from sdd.read.model.source import Source
from sdd.read.project.memory_tree import rules_folder

LIMIT = 10  # rows in a section
MOST_GOVERNING = 6


def summary(
    index: Index,
    feature: Feature | None,
    outcome: Outcome,
    changed: list[str] | None,
    diff: Diff | None,
    counts: dict[str, int],
) -> str:
    paths = set(changed or ())
    features = {feature.path} if feature else touched_features(index, paths)
    whole = changed is None and not feature
    scope = {s.path: s for s in index.sources.values() if whole or s.path in paths or s.feature in features}
    deleted = _deleted_rules(index, diff) if diff else []
    code = sorted(filter(str.isprintable, paths.difference(index.sources, deleted)))  # the index stores text
    hunks = hunks_since(index, diff.commit, code) if diff else list(map(Hunk, code))
    approvals = [s for s in scope.values() if s.traits.needs_approval and not s.traits.memory_layer]
    approvals.sort(key=lambda source: source.state == "approved")
    new = list(_new_records(index, diff)) if diff else []
    return render(
        index.project,
        "check/summary.md.j2",
        findings=outcome.findings,
        changed=changed,
        waived=outcome.waived,
        governing=[
            (row.quoted(index).as_line(), row.path) for row in governing(index, hunks, MOST_GOVERNING)
        ],
        new=[(record, [rule.line for rule in closest_to(index, record)]) for record in new[:LIMIT]],
        more=len(new) - LIMIT,
        deleted=deleted,
        conflicts=[c for c in all_conflicts(index) if any(side.path in scope for side in c.sides)],
        approvals=[(source.path, label_of(index, source)) for source in approvals],
        decided=[entry | {"subject": _subject(entry)} for entry in entries_among(index.project, paths)],
        limit=LIMIT,
        plain=partial(markdown_text, mentions=False),
        code=markdown_code,
        **counts,
    )


def _new_records(index: Index, diff: Diff) -> Iterator[Source]:
    """The decisions and remembered rules that a change adds: a new file, or a new entry of a log."""
    for path in sorted(diff.working.keys() & index.sources.keys()):
        file = index.sources[path]
        if file.traits.enforced:
            before = diff.text_before(path)
            for record in file.entries or [file]:
                is_new = not before or (record.is_entry and record.short_title not in before)
                if is_new and not record.is_retired:
                    yield record


def _deleted_rules(index: Index, diff: Diff) -> list[str]:
    """A rule with no check leaves no finding when its file goes."""
    folder = f"{rules_folder(index.project.config)}/"
    changed = (path for path in sorted(diff.working) if path.startswith(folder))
    return [path for path in changed if not (index.project.root / path).exists()]


def _subject(entry: dict[str, Any]) -> str:
    return str(entry["data"].get("path") or entry.get("summary") or entry["kind"])
