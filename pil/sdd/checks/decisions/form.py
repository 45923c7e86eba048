"""The form of a CONTEXT.md: its references, its spec lock, its header and its footer."""

import posixpath
from collections.abc import Iterator

from sdd.core.knowledge.words import Phrase
from sdd.core.text import fold, natural_key, slugify
from sdd.index.index import Index
from sdd.read.context.decisions import Context
from sdd.read.context.references import Spec, listed_paths, locate, paths_in, spec_of
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, Term, excerpt, report
from sdd.read.model.ids import adr_refs

_NO_FILES = Phrase("{no_references}|://")
_COUNT = Phrase(r"(?<![\w.-])(\d{1,6})\W{1,3}(?:{locked} )?{requirement}")
_GATHERED = r"{gathered}\W{1,6}\d{4}-\d\d-\d\d"
_HEADER = {
    "context_title": Phrase(r"(?m:^# .{0,500}{files.context})"),
    "context_date": Phrase(_GATHERED),
    "context_status": Phrase(r"{fields.status}\W{1,6}{ready}"),
}
_FOOTER_NAME = Phrase(r"(?m:^\*{0,2}(?:{units.phase}|{units.feature}):[* ]{1,4}([^*\n]{1,200}))")
_FOOTER_DATE = Phrase("{files.context} " + _GATHERED)


def form_findings(index: Index, feature: Feature, context: Context) -> Iterator[Finding]:
    spec = spec_of(index.project, feature)
    yield from _references(index, feature, context)
    yield from _spec_lock(context, spec)
    yield from _header(feature, context)
    yield from _footer(feature, context)
    listed = [path for block in context.sections["canonical_refs"] for path in paths_in(block.text)]
    for decision in context.decisions:
        if decision.exempt:
            continue
        path, line = context.path, decision.line
        for adr in _unlisted_adrs(index, decision.detail, context.path, listed):
            yield report("context-adr-unlisted", path, line, id=decision.id, adr=adr)
        if spec and (requirement := spec.repeated_by(decision.text)):
            place, quote = f"{spec.path}:{requirement.line}", excerpt(requirement.text)
            yield report("context-repeats-spec", path, line, id=decision.id, place=place, quote=quote)


def _references(index: Index, feature: Feature, context: Context) -> Iterator[Finding]:
    section = context.sections["canonical_refs"]
    entries = [block for block in section if block.kind not in ("heading", "code")]
    listed = [(block.line, path) for block in entries for path in listed_paths(block.text)]
    if not listed and not any(_NO_FILES.search(fold(block.text)) for block in entries):
        line, case = (section[0].line, "empty") if section else (1, "")
        yield report("context-refs-missing", context.path, line, case)
    # In a monorepo, paths may start where the kit was set up.
    set_up_in = feature.path.rpartition(f"/{feature.kit.home}/")[0]
    for line, path in listed:
        if not locate(index.project, path, feature.path, set_up_in):
            yield report("context-ref-broken", context.path, line, reference=path)


def _unlisted_adrs(index: Index, text: str, path: str, listed: list[str]) -> Iterator[str]:
    """The ADRs that a text names and the references lack. One that sdd cannot find goes by its number."""
    names = set(map(posixpath.basename, listed))
    for ref in dict.fromkeys(adr_refs(text)):
        found = [source.path for source in index.adrs.resolve(ref, path)]
        is_listed = names.intersection(map(posixpath.basename, found)) if found else ref in " ".join(listed)
        if not is_listed:
            yield found[0] if len(found) == 1 else f"ADR {ref}"


def _spec_lock(context: Context, spec: Spec | None) -> Iterator[Finding]:
    lock = context.sections["spec_lock"]
    if spec and lock:
        counts = [(block.line, int(count[1])) for block in lock for count in _COUNT.all_in(fold(block.text))]
        line, count = counts[0] if counts else (lock[0].line, -1)
        case, actual = "miscounted" if counts else "uncounted", len(spec.requirements)
        if count != actual:
            yield report(
                "context-spec-lock", context.path, line, case, count=count, spec=spec.path, actual=actual
            )
    elif spec:
        yield report("context-spec-lock", context.path, 1, spec=spec.path)
    elif lock:
        yield report("context-spec-lock", context.path, lock[0].line, "no_spec")


def _header(feature: Feature, context: Context) -> Iterator[Finding]:
    start = context.document.body_line
    if start > 1 and feature.is_own:  # other kits add frontmatter of their own
        yield report("context-header", context.path, 1, "frontmatter")
    head = fold("\n".join(context.lines[start - 1 : start + 19]))
    if missing := [Term(name) for name, pattern in _HEADER.items() if not pattern.search(head)]:
        yield report("context-header", context.path, start, parts=tuple(missing))


def _footer(feature: Feature, context: Context) -> Iterator[Finding]:
    lines = context.document.text.rstrip().split("\n")
    foot = fold("\n".join(line.strip("_") for line in lines[-8:]))
    named, folder = _FOOTER_NAME.search(foot), posixpath.basename(feature.path)
    own_names = [natural_key(slugify(name)) for name in (folder, feature.slug, feature.name, feature.number)]
    if not named or not _FOOTER_DATE.search(foot):
        yield report("context-footer", context.path, len(lines))
    elif natural_key(slugify(named[1])) not in own_names:
        yield report(
            "context-footer", context.path, len(lines), "other", quote=excerpt(named[1]), folder=folder
        )
