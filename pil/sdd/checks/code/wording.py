"""A breach as a finding, which quotes the decision that it breaks."""

import posixpath

from sdd.checks.code.breaches import Breach
from sdd.core.files import may_hold_secrets
from sdd.index.index import Index
from sdd.read.model.code import CodeRule
from sdd.read.model.finding import Finding, Term, Value, excerpt, report

QUOTE_SIZE = 200
_DECIDING = ("decision", "constraint")


def as_finding(index: Index, breach: Breach) -> Finding:
    rule = breach.rule
    quote, line = _decision(index, rule)
    values: dict[str, Value] = {
        "adr": index.source_of(rule).name,
        "found": excerpt(rule.written if may_hold_secrets(posixpath.basename(breach.path)) else breach.found),
        "pattern": excerpt(rule.written),
        "decision": excerpt(quote, QUOTE_SIZE),
        "place": f"{rule.path}:{line}",
        "advice": excerpt(rule.message, QUOTE_SIZE)[1:-1].rstrip(".") if rule.message else Term("follow_it"),
        "waive": Term("give_reason" if breach.waiver else "may_waive"),
    }
    return report("decision-broken", breach.path, breach.line or 1, rule.kind, **values)


def _decision(index: Index, rule: CodeRule) -> tuple[str, int]:
    """The record's sentence that shares most words with the rule; among equals, its first decision."""
    record = index.source_of(rule)
    named = set(index.stems(rule.written.replace("\\b", " ")))
    advised = set(index.stems(rule.message))
    said = [
        each
        for each in index.statements_of(record, _DECIDING)
        if each.line != rule.line and each.role not in ("consequence", "reference")
    ]
    if not said:
        return record.title, record.first_line or 1
    best = max(said, key=lambda s: (len(named & s.stems), s.type == "decision", len(advised & s.stems)))
    return best.text, best.line
