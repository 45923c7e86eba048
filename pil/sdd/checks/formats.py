"""Findings as text for a terminal, and in the forms that code hosts read."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from sdd import __version__
from sdd.core.redact import redact, redact_all
from sdd.core.templates import render, words_of
from sdd.core.text import digest, one_line
from sdd.index.index import Index
from sdd.read.model.finding import Finding, Rule, all_rules

FEW = 30  # this many findings are all listed
PER_RULE = {"error": 20, "warning": 3}
MOST_RESULTS = 25_000  # GitHub refuses a SARIF run with more
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_IN_MESSAGE)
_PROPERTY = str.maketrans(_IN_MESSAGE | {":": "%3A", ",": "%2C"})


def as_text(
    index: Index, findings: list[Finding], counts: dict[str, int], *, everything: bool = False
) -> str:
    """Grouped by rule, so that hundreds of one kind do not bury the rest."""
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


def github(findings: list[Finding], prefix: str) -> str:
    """GitHub Actions annotations. `prefix` leads from the repository's root to the project's."""
    lines = []
    for finding in findings:
        file = one_line(prefix + finding.path).translate(_PROPERTY)
        where = f"file={file},line={max(finding.line, 1)},title=sdd {finding.rule}"
        lines.append(f"::{finding.severity} {where}::{_message(finding).translate(_MESSAGE)}\n")
    return "".join(lines)


def sarif(findings: list[Finding], prefix: str, language: str) -> str:
    """A SARIF 2.1.0 log. Errors come first, and the findings past the limit are only counted."""
    notices = []
    if len(findings) > MOST_RESULTS:
        said = words_of("check", language)["and_more"] % (len(findings) - MOST_RESULTS)
        notices.append({"level": "warning", "message": {"text": said}})
    invocation = {"executionSuccessful": True, "toolExecutionNotifications": notices}
    used = {finding.rule for finding in findings}
    rules = [_described(rule, language) for rule in all_rules().values() if rule.id in used]
    tool = {"driver": {"name": "sdd", "version": __version__, "rules": rules}}
    run = {"tool": tool, "invocations": [invocation], "results": [*_results(findings[:MOST_RESULTS], prefix)]}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(redact_all(log), indent=2)


def _results(findings: list[Finding], prefix: str) -> Iterator[dict[str, object]]:
    """A fingerprint leaves out the line, so that an alert outlives an edit above it."""
    seen: Counter[str] = Counter()
    for finding in findings:
        fingerprint = digest(redact(f"{finding.rule}\n{finding.path}\n{finding.message}"))[:16]
        seen[fingerprint] += 1
        file = {"uri": quote(os.fsencode(prefix + finding.path))}
        location = {"artifactLocation": file, "region": {"startLine": max(finding.line, 1)}}
        yield {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": _message(finding)},
            "locations": [{"physicalLocation": location}],
            "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint}:{seen[fingerprint]}"},
        }


def _described(rule: Rule, language: str) -> dict[str, object]:
    words = rule.words(language)
    advice = words.get("help", words["fix"])
    summary = {"text": words["summary"]}
    return {"id": rule.id, "shortDescription": summary, "fullDescription": summary, "help": {"text": advice}}


def _message(finding: Finding) -> str:
    return f"{one_line(finding.message)}\n{one_line(finding.fix)}".strip()
