"""A rule as the text of its file, the file's name, and its place in git."""

import json
from collections import defaultdict
from pathlib import PurePosixPath

from sdd.changes.edits import Write, rewrite
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.project import Project
from sdd.core.templates import render
from sdd.core.text import digest, fold, words
from sdd.read.memory_tree import rules_folder
from sdd.read.remembered import whole_rule
from sdd.workflow.rules.request import Check, NewRule

TEMPLATE = "remember/rule.md.j2"
NAME_WORDS, NAME_LENGTH = 6, 40


def text_of(project: Project, rule: NewRule) -> str:
    """It is read back, so that no rule is approved which would then say something else."""
    checks = defaultdict(list)
    for check in rule.checks:
        checks[check.kind].append(check)
    globs = json.dumps(rule.globs, ensure_ascii=False) if rule.globs else ""
    text = render(project, TEMPLATE, rule=rule, globs=globs, checks=checks)
    written = rule_in(text, repr(rule.text[:60]))
    if words(written.text) != words(rule.text) or written.checks != rule.checks:
        message = f"The rule {rule.text[:60]!r} would not read back as it was given"
        hint = f"Start it with a word, and keep every part in an override of {TEMPLATE}."
        raise SddError("bad_rule", message, hint)
    return text


def rule_in(text: str, shown: str) -> NewRule:
    """What a rule's file says. `shown` names the rule in errors."""
    rule, checks = whole_rule(text)
    for _, cause in checks.problems:
        raise SddError("bad_pattern", f"A check of {shown} cannot be enforced: {cause}", "Correct it.")
    found = tuple(Check(check.kind, check.written, check.message) for check in checks.rules)
    return NewRule(rule.text, rule.why, tuple(rule.globs), (rule.source,) if rule.source else (), found)


def path_for(project: Project, rule: NewRule) -> str:
    """The first words and a hash of the whole text: two branches never put different texts in one file."""
    name = "-".join(words(rule.text.replace("'", ""))[:NAME_WORDS])[:NAME_LENGTH].strip("-")
    return f"{rules_folder(project.config)}/{name}-{digest(text_of(project, rule))[:4]}.md"


def kept_by_git(project: Project, path: str) -> list[Write]:
    """A change to .gitignore if git would ignore this rule, so that the team gets the rules and no more."""
    if not git(project.root, "check-ignore", "--", path):
        return []
    folder = PurePosixPath(rules_folder(project.config))
    lines = []
    for above in reversed(folder.parents[:-1]):  # git looks into no folder that it ignores
        if git(project.root, "check-ignore", "--", f"{above}/any-file"):
            lines += [f"!/{above}/", f"/{above}/*"]
    lines += [f"!/{folder}/", f"!/{folder}/*.md"]
    return [rewrite(project, ".gitignore", lambda text: "\n".join([*text.splitlines(), *lines, ""]))]


def sentence_key(text: str) -> str:
    """The same for two sentences that differ only in case, accents, code marks or the last stop."""
    return fold(text).replace("`", "").rstrip(".!。 ")
