"""Proposals that add, extend, replace or retire remembered rules."""

from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.changes.edits import Delete, Edit, Write, rewrite
from sdd.changes.proposals import Proposal, propose
from sdd.checks.code.effects import Effect, effect_of
from sdd.checks.memory import matches_nothing
from sdd.core.errors import SddError
from sdd.core.redact import MARK, redact
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.code.files import Files
from sdd.index.index import Index
from sdd.index.remembered import Remembered, remembered
from sdd.packs.closest import closest_in_force
from sdd.read.model.record_names import own_name
from sdd.workflow.rules.file import kept_by_git, path_for, rule_in, sentence_key, text_of
from sdd.workflow.rules.request import NewRule

MOST_DESCRIBED = 20  # of the rules in one proposal; its diff shows them all


class RuleChange(NamedTuple):
    """What remembering some rules does."""

    written: dict[str, NewRule]  # by path
    retired: list[Remembered]
    edits: list[Edit]
    paths: list[str]  # for each rule asked for, the file that holds it afterwards


def remember(index: Index, rules: list[NewRule]) -> tuple[Proposal | None, list[str]]:
    """The proposal, which is None if all is remembered already, and each rule's path."""
    change = plan_rules(index, rules)
    summary, data = describe(index, change)
    return propose(index.project, "remember", summary, change.edits, data), change.paths


def forget(index: Index, id: str, why: str) -> Proposal | None:
    """The file is deleted. The ledger keeps the rule's text with the reason, and git the rest."""
    rule = rule_called(index, id)
    if not (why := one_line(redact(why))):
        raise SddError("usage", "--why is empty", "Say why the rule no longer holds.")
    change = RuleChange({}, [rule], _retiring(index, [rule]), [])
    summary, data = describe(index, change, why)
    return propose(index.project, "forget", summary, change.edits, data | {"why": why})


def plan_rules(index: Index, rules: list[NewRule]) -> RuleChange:
    """A sentence that is remembered already keeps its file, and gains what is new."""
    project = index.project
    path_of = {sentence_key(rule.text): rule.path for rule in remembered(index)}
    written: dict[str, NewRule] = {}
    replaced, paths = [], []
    for rule in rules:
        old = rule_called(index, rule.replaces) if rule.replaces else None
        path, known = path_of.get(sentence_key(rule.text)), None
        if path and not (old and old.path == path):
            known = written.get(path) or rule_in(project.read(path), path)
            rule = _extended(known, rule)
        path = path_of[sentence_key(rule.text)] = path or path_for(project, rule)
        if rule != known:
            written[path] = rule
        if old and old not in replaced:
            replaced.append(old)
        paths.append(path)
    retired = [old for old in replaced if old.path not in paths]
    writes = [Write(path, text_of(project, rule)) for path, rule in written.items()]
    writes += kept_by_git(project, writes[0].path) if writes else []
    return RuleChange(written, retired, [*writes, *_retiring(index, retired)], paths)


def _retiring(index: Index, rules: list[Remembered]) -> list[Edit]:
    """Each rule's file goes, and so does the line that points to it from a promoted document."""
    pointers = tuple(f"/{rule.id}.md))" for rule in rules)

    def without_pointers(text: str) -> str:
        return "\n".join(line for line in text.split("\n") if not line.endswith(pointers))

    promoted = [path for path, source in index.sources.items() if rules and source.kind == "promoted"]
    return [
        *(Delete(r.path) for r in rules),
        *(rewrite(index.project, p, without_pointers) for p in promoted),
    ]


def _extended(known: NewRule, new: NewRule) -> NewRule:
    """Saying a rule again may add files, checks or a missing reason. Only --replaces takes any away."""
    patterns = {(check.kind, check.pattern) for check in known.checks}
    added = [check for check in new.checks if (check.kind, check.pattern) not in patterns]
    return known._replace(
        why=known.why or new.why,
        globs=tuple(dict.fromkeys((*known.globs, *new.globs))),
        checks=(*known.checks, *added),
    )


def rule_called(index: Index, typed: str) -> Remembered:
    """By its ID, by its ID without the hash, or by its path."""
    rules = remembered(index)
    name = own_name(typed.strip().replace("\\", "/")) if typed.endswith(".md") else typed.strip()
    found = [rule for rule in rules if rule.id.lower() == name.lower()]
    found = found or [rule for rule in rules if rule.id.rpartition("-")[0] == name.lower()]
    found = [rule for rule in found if rule.path == typed] or found
    if len(found) == 1:
        return found[0]
    if found:
        hint = f"Give one of: {', '.join(rule.path for rule in found)}."
        raise SddError("unknown_rule", f"{typed!r} names {len(found)} rules", hint)
    guess = "".join(f"Did you mean {near}? " for near in get_close_matches(name, [r.id for r in rules], 1))
    hint = f"{guess}`sdd rules` lists them. To retire an ADR, use `sdd adr supersede`."
    raise SddError("unknown_rule", f"No remembered rule in force is called {typed!r}", hint)


def describe(index: Index, change: RuleChange, why: str = "") -> tuple[str, dict[str, Any]]:
    """What the human needs to see beside the diff, and what the ledger keeps of it."""
    leaving = [rule.path for rule in change.retired]
    files = Files(index)
    effect = effect_of(index, change.edits) if _touches_checks(index, change) else Effect("", {})
    rows = [
        {
            "rule": rule,
            "is_new": path not in index.sources,
            "matches_nothing": bool(rule.globs) and matches_nothing(files, rule.globs),
            "closest": [each.line for each in closest_in_force(index, rule.text, [path, *leaving])],
        }
        for path, rule in list(change.written.items())[:MOST_DESCRIBED]
    ]
    summary = render(
        index.project,
        "remember/summary.md.j2",
        rows=rows,
        count=len(change.written),
        retired=change.retired,
        why=why,
        checks=effect.text,
        redacted=any(MARK in f"{rule.text} {rule.why}" for rule in change.written.values()),
        ignored=any(edit.path == ".gitignore" for edit in change.edits),
    )
    retired = [{"id": rule.id, "text": rule.text} for rule in change.retired]
    return summary, effect.data | ({"retired": retired} if retired else {})


def _touches_checks(index: Index, change: RuleChange) -> bool:
    """Most rules have no check, and working out what checks do reads the whole project."""
    paths = {*change.written, *(rule.path for rule in change.retired)}
    had_checks = any(rule.has_checks and rule.path in paths for rule in remembered(index))
    return had_checks or any(rule.checks for rule in change.written.values())
