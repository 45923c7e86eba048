"""Holding files to rules."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sdd.checks.code.breaches import Breach, Code, Group, breaches
from sdd.core.errors import SddError
from sdd.core.git import blobs
from sdd.index.code.files import Files, as_text
from sdd.index.code.patterns import PatternError
from sdd.index.code.versions import Changed
from sdd.read.model.code import CodeRule
from sdd.read.model.finding import Finding, report


class Duty(NamedTuple):
    """Rules, and the files that each of them governs."""

    rules: list[CodeRule]
    paths: list[str]


def duties(files: Files, rules: Iterable[CodeRule], paths: Iterable[str]) -> list[Duty]:
    """Rules with the same reach share one look at the paths."""
    ordered = sorted(paths)
    alike = defaultdict(list)
    for rule in rules:
        alike[rule.reach, rule.kind].append(rule)
    return [Duty(same, list(files.under(same[0], ordered))) for same in alike.values()]


class Judge:
    """Finds breaches, and keeps a finding for each file or rule that it could not use."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.failures: list[Finding] = []

    def working_tree(self, duties: list[Duty], changes: dict[str, Changed]) -> list[Breach]:
        """The breaches in the files on disk. In one of the `changes`, only the new ones."""
        texts = {}
        for path in filter(self.files.exists, _paths(duties)):
            try:
                texts[path] = self.files.text(path)
            except SddError as error:
                self.failures.append(report("code-unreadable", path, 1, cause=error.message))
        return self.texts(duties, texts, self._before(texts, changes))

    def stored(self, duties: list[Duty], changes: dict[str, Changed]) -> list[Breach]:
        """The new breaches in the staged or committed copies that `changes` names."""
        paths = [path for path in _paths(duties) if path in changes]
        contents = blobs(self.files.root, [changes[path].new_blob for path in paths])
        texts = dict(zip(paths, map(as_text, contents), strict=True))
        return self.texts(duties, texts, self._before(texts, changes))

    def texts(
        self, duties: list[Duty], texts: dict[str, str | None], before: dict[str, Code]
    ) -> list[Breach]:
        """The breaches in these texts. A binary file, whose text is None, can only lie in the wrong place."""
        codes = {path: Code(path, text or "", before.get(path)) for path, text in texts.items()}
        found: list[Breach] = []
        for rules, paths in duties:
            if rules[0].kind != "forbid_path":
                paths = [path for path in paths if texts.get(path) is not None]
            group = Group([codes[path] for path in paths if path in codes])
            for rule in rules if group.codes else ():
                try:
                    found += breaches(rule, group)
                except PatternError as error:
                    self.failures.append(
                        report("decision-rule-malformed", rule.path, rule.line, cause=str(error))
                    )
        return found

    def _before(self, texts: dict[str, str | None], changes: dict[str, Changed]) -> dict[str, Code]:
        old = {path: change for path, change in changes.items() if change.old_blob and texts.get(path)}
        contents = blobs(self.files.root, [change.old_blob for change in old.values()])
        return {
            path: Code(change.old_path, as_text(data) or "")
            for (path, change), data in zip(old.items(), contents, strict=True)
        }


def _paths(duties: list[Duty]) -> list[str]:
    return sorted(set().union(*(duty.paths for duty in duties)))
