"""What a proposal would do to the checks, for the human who decides on it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sdd.changes.edits import Edit
from sdd.changes.plan import plan
from sdd.changes.proposals import Proposal, propose
from sdd.checks.code.judge import Judge, duties
from sdd.checks.code.weakened import LIFTS, check_id
from sdd.core.errors import SddError
from sdd.core.templates import render
from sdd.core.text import one_line
from sdd.index.code.files import Files
from sdd.index.code.rules import Rulebook, rulebook
from sdd.index.code.versions import bears_on_rules, rules_among, stand_ins
from sdd.index.index import Index

MOST_LINES = 10


class Effect(NamedTuple):
    text: str  # which checks begin or end, and which of today's lines would fail; empty if none does
    data: dict[str, Any]  # for the proposal's ledger entry, which then lifts the checks that end


def effect_of(index: Index, edits: Iterable[Edit]) -> Effect:
    """Raises SddError if a rule that would come into force cannot be read."""
    files = Files(index)
    today, then = rulebook(index), _rules_after(files, edits)
    known = {(problem.path, problem.case, problem.cause) for problem in today.problems}
    for path, line, case, cause in then.problems:
        if case == "malformed" and (path, case, cause) not in known:
            message = f"{path}:{line}: the rule cannot be enforced: {cause}"
            raise SddError("bad_rule", message, "Correct the rule, then run the command again.")
    old, new = set(map(check_id, today.rules)), set(map(check_id, then.rules))
    begins = [rule for rule in then.rules if check_id(rule) not in old]
    ends = [rule for rule in today.rules if check_id(rule) not in new]
    if not begins and not ends:
        return Effect("", {})
    judge = Judge(files, duties(files, begins, files.listed))
    failing = [each for each in judge.on_disk() if not each.is_waived]
    failing.sort(key=lambda each: (each.path, each.line))
    variables = {"begins": begins, "ends": ends, "failing": failing, "failures": judge.failures}
    text = render(index.project, "builtin/check/effect.md.j2", **variables, limit=MOST_LINES, line=one_line)
    return Effect(text.strip(), {LIFTS: sorted(set(map(check_id, ends)))} if ends else {})


def propose_with_effect(
    index: Index, kind: str, summary: str, edits: Sequence[Edit], data: dict[str, Any]
) -> Proposal | None:
    """The summary ends with the checks that begin or end, and the lines that would then fail."""
    effect = effect_of(index, edits)
    return propose(index.project, kind, f"{summary}\n{effect.text}".strip(), edits, data | effect.data)


def _rules_after(files: Files, edits: Iterable[Edit]) -> Rulebook:
    project = files.index.project
    documents = {}
    for path in filter(bears_on_rules, {*files.listed, *files.index.sources}):
        if path in files.index.sources or (files.exists(path) and not (files.root / path).is_symlink()):
            documents[path] = project.readable(path).read_bytes()
    for change in plan(project, edits):
        documents[change.path] = change.content(project) or b""
        if not change.after:
            del documents[change.path]
    return rules_among(files.index, documents, stand_ins(files.listed), {})
