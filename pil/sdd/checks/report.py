"""Findings for a terminal: by rule, so that hundreds of one kind do not bury the rest."""

from collections import defaultdict
from dataclasses import replace

from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.read.model.finding import Finding

FEW = 30  # this many findings are all listed
PER_RULE = {"error": 20, "warning": 3}


def as_text(
    index: Index, findings: list[Finding], counts: dict[str, int], *, everything: bool = False
) -> str:
    by_rule: dict[tuple[bool, str], list[Finding]] = defaultdict(list)
    for f in findings:
        tidy = replace(f, path=one_line(f.path), message=one_line(f.message), fix=one_line(f.fix))
        by_rule[f.severity == "error", f.rule].append(tidy)
    groups = []
    for _, rows in sorted(by_rule.items()):  # errors last, where a terminal leaves the eye
        shown = rows if everything or len(findings) <= FEW else rows[: PER_RULE[rows[0].severity]]
        one_fix = len({row.fix for row in shown}) == 1
        groups.append({"shown": shown, "count": len(rows), "fix": shown[0].fix if one_fix else ""})
    return render(index.project, "check/text.md.j2", groups=groups, **counts)
