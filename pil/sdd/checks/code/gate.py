"""Checking code against the rules: those of today and, for a change, those in force at its base."""

from typing import NamedTuple

from sdd.checks.code import unenforced
from sdd.checks.code.breaches import Breach
from sdd.checks.code.cited import stale_citations
from sdd.checks.code.judge import Duty, Judge, duties
from sdd.checks.code.weakened import Weakening
from sdd.core.git import commit_of, git, require_git
from sdd.index.code.files import Files, and_folders
from sdd.index.code.rules import rulebook
from sdd.index.code.versions import Diff, bears_on_rules, not_checked_out, rules_at
from sdd.index.index import Index
from sdd.read.model.finding import Finding, excerpt, report


class Waived(NamedTuple):
    path: str
    line: int
    adr: str
    record: str  # the path of the ADR or the remembered rule
    reason: str


class Gate:
    """One check of a project's code. Its methods fill the attributes."""

    def __init__(self, index: Index) -> None:
        self.findings: list[Finding] = []  # each concerns the change
        self.in_records: list[Finding] = []  # any may be older than the change
        self.waived: list[Waived] = []
        self.governed: set[str] = set()  # the files that some rule governs
        self.levels: dict[str, str] = index.project.config["rules"]  # the severities of `findings`
        self._files = Files(index)
        self._judge = Judge(self._files)

    def check(self, named: list[str] | None, diff: Diff | None) -> None:
        """Check what is new in the diff; without one, the named files and folders, or else every file."""
        files = self._files
        self._read_rules()
        chosen = files.listed
        if named is not None:
            folders = set(named)
            chosen = [path for path in chosen if folders and not folders.isdisjoint(and_folders(path))]
        owed = duties(files, self._today.rules, chosen)
        self.governed.update(*(duty.paths for duty in owed))
        if diff:
            self._judge_change(diff)
            self.findings += stale_citations(files, list(diff.working), diff)
        else:
            self._judge_files(owed)
            self.findings += stale_citations(files, None if named is None else chosen, None)
        self.findings += self._judge.failures

    def _read_rules(self) -> None:
        """Records that a sparse checkout leaves out are read from git."""
        files = self._files
        self._absent, submodules = not_checked_out(files)
        self._today = today = rulebook(files.index)
        if any(map(bears_on_rules, self._absent)):
            today.rules.extend(
                rule for rule in rules_at(files.index, "HEAD").rules if rule.path in self._absent
            )
        is_refused = files.known_to_git is None and (files.root / ".git").exists()
        if today.rules and is_refused and git(files.root, "--version"):
            require_git(files.root)  # only git knows which files are the project's
        for problem in today.problems:
            found = self.in_records if problem.case == "draft" else self.findings
            found.append(unenforced.as_finding(problem))
        self.findings += unenforced.unread_records(files, submodules)
        self.findings += unenforced.idle_rules(files, today.rules, self._absent)
        self.in_records += unenforced.empty_scopes(files)

    def _judge_change(self, diff: Diff) -> None:
        weakening = Weakening(self._files, self._today, diff)
        self.levels = weakening.levels
        self.findings += weakening.findings()
        if weakening.has_rules:
            owed = weakening.duties({*diff.working, *diff.staged, *diff.committed})
            self._report(self._judge.changes(owed, diff), owed, diff)

    def _judge_files(self, owed: list[Duty]) -> None:
        """With no base, HEAD still shows what is staged, and which records are gone from the folder."""
        files = self._files
        head = commit_of(files.root)
        diff = Diff(files.root, head) if head else None
        gone = {path for path in files.listed if bears_on_rules(path) and not files.exists(path)}
        if diff and gone:
            lost = Weakening(files, self._today, diff).findings()
            self.in_records += (finding for finding in lost if finding.path in gone)
        if unseen := sorted(self._absent & self.governed - gone):
            self.findings.append(
                report("code-unreadable", unseen[0], 1, "sparse", count=len(unseen)).as_warning()
            )
        self._report(self._judge.on_disk(owed), owed, diff)

    def _report(self, found: list[Breach], owed: list[Duty], diff: Diff | None) -> None:
        """A staged breach fails too. A committed one whose fix is staged only warns."""
        waived = []
        for breach in found:
            if breach.waiver and breach.is_waived:
                line, rule = breach.line or breach.waiver.line, breach.rule
                reason = excerpt(breach.waiver.reason, 200)[1:-1]
                waived.append(Waived(breach.path, line, rule.name, rule.path, reason))
            else:
                self.findings.append(breach.as_finding())
        self.waived += dict.fromkeys(waived)
        if diff and owed:
            staged = self._judge.in_git(owed, diff.staged, diff.working, found)
            committed = self._judge.in_git(owed, diff.committed, diff.staged, found + staged)
            self.findings += (breach.as_finding("staged") for breach in staged)
            self.findings += (breach.as_finding("committed").as_warning() for breach in committed)
