"""Running every check of the rule table.

The findings are narrowed to a change or a feature, so that a project's old faults do not block new work.
"""

import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from sdd.checks import adrs, conflicts, copies, decisions, inputs, memory
from sdd.checks.code.gate import Gate
from sdd.checks.code.weakened import entries_among
from sdd.checks.stages import artifacts, evidence, order
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.globs import matches
from sdd.core.project import find_root
from sdd.core.templates import OVERRIDES
from sdd.index.code.files import and_folders
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.feature import MAP_FILE, Feature
from sdd.read.model.finding import Finding, all_rules, configured, report
from sdd.read.model.formats import is_document
from sdd.read.model.record_names import record_name

# Each has `check(index, features)`.
MODULES = (inputs, order, artifacts, adrs, conflicts, memory, copies)
_NUMBER = re.compile(r"(?<![\w/])0*+(\d{1,5})\b")
_PATH = re.compile(r"[^\s`'\"(),;:#]+")
# The rules that a file outside every feature can break in any of them.
_ON_LEDGER = ("approval-unrecorded", "approval-skipped", "contradicts-adr")
# While these hold, a shared source's rules are not enforced.
_ON_SHARED = ("shared-not-synced", "shared-copy-edited")
_ON_TEMPLATES = ("template-broken", "section-missing", "slot-unfilled", "id-none")


@dataclass
class Outcome:
    findings: list[Finding]
    outside: int  # findings that lie outside the feature or the change
    sources: int
    waived: list[dict[str, Any]]
    unread: list[str]  # named paths in which no rule looks, or nested projects that were not checked

    def add(self, folder: str, nested: "Outcome") -> None:
        """Take in a nested project's outcome, with paths and commands that work from the outer root."""
        for finding in nested.findings:
            fix = finding.fix.replace("`sdd ", f"`sdd -C {shlex.quote(folder)} ")
            self.findings.append(replace(finding, path=f"{folder}/{finding.path}", fix=fix))
        self.findings.sort(key=lambda finding: finding.severity)
        for each in nested.waived:
            self.waived.append(each | {key: f"{folder}/{each[key]}" for key in ("path", "record")})
        self.outside += nested.outside
        self.sources += nested.sources
        self.unread += [f"{folder}/{path}" for path in nested.unread]


def check_project(
    index: Index, feature: Feature | None, named: list[str], changed: list[str] | None, diff: Diff | None
) -> Outcome:
    """Run every rule, and keep what concerns the feature and the change, where they are given."""
    config = index.project.config
    features = [feature] if feature else index.features
    if changed is not None and not feature:
        features = _features_at_stake(index, changed)
    found = [finding for module in MODULES for finding in module.check(index, features)]
    found += decisions.check(index, features, by_name=bool(feature))
    found += evidence.check(index, features, by_name=bool(feature))
    found += [*_unknown_rules(index), *_deleted_maps(index, changed or [])]
    gate = Gate(index)
    if changed is not None or not feature:
        gate.check(named if diff else changed, diff)
    kept = found = configured(set(found + gate.in_records) - set(gate.findings), config)
    if feature:
        kept = _of_feature(index, kept, feature)
    if changed is not None:
        kept = _about(index, kept, changed)
    in_code = configured(gate.findings, config | {"rules": gate.levels})
    findings = configured(kept + in_code, config | {"rules": {}})  # which only sorts them
    unread = sorted(index.nested) if changed is None and not feature else _unread(index, named, gate.governed)
    return Outcome(findings, len(found) - len(kept), len(index.sources), gate.waived, unread)


def _unread(index: Index, named: list[str], governed: Iterable[str]) -> list[str]:
    whole = {OVERRIDES, ledger.folder(index.project)}
    read = (*index.sources, *index.unreadable, *index.nested, *whole, *governed) if named else ()
    reached = {folder for path in read for folder in and_folders(path)}
    return [path for path in named if path not in reached and whole.isdisjoint(and_folders(path))]


def _unknown_rules(index: Index) -> Iterator[Finding]:
    known = list(all_rules())
    for name in index.project.config["rules"]:
        if name not in known:
            lines = index.project.read(CONFIG_FILE).split("\n")
            line = next((number for number, text in enumerate(lines, 1) if name in text), 1)
            if near := get_close_matches(name, known, 1):
                yield report("rule-unknown", CONFIG_FILE, line, "misspelt", name=name, near=near[0])
            else:
                yield report("rule-unknown", CONFIG_FILE, line, name=name)


def _of_feature(index: Index, findings: list[Finding], feature: Feature) -> list[Finding]:
    """The findings in a feature, and those in the settings by which it was checked."""
    in_settings = ("template-broken", "rule-unknown")
    return [each for each in findings if index.feature_at(each.path) is feature or each.rule in in_settings]


