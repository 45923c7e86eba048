"""The Markdown summary for a pull request."""

from functools import partial
from typing import Any

from sdd.checks.changed import touched_features
from sdd.checks.code.gate import Waived
from sdd.core import ledger
from sdd.core.escaping import markdown_code, markdown_text
from sdd.core.templates import render
from sdd.index.conflicts import all_conflicts
from sdd.index.index import Index
from sdd.index.labels import label_of
from sdd.packs.learnings.answers import reasons
from sdd.packs.why.why import Place
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding

LIMIT = 10  # rows in a section


def summary(
    index: Index,
    feature: Feature | None,
    findings: list[Finding],
    changed: list[str] | None,
    waived: list[Waived],
    counts: dict[str, int],
) -> str:
    paths = set(changed or ())
    features = {feature.path} if feature else touched_features(index, paths)
    whole = changed is None and not feature
    scope = {s.path for s in index.sources.values() if whole or s.path in paths or s.feature in features}
    governing, more = reasons(index, list(map(Place, sorted(paths - index.sources.keys()))), LIMIT, once=True)
    sources = (index.sources[path] for path in sorted(scope))
    approvals = [
        source for source in sources if source.traits.needs_approval and not source.traits.memory_layer
    ]
    approvals.sort(key=lambda source: source.state == "approved")
    folder = ledger.folder(index.project)
    return render(
        index.project,
        "check/summary.md.j2",
        findings=findings,
        changed=changed,
        waived=waived,
        governing=[(render(index.project, "search/reason.md.j2", s=s), s["governs"]) for s in governing],
        more=more,
        conflicts=[c for c in all_conflicts(index) if any(side.path in scope for side in c.sides)],
        approvals=[(source.path, label_of(index, source)) for source in approvals],
        decided=[
            entry | {"subject": _subject(entry)}
            for entry in ledger.entries(index.project)
            if f"{folder}/{entry['id']}.json" in paths
        ],
        limit=LIMIT,
        plain=partial(markdown_text, mentions=False),
        code=markdown_code,
        **counts,
    )


def _subject(entry: dict[str, Any]) -> str:
    return str(entry["data"].get("path") or entry.get("summary") or entry["kind"])
