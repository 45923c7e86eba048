"""A rule that someone asks to remember, from the command line or from a YAML list."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.text import normalise, one_line, words
from sdd.index.code.patterns import Pattern, PatternError

CHECK_KINDS = ("forbid_import", "forbid_pattern", "require_pattern", "forbid_command")
KEYS = ("text", "why", "in", "source", "replaces", *CHECK_KINDS)
LONGEST = 600  # characters, of any one value
MOST_RULES = 1000  # in one list
_OUTSIDE = re.compile(r"[/~]|\w:|(?:.*/)?\.\.(?:/|$)")


class Check(NamedTuple):
    kind: str  # one of CHECK_KINDS
    pattern: str
    message: str = ""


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
        guess = "".join(f"Did you mean {near}? " for near in get_close_matches(key, KEYS, 1))
        raise SddError("bad_rule", f"A rule has no key {key[:60]!r}", f"{guess}Use: {', '.join(KEYS)}.")
    rule = NewRule(
        text=" ".join(_prose(given, "text")),
        why=" ".join(_prose(given, "why")),
        globs=_globs(_listed(given, "in")),
        sources=_prose(given, "source"),
        checks=tuple(_check(kind, entry) for kind in CHECK_KINDS for entry in _listed(given, kind)),
        replaces=" ".join(_prose(given, "replaces")),
    )
    if not words(rule.text):
        raise SddError("bad_rule", "The rule has no text", "Say in one sentence what to do, or what not to.")
    if not rule.globs and any(check.kind == "require_pattern" for check in rule.checks):
        message = "A required pattern needs --in, or every file would have to hold it"
        raise SddError("bad_rule", message, "Name the files with --in GLOB, or with `in` in a list.")
    return rule


def rules_in_list(text: str, shown: str) -> list[NewRule]:
    """The rules of a YAML list. An item may be a bare sentence. `shown` names the file in errors."""
    from sdd.core.yamlio import load_yaml

    items = load_yaml(text.replace("\xa0", " "), shown)  # YAML takes no no-break space for a space
    if not isinstance(items, list) or not 0 < len(items) <= MOST_RULES:
        message = f"{shown} is not a YAML list of 1 to {MOST_RULES:,} rules"
        raise SddError("bad_rule", message, "Start each rule with `- text: ...`.")
    rules = []
    for number, item in enumerate(items, 1):
        fields = item if isinstance(item, dict) else {"text": item}
        try:
            rules.append(new_rule({key.strip().lower().replace("-", "_"): fields[key] for key in fields}))
        except SddError as error:
            raise SddError(error.code, f"{shown}, rule {number}: {error.message}", error.hint) from error
    return rules


def _listed(given: Mapping[str, Any], key: str) -> list[Any]:
    value = given.get(key)
    if value is None or (value == "" and key not in CHECK_KINDS):  # an empty check is an error
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise SddError("bad_rule", f"`{key}` must be text", "Put it in single quotes.")
    if len(value) > LONGEST:
        message = f"`{key}` has {len(value):,} characters, over the limit of {LONGEST}"
        raise SddError("bad_rule", message, "A rule is a sentence or two. Record more with `sdd adr new`.")
    return value


def _prose(given: Mapping[str, Any], key: str) -> tuple[str, ...]:
    """Redacted twice, since a key's lines tell it, and dropping control codes can join a secret's parts."""
    texts = (normalise(_text(value, key)) for value in _listed(given, key))
    return tuple(filter(None, (redact(one_line(redact(text))) for text in texts)))


def _globs(values: list[Any]) -> tuple[str, ...]:
    globs = [_glob(_text(value, "in")) for value in values]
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


def _check(kind: str, entry: object) -> Check:
    """`entry` is a pattern, or a pattern with the message that a breach gets."""
    fields = entry if isinstance(entry, dict) else {"pattern": entry}
    if fields.keys() - {"pattern", "message"}:
        message = f"`{kind}` takes a pattern and a message, and no other key"
        raise SddError("bad_rule", message, "Name the files under the rule's `in`.")
    pattern = _text(fields.get("pattern", ""), kind)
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
    return Check(kind, pattern, " ".join(_prose(fields, "message")))