def _deleted_maps(index: Index, changed: list[str]) -> list[Finding]:
    """Only the change shows that a feature had a map, if its ledger entries went too."""
    folders = {posixpath.dirname(path) for path in changed if posixpath.basename(path) == MAP_FILE}
    folders &= {feature.path for feature in index.features if feature.sources}
    return list(order.lost_maps(index, folders))


def touched_features(index: Index, changed: Iterable[str]) -> set[str]:
    return {feature.path for feature in map(index.feature_at, changed) if feature}


def _features_at_stake(index: Index, changed: list[str]) -> list[Feature]:
    """The features that a change touches; or all, if it touches what any of them is checked against."""
    settings = [ledger.folder(index.project), OVERRIDES]
    records = [record.path for record in index.adrs.all]
    common = [path for path in (*index.sources, *index.unreadable) if not index.feature_at(path)]
    above_features = [posixpath.dirname(feature.path) for feature in index.features]
    folders = {each for path in (*settings, *records, *common, *above_features) for each in and_folders(path)}
    for path in changed:
        is_gone = not (index.project.root / path).exists()
        if is_gone or path in folders or not set(settings).isdisjoint(and_folders(path)):
            return index.features
    touched = touched_features(index, changed)
    return [feature for feature in index.features if feature.path in touched]


def _about(index: Index, findings: list[Finding], changed: list[str]) -> list[Finding]:
    """The findings in a changed file or feature, and those that point at a changed or deleted document.

    A feature counts whole, because its documents are checked against each other: cutting a task from
    the plan leaves a finding in CONTEXT.md. A changed path may be a folder.
    """
    paths = set(changed)
    deleted = [path for path in changed if not (index.project.root / path).exists()]
    decided_on = [str(entry["data"].get("feature", "")) for entry in entries_among(index.project, paths)]
    features = touched_features(index, changed + decided_on)
    rules = _rules_at_stake(index, paths, deleted)
    documents = {*deleted, *paths.intersection(index.sources)} - {CONFIG_FILE}
    numbers = (record_name(path).number for path in filter(is_document, deleted))
    deleted_adrs = {str(int(number)) for number in numbers if number}

    def concerns(finding: Finding) -> bool:
        if finding.rule in rules or not paths.isdisjoint(and_folders(finding.path)):
            return True
        if features & touched_features(index, [finding.path]):
            return True
        folder = posixpath.dirname(finding.path)
        named = [word.rstrip(".") for word in _PATH.findall(finding.message)]
        linked = [posixpath.normpath(posixpath.join(folder, word)) for word in named]
        cited = _NUMBER.findall(finding.message) if "ADR" in finding.message else []
        return not documents.isdisjoint(named + linked) or not deleted_adrs.isdisjoint(cited)

    # A cap on a folder is broken by any file in it.
    folders = {folder for path in changed for folder in and_folders(path)} - {"."}
    return [finding for finding in findings if finding.path in folders or concerns(finding)]


def _rules_at_stake(index: Index, paths: set[str], deleted: list[str]) -> list[str]:
    """The rules whose findings the change may have caused anywhere. The config says where the ledger is."""
    rules = list(_ON_SHARED)
    in_ledger = f"{ledger.folder(index.project)}/"
    if any(path.startswith(in_ledger) for path in deleted):
        rules += _ON_LEDGER
    if CONFIG_FILE in paths:
        rules.append("approval-unrecorded")
    if any(path.startswith(f"{OVERRIDES}/artifacts/") for path in paths):
        rules += _ON_TEMPLATES
    return rules


def nested_paths(index: Index, named: list[str], changed: list[str]) -> dict[str, list[str]]:
    """For each nested project that `changed` reaches, the paths as seen from its root.

    A checkout with no config, or a project in an ignored folder, counts only if a path in it was `named`.
    """
    project = index.project
    roots = {find_root(project.root / path) for path in named}
    folders = {root.relative_to(project.root).as_posix() for root in roots if project.root in root.parents}
    folders.update(index.nested)
    reached: dict[str, list[str]] = {}
    for folder in sorted(folders):
        excluded = any(matches(glob, folder) for glob in project.config["sources"]["exclude"])
        if excluded or not reached.keys().isdisjoint(and_folders(folder)):
            continue
        if not set(changed).isdisjoint(and_folders(folder)):
            reached[folder] = ["."]
        elif inner := [path.removeprefix(f"{folder}/") for path in changed if path.startswith(f"{folder}/")]:
            reached[folder] = inner
    return reached
