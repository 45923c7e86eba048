"""Narrowing findings to a change, so that a project's old faults do not block new work."""

import posixpath
import re
from collections.abc import Iterable

from sdd.checks.findings import Finding
from sdd.core.config import CONFIG_FILE
from sdd.learnings.index import Index
from sdd.sources.adrs import Adrs

_NUMBER = re.compile(r"(?<![\w/])0*+(\d{1,5})\b")
_PATH = re.compile(r"[^\s`'\"(),;:#]+")


def touched_features(index: Index, changed: Iterable[str]) -> set[str]:
    return {feature.path for feature in map(index.feature_at, changed) if feature}


def about(index: Index, findings: list[Finding], changed: list[str]) -> list[Finding]:
    """The findings in a changed file or feature, and those that point at a changed or deleted document.

    A feature counts whole, because its documents are checked against each other: cutting a task from
    the plan leaves a finding in CONTEXT.md. A changed path may be a folder.
    """
    paths = set(changed)
    features = touched_features(index, changed)
    deleted = [path for path in changed if not (index.project.root / path).exists()]
    documents = {*deleted, *paths.intersection(index.sources)} - {CONFIG_FILE}
    deleted_adrs = {
        str(int(number)) for path in deleted if path.endswith(".md") and (number := Adrs.number(path))
    }

    def concerns(finding: Finding) -> bool:
        if not paths.isdisjoint(_and_folders(finding.path)) or features & touched_features(
            index, [finding.path]
        ):
            return True
        folder = posixpath.dirname(finding.path)
        named = [word.rstrip(".") for word in _PATH.findall(finding.message)]
        linked = [posixpath.normpath(posixpath.join(folder, word)) for word in named]
        cited = _NUMBER.findall(finding.message) if "ADR" in finding.message else []
        return not documents.isdisjoint(named + linked) or not deleted_adrs.isdisjoint(cited)

    # A cap on a folder is broken by any file in it.
    folders = {folder for path in changed for folder in _and_folders(path)} - {"."}
    return [finding for finding in findings if finding.path in folders or concerns(finding)]


def _and_folders(path: str) -> list[str]:
    parts = path.split("/")
    return [".", *("/".join(parts[:end]) for end in range(1, len(parts) + 1))]
