"""What sdd found in a project, what it could not read, and the one thing to do next."""

from collections import Counter
from typing import Any

from sdd.changes.proposals import pending, waiting_ids
from sdd.core.config import INSTALL_RECORD
from sdd.index.features.lookup import NOTHING_FOUND, unread_hints
from sdd.index.index import Index
from sdd.packs.learnings.learn import stale_sources, status_counts


def status_of(index: Index) -> dict[str, Any]:
    """The JSON of `sdd intelligence status`."""
    status: dict[str, Any] = {
        "features": [
            {"name": each.name, "slug": each.slug, "path": each.path, "layout": each.kit.name}
            for each in index.features
        ],
        "sources": dict(Counter(source.kind for source in index.parts.values()).most_common()),
        "records_in_force": sum(record.is_in_force for record in index.adrs.all),
        "learnings": status_counts(index),
        "stale": stale_sources(index),
        "unread": unread_hints(index),
        "warnings": warnings_of(index),
    }
    return status | {"next": _next_step(index, status)}


def warnings_of(index: Index) -> list[str]:
    """The files that were not read come first, and then the lines."""
    warnings = index.warnings
    for source in index.sources.values():
        warnings += [f"{source.path}:{line}: {problem}" for line, problem in source.problems]
    if all(source.kind in ("config", "manifest") for source in index.sources.values()):
        warnings.append(f"No documents were found. {NOTHING_FOUND}")
    return warnings


def _next_step(index: Index, status: dict[str, Any]) -> str:
    project = index.project
    if index.unreadable:
        return "check"
    if waiting_ids(project) and pending(project):
        return "approve"
    if not (project.root / INSTALL_RECORD).exists():
        return "install"
    if not status["sources"].keys() & {"adr", "remembered"}:
        return "adopt"
    if status["stale"]:
        return "learn"
    return "brief"
