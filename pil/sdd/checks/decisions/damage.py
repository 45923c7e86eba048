"""What could hide a decision or a task from the gate. None of it is passed over in silence."""

import glob
import posixpath
import re
from collections.abc import Iterator

from sdd.checks.decisions.planning import Planning
from sdd.core.markers import merge_marker_line
from sdd.read.context.decisions import Context, ContextDecision
from sdd.read.context.labels import ANY_LABEL
from sdd.read.model.document import Document
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.project.file_names import is_named_context

_UNREADABLE = "decisions-unreadable"
_PLAN_NAME = re.compile(r"(?:^plan-|plan(?=\.)|tasks)", re.I)


def damage(planning: Planning) -> Iterator[Finding]:
    yield from _unread_files(planning)
    for path, original in planning.copies.items():
        yield report("plan-copy", path, 1, original=original)
    for plan in planning.plans if planning.decisions else ():
        yield from _broken_markdown(plan.path, plan.document)
    for context in planning.contexts:
        yield from _broken_markdown(context.path, context.document)
        yield from _broken_block(context)
        yield from _missing_ids(context)
    first: dict[str, ContextDecision] = {}
    for decision in planning.decisions:
        if decision.exempt != "superseded" and first.setdefault(decision.key, decision) is not decision:
            place = f"{first[decision.key].path}:{first[decision.key].line}"
            yield report("decision-duplicate", decision.path, decision.line, id=decision.id, place=place)


def _unread_files(planning: Planning) -> Iterator[Finding]:
    """What bears the name of the gate's input, and is not among the sources."""
    index, folder = planning.index, planning.feature.path
    for path, cause in index.unreadable.items():
        if path == folder or (path.startswith(f"{folder}/") and _is_gate_input(path)):
            yield report(_UNREADABLE, path, 1, "file", cause=cause)
    for name in sorted(glob.glob("*", root_dir=index.project.root / folder)):
        path = f"{folder}/{name}"
        is_other_text = name.lower().endswith((".txt", ".mdx", ".rst", ".adoc"))
        if path in index.skipped:
            continue
        if _is_gate_input(path) and (index.project.root / path).is_dir():
            yield report(_UNREADABLE, path, 1, "folder")
        elif is_other_text and is_named_context(path) and not planning.contexts:
            yield report(_UNREADABLE, path, 1, "format")


def _is_gate_input(path: str) -> bool:
    is_named = _PLAN_NAME.search(posixpath.basename(path)) or is_named_context(path)
    return bool(is_named) and path.lower().endswith((".md", ".markdown"))


def _broken_markdown(path: str, document: Document) -> Iterator[Finding]:
    """What follows an open fence, for one, is read as code."""
    for line, cause in document.problems:
        if line >= document.body_line:
            yield report(_UNREADABLE, path, line, "markdown", cause=cause)
    if line := merge_marker_line(document.text):
        yield report(_UNREADABLE, path, line, "merge")


def _broken_block(context: Context) -> Iterator[Finding]:
    tags = [tag for tag in context.document.tags if tag.name == "decisions"]
    if not (tags or context.decisions or context.sections["decisions"]):
        yield report(_UNREADABLE, context.path, 1)
    for tag in tags:
        if not tag.closed:
            yield report(_UNREADABLE, context.path, tag.line, "unclosed")
    for block in context.mislabelled:
        label = "".join(ANY_LABEL.findall(block.text)[:1])
        yield report(_UNREADABLE, context.path, block.line, "label", label=repr(label))


def _missing_ids(context: Context) -> Iterator[Finding]:
    """An error for each <decisions> block in which nothing has an ID; else a warning for each such item."""
    spans = [range(tag.line, tag.end + 1) for tag in context.document.tags if tag.name == "decisions"]
    numbered = {decision.line for decision in context.decisions if decision.exempt != "discretion"}
    unnamed = {block.line: block for block in context.unnumbered if block.parent < 0}
    for span in spans or [range(len(context.lines) + 1)]:
        for line in sorted((unnamed.keys() & span) - numbered):
            if numbered.isdisjoint(span):
                yield report("decisions-without-ids", context.path, line)
                break
            if unnamed[line].kind in ("item", "row"):
                yield report("decision-without-id", context.path, line, quote=excerpt(unnamed[line].text))
