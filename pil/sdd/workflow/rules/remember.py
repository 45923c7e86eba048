"""Proposals that add, extend, replace or retire remembered rules."""

from difflib import get_close_matches
from typing import NamedTuple

from sdd.changes.edits import Delete, Edit, Write
from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.redact import MARK
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.remembered import Remembered, remembered
from sdd.packs.closest import closest_in_force
from sdd.read.model.record_names import own_name
from sdd.workflow.rules.file import path_for, rule_in, sentence_key, text_of
from sdd.workflow.rules.request import NewRule

MOST_DESCRIBED = 20  # of the rules in one proposal; its diff shows them all


class RuleChange(NamedTuple):
    """The files that remembering some rules writes and deletes."""

    written: dict[str, NewRule]  # by path
    texts: dict[str, str]  # by path
    retired: list[Remembered]
    paths: list[str]  # for each rule asked for, the file that holds it afterwards

    @property
    def edits(self) -> list[Edit]:
        writes = [Write(path, text) for path, text in self.texts.items()]
        return [*writes, *(Delete(rule.path) for rule in self.retired)]


def remember(index: Index, rules: list[NewRule]) -> tuple[Proposal | None, list[str]]:
    """The proposal, which is None if all is remembered already, and each rule's path."""
    change = plan_rules(index, rules)
    if not change.written and not change.retired:
        return None, change.paths
    data = {"rules": list(map(own_name, change.written)), "retired": [rule.id for rule in change.retired]}
    return propose(index.project, "remember", describe(index, change), change.edits, data), change.paths


def forget(index: Index, id: str, why: str) -> Proposal | None:
    """The file is deleted. The ledger keeps the rule's text with the reason, and git the rest."""
    rule = rule_called(index, id)
    if not one_line(why):
        raise SddError("usage", "--why is empty", "Say why the rule no longer holds.")
    change = RuleChange({}, {}, [rule], [])
    data = {"retired": [rule.id], "text": rule.text, "why": one_line(why)}
    return propose(index.project, "forget", describe(index, change, one_line(why)), change.edits, data)


def plan_rules(index: Index, rules: list[NewRule]) -> RuleChange:
    """A sentence that is remembered already keeps its file, and gains what is new."""
    project = index.project
    path_of = {sentence_key(rule.text): rule.path for rule in remembered(index)}
    change = RuleChange({}, {}, [], [])
    for rule in rules:
        replaced = rule_called(index, rule.replaces) if rule.replaces else None
        path = path_of.get(sentence_key(rule.text), "")
        known = None
        if path and not (replaced and replaced.path == path):
            known = change.written.get(path) or rule_in(project.read(path))
            rule = _extended(known, rule)
        if rule != known:
            text = text_of(project, rule)
            path = path_of[sentence_key(rule.text)] = path or path_for(project, rule, text)
            change.written[path], change.texts[path] = rule, text
        if replaced and replaced.path != path and replaced not in change.retired:
            change.retired.append(replaced)
        change.paths.append(path)
    return change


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


def describe(index: Index, change: RuleChange, why: str = "") -> str:
    """What the human needs beside the diff: each rule's neighbours, and what its checks would do today."""
    leaving = [rule.path for rule in change.retired]
    rows = [
        {
            "rule": rule,
            "is_new": path not in index.sources,
            "unmatched": [],
            "closest": [each.line for each in closest_in_force(index, rule.text, [path, *leaving])],
        }
        for path, rule in list(change.written.items())[:MOST_DESCRIBED]
    ]
    return render(
        index.project,
        "remember/summary.md.j2",
        rows=rows,
        count=len(change.written),
        retired=change.retired,
        why=why,
        checks="",
        redacted=any(MARK in text for text in change.texts.values()),
        ignored=bool(
            change.texts and git(index.project.root, "check-ignore", "--", next(iter(change.texts)))
        ),
    )
