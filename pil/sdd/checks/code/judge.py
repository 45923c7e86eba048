"""Holding files to rules."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sdd.checks.code.breaches import Breach, Code, Group, breaches
from sdd.core.errors import SddError
from sdd.core.git import blobs
from sdd.index.code.files import Files, as_text
from sdd.index.code.patterns import PatternError
from sdd.index.code.versions import Changed, Diff
from sdd.read.model.code import CodeRule
from sdd.read.model.finding import Finding, report

Texts = dict[str, str | None]  # by path; a binary file has none


class Duty(NamedTuple):
    """Rules of one kind, and the files that each of them governs."""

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

    def on_disk(self, duties: list[Duty]) -> list[Breach]:
        """Every breach in the working tree."""
        return self.in_texts(duties, self._read(_paths(duties)), {})

    def changes(self, duties: list[Duty], diff: Diff) -> list[Breach]:
        """The breaches that the working tree adds to a commit."""
        texts = self._read(_paths(duties) & diff.working.keys())
        return self.in_texts(duties, texts, self._before(texts, diff.working))

    def in_git(
        self, duties: list[Duty], copies: dict[str, Changed], newer: dict[str, Changed], known: list[Breach]
    ) -> list[Breach]:
        """The further breaches that git's copies add, where they differ from the `newer` ones."""
        stored = {}
        for path in _paths(duties) & copies.keys():
            was_judged = copies[path] == newer.get(path) and self.files.exists(path)
            if copies[path].new_blob and not was_judged:
                stored[path] = copies[path].new_blob
        texts = dict(zip(stored, map(as_text, blobs(self.files.root, list(stored.values()))), strict=True))
        failing = {(breach.rule, breach.path) for breach in known if not breach.is_waived}
        found = self.in_texts(duties, texts, self._before(texts, copies))
        return [each for each in found if not each.is_waived and (each.rule, each.path) not in failing]

    def in_texts(self, duties: list[Duty], texts: Texts, before: dict[str, Code]) -> list[Breach]:
        """The breaches in these texts. Where one has a version `before`, only the new ones."""
        codes = {path: Code(path, text or "", before.get(path)) for path, text in texts.items()}
        readable = {path: codes[path] for path, text in texts.items() if text is not None}
        found: list[Breach] = []
        for rules, paths in duties:
            usable = codes if rules[0].kind == "forbid_path" else readable
            group = Group([usable[path] for path in paths if path in usable])
            for rule in rules if group.codes else ():
                try:
                    found += breaches(rule, group)
                except PatternError as error:
                    self.failures.append(
                        report("decision-rule-malformed", rule.path, rule.line, cause=str(error))
                    )
        return found

    def _read(self, paths: set[str]) -> Texts:
        texts = {}
        for path in filter(self.files.exists, sorted(paths)):
            try:
                texts[path] = self.files.text(path)
            except SddError as error:
                self.failures.append(report("code-unreadable", path, 1, cause=error.message))
        return texts

    def _before(self, texts: Texts, changes: dict[str, Changed]) -> dict[str, Code]:
        paths = [path for path, text in texts.items() if text and changes[path].old_blob]
        contents = blobs(self.files.root, [changes[path].old_blob for path in paths])
        return {
            path: Code(changes[path].old_path, as_text(data) or "")
            for path, data in zip(paths, contents, strict=True)
        }


def _paths(duties: list[Duty]) -> set[str]:
    return set().union(*(duty.paths for duty in duties))
