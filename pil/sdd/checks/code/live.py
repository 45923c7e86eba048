"""The rules that an agent breaks while it works: by an edit, by a command, or in what it leaves behind.

Each function returns only errors, in the project's language. Given no index, it reads the records alone.
"""

import posixpath
from contextlib import suppress

from sdd.checks.code.breaches import Breach, Code
from sdd.checks.code.judge import Judge, duties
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


def broken_by(
    project: Project, path: str, before: str, after: str, index: Index | None = None
) -> list[Finding]:
    """What an edit would add to one file. A file that git ignores answers to no rule."""
    files = Files(index or _records(project))
    owed = duties(files, rulebook(files.index).rules, [path])
    found = Judge(files).in_texts(owed, {path: after}, {path: Code(path, before)})
    # An edit is not refused for what the file lacked before it.
    if before and not all(breach.line for breach in found):
        old = [each for each in Judge(files).in_texts(owed, {path: before}, {}) if not each.line]
        found = [breach for breach in found if breach not in old]
    if found and git(project.root, "-c", "core.excludesFile=", "check-ignore", "--", path):
        return []
    return _errors(project, found, project.config["rules"])


def broken_by_command(project: Project, line: str, index: Index | None = None) -> list[Finding]:
    """The rules that a shell line would break. Each finding stands at its rule."""
    rules = rulebook(index or _records(project)).rules
    commands = list(simple_commands(line))
    found = []
    for rule in rules:
        if rule.kind == "forbid_command":
            pattern = Pattern(rule.pattern)
            with suppress(PatternError):  # it ran out of time, and the agent's work goes on
                broken = (words for words in commands if is_forbidden(pattern, words))
                found += [Breach(rule, rule.path, rule.line, " ".join(words)) for words in broken]
    return _errors(project, found, project.config["rules"])


def command_patterns(project: Project, index: Index | None = None) -> tuple[list[str], list[str]]:
    """The patterns of the forbidden commands, and the files and folders whose change could alter them."""
    index = index or _records(project)
    patterns = [rule.pattern for rule in rulebook(index).rules if rule.kind == "forbid_command"]
    records = [path for path, source in index.sources.items() if source.traits.enforced]
    paths = project.config["paths"]
    folders = {
        paths["adrs"],
        f"{paths['memory']}/rules",
        ledger.folder(project),
        *map(posixpath.dirname, records),
    }
    return patterns, sorted({CONFIG_FILE, *records, *folders} - {""})


def left_in_tree(project: Project, since: str = "HEAD", index: Index | None = None) -> list[Finding]:
    """What the working tree adds to a commit, judged as `check --base` judges it. With none, all is new."""
    if git(project.root, "rev-parse", "--git-dir") is None:
        return []
    files = Files(index or _records(project))
    base = commit_of(project.root, since) or git_line(project.root, "hash-object", "-t", "tree", "--stdin")
    diff = Diff(project.root, base)
    weakening = Weakening(files, rulebook(files.index), diff)
    found = Judge(files).changes(weakening.duties(diff.working), diff) if weakening.has_rules else []
    return _errors(project, found, weakening.levels)


def _records(project: Project) -> Index:
    return Index(project, records_only=True)


def _errors(project: Project, found: list[Breach], levels: dict[str, str]) -> list[Finding]:
    findings = [breach.as_finding() for breach in found if not breach.is_waived]
    return [
        each for each in configured(findings, project.config | {"rules": levels}) if each.severity == "error"
    ]
