"""Checking code against the records: those of today and, for a change, those in force at its base."""

from collections.abc import Iterable, Iterator
from typing import Any

from sdd.checks.code import unenforced
from sdd.checks.code.judge import Breach, Judge, duties
from sdd.checks.code.weakened import Weakening
from sdd.core.git import commit_of, git, require_git
from sdd.index.code.citations import Refs, all_refs, code_text, refs_in, resolve
from sdd.index.code.files import Files, and_folders
from sdd.index.code.rules import rulebook
from sdd.index.code.versions import Diff, bears_on_rules, rules_at, special_entries
from sdd.index.index import Index
from sdd.read.code.source_code import citations, comments
from sdd.read.model.finding import Finding, Term, excerpt, report

_WAIVER_KEYS = ("path", "line", "adr", "record", "reason")


class Gate:
    """One check of a project's code. `check` fills the attributes."""

    def __init__(self, index: Index) -> None:
        self.findings: list[Finding] = []  # each concerns the change
        self.in_records: list[Finding] = []  # any may be older than the change
        self.waived: list[dict[str, Any]] = []
        self.governed: set[str] = set()  # the files that some rule governs
        self.levels: dict[str, str] = index.project.config["rules"]  # the severities of `findings`
        self._files = Files(index)

    def check(self, named: list[str] | None, diff: Diff | None) -> None:
        """Check what is new in the diff; without one, the named files and folders, or else every file."""
        files = self._files
        self._read_rules()
        chosen = files.listed
        if named is not None:
            folders = set(named)
            chosen = [path for path in chosen if folders and not folders.isdisjoint(and_folders(path))]
        judge = Judge(files, duties(files, self._today.rules, chosen))
        self.governed = judge.paths
        if diff:
            self._judge_change(diff)
            chosen = list(diff.working)
        else:
            self._judge_files(judge)
        if files.index.adrs.all:
            cited = all_refs(files.index) if named is None else refs_in(files, chosen)
            self.findings += _stale_citations(files, cited, diff)

    def _read_rules(self) -> None:
        """Records that a sparse checkout leaves out are read from git."""
        files = self._files
        self._absent, submodules, self._links = special_entries(files)
        self._today = today = rulebook(files.index)
        if any(map(bears_on_rules, self._absent)):
            committed = rules_at(files.index, "HEAD").rules
            today.rules.extend(rule for rule in committed if rule.path in self._absent)
        is_refused = files.known_to_git is None and (files.root / ".git").exists()
        if today.rules and is_refused and git(files.root, "--version"):
            require_git(files.root)  # only git knows which files are the project's
        for path, line, case, cause in today.problems:
            found = self.in_records if case == "draft" else self.findings
            if cause:
                found.append(report("decision-rule-malformed", path, line, cause=cause))
            else:
                found.append(report("decision-not-enforced", path, line, case))
        self.findings += unenforced.unread_records(files, submodules)
        self.findings += unenforced.idle_rules(files, today.rules, self._absent)
        self.in_records += unenforced.empty_scopes(files)

    def _judge_change(self, diff: Diff) -> None:
        weakening = Weakening(self._files, self._today, diff)
        self.levels = weakening.levels
        self.findings += weakening.findings()
        if weakening.has_rules:
            changes = diff.through(self._links)
            judge = weakening.judge({*changes, *diff.staged, *diff.committed})
            self._report(judge, judge.on_disk(changes), diff)

    def _judge_files(self, judge: Judge) -> None:
        """With no base, HEAD still shows what is staged, and which records are gone from the folder."""
        files = self._files
        diff = Diff(files.root, head) if (head := commit_of(files.root)) else None
        gone = {path for path in filter(bears_on_rules, files.listed) if not files.exists(path)}
        if diff and gone:
            lost = Weakening(files, self._today, diff).findings()
            self.in_records += (finding for finding in lost if finding.path in gone)
        if unseen := sorted(self._absent & self.governed - gone):
            finding = report("code-unreadable", unseen[0], 1, "sparse", count=len(unseen))
            self.findings.append(finding.as_warning())
        self._report(judge, judge.on_disk(), diff)

    def _report(self, judge: Judge, found: list[Breach], diff: Diff | None) -> None:
        """A staged breach fails too. A committed one whose fix is staged only warns."""
        waived = set()
        for breach in found:
            if breach.waiver and breach.is_waived:
                line, rule = breach.line or breach.waiver.line, breach.rule
                reason = excerpt(breach.waiver.reason, 200)[1:-1]
                waived.add((breach.path, line, rule.name, rule.path, reason))
            else:
                self.findings.append(breach.as_finding())
        self.waived = [dict(zip(_WAIVER_KEYS, row, strict=True)) for row in sorted(waived)]
        if diff and judge.paths:
            staged = judge.in_git(diff.staged, diff.working, found)
            committed = judge.in_git(diff.committed, diff.staged, found + staged)
            self.findings += (breach.as_finding(Term("only_staged")) for breach in staged)
            self.findings += (breach.as_finding(Term("only_committed")).as_warning() for breach in committed)
        self.findings += judge.failures


def _stale_citations(files: Files, cited: Refs, diff: Diff | None) -> Iterator[Finding]:
    """Comments that cite an ADR which is superseded or missing. With a diff, only the new ones."""
    for path, refs in cited.items():
        if not any(_stale(files.index, path, line, ref, refs) for ref, line in refs.items()):
            continue
        before = diff.text_before(path) if diff else ""
        known = {citation.ref for citation in citations(before, files.prefixes)}
        for line, comment in comments(path, code_text(files, path), ("comment", "remark")).items():
            for ref, _, _ in citations(comment, files.prefixes):
                if ref not in known and (finding := _stale(files.index, path, line, ref, refs)):
                    known.add(ref)
                    yield finding


def _stale(index: Index, path: str, line: int, ref: str, all_cited: Iterable[str]) -> Finding | None:
    """A file that also cites the successor knows its history."""
    meant = resolve(index, ref, path)
    if not meant and ref.isdecimal():
        return report("code-cites-missing-adr", path, line, adr=f"ADR-{ref}")
    if [record.state for record in meant] != ["superseded"]:
        return None
    successor = index.adrs.successor(meant[0].key)
    if successor is None:
        return report("code-cites-superseded-adr", path, line, "no_successor", adr=meant[0].name)
    if any(successor in resolve(index, other, path) for other in all_cited):
        return None
    return report("code-cites-superseded-adr", path, line, adr=meant[0].name, successor=successor.path)
