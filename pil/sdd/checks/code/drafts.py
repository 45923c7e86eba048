"""The rules that one change to one file would break, whether or not it has been written."""

from contextlib import suppress

from sdd.checks.code.breaches import breaches, brought
from sdd.checks.code.wording import as_finding
from sdd.index.code.files import Files
from sdd.index.code.patterns import PatternError
from sdd.index.code.rules import reaches, rules_of
from sdd.read.model.finding import Finding, configured


def is_ruled(files: Files, path: str) -> bool:
    return any(files.under(rule, [path]) for rule in reaches(files.index))


def broken_by(files: Files, path: str, before: str, after: str) -> list[Finding]:
    index = files.index
    reaching = (index.source_of(rule) for rule in reaches(index) if files.under(rule, [path]))
    findings = []
    for record in {record.key: record for record in reaching}.values():
        for rule in rules_of(index, record).rules:
            with suppress(PatternError):  # `check` reports it
                found = breaches(index, rule, {path: after}) if files.under(rule, [path]) else []
                added = brought(index, found, before, after)
                findings += [as_finding(index, breach) for breach in added if not breach.is_waived]
    return configured(findings, index.project.config)
