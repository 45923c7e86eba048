"""What was meant as a rule, and is not enforced. No change was checked against it, so it always counts."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from sdd.checks.memory import matches_nothing
from sdd.core.errors import SddError
from sdd.index.code.files import Files
from sdd.index.code.rules import is_enforced
from sdd.index.code.versions import bears_on_rules, holds_sources
from sdd.read.code.source_code import describes_a_line, reads_imports
from sdd.read.model.code import EVERY_FILE, CodeRule, Reach
from sdd.read.model.finding import Finding, report
from sdd.read.model.formats import is_document
from sdd.read.records.places import is_adr_folder


def unread_records(files: Files, submodules: list[str]) -> Iterator[Finding]:
    """Records that cannot be read, and rules in documents that are no records."""
    index = files.index
    for path, cause in index.unreadable.items():
        if _first_rules(files, [path]) or (_is_for_records(files, path) and not _text(files, path)):
            yield report("source-unreadable", path, 1, cause=cause)
    for path in submodules:
        if files.is_own(path) and not holds_sources(index, path) and _leads_to_records(files, path):
            yield report("decision-not-enforced", path, 1, "submodule")
    sources = index.sources.values()
    documents = (each.path for each in sources if not each.traits.enforced and not each.traits.left_as_is)
    found = index.memo("rules-outside-records", index.fingerprint, lambda: _first_rules(files, documents))
    others = {*index.skipped, *filter(_is_prose, files.listed)} - index.unreadable.keys()
    linked = {os.path.realpath(files.root / each.path) for each in sources if each.traits.enforced}
    for path, line in (found | _first_rules(files, filter(files.is_own, others))).items():
        if not _is_template(path) and os.path.realpath(files.root / path) not in linked:
            yield report("decision-not-enforced", path, line)


def _is_prose(path: str) -> bool:
    return is_document(path) or "memory/rules/" in path


def _is_template(path: str) -> bool:
    """As `adr-template.md` or `templates/adr.md` is, and `template-policy.md` is not."""
    return any(name.partition(".")[0].endswith(("template", "templates")) for name in path.lower().split("/"))


def _first_rules(files: Files, paths: Iterable[str]) -> dict[str, int]:
    """The line of the first rule, for each of these documents that holds one."""
    found = {}
    for path in filter(bears_on_rules, paths):
        text = _text(files, path)
        if "forbid_" in text or "require_pattern" in text or "FORBID_" in text:
            from sdd.read.records.code_rules import rules_in

            for rule in rules_in(path, text).rules[:1]:
                found[path] = rule.line
    return found


def _text(files: Files, path: str) -> str:
    with suppress(SddError):
        return files.text(path) or ""
    return ""


def _is_for_records(files: Files, path: str) -> bool:
    paths = files.index.project.config["paths"]
    folders = (f"{paths['adrs']}/", f"{paths['memory']}/rules/")
    return f"{path}/".startswith(folders) or any(map(is_adr_folder, path.split("/")))


def _leads_to_records(files: Files, folder: str) -> bool:
    inside = next(os.walk(files.root / folder), ("", [], []))[1]
    named = files.index.project.config["paths"]["adrs"]
    return named.startswith(f"{folder}/") or _is_for_records(files, folder) or any(map(is_adr_folder, inside))


def idle_rules(files: Files, rules: list[CodeRule], absent: set[str]) -> Iterator[Finding]:
    """The rules that govern no file, or only files whose imports sdd cannot read."""

    @cache
    def has_files(reach: Reach, with_imports: bool) -> bool:
        for path in files.under(CodeRule("", 0, "forbid_pattern", "", "", reach), files.listed):
            will_do = not with_imports or reads_imports(path) or reads_imports(path, _text(files, path))
            if will_do and (files.exists(path) or path in absent):
                return True
        return False

    for rule in rules:
        if rule.kind in ("forbid_path", "forbid_command"):
            continue
        needs_imports = rule.kind == "forbid_import" and not describes_a_line(rule.pattern)
        if not has_files(rule.reach, False):
            if rule.globs and rule.reach.globs != EVERY_FILE:  # else it is the record that is stale
                yield report("decision-scope-empty", rule.path, rule.line, globs=rule.globs[:3])
        elif needs_imports and not has_files(rule.reach, True):
            yield report("decision-scope-empty", rule.path, rule.line, "language")


def empty_scopes(files: Files) -> Iterator[Finding]:
    """Declared files that are not there. A proposed record may speak of files that are yet to be written."""
    for record in filter(is_enforced, files.index.adrs.all):
        by_line = defaultdict(list)
        for link in files.index.links(record, "affects"):
            if not link.target.startswith("!"):
                by_line[link.line].append(link.target)
        for line, globs in by_line.items():
            if matches_nothing(files, tuple(globs)):
                yield report("decision-scope-empty", record.path, line, globs=tuple(globs[:3]))
