"""One rule: as someone asks for it, and as the text and the name of its file."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render
from sdd.core.text import digest, fold, normalise, one_line, words
from sdd.core.yamlio import load_yaml
from sdd.index.code.patterns import Pattern, PatternError
from sdd.read.model.code import CHECK_KINDS
from sdd.read.project.memory_tree import rules_folder
from sdd.read.records.remembered import whole_rule

KEYS = ("text", "why", "in", "source", "replaces", *CHECK_KINDS)
LONGEST = 600  # characters, of any one value
MOST_RULES = 1000  # in one list
TEMPLATE = "remember/rule.md.j2"
NAME_WORDS, NAME_LENGTH = 6, 40
_OUTSIDE = re.compile(r"[/~]|\w:|(?:.*/)?\.\.(?:/|$)")


class Check(NamedTuple):
    kind: str  # one of CHECK_KINDS
    pattern: str
    message: str = ""  # only a file that was edited by hand has one


class NewRule(NamedTuple):
    """Every value is one line, and holds no secret."""

    text: str
    why: str = ""
    globs: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    replaces: str = ""  # the ID of the rule that it retires


def new_rule(given: Mapping[str, Any]) -> NewRule:
    """`given` has any of KEYS. A value is a text or a list of texts."""
    for key in given.keys() - set(KEYS):
        raise SddError("bad_rule", f"A rule has no key {key[:60]!r}", f"Use: {', '.join(KEYS)}.")
    rule = NewRule(
        text=" ".join(_prose(given, "text")),
        why=" ".join(_prose(given, "why")),
        globs=_globs(_texts(given, "in")),
        sources=_prose(given, "source"),
        checks=tuple(_check(kind, pattern) for kind in CHECK_KINDS for pattern in _texts(given, kind)),
        replaces=" ".join(_prose(given, "replaces")),
    )
    if not words(rule.text):
        raise SddError("bad_rule", "The rule has no text", "Say in one sentence what to do, or what not to.")
    if given.get("require_pattern") and not rule.globs:
        message = "A required pattern needs --in, or every file would have to hold it"
        raise SddError("bad_rule", message, "Name the files with --in GLOB, or with `in` in a list.")
    return rule


def rules_in_list(text: str, shown: str) -> list[NewRule]:
    """The rules of a YAML list. An item may be a bare sentence. `shown` names the file in errors."""
    items = load_yaml(text.replace("\xa0", " "), shown)  # YAML takes no no-break space for a space
    if not isinstance(items, list) or not 0 < len(items) <= MOST_RULES:
        message = f"{shown} is not a YAML list of 1 to {MOST_RULES:,} rules"
        raise SddError("bad_rule", message, "Start each rule with `- text: ...`.")
    rules = []
    for number, item in enumerate(items, 1):
        try:
            rules.append(new_rule(item if isinstance(item, dict) else {"text": item}))
        except SddError as error:
            raise SddError(error.code, f"{shown}, rule {number}: {error.message}", error.hint) from error
    return rules


def _texts(given: Mapping[str, Any], key: str) -> list[str]:
    value = given.get(key, [])
    texts = list(value) if isinstance(value, list | tuple) else [value]
    for text in texts:
        if not isinstance(text, str):
            raise SddError("bad_rule", f"`{key}` must be text", "Put it in single quotes.")
        if len(text) > LONGEST:
            message = f"`{key}` has {len(text):,} characters, over the limit of {LONGEST}"
            raise SddError("bad_rule", message, "A rule is a sentence or two. For more, use `sdd adr new`.")
    return texts


def _prose(given: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """Redacted twice: a private key is known by its lines, and joining lines can complete a secret."""
    texts = (redact(one_line(redact(normalise(text)))) for text in _texts(given, key))
    return tuple(filter(None, texts))


def _globs(typed: list[str]) -> tuple[str, ...]:
    globs = list(map(_glob, typed))
    if globs and all(glob.startswith("!") for glob in globs):
        globs.insert(0, "**")
    return tuple(dict.fromkeys(globs))


def _glob(typed: str) -> str:
    glob = one_line(typed).replace("\\", "/").removeprefix("./")
    path = glob.removeprefix("!")
    if _OUTSIDE.match(path):
        cause = "starts at the project's root, and cannot be absolute or hold `..`"
    elif path.count("[") != path.count("]") or path.count("{") != path.count("}"):
        cause = "must close each bracket and brace"
    elif not path or redact(path) != path:
        cause = "cannot be empty, or hold a secret"
    else:
        return glob
    raise SddError("bad_glob", f"Bad glob {typed!r}: a glob {cause}", "Write it like 'src/**/*.py'.")


def _check(kind: str, pattern: str) -> Check:
    if not pattern or not pattern.isprintable():
        message = f"`{kind}` has no pattern, or one with a line break or a control code"
        raise SddError("bad_pattern", message, "Give a regular expression, in single quotes.")
    if redact(pattern) != pattern:
        message = f"The pattern of `{kind}` looks like a secret, so it cannot be written down"
        raise SddError("bad_pattern", message, "Match the secret's form, not its value.")
    try:
        Pattern(pattern)
    except PatternError as error:
        raise SddError("bad_pattern", f"`{kind}` {pattern}: {error}", "Correct the pattern.") from error
    return Check(kind, pattern)


def text_of(project: Project, rule: NewRule) -> str:
    """The rule's file. It is read back, so that no rule is approved which would then say something else."""
    text = render(project, TEMPLATE, rule=rule, globs=json.dumps(rule.globs, ensure_ascii=False))
    written = rule_in(text, repr(rule.text[:60]))
    if words(written.text) != words(rule.text) or set(written.checks) != set(rule.checks):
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


def sentence_key(text: str) -> str:
    """The same for two sentences that differ only in case, accents, code marks or the last stop."""
    return fold(text).replace("`", "").rstrip(".!。 ")
