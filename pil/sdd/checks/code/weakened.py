"""What a change takes away from the rules that were in force before it.

An earlier rule goes on judging each file that no equal rule of today governs, until a human lifts it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

from sdd.checks.code.judge import Judge, duties
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.code.files import Files
from sdd.index.code.rules import Rulebook
from sdd.index.code.versions import Diff, rules_at
from sdd.read.code.source_code import reads_imports
from sdd.read.model.code import EVERY_FILE, CodeRule
from sdd.read.model.finding import Finding, all_rules, excerpt, report

LIFTS = "lifts"  # the key of a ledger entry's data
_STRICTEST_FIRST = ("error", "warning", "off")
_GATE = "decision-broken decision-weakened decision-rule-malformed decision-not-enforced code-unreadable"


def check_id(rule: CodeRule) -> str:
    """What names a check in the ledger, whichever record holds it."""
    globs, excluded, within, _ = rule.reach
    return digest("\n".join([rule.kind, rule.pattern, *globs, "", *excluded, "", *within]))[:12]


def entries_among(project: Project, paths: Container[str]) -> list[dict[str, Any]]:
    """The ledger's entries whose files are among the paths."""
    folder = ledger.folder(project)
    return [entry for entry in ledger.entries(project) if f"{folder}/{entry['id']}.json" in paths]


def _lifted(project: Project, diff: Diff) -> Iterator[object]:
    """The checks that the change's own approvals lift. An older approval was for an older change."""
    for entry in entries_among(project, diff.working):
        if entry["outcome"] == "approved" and isinstance(entry["data"].get(LIFTS), list):
            yield from entry["data"][LIFTS]


def _may_alter(today: Rulebook, diff: Diff) -> bool:
    """Programs alone alter no rule, unless one makes a package of the folder that holds the records."""
    in_packages = any(rule.reach.within and rule.reach.globs != EVERY_FILE for rule in today.rules)
    return in_packages or not all(map(reads_imports, diff.paths))


class Weakening:
    """The rules at a change's base, each beside today's rules of the same kind and pattern."""

    def __init__(self, files: Files, today: Rulebook, diff: Diff) -> None:
        self._files, self._today, self._diff = files, today, diff
        earlier = rules_at(files.index, diff.commit) if _may_alter(today, diff) else today
        self.has_rules = bool(earlier.rules or today.rules)
        self._equal = defaultdict(list)
        for rule in today.rules:
            self._equal[rule.kind, rule.pattern].append(rule)
        lifted = list(_lifted(files.index.project, diff)) if earlier.rules else []
        self._earlier = [rule for rule in earlier.rules if check_id(rule) not in lifted]
        self._lowered = {}  # the earlier severities, where the change lowers one
        for name in _GATE.split() if earlier.rules else ():
            then, now = (book.levels.get(name, all_rules()[name].severity) for book in (earlier, today))
            if _STRICTEST_FIRST.index(then) < _STRICTEST_FIRST.index(now):
                self._lowered[name] = then
        self.levels = today.levels | self._lowered

    def judge(self, paths: Iterable[str]) -> Judge:
        """For today's rules, and for each earlier one in the paths that it alone still governs."""
        ordered = sorted(paths)
        owed = duties(self._files, self._today.rules, ordered)
        for rule in filter(self._is_altered, self._earlier):
            owed.append(([rule], self._freed(rule, self._files.under(rule, ordered))))
        return Judge(self._files, owed)

    def findings(self) -> Iterator[Finding]:
        files = self._files
        for name in self._lowered:
            level = self._today.levels.get(name, all_rules()[name].severity)
            yield report("decision-weakened", CONFIG_FILE, 1, "severity", name=name, level=level)
        moved = {each.old_path: path for path, each in self._diff.working.items() if each.old_path != path}
        old_paths = sorted(moved)
        for rule in self._earlier:
            equal = self._equal[rule.kind, rule.pattern]
            values = {"kind": rule.kind, "pattern": excerpt(rule.written), "adr": rule.name}
            if not equal:
                yield report("decision-weakened", moved.get(rule.path, rule.path), rule.line, **values)
                continue
            freed = self._freed(rule, map(moved.__getitem__, files.under(rule, old_paths)))
            if self._is_altered(rule):
                freed += self._freed(rule, files.under(rule, files.listed)) or self._unwritten(rule)
            if freed:
                path, line = equal[0].path, equal[0].line
                yield report("decision-weakened", path, line, "narrowed", file=freed[0], **values)

    def _is_altered(self, rule: CodeRule) -> bool:
        return all(each.reach != rule.reach for each in self._equal[rule.kind, rule.pattern])

    def _freed(self, rule: CodeRule, paths: Iterable[str]) -> list[str]:
        equal = self._equal[rule.kind, rule.pattern]
        return [path for path in paths if not any(self._files.governs(each, path) for each in equal)]

    def _unwritten(self, rule: CodeRule) -> list[str]:
        """The globs under which a file that is yet to be written would be freed. Each is tried as a path."""
        globs = list(rule.globs or EVERY_FILE)
        for each in self._equal[rule.kind, rule.pattern]:
            globs += each.reach.excluded + each.reach.spared + each.reach.within
        samples = {glob.removeprefix("!").replace("**", "*/*"): glob.removeprefix("!") for glob in globs}
        return [samples[path] for path in self._freed(rule, self._files.under(rule, sorted(samples)))]
