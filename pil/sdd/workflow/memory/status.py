"""Each layer against the policy, and the plan that would bring it back within it."""

import shlex
from typing import Any

from sdd.checks import memory as policy
from sdd.core.config import Config
from sdd.index.index import Index
from sdd.read.model.finding import configured
from sdd.read.model.source import Source
from sdd.workflow.memory.selection import past_the_window
from sdd.workflow.memory.tree import COMPACTED, ORIGINAL, Tree, is_index, lies_in

KB = 1024


def status(index: Index) -> dict[str, Any]:
    config = index.project.config
    sources, limit = policy.active(index), policy.limits(config)
    trees = [Tree(index, root) for root in index.memory_roots]
    unreadable = [why for path, why in sorted(index.unreadable.items()) if policy.root_of(index, path)]
    findings = configured(policy.check(index, index.features), config)
    layers = {layer: {"files": 0, "bytes": 0} for layer in policy.LAYERS}
    for source in sources:
        layers[source.kind]["files"] += 1
        layers[source.kind]["bytes"] += source.size
    archived = [path for tree in trees for path in filter(tree.is_archived, tree.files(tree.root))]
    kept = [lies_in(ORIGINAL, path) for path in archived if not (is_index(path) or lies_in(COMPACTED, path))]
    folders = [{"path": f.path, "items": len(f.items), "window": f.window} for f in policy.folders(index)]
    return {
        "roots": index.memory_roots,
        "healthy": not findings and not unreadable,
        "unreadable": unreadable,
        "policy": {"alert_kb": limit.alert // KB, "alert_lines": limit.lines, "max_kb": limit.ceiling // KB},
        "layers": layers,
        "folders": folders,
        "archive": {"originals": kept.count(True), "legacy": kept.count(False)},
        "findings": [finding.as_json() for finding in findings],
        "plan": _plan(trees, sources, config),
    }


def _plan(trees: list[Tree], sources: list[Source], config: Config) -> list[dict[str, Any]]:
    """Archive what is past its window, then distil what is still too large, largest first."""
    plan, leaving = [], set()
    for tree in trees:
        if paths := past_the_window(tree):
            inside = f" -C {shlex.quote(tree.root)}" if len(trees) > 1 else ""
            plan.append({"command": f"sdd{inside} memory archive", "paths": paths})
            leaving.update(paths)
    for source in sorted(sources, key=lambda source: -source.size):
        if policy.oversize(source, config) and source.path not in leaving:
            plan.append({"command": f"sdd memory distill {shlex.quote(source.path)}", "paths": [source.path]})
    return plan
