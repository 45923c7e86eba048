"""What a change takes away from the rules that were in force before it.

An earlier rule goes on judging each file that no equal rule of today governs, until a human lifts it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sdd.checks.code.judge import Duty
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.code.files import Files
from sdd.index.code.rules import Rulebook
from sdd.index.code.versions import Changed
from sdd.read.model.code import EVERY_FILE, CodeRule
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.rules import all_rules

LIFTS = "lifts"  # the key of a ledger entry's data
_STRICTEST_FIRST = ("error", "warning", "off")
_GATE = (
    "decision-broken",
    "decision-weakened",
    "decision-rule-malformed",
    "decision-not-enforced",
    "code-unreadable",
)


def check_id(rule: CodeRule) -> str:
    """What names a check in the ledger, whichever record holds it."""
    globs, excluded, within, _ = rule.reach
    return digest("\n".join([rule.kind, rule.pattern, *globs, "", *excluded, "", *within]))[:12]


def unlifted(project: Project, rules: list[CodeRule], changed: Iterable[str]) -> list[CodeRule]:
    """The rules that no approval among the changed files lifts. An older approval was for an older change."""
    folder = ledger.folder(project)
    new = {path for path in changed if path.startswith(f"{folder}/")}
    lifted: list[object] = []
    for entry in ledger.entries(project) if new else ():
        lifts = entry["data"].get(LIFTS)
        if (
            entry["outcome"] == "approved"
            and f"{folder}/{entry['id']}.json" in new
            and isinstance(lifts, list)
        ):
            lifted += lifts
    return [rule for rule in rules if check_id(rule) not in lifted]


class Weakening:
    """Earlier rules, each beside today's rules of the same kind and pattern."""

    def __init__(self, files: Files, earlier: list[CodeRule], today: list[CodeRule]) -> None:
        self.files = files
        self._earlier = earlier
        self._equal = defaultdict(list)
        for rule in today:
            self._equal[rule.kind, rule.pattern].append(rule)
        kept = {(rule.kind, rule.pattern, rule.reach) for rule in today}
        self._altered = [rule for rule in earlier if (rule.kind, rule.pattern, rule.reach) not in kept]

    def duties(self, paths: Iterable[str]) -> list[Duty]:
        """Each earlier rule, with those of the paths that it alone still governs."""
        ordered = sorted(paths)
        return [Duty([rule], self._freed(rule, self.files.under(rule, ordered))) for rule in self._altered]

    def findings(self, changes: dict[str, Changed]) -> Iterator[Finding]:
        moved = {change.old_path: path for path, change in changes.items() if change.old_path != path}
        old_paths = sorted(moved)
        for rule in self._earlier:
            equal = self._equal[rule.kind, rule.pattern]
            values = {"kind": rule.kind, "pattern": excerpt(rule.written), "adr": rule.name}
            if not equal:
                yield report("decision-weakened", moved.get(rule.path, rule.path), rule.line, **values)
                continue
            freed = self._freed(rule, map(moved.__getitem__, self.files.under(rule, old_paths)))
            if rule in self._altered:
                freed += self._freed(rule, self.files.under(rule, self.files.all)) or self._unwritten(rule)
            if freed:
                now = next((each for each in equal if each.name == rule.name), equal[0])
                yield report("decision-weakened", now.path, now.line, "narrowed", file=freed[0], **values)

    def _freed(self, rule: CodeRule, paths: Iterable[str]) -> list[str]:
        equal = self._equal[rule.kind, rule.pattern]
        return [path for path in paths if not any(self.files.governs(each, path) for each in equal)]

    def _unwritten(self, rule: CodeRule) -> list[str]:
        """The globs under which a file that is yet to be written would be freed."""
        globs = list(rule.globs or EVERY_FILE)
        for each in self._equal[rule.kind, rule.pattern]:
            globs += each.reach.excluded + each.reach.spared
            globs += [glob.removeprefix("!") for glob in each.reach.within]
        samples = {glob.replace("/**", "/*/*").replace("**", "*/*"): glob for glob in globs}
        governed = self.files.under(rule, sorted(samples))
        return [samples[path] for path in self._freed(rule, governed)]


def strictest(earlier: Rulebook, today: Rulebook) -> tuple[dict[str, str], list[Finding]]:
    """The severities that judge a change, and a finding for each that the change itself lowers."""
    levels = dict(today.levels)
    lowered = []
    for name in _GATE if earlier.rules else ():
        then, now = (book.levels.get(name, all_rules()[name].severity) for book in (earlier, today))
        if _STRICTEST_FIRST.index(then) < _STRICTEST_FIRST.index(now):
            levels[name] = then
            lowered.append(report("decision-weakened", CONFIG_FILE, 1, "severity", name=name, level=now))
    return levels, lowered
