"""Where code breaks a rule, and which of those places a change brought."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sdd.core.files import may_hold_secrets
from sdd.index.code.patterns import Pattern
from sdd.read import source_code
from sdd.read.model.code import CodeRule, Import, Waiver
from sdd.read.model.finding import Finding, Term, Value, excerpt, report
from sdd.read.model.ids import id_key

QUOTE_SIZE = 300


@dataclass(eq=False)
class Code:
    """One version of one file. It is parsed once, however many rules ask."""

    path: str
    text: str
    before: "Code | None" = None  # with it, only what is new since then counts

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def imports(self) -> list[Import]:
        return list(source_code.imports(self.path, self.text))

    @cached_property
    def waivers(self) -> list[Waiver]:
        return list(source_code.waivers(self.path, self.text))


class Breach(NamedTuple):
    rule: CodeRule
    path: str
    line: int  # 0 when the file as a whole breaks the rule
    found: str  # the module's name, the line's text or the command
    waiver: Waiver | None = None  # the comment that names the record, with a reason or without

    @property
    def is_waived(self) -> bool:
        return bool(self.waiver and self.waiver.reason)

    @property
    def shown(self) -> str:
        """What was found, in quotes. Nothing is quoted from a file that is named like a secret."""
        return excerpt(self.rule.written if may_hold_secrets(posixpath.basename(self.path)) else self.found)

    def as_finding(self, copy: str = "") -> Finding:
        """`copy` is "staged" or "committed" for a breach that the working tree does not have."""
        rule = self.rule
        advice = excerpt(rule.message, QUOTE_SIZE)[1:-1].rstrip(".") or Term("follow_it")
        values: dict[str, Value] = {
            "adr": rule.name,
            "found": self.shown,
            "pattern": excerpt(rule.written),
            "decision": excerpt(rule.quote, QUOTE_SIZE),
            "place": f"{rule.path}:{rule.quote_line}",
            "advice": Term(f"only_{copy}") if copy else advice,
            "waive": Term("give_reason" if self.waiver else "may_waive"),
        }
        return report("decision-broken", self.path, self.line or 1, rule.kind, **values)


class Group:
    """Files that the same rules govern."""

    def __init__(self, codes: list[Code]) -> None:
        self.codes = codes

    @cached_property
    def importers(self) -> dict[str, list[Code]]:
        """The files that import each name, so that a rule looks at each name once."""
        found = defaultdict(list)
        for code in self.codes:
            for each in code.imports:
                for name in each.names + each.resolved:
                    found[name].append(code)
        return found

    @cached_property
    def names(self) -> str:
        """All that they import, one name a line."""
        return "\n".join(self.importers)


def breaches(rule: CodeRule, group: Group) -> Iterator[Breach]:
    """Each new place that breaks the rule, waived or not. Raises PatternError if the pattern is too slow."""
    pattern = Pattern(rule.pattern)
    suspects = group.codes
    if rule.kind == "forbid_import" and not source_code.describes_a_line(rule.pattern):
        hits = pattern.lines_in(group.names)
        suspects = list(dict.fromkeys(code for _, name in hits for code in group.importers.get(name, ())))
    for code in suspects:
        found = _in_file(rule, pattern, code)
        # A file that was moved under a rule is all new to it.
        if found and found[0].line and code.before and rule.reach.covers(code.before.path):
            found = _brought(found, code, _in_file(rule, pattern, code.before), code.before)
        yield from found


def _in_file(rule: CodeRule, pattern: Pattern, code: Code) -> list[Breach]:
    if code.path == rule.path:  # a record spells out what it forbids
        return []
    if rule.kind in ("forbid_path", "require_pattern"):
        if rule.kind == "require_pattern" and pattern.is_in(code.text):
            return []
        return [Breach(rule, code.path, 0, "", _waiver(rule, code))]
    found = []
    if rule.kind == "forbid_import":
        for each in _forbidden(pattern, code.imports):
            waiver = _waiver(rule, code, each.line, each.first_line)
            found.append(Breach(rule, code.path, each.line, each.name, waiver))
    if rule.kind == "forbid_pattern" or source_code.describes_a_line(rule.pattern):
        by_name = {breach.line for breach in found}
        for line, text in pattern.lines_in(code.text):
            if line not in by_name:
                found.append(Breach(rule, code.path, line, text.strip(), _waiver(rule, code, line)))
    return found


def _forbidden(pattern: Pattern, imports: list[Import]) -> Iterator[Import]:
    """What a statement takes from a forbidden module is no second breach."""
    reported: dict[int, set[str]] = defaultdict(set)  # by statement
    for each in imports:
        names = set(filter(pattern.is_in, each.names))
        if not any(map(pattern.is_in, each.shared)):  # a forbidden package may import its own parts
            names.update(filter(pattern.is_in, each.resolved))
        if names and names.isdisjoint(reported[each.first_line]):
            yield each
        reported[each.first_line] |= names


def _waiver(rule: CodeRule, code: Code, *lines: int) -> Waiver | None:
    """The waiver on one of the lines, or alone above it. With no lines, one anywhere in the file."""
    if not code.waivers:
        return None
    names = (id_key(rule.name), id_key(rule.path), id_key(posixpath.basename(rule.path)))
    near = []
    for waiver in code.waivers:
        is_near = not lines or waiver.line in lines or (waiver.alone and waiver.line + 1 in lines)
        if is_near and id_key(waiver.ref) in names:
            near.append(waiver)
    return max(near, key=lambda waiver: bool(waiver.reason), default=None)


def _brought(found: list[Breach], code: Code, old: list[Breach], before: Code) -> list[Breach]:
    """Of one rule's breaches in one file, those that a change added, waived or stopped waiving."""

    def identity(breach: Breach, where: Code) -> tuple[str, str, bool]:
        return where.lines[breach.line - 1].strip(), breach.found, breach.is_waived

    extra = Counter(identity(breach, code) for breach in found)
    extra.subtract(identity(breach, before) for breach in old)
    # Among equal lines, the added one is that whose neighbours are new.
    old_pairs = set(zip(["", *before.lines], [*before.lines, ""], strict=True))
    padded = ["", *code.lines, ""]

    def familiarity(breach: Breach) -> tuple[int, int]:
        above, line, below = padded[breach.line - 1 : breach.line + 2]
        return ((above, line) in old_pairs) + ((line, below) in old_pairs), -breach.line

    added = []
    for breach in sorted(found, key=familiarity):
        if extra[identity(breach, code)] > 0:
            extra[identity(breach, code)] -= 1
            added.append(breach)
    return sorted(added, key=lambda breach: breach.line)
