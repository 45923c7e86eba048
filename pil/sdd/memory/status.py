"""Each layer against the policy, and the plan that would bring it back within it."""

import shlex
from typing import Any

from sdd.index.index import Index
from sdd.memory import checks as policy
from sdd.memory.fronts import past_the_window
from sdd.memory.tree import COMPACTED, ORIGINAL, Tree, is_index
from sdd.model.finding import configured


def status(index: Index) -> dict[str, Any]:
    config = index.project.config
    sources, limit = policy.active(index), policy.limits(config)
    trees = [Tree(index, root) for root in index.memory_roots]
    archived = [
        f"/{p}" for tree in trees for p in tree.files(tree.root) if tree.is_archived(p) and not is_index(p)
    ]
    dual = [path for path in archived if f"/{ORIGINAL}/" in path or f"/{COMPACTED}/" in path]
    plan: list[dict[str, Any]] = []
    for tree in trees:
        if paths := past_the_window(tree):
            inside = f" -C {shlex.quote(tree.root)}" if len(trees) > 1 else ""
            plan.append({"command": f"sdd{inside} memory archive", "paths": paths})
    leaving = {path for step in plan for path in step["paths"]}
    plan += [
        {"command": f"sdd memory distill {shlex.quote(source.path)}", "paths": [source.path]}
        for source in sorted(sources, key=lambda source: -source.size)
        if policy.oversize(source, config) and source.path not in leaving
    ]
    unreadable = [why for path, why in sorted(index.unreadable.items()) if policy.root_of(index, path)]
    findings = configured(policy.check(index, index.features), config)
    return {
        "roots": [tree.root for tree in trees],
        "healthy": not findings and not unreadable,
        "unreadable": unreadable,
        "policy": {
            "alert_kb": limit.alert // 1024,
            "alert_lines": limit.lines,
            "max_kb": limit.ceiling // 1024,
        },
        "layers": {
            layer: {
                "files": sum(source.kind == layer for source in sources),
                "bytes": sum(source.size for source in sources if source.kind == layer),
            }
            for layer in policy.LAYERS
        },
        "folders": [
            {"path": f.path, "items": len(f.items), "window": f.window} for f in policy.folders(index)
        ],
        "archive": {
            "originals": sum(f"/{ORIGINAL}/" in path for path in dual),
            "legacy": len(archived) - len(dual),
        },
        "findings": [finding.as_json() for finding in findings],
        "plan": plan,
    }
