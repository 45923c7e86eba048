"""The rules that the project's decision records hold today."""

from collections.abc import Iterable

from sdd.index.code.patterns import PatternError, validate
from sdd.index.index import Index
from sdd.index.scope import Scopes
from sdd.read.model.code import CodeRule, Rules
from sdd.read.model.source import Source


def is_enforced(record: Source) -> bool:
    """Editing an approved record does not switch its rules off."""
    return record.is_in_force or record.state == "edited"


def with_rules(index: Index) -> list[Source]:
    return [record for record in index.adrs.all if index.links(record, "enforces")]


def rules_in(index: Index, path: str, text: str) -> Rules:
    """Read from the record's own text, since redaction may have changed a pattern in the index."""
    from sdd.read.code_rules import read_rules
    from sdd.read.document import parse

    written = read_rules(parse(text, path=path), path)
    homes = Scopes(index).of(path) if path in index.sources else ()
    usable = Rules(problems=written.problems)
    for rule in written.rules:
        try:
            validate(rule.pattern)
            usable.rules.append(_at_home(rule, homes))
        except PatternError as error:
            usable.problems.append((rule.line, str(error)))
    return usable


def rules_of(index: Index, record: Source) -> Rules:
    found = rules_in(index, record.path, index.project.read(record.path))
    problems = [(line, cause) for line, cause in found.problems if record.holds(line)]
    return Rules([rule for rule in found.rules if record.holds(rule.line)], problems)


def in_force(index: Index, records: Iterable[Source]) -> list[CodeRule]:
    return [rule for record in records if is_enforced(record) for rule in rules_of(index, record).rules]


def reaches(index: Index) -> list[CodeRule]:
    """The rules in force with their files alone. They hold no text, so the cache may keep them."""
    records = with_rules(index)
    if not records:
        return []

    def bare() -> list[CodeRule]:
        return [rule._replace(pattern="", written="", message="") for rule in in_force(index, records)]

    return list(map(CodeRule._make, index.memo("rule-reaches", index.fingerprint, bare)))


def _at_home(rule: CodeRule, homes: tuple[str, ...]) -> CodeRule:
    """A package's own record governs that package, and its globs may start there or at the root."""
    if not homes:
        return rule

    def placed(globs: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(
            glob if glob.startswith(f"{home}/") else f"{home}/{glob}" for home in homes for glob in globs
        )

    return rule._replace(globs=placed(rule.globs), excluded=placed(rule.excluded), within=homes)
