"""The rules that a branch takes away or narrows."""

from collections.abc import Iterator

from sdd.core.config import CONFIG_FILE, Config, default_config, parse_config
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.globs import matches
from sdd.index.code.files import Base, Files
from sdd.index.code.rules import is_enforced, rules_in
from sdd.index.index import Index
from sdd.read.model.code import CodeRule
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.formats import SUFFIXES
from sdd.read.records.places import is_adr_folder

_MAY_BE_A_RULE = "forbid[_-]|require[_-]pattern"


def weakened(files: Files, base: Base, changed: list[str], today: list[CodeRule]) -> Iterator[Finding]:
    """`today` holds the rules in force. One that moved to another record is not lost."""
    index = files.index
    config_changed = CONFIG_FILE in changed
    config = _config_at(base) if config_changed else index.project.config
    new_names = {base.path_of(path): path for path in changed if base.path_of(path) != path}
    replaced = {
        adr.path for adr in index.adrs.all for new in index.adrs.replaced_by(adr.key) if new.path in changed
    }
    for old_path in _may_hold_rules(base):
        path = new_names.get(old_path, old_path)
        is_edited = path in changed or (config_changed and path not in index.sources)
        if (is_edited or path in replaced) and _was_record(index, old_path, config):
            for rule in _enforced_in(index, path, base.text(old_path) or ""):
                # An unedited status does not show that another record had replaced this one before.
                if path in replaced or not _has_successor(index, rule):
                    yield from _lost(files, rule, today)
    level = index.project.config["rules"].get("decision-broken", "error")
    if today and level not in ("error", config["rules"].get("decision-broken")):
        yield report("decision-weakened", CONFIG_FILE, 1, "severity", level=level)


def _has_successor(index: Index, rule: CodeRule) -> bool:
    return rule.path in index.sources and index.source_of(rule).state_from == "successor"


def _config_at(base: Base) -> Config:
    try:
        return parse_config(base.text(CONFIG_FILE) or "")[0]
    except SddError:  # the branch may be the one that repairs it
        return default_config()


def _may_hold_rules(base: Base) -> list[str]:
    documents = [f"*{suffix}" for suffix in (*SUFFIXES, ".txt")]
    listed = git(base.root, "grep", "-zliE", _MAY_BE_A_RULE, base.commit, "--", *documents) or ""
    return [entry.partition(":")[2] for entry in listed.split("\0") if entry]


def _was_record(index: Index, path: str, config: Config) -> bool:
    if path in index.sources:
        return index.sources[path].kind == "adr"
    if any(matches(glob, path) for glob in (*config["sources"]["exclude"], *index.nested)):
        return False
    named = (config["paths"]["adrs"], *config["sources"]["include"].get("adr", ()))
    return any(map(is_adr_folder, path.split("/")[:-1])) or any(matches(glob, path) for glob in named)


def _enforced_in(index: Index, path: str, text: str) -> list[CodeRule]:
    from sdd.read.reader import read

    then = read(path, "adr", text).source
    unstated = path not in index.sources or index.sources[path].state != "unknown"
    in_force = ("approved", None) if unstated else ("approved",)
    return [
        rule for rule in rules_in(index, path, text).rules if then.part_at(rule.line).declared in in_force
    ]


def _lost(files: Files, old: CodeRule, today: list[CodeRule]) -> Iterator[Finding]:
    same = [rule for rule in today if (rule.kind, rule.pattern) == (old.kind, old.pattern)]
    if old.kind == "forbid_path":  # no file is there to compare them by
        same = [rule for rule in same if any(rule.covers(glob) for glob in old.globs)]
    values = {"kind": old.kind, "pattern": excerpt(old.written)}
    source = files.index.sources.get(old.path)
    if not same:
        case = "" if source and is_enforced(source.part_at(old.line)) else "retired"
        yield report(
            "decision-weakened", old.path, min(old.line, source.lines) if source else 1, case, **values
        )
        return
    freed = [path for path in files.under(old) if not any(rule.covers(path) for rule in same)]
    if freed := [path for path in freed if path not in (rule.path for rule in same)]:
        rule = next((rule for rule in same if rule.path == old.path), same[0])
        yield report(
            "decision-weakened", rule.path, rule.line, "narrowed", count=len(freed), file=freed[0], **values
        )
