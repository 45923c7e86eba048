"""Where code breaks a rule, and which of those places a change brought."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.files import may_hold_secrets
from sdd.core.git import blobs
from sdd.index.code.files import Files, as_text
from sdd.index.code.patterns import Pattern, PatternError
from sdd.index.code.versions import Changed
from sdd.read.code import source_code
from sdd.read.model.code import CodeRule, Import, Waiver
from sdd.read.model.finding import Finding, Term, Value, excerpt, report
from sdd.read.model.ids import id_key

QUOTE_SIZE = 300
Duty = tuple[list[CodeRule], list[str]]  # rules of one kind, and the files that each of them governs


@dataclass(eq=False)
class Code:
    """One version of one file. It is parsed once, however many rules ask."""

    path: str
    text: str
    before: "Code | None" = None  # with it, only what is new since then counts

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

    def as_finding(self, advice: Term | None = None) -> Finding:
        rule = self.rule
        values: dict[str, Value] = {
            "adr": rule.name,
            "by": Term("a_rule") if rule.is_remembered else rule.name,
            "found": self.shown,
            "pattern": excerpt(rule.written),
            "decision": excerpt(rule.quote, QUOTE_SIZE),
            "place": f"{rule.path}:{rule.quote_line}",
            "advice": advice or excerpt(rule.message, QUOTE_SIZE)[1:-1].rstrip(".") or Term("follow_it"),
            "waive": Term("give_reason" if self.waiver else "may_waive"),
        }
        return report("decision-broken", self.path, self.line or 1, rule.kind, **values)


def duties(files: Files, rules: Iterable[CodeRule], paths: Iterable[str]) -> list[Duty]:
    """Rules with the same reach share one look at the paths."""
    ordered = sorted(paths)
    alike = defaultdict(list)
    for rule in rules:
        alike[rule.reach, rule.kind].append(rule)
    return [(same, list(files.under(same[0], ordered))) for same in alike.values()]


class Judge:
    """Finds breaches, waived or not, and keeps a finding for each file or rule that it could not use."""

    def __init__(self, files: Files, duties: list[Duty]) -> None:
        self.files, self.duties = files, duties
        self.paths: set[str] = set().union(*(paths for _, paths in duties))
        self.failures: list[Finding] = []

    def on_disk(self, changes: dict[str, Changed] | None = None) -> list[Breach]:
        """Every breach in the working tree, or only those that these changes add."""
        texts = {}
        for path in filter(self.files.exists, self.paths if changes is None else self.paths & changes.keys()):
            try:
                texts[path] = self.files.text(path)
            except SddError as error:
                self.failures.append(report("code-unreadable", path, 1, cause=error.message))
        return self.in_texts(texts, self._before(texts, changes or {}))

    def in_git(
        self, copies: dict[str, Changed], newer: dict[str, Changed], known: list[Breach]
    ) -> list[Breach]:
        """The further unwaived breaches that git's copies add, where they differ from the `newer` ones."""
        stored = {}
        for path in self.paths & copies.keys():
            was_judged = copies[path] == newer.get(path) and self.files.exists(path)
            if copies[path].new_blob and not was_judged:
                stored[path] = copies[path].new_blob
        texts = {path: as_text(data) for path, data in blobs(self.files.root, stored).items()}
        failing = {(breach.rule, breach.path) for breach in known if not breach.is_waived}
        found = self.in_texts(texts, self._before(texts, copies))
        return [each for each in found if not each.is_waived and (each.rule, each.path) not in failing]

    def in_texts(self, texts: dict[str, str | None], before: dict[str, Code]) -> list[Breach]:
        """A binary file has no text. Where there is a version `before`, only new breaches count."""
        codes = {path: Code(path, text, before.get(path)) for path, text in texts.items() if text is not None}
        found: list[Breach] = []
        for rules, paths in self.duties:
            if rules[0].kind == "forbid_path":
                group = [codes.get(path) or Code(path, "") for path in paths if path in texts]
            else:
                group = [codes[path] for path in paths if path in codes]
            importers = _importers(group) if rules[0].kind == "forbid_import" else {}
            for rule in rules if group else ():
                try:
                    found += _breaches(rule, group, importers)
                except PatternError as error:
                    failure = report("decision-rule-malformed", rule.path, rule.line, cause=str(error))
                    self.failures.append(failure)
        return found

    def _before(self, paths: Iterable[str], changes: dict[str, Changed]) -> dict[str, Code]:
        old = {path: changes[path].old_blob for path in changes.keys() & paths if changes[path].old_blob}
        contents = blobs(self.files.root, old)
        return {path: Code(changes[path].old_path, as_text(contents[path]) or "") for path in old}


def _importers(codes: list[Code]) -> dict[str, list[Code]]:
    """The files that import each name, so that a rule looks at each name once."""
    found = defaultdict(list)
    for code in codes:
        for each in code.imports:
            for name in each.names + each.resolved:
                found[name].append(code)
    return found


def _breaches(rule: CodeRule, codes: list[Code], importers: dict[str, list[Code]]) -> Iterator[Breach]:
    pattern = Pattern(rule.pattern)
    if rule.kind == "forbid_import" and not source_code.describes_a_line(rule.pattern):
        hits = pattern.lines_in("\n".join(importers))
        codes = list(dict.fromkeys(code for _, name in hits for code in importers.get(name, ())))
    for code in codes:
        if code.path == rule.path:  # a record spells out what it forbids
            continue
        found = _in_file(rule, pattern, code)
        # A file that was moved under a rule is all new to it.
        if found and found[0].line and code.before and rule.reach.covers(code.before.path):
            yield from _brought(found, code.text, _in_file(rule, pattern, code.before), code.before.text)
        else:
            yield from found


def _in_file(rule: CodeRule, pattern: Pattern, code: Code) -> list[Breach]:
    if rule.kind == "require_pattern" and pattern.is_in(code.text):
        return []
    if rule.kind in ("forbid_path", "require_pattern"):
        return [Breach(rule, code.path, 0, "", _waiver(rule, code))]
    found = []
    for each in _forbidden(pattern, code.imports) if rule.kind == "forbid_import" else ():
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
    names = (rule.name, rule.path, posixpath.basename(rule.path))
    near = []
    for waiver in code.waivers:
        is_near = not lines or waiver.line in lines or (waiver.alone and waiver.line + 1 in lines)
        if is_near and id_key(waiver.ref) in map(id_key, names):
            near.append(waiver)
    return max(near, key=lambda waiver: bool(waiver.reason), default=None)


def _brought(found: list[Breach], text: str, old: list[Breach], old_text: str) -> Iterator[Breach]:
    """Of one rule's breaches in one file, those that a change added, waived or stopped waiving."""
    lines, old_lines = ["", *text.split("\n"), ""], ["", *old_text.split("\n"), ""]
    old_pairs = set(pairwise(old_lines))

    def identity(breach: Breach, among: list[str]) -> tuple[str, str, bool]:
        return among[breach.line].strip(), breach.found, breach.is_waived

    def old_neighbours(breach: Breach) -> int:
        return sum(pair in old_pairs for pair in pairwise(lines[breach.line - 1 : breach.line + 2]))

    # Among equal lines, the old ones are those whose neighbours are old too.
    unclaimed = Counter(identity(breach, old_lines) for breach in old)
    for breach in sorted(found, key=old_neighbours, reverse=True):
        unclaimed[identity(breach, lines)] -= 1
        if unclaimed[identity(breach, lines)] < 0:
            yield breach
