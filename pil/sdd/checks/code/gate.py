"""Checking code against the rules: those of today and, for a change, those in force at its base."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sdd.checks.code import unenforced
from sdd.checks.code.breaches import Breach
from sdd.checks.code.cited import stale_citations
from sdd.checks.code.judge import Duty, Judge, duties
from sdd.checks.code.weakened import Weakening, strictest, unlifted
from sdd.core.git import git, git_fields, git_line, require_git
from sdd.core.globs import covers
from sdd.index.code.files import Files, starting_like
from sdd.index.code.rules import Rulebook, is_enforced, rulebook
from sdd.index.code.versions import SUBMODULE_MODE, Diff, bears_on_rules, rules_at
from sdd.index.index import Index
from sdd.read.model.finding import Finding, excerpt, report


class Waived(NamedTuple):
    path: str
    line: int
    adr: str
    record: str  # the ADR's path
    reason: str

    def seen_from(self, folder: str) -> "Waived":
        return self._replace(path=f"{folder}/{self.path}", record=f"{folder}/{self.record}")


@dataclass
class CodeReport:
    findings: list[Finding] = field(default_factory=list)  # each concerns the change
    in_records: list[Finding] = field(default_factory=list)  # any may be older than the change
    waived: list[Waived] = field(default_factory=list)
    read: set[str] = field(default_factory=set)  # the files that some rule governs
    levels: dict[str, str] = field(default_factory=dict)  # the severities of `findings`


def check_code(index: Index, named: list[str] | None, diff: Diff | None) -> CodeReport:
    """Check what is new in the diff; without one, the named files and folders, or else every file."""
    files = Files(index)
    absent, submodules = _not_checked_out(files)
    today = _rules_today(files, absent)
    result = CodeReport(levels=today.levels)
    for problem in today.problems:
        (result.in_records if problem.case == "draft" else result.findings).append(
            unenforced.as_finding(problem)
        )
    result.findings += unenforced.unread_records(files, submodules)
    result.findings += unenforced.idle_rules(files, today.rules, absent)
    result.in_records += _empty_scopes(files)

    chosen = files.listed if named is None else _inside(files.listed, named)
    owed = duties(files, today.rules, chosen)
    result.read.update(*(duty.paths for duty in owed))
    if diff:
        _judge_change(files, today, diff, result)
        result.findings += stale_citations(files, list(diff.working), diff)
    else:
        _judge_files(files, today, owed, result)
        result.findings += stale_citations(files, None if named is None else chosen, None)
        for path in sorted(absent & result.read)[:1]:
            count = len(absent & result.read)
            result.findings.append(report("code-unreadable", path, 1, "sparse", count=count).as_warning())
    return result


def _not_checked_out(files: Files) -> tuple[set[str], list[str]]:
    """The files that a sparse checkout leaves out, and the submodules."""
    absent, submodules = set(), []
    for row in git_fields(files.root, "ls-files", "-z", "-t", "--stage") or ():
        path = row.partition("\t")[2]
        if row.startswith(SUBMODULE_MODE, 2):
            submodules.append(path)
        elif row.startswith("S") and not files.exists(path):
            absent.add(path)
    return absent, submodules


def _rules_today(files: Files, absent: set[str]) -> Rulebook:
    """Records that a sparse checkout leaves out are read from git."""
    today = rulebook(files.index)
    if any(map(bears_on_rules, absent)):
        today.rules.extend(rule for rule in rules_at(files.index, "HEAD").rules if rule.path in absent)
    if (
        today.rules
        and files.known_to_git is None
        and (files.root / ".git").exists()
        and git(files.root, "--version")
    ):
        require_git(files.root)  # only git knows which files are the project's
    return today


def _inside(paths: list[str], named: list[str]) -> list[str]:
    folders = tuple(f"{path}/" for path in named)
    return paths if "." in named else [path for path in paths if f"{path}/".startswith(folders)]


def _judge_change(files: Files, today: Rulebook, diff: Diff, result: CodeReport) -> None:
    earlier = rules_at(files.index, diff.commit)
    if not today.rules and not earlier.rules:
        return
    weakening = Weakening(files, unlifted(files.index.project, earlier.rules, diff.working), today.rules)
    result.levels, lowered = strictest(earlier, today)
    result.findings += [*weakening.findings(diff.working), *lowered]
    paths = {*diff.working, *diff.staged, *diff.committed}
    owed = duties(files, today.rules, paths) + weakening.duties(paths)
    judge = Judge(files)
    changed = [Duty(rules, [path for path in governed if path in diff.working]) for rules, governed in owed]
    _report(judge, judge.working_tree(changed, diff.working), owed, diff, result)


def _judge_files(files: Files, today: Rulebook, owed: list[Duty], result: CodeReport) -> None:
    """With no base, HEAD still shows what is staged, and which records are gone from the folder."""
    gone = {path for path in files.listed if bears_on_rules(path) and not files.exists(path)}
    head = git_line(files.root, "rev-parse", "--verify", "--quiet", "HEAD") if today.rules or gone else ""
    diff = Diff(files.root, head) if head else None
    if diff and gone:
        lost = [rule for rule in rules_at(files.index, head).rules if rule.path in gone]
        result.in_records += Weakening(
            files, unlifted(files.index.project, lost, diff.working), today.rules
        ).findings({})
    judge = Judge(files)
    _report(judge, judge.working_tree(owed, {}), owed, diff, result)


def _report(
    judge: Judge, found: list[Breach], owed: list[Duty], diff: Diff | None, result: CodeReport
) -> None:
    """Report the working tree's breaches, and those that only git's copy of a file has."""
    for breach in found:
        if breach.waiver and breach.is_waived:
            reason = excerpt(breach.waiver.reason, 200)[1:-1]
            line = breach.line or breach.waiver.line
            result.waived.append(Waived(breach.path, line, breach.rule.name, breach.rule.path, reason))
        else:
            result.findings.append(breach.as_finding())
    result.waived = list(dict.fromkeys(result.waived))
    if diff:
        result.findings += _only_in_git(judge, owed, diff, [each for each in found if not each.is_waived])
    result.findings += judge.failures


def _only_in_git(judge: Judge, owed: list[Duty], diff: Diff, reported: list[Breach]) -> Iterator[Finding]:
    """A staged breach fails, as the next commit would hold it. A committed one whose fix is staged warns."""
    seen = {(breach.rule, breach.path) for breach in reported}
    judged = {(path, change.new_blob) for path, change in diff.working.items() if judge.files.exists(path)}
    for copy, changes in (("staged", diff.staged), ("committed", diff.committed)):
        other = {
            path: each
            for path, each in changes.items()
            if each.new_blob and (path, each.new_blob) not in judged
        }
        judged.update((path, change.new_blob) for path, change in other.items())
        found = [
            each
            for each in judge.stored(owed, other)
            if not each.is_waived and (each.rule, each.path) not in seen
        ]
        seen.update((breach.rule, breach.path) for breach in found)
        for breach in found:
            finding = breach.as_finding(copy)
            yield finding if copy == "staged" else finding.as_warning()


def _empty_scopes(files: Files) -> Iterator[Finding]:
    """Declared files that are not there. A proposed record may speak of files that are yet to be written."""
    index = files.index
    for record in filter(is_enforced, index.adrs.all):
        by_line = defaultdict(list)
        for link in index.links(record, "affects"):
            if not link.target.startswith("!"):
                by_line[link.line].append(link.target)
        for line, globs in by_line.items():
            near = starting_like(globs, files.listed)
            if not any(covers(globs, path) and files.exists(path) for path in near):
                yield report("decision-scope-empty", record.path, line, globs=tuple(globs[:3]))
