"""The rules that an agent breaks while it works: by an edit, by a command, or in what it leaves behind."""

import posixpath
from contextlib import suppress
from functools import partial

from sdd.checks.code.judge import Breach, Code, Judge, duties
from sdd.checks.code.shell import is_forbidden, simple_commands
from sdd.checks.code.weakened import Weakening
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.git import commit_of, git, git_line
from sdd.core.project import Project
from sdd.index.code.files import Files
from sdd.index.code.patterns import Pattern, PatternError
from sdd.index.code.rules import rulebook
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.finding import Finding, configured
from sdd.read.project.memory_tree import rules_folder


class Live:
    """Each `broken_` method returns only errors, in the project's language."""

    def __init__(self, project: Project, index: Index | None = None) -> None:
        """Given no index, it reads the records alone."""
        self.project = project
        self.files = Files(index or Index(project, records_only=True))
        self.book = rulebook(self.files.index)
        self.command_rules = [rule for rule in self.book.rules if rule.kind == "forbid_command"]

    def broken_by_edit(self, path: str, before: str, after: str) -> list[Finding]:
        """What an edit would add to one file. A file that the project ignores answers to no rule."""
        judge = Judge(self.files, duties(self.files, self.book.rules, [path]))
        found = judge.in_texts({path: after}, {path: Code(path, before)})
        if found and before:  # an edit is not refused for what the file lacked before it
            old = judge.in_texts({path: before}, {})
            found = [breach for breach in found if breach.line or breach not in old]
        if found and git(self.project.root, "-c", "core.excludesFile=", "check-ignore", "--", path):
            return []
        return self._errors(found, self.book.levels)

    def broken_by_command(self, line: str) -> list[Finding]:
        """Each finding stands at its rule."""
        commands = list(simple_commands(line))
        found = []
        for rule in self.command_rules:
            with suppress(PatternError):  # it ran out of time, and the agent's work goes on
                for words in filter(partial(is_forbidden, Pattern(rule.pattern)), commands):
                    found.append(Breach(rule, rule.path, rule.line, " ".join(words)))
        return self._errors(found, self.book.levels)

    def broken_since(self, commit: str) -> list[Finding]:
        """What the working tree adds to a commit, as `check --base` judges it. With none, all is new."""
        root = self.project.root
        if git(root, "rev-parse", "--git-dir") is None:
            return []
        diff = Diff(root, commit_of(root, commit) or git_line(root, "hash-object", "-t", "tree", "--stdin"))
        weakening = Weakening(self.files, self.book, diff)
        return self._errors(weakening.judge(diff.working).on_disk(diff.working), weakening.levels)

    def rule_paths(self) -> list[str]:
        """The files and folders whose change could alter the rules."""
        records = [path for path, source in self.files.index.sources.items() if source.traits.enforced]
        config = self.project.config
        folders = [config["paths"]["adrs"], rules_folder(config), ledger.folder(self.project)]
        return sorted({CONFIG_FILE, *records, *folders, *map(posixpath.dirname, records)} - {""})

    def _errors(self, found: list[Breach], levels: dict[str, str]) -> list[Finding]:
        findings = [breach.as_finding() for breach in found if not breach.is_waived]
        in_force = configured(findings, self.project.config | {"rules": levels})
        return [finding for finding in in_force if finding.severity == "error"]
