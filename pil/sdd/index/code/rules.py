"""The rules that the project's records hold."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from sdd.core.redact import redact
from sdd.core.text import digest, one_line
from sdd.index.authority.scope import scopes_of
from sdd.index.code.files import spared
from sdd.index.code.patterns import Pattern, PatternError
from sdd.index.index import Index
from sdd.read.model.code import EVERY_FILE, CodeRule, Reach
from sdd.read.model.source import Source

_DECIDING = ("decision", "constraint")


class Problem(NamedTuple):
    """Why something that was meant as a rule is not enforced."""

    path: str
    line: int
    case: str  # malformed, draft (malformed, but not yet in force), status or circle
    cause: str = ""


class Rulebook(NamedTuple):
    rules: list[CodeRule]  # those in force
    problems: list[Problem]
    levels: dict[str, str]  # the severities that the config sets


def is_enforced(record: Source) -> bool:
    """Editing an approved record does not switch its rules off."""
    return record.is_in_force or record.state == "edited"


def rulebook(index: Index) -> Rulebook:
    """Today's rules. They are read again only when a record, its state or its scope has changed."""
    scopes = scopes_of(index)
    records = [record for record in index.parts.values() if record.traits.enforced]
    states = [(each.key, index.sources[each.path].hash, each.state, scopes.of(each.path)) for each in records]
    key = repr((states, spared(index), index.project.config["rules"]))
    return remembered(index, "rules", key, lambda: _read(index, records))


def remembered(index: Index, name: str, key: str, read: Callable[[], Rulebook]) -> Rulebook:
    """The rulebook that `read()` returns, from the cache. One that may hold a secret is never kept there."""

    def storable() -> Rulebook | None:
        book = read()
        written = "\n".join(f"{rule.written}\n{rule.reach}" for rule in book.rules)
        return book if redact(written) == written else None

    stored = index.memo(name, digest(key), storable)
    rules, problems, levels = stored or read()
    rules = [CodeRule(*row) for row in rules]
    rules = [rule._replace(reach=Reach(*map(tuple, rule.reach))) for rule in rules]
    return Rulebook(rules, [Problem(*row) for row in problems], levels)


def _read(index: Index, records: list[Source]) -> Rulebook:
    """From the records' own text, since redaction may have changed a pattern in the index."""
    book = Rulebook([], [], index.project.config["rules"])
    if not records:
        return book
    from sdd.read.records.code_rules import rules_in

    for path in dict.fromkeys(record.path for record in records):
        written = rules_in(path, index.project.read(path))
        by_record = defaultdict(list)
        for rule in written.rules:
            try:
                Pattern(rule.pattern)
                by_record[index.source_of(rule)].append(rule)
            except PatternError as error:
                written.problems.append((rule.line, str(error)))
        for line, cause in written.problems:
            record = index.sources[path].part_at(line)
            if not record.is_retired:
                case = "draft" if record.state == "draft" else "malformed"
                book.problems.append(Problem(path, line, case, one_line(redact(cause))))
        for record, rules in by_record.items():
            if is_enforced(record):
                book.rules.extend(_completed(index, rule) for rule in rules)
            elif case := _why_in_doubt(index, record):
                book.problems.append(Problem(path, rules[0].line, case))
    return book


def _why_in_doubt(index: Index, record: Source) -> str:
    """Why a record is not in force, unless someone plainly meant that."""
    if not record.is_retired:
        return "" if record.state == "draft" else "status"
    last = index.adrs.successor(record.key)
    return "circle" if last and record.state_from == last.state_from == "successor" else ""


def _completed(index: Index, rule: CodeRule) -> CodeRule:
    """The rule with its record's name, scope and words, so that it can be enforced without the index."""
    record, scopes = index.source_of(rule), scopes_of(index)
    quote, line = _decision(index, record, rule)
    reach = rule.reach._replace(within=scopes.of(rule.path))
    if home := scopes.package(rule.path):
        reach = Reach(_placed(home, reach.globs), _placed(home, reach.excluded), reach.within)
    elif reach.named and not reach.globs:  # a remembered rule's scope names its files as path_glob would
        reach = reach._replace(globs=EVERY_FILE)
    if rule.kind == "forbid_command":  # a command names no file
        reach = Reach()
    elif not reach.globs:
        reach = reach._replace(spared=spared(index))
    rule = rule._replace(name=record.name, is_remembered=record.kind == "remembered")
    return rule._replace(reach=reach, message=redact(rule.message), quote=quote, quote_line=line)


def _placed(home: str, globs: tuple[str, ...]) -> tuple[str, ...]:
    """The globs of a package's own record may start at the package or at the root."""
    return tuple(f"{home}/{glob.removeprefix(f'{home}/')}" for glob in globs)


def _decision(index: Index, record: Source, rule: CodeRule) -> tuple[str, int]:
    """The record's sentence that shares most words with the rule; among equals, its first decision."""
    named = set(index.stems(rule.written.replace("\\b", " ")))
    advised = set(index.stems(rule.message))
    said = [
        each
        for each in index.statements_of(record, _DECIDING)
        if each.line != rule.line and each.role not in ("consequence", "reference")
    ]
    if not said:
        return record.title, record.first_line or record.title_line or 1
    best = max(said, key=lambda s: (len(named & s.stems), s.type == "decision", len(advised & s.stems)))
    return best.text, best.line
