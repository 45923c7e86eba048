"""The one rule type and the one finding type, shared by check, save, coverage, health and memory."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sdd.core.config import Config
from sdd.core.redact import redact
from sdd.core.text import one_line

Severity = Literal["error", "warning", "off"]


class Finding(NamedTuple):
    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    fix: str


class Rule(NamedTuple):
    id: str
    severity: Severity
    summary: str  # the rule's line in the docs
    fix: str

    def at(self, path: str, line: int, message: str, fix: str = "") -> Finding:
        return Finding(self.id, self.severity, path, line, message, fix or self.fix)


def configured(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """Findings with the project's severities: errors first, and without the rules that are off."""
    levelled = (f._replace(severity=config["rules"].get(f.rule, f.severity)) for f in findings)
    return sorted(
        {f for f in levelled if f.severity != "off"}, key=lambda f: (f.severity, f.path, f.line, f.rule, f)
    )


def excerpt(text: str, size: int = 80) -> str:
    """The start of a text, in quotes. It is redacted first, since a secret that was cut would be missed."""
    text = one_line(redact(text[:2000]).replace("**", ""))
    return f'"{text}"' if len(text) <= size else f'"{text[:size].rsplit(" ", 1)[0]}…"'
