"""A recurring finding as an ADR whose rules `sdd check` enforces."""

import json
import time
from typing import Any, NamedTuple

from sdd.changes.edits import ABSENT, Write
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.templates import render, words_for
from sdd.index.code.patterns import PatternError, validate
from sdd.read.code_rules import read_rules
from sdd.read.document import parse

_TEMPLATE = "promotion/adr.md.j2"


class Enforcement(NamedTuple):
    patterns: dict[str, tuple[str, ...]]  # by kind of rule, such as forbid_import
    globs: tuple[str, ...]
    path: str  # of the new ADR
    number: str


def adr_edit(project: Project, enforcement: Enforcement, text: str, row: dict[str, Any]) -> Write:
    """`row` is the finding as the promotion templates get it, and `text` its plain wording."""
    rules = {
        kind: [_rule(kind, pattern, enforcement.globs, redact(text)) for pattern in patterns]
        for kind, patterns in enforcement.patterns.items()
    }
    content = render(
        project,
        _TEMPLATE,
        row=row,
        rules=rules,
        number=enforcement.number,
        date=time.strftime("%Y-%m-%d"),
        words=words_for(project, "artifacts"),
    )
    read_back = read_rules(parse(content), enforcement.path)
    for _, cause in read_back.problems:
        raise SddError("bad_rule", f"The rule cannot be enforced: {cause}", "Correct the pattern or --in.")
    if not read_back.rules:
        message = f"The template {_TEMPLATE} wrote no rule"
        raise SddError("bad_rule", message, "Keep the Enforcement section in your override.")
    return Write(enforcement.path, redact(content), ABSENT)


def _rule(kind: str, pattern: str, globs: tuple[str, ...], message: str) -> str:
    """As one line of JSON, which is YAML too and needs no thought about quoting."""
    option = "--" + kind.replace("_", "-")
    if not pattern:
        raise SddError("bad_pattern", f"{option} has no pattern", "Give it a regular expression.")
    try:
        validate(pattern)
    except PatternError as error:
        raise SddError("bad_pattern", f"{option}: {error}", "Correct it, in single quotes.") from error
    rule: dict[str, object] = {"pattern": pattern}
    if globs:
        rule["path_glob"] = list(globs)
    line = json.dumps(rule | {"message": message}, ensure_ascii=False)
    if redact(line) != line:
        cause = f"The pattern of {option} looks like a secret, so it cannot be written down"
        raise SddError("bad_pattern", cause, "Match the secret's form, not its value.")
    return line
