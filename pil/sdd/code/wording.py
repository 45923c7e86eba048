"""A breach as a finding, which quotes the decision that it breaks."""

import posixpath

from sdd.code.breaches import Breach
from sdd.index.index import Index
from sdd.model.code import CodeRule
from sdd.model.finding import Finding, Term, Value, excerpt, report

QUOTE_SIZE = 200
_DECIDING = ("decision", "constraint")


def name_of(index: Index, record: str) -> str:
    """What a waiver calls the record."""
    number = index.adrs.number(record)
    return f"ADR-{number}" if number else posixpath.splitext(posixpath.basename(record))[0]


def as_finding(index: Index, breach: Breach) -> Finding:
    rule = breach.rule
    quote, line = _decision(index, rule)
    values: dict[str, Value] = {
        "adr": name_of(index, rule.path),
        "found": excerpt(breach.found),
        "pattern": excerpt(rule.written),
        "decision": excerpt(quote, QUOTE_SIZE),
        "place": f"{rule.path}:{line}",
        "advice": excerpt(rule.message, QUOTE_SIZE)[1:-1].rstrip(".") if rule.message else Term("follow_it"),
        "waive": Term("give_reason" if breach.waiver else "may_waive"),
    }
    return report("decision-broken", breach.path, breach.line or 1, rule.kind, **values)


def _decision(index: Index, rule: CodeRule) -> tuple[str, int]:
    """The record's sentence that shares most words with the rule; among equals, its first decision."""
    named = set(index.stems(rule.written.replace("\\b", " ")))
    advised = set(index.stems(rule.message))
    said = [
        each
        for each in index.statements([rule.path], _DECIDING)
        if each.line != rule.line and each.role not in ("consequence", "reference")
    ]
    if not said:
        return index.sources[rule.path].title, 1
    best = max(said, key=lambda s: (len(named & s.stems), s.type == "decision", len(advised & s.stems)))
    return best.text, best.line
