"""Checking code against the decision records, and the records' own rules and scopes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sdd.checks.code.breaches import Breach, breaches, brought
from sdd.checks.code.weakened import weakened
from sdd.checks.code.wording import as_finding
from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.text import one_line
from sdd.index.code.citations import stale_citations
from sdd.index.code.files import Base, Files
from sdd.index.code.patterns import PatternError
from sdd.index.code.rules import is_enforced, rules_of, with_rules
from sdd.index.code.scopes import covers
from sdd.index.index import Index
from sdd.read.model.code import CodeRule
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.source_code import describes_a_line, reads_imports


class Waived(NamedTuple):
    path: str
    line: int
    adr: str
    record: str  # the ADR's path
    reason: str

    def seen_from(self, folder: str) -> "Waived":
        return self._replace(path=f"{folder}/{self.path}", record=f"{folder}/{self.record}")


@dataclass
class CodeReport:
    findings: list[Finding] = field(default_factory=list)  # each concerns the change
    in_records: list[Finding] = field(default_factory=list)  # any may be older than the change
    waived: list[Waived] = field(default_factory=list)
    read: set[str] = field(default_factory=set)  # the files that some rule governs


def check_code(index: Index, changed: list[str] | None, commit: str = "") -> CodeReport:
    """Check the changed files and folders, or all. With a commit, only what is new since then counts."""
    result = CodeReport()
    if not index.adrs.all and not commit:
        return result
    files = Files(index)
    base = Base(index, commit) if commit else None
    rules = _rules(index, result)
    chosen = files.all if changed is None else _inside(files.all, set(changed))
    for rule in rules:
        _enforce(files, rule, chosen, base, result)
    result.in_records += _empty_scopes(files, rules)
    result.findings += stale_citations(files, chosen, base)
    if base:
        result.findings += weakened(files, base, changed or [], rules)
    return result


def _rules(index: Index, result: CodeReport) -> list[CodeRule]:
    """The rules in force. One that cannot be read always counts, since no change was checked against it."""
    rules = []
    for record in with_rules(index):
        if record.is_retired:
            continue
        found = rules_of(index, record)
        malformed = [_malformed(record.path, line, cause) for line, cause in found.problems]
        if is_enforced(record):
            rules += found.rules
            result.findings += malformed
        else:
            result.in_records += malformed
    return rules


def _malformed(path: str, line: int, cause: str) -> Finding:
    return report("decision-rule-malformed", path, line, cause=one_line(redact(cause)))


def _inside(paths: list[str], chosen: set[str]) -> list[str]:
    def is_chosen(path: str) -> bool:
        while path and path not in chosen:
            path = path.rpartition("/")[0]
        return bool(path)

    return paths if "." in chosen else list(filter(is_chosen, paths))


def _enforce(files: Files, rule: CodeRule, chosen: list[str], base: Base | None, result: CodeReport) -> None:
    index = files.index
    texts = {}
    for path in files.under(rule, chosen):
        try:
            text = files.text(path)
        except SddError as error:
            result.findings.append(report("code-unreadable", path, 1, cause=error.message))
            continue
        if text is not None or rule.kind == "forbid_path":
            texts[path] = text or ""
    result.read.update(texts)
    try:
        found = breaches(index, rule, texts)
        if base:
            found = list(_since(files, base, found))
    except PatternError as error:
        result.findings.append(_malformed(rule.path, rule.line, str(error)))
        return
    for breach in found:
        if breach.waiver and breach.is_waived:
            reason = excerpt(breach.waiver.reason, 200)[1:-1]
            line = breach.line or breach.waiver.line
            row = Waived(breach.path, line, index.source_of(rule).name, rule.path, reason)
            if row not in result.waived:
                result.waived.append(row)
        else:
            result.findings.append(as_finding(index, breach))


def _since(files: Files, base: Base, found: list[Breach]) -> Iterator[Breach]:
    """A file that was moved under a rule is all new to it."""
    by_file = defaultdict(list)
    for breach in found:
        by_file[breach.path].append(breach)
    for path, in_file in by_file.items():
        old_path = base.path_of(path)
        before = base.text(old_path) if in_file[0].rule.covers(old_path) else None
        yield from brought(files.index, in_file, before or "", files.text(path) or "")


def _empty_scopes(files: Files, rules: list[CodeRule]) -> Iterator[Finding]:
    """What can never apply. A proposed record may speak of files that are still to be written."""
    index = files.index
    for record in filter(is_enforced, index.adrs.all):
        by_line = defaultdict(list)
        for link in index.links(record, "affects"):
            if not link.target.startswith("!"):
                by_line[link.line].append(link.target)
        for line, globs in by_line.items():
            if not any(covers(glob, path) for glob in globs for path in files.all):
                yield report("decision-scope-empty", record.path, line, globs=tuple(globs[:3]))
    for rule in rules:
        if rule.kind == "forbid_path":
            continue
        governed = files.under(rule)
        if rule.globs and not governed:
            yield report("decision-scope-empty", rule.path, rule.line, globs=rule.globs[:3])
        elif governed and _needs_imports(rule) and not any(map(reads_imports, governed)):
            yield report("decision-scope-empty", rule.path, rule.line, "language")


def _needs_imports(rule: CodeRule) -> bool:
    return rule.kind == "forbid_import" and not describes_a_line(rule.pattern)
