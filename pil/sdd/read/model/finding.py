"""The one finding type, and the table of its rules: `knowledge/rules.toml` and `rules/words.toml`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from sdd.core.config import Config
from sdd.core.knowledge import table
from sdd.core.redact import redact
from sdd.core.templates import words_of
from sdd.core.text import one_line, shortened

Severity = Literal["error", "warning", "off"]


class Rule(NamedTuple):
    id: str
    severity: Severity
    health: bool = False  # only `intelligence health` looks for it

    def words(self, language: str = "en") -> dict[str, Any]:
        """Its `summary`, `fix` and `message`, and a table for each case."""
        words: dict[str, Any] = words_of("rules", language)[self.id]
        return words


@cache
def all_rules() -> dict[str, Rule]:
    return {name: Rule(name, **row) for name, row in table("rules").items()}


@dataclass(frozen=True)
class Term:
    """A value that is said in the finding's language: a key of `terms` in the rules' words."""

    key: str


Value = str | int | Term | tuple[str | Term, ...]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    path: str
    line: int
    message: str
    fix: str
    case: str = ""
    values: tuple[tuple[str, Value], ...] = ()

    def in_language(self, language: str) -> "Finding":
        words = all_rules()[self.rule].words(language)
        words = words | words.get(self.case, {})
        values = {name: _worded(value, language, words.get("join", ", ")) for name, value in self.values}
        return replace(self, message=words["message"].format_map(values), fix=words["fix"].format_map(values))

    def as_warning(self) -> "Finding":
        return replace(self, severity="warning")

    def as_json(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("rule", "severity", "path", "line", "message", "fix")}


def report(rule: str, path: str, line: int, case: str = "", /, **values: Value) -> Finding:
    """A finding, in English until it is `configured`. `case` picks one of the rule's other wordings."""
    finding = Finding(rule, all_rules()[rule].severity, path, line, "", "", case, tuple(values.items()))
    return finding.in_language("en")


def _worded(value: Value, language: str, join: str) -> str:
    if isinstance(value, tuple):
        return join.join(_worded(item, language, join) for item in value)
    if isinstance(value, Term):
        return str(words_of("rules", language)["terms"][value.key])
    return str(value)


def configured(findings: Iterable[Finding], config: Config) -> list[Finding]:
    """Findings in the project's language and severities: errors first, without the rules that are off."""
    kept = set()
    for finding in findings:
        severity = config["rules"].get(finding.rule, finding.severity)
        if severity != "off":
            kept.add(replace(finding.in_language(config["language"]), severity=severity))
    return sorted(kept, key=lambda f: (f.severity, f.path, f.line, f.rule, f.message, f.fix))


def excerpt(text: str, size: int = 80) -> str:
    """The start of a text, in quotes. It is redacted first, since a secret that was cut would be missed."""
    return f'"{shortened(one_line(redact(text[:2000]).replace("**", "")), size)}"'
