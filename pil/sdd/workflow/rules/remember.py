"""Proposals that add, extend, replace or retire remembered rules."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from sdd.changes.edits import Delete, Edit, Write, rewrite
from sdd.changes.proposals import Proposal, propose, withdraw
from sdd.checks.code.effects import Effect, effect_of
from sdd.checks.memory import matches_nothing
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.project import Project
from sdd.core.redact import MARK, redact
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.authority.remembered import Remembered, remembered
from sdd.index.code.files import Files
from sdd.index.index import Index
from sdd.packs.closest import closest_in_force
from sdd.read.project.memory_tree import rules_folder
from sdd.workflow.rules.rule import NewRule, path_for, rule_in, sentence_key, text_of

LIST = "remember-list"  # the kind of a proposal made with --file
MOST_DESCRIBED = 20  # of the rules in one proposal; its diff shows them all


class RuleChange(NamedTuple):
    """What remembering some rules does."""

    written: dict[str, NewRule]  # by path
    retired: list[Remembered]
    edits: list[Edit]
    paths: list[str]  # for each rule asked for, the file that holds it afterwards


def remember(index: Index, rules: list[NewRule], is_list: bool) -> tuple[Proposal | None, list[str]]:
    """The proposal, which is None if all is remembered already, and each rule's path."""
    change = plan_rules(index, rules)
    summary, data = describe(index, change)
    proposal = propose(index.project, LIST if is_list else "remember", summary, change.edits, data)
    if is_list:  # it is a revision of the list that still waits
        withdraw(index.project, [LIST], but=proposal)
    return proposal, change.paths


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
    project, in_force = index.project, remembered(index)
    path_of = {sentence_key(rule.text): rule.path for rule in in_force}
    written: dict[str, NewRule] = {}
    replaced, paths = set(), []
    for rule in rules:
        old = rule_called(index, rule.replaces).path if rule.replaces else ""
        key = sentence_key(rule.text)
        if key not in path_of or path_of[key] == old:
            written[path_of.setdefault(key, path_for(project, rule))] = rule
        else:
            known = written.get(path_of[key]) or rule_in(project.read(path_of[key]), path_of[key])
            if (extended := _extended(known, rule, path_of[key])) != known:
                written[path_of[key]] = extended
        replaced.add(old)
        paths.append(path_of[key])
    retired = [rule for rule in in_force if rule.path in replaced and rule.path not in paths]
    edits: list[Edit] = [Write(path, text_of(project, rule)) for path, rule in written.items()]
    if edits and git(project.root, "check-ignore", "--", edits[0].path):
        edits.append(_unignoring(project))
    return RuleChange(written, retired, edits + _retiring(index, retired), paths)


def _extended(known: NewRule, new: NewRule, path: str) -> NewRule:
    """Saying a rule again may add files, checks or a missing reason. Only --replaces takes any away."""
    excludes_more = any(glob.startswith("!") and glob not in known.globs for glob in new.globs)
    if excludes_more or (new.globs and not known.globs):
        hint = f"To narrow it, add --replaces {PurePosixPath(path).stem}. To keep its files, leave out --in."
        raise SddError("narrower_rule", f"{path} already holds this rule for other files too", hint)
    had = {check._replace(message="") for check in known.checks}
    return known._replace(
        why=known.why or new.why,
        globs=tuple(dict.fromkeys((*known.globs, *new.globs))),
        checks=(*known.checks, *(check for check in new.checks if check not in had)),
    )


def _unignoring(project: Project) -> Write:
    """The change to .gitignore by which the team gets the rules, and nothing else that was ignored."""
    folder = PurePosixPath(rules_folder(project.config))
    lines = []
    for above in reversed(folder.parents[:-1]):  # git looks into no folder that it ignores
        if git(project.root, "check-ignore", "--", f"{above}/any-file"):
            lines += [f"!/{above}/", f"/{above}/*"]
    lines += [f"!/{folder}/", f"!/{folder}/*.md"]
    return rewrite(project, ".gitignore", lambda text: "\n".join([*text.splitlines(), *lines, ""]))


def _retiring(index: Index, rules: list[Remembered]) -> list[Edit]:
    """Each rule's file goes, and so does the line that points to it from a promoted document."""
    pointers = tuple(f"/{rule.id}.md))" for rule in rules)

    def without_pointers(text: str) -> str:
        return "\n".join(line for line in text.split("\n") if not line.endswith(pointers))

    edits: list[Edit] = [Delete(rule.path) for rule in rules]
    promoted = (path for path, source in index.sources.items() if rules and source.kind == "promoted")
    return edits + [rewrite(index.project, path, without_pointers) for path in promoted]


def rule_called(index: Index, typed: str) -> Remembered:
    """By its path, by its ID, or by its ID without the hash."""
    rules = remembered(index)
    found = [rule for rule in rules if typed in (rule.path, rule.id)]
    found = found or [rule for rule in rules if typed == rule.id.rpartition("-")[0]]
    if not found:
        hint = "`sdd rules` lists them. To retire an ADR, use `sdd adr supersede`."
        raise SddError("unknown_rule", f"No remembered rule in force is called {typed!r}", hint)
    if len(found) > 1:
        hint = f"Give one of: {', '.join(rule.path for rule in found)}."
        raise SddError("unknown_rule", f"{typed!r} names {len(found)} rules", hint)
    return found[0]


def describe(index: Index, change: RuleChange, why: str = "") -> tuple[str, dict[str, Any]]:
    """What the human needs to see beside the diff, and what the ledger keeps of it."""
    files, retired = Files(index), {rule.path: {"id": rule.id, "text": rule.text} for rule in change.retired}
    touched = [rule for rule in remembered(index) if rule.path in retired or rule.path in change.written]
    effect = Effect("", {})  # most rules have no check, and working out what checks do reads the project
    if any(rule.has_checks for rule in touched) or any(rule.checks for rule in change.written.values()):
        effect = effect_of(index, change.edits)
    rows = [
        {
            "rule": rule,
            "is_new": path not in index.sources,
            "matches_nothing": matches_nothing(files, rule.globs),
            "closest": closest_in_force(index, rule.text, [path, *retired]),
        }
        for path, rule in list(change.written.items())[:MOST_DESCRIBED]
    ]
    summary = render(
        index.project,
        "remember/summary.md.j2",
        rows=rows,
        rules=list(change.written.values()),
        retired=change.retired,
        why=why,
        checks=effect.text,
        redacted=any(MARK in f"{rule.text} {rule.why}" for rule in change.written.values()),
        ignored=any(edit.path == ".gitignore" for edit in change.edits),
    )
    return summary, effect.data | ({"retired": list(retired.values())} if retired else {})
