"""The form of a CONTEXT.md: its references, its spec lock, its header and its footer."""

import glob
import html
import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from sdd.checks.decisions.spec import Spec
from sdd.core.errors import SddError
from sdd.core.knowledge.phrases import Phrase
from sdd.core.project import Project
from sdd.core.text import fold, natural_key, slugify
from sdd.index.index import Index
from sdd.read.context.decisions import Context
from sdd.read.document import Block
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, Term, excerpt, report
from sdd.read.model.ids import adr_refs
from sdd.read.terms import terms

_PATH = re.compile(
    r"`([^`\n]{1,400})`|\]\(<?([^()<>\n]{1,400}?)>?\)|(?<![^\s*(@])((?:[\w.-]{1,100}+[/\\]){0,20}+[\w.-]{1,100}+)"
)
_PLACE_IN_FILE = re.compile(r"(?s:#.*|:L?\d[\d,:L–-]{0,100}+$|::.*| §.*)")
_NONE = Phrase("{no_references}")
_COUNT = Phrase(r"(?<![\w.-])(\d{1,6})\W{1,3}(?:{locked} )?{requirement}")
_GATHERED = r"{gathered}\W{1,6}\d{4}-\d\d-\d\d"
_HEADER = {
    "context_title": Phrase(r"(?m:^# .{0,500}{files.context})"),
    "context_date": Phrase(_GATHERED),
    "context_status": Phrase(r"{fields.status}\W{1,6}{ready}"),
}
_FOOTER_NAME = Phrase(r"(?m:^\*{0,2}(?:{units.phase}|{units.feature}):[* ]{1,4}([^*\n]{1,200}))")
_FOOTER_DATE = Phrase("{files.context} " + _GATHERED)


def form_findings(index: Index, feature: Feature, context: Context, spec: Spec | None) -> Iterator[Finding]:
    yield from _references(index, feature, context)
    yield from _spec_lock(context, spec)
    yield from _repeats(context, spec)
    yield from _frame(feature, context)


def paths_in(text: str) -> list[str]:
    """The files that a text names in backticks, in links or bare, without line numbers and anchors."""
    found = []
    for code, link, bare in _PATH.findall(html.unescape(text)):
        path = _PLACE_IN_FILE.sub("", code or unquote(link) or bare.rstrip(".")).replace("\\", "/").strip()
        has_suffix = re.search(r"\w\.[A-Za-z]\w{0,7}$", path)
        looks_right = (
            has_suffix and ("/" in path or path.endswith(".md")) if bare else has_suffix or "/" in path
        )
        is_prose = " " in path and not (has_suffix and "/" in path.partition(" ")[0])
        if looks_right and not is_prose and not re.search(r"://|^[~$]|^www\.|[<>{}…]", path):
            found.append(path.removeprefix("@").removeprefix("./"))
    return list(dict.fromkeys(found))


def entry_paths(block: Block) -> list[str]:
    """The paths that an entry lists, as against those that its description mentions."""
    opening = re.match(r"`[^`\n]{1,400}`", block.text)
    cut = re.compile(r"\s[—–-]\s|: | \| ").search(block.text, opening.end() if opening else 0)
    return paths_in(block.text[: cut.start() if cut else None]) or [
        p for p in paths_in(block.text)[:1] if "/" in p
    ]


def locate(project: Project, path: str, *folders: str) -> str:
    """The project path of something that exists, sought from the root and then from `folders`; or empty."""
    for folder in ("", *folders):
        full = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
        try:
            if os.path.exists(project.path(full)) or (
                "*" in full and any(glob.iglob(full, root_dir=project.root))
            ):
                return full
        except (SddError, ValueError):
            continue
    return ""


def repeats(text: str, spec: Spec | None) -> Block | None:
    """The requirement that a text restates, adding next to nothing."""
    if spec is None:
        return None
    said = set(terms(text, spec.language))
    for requirement in spec.requirements:
        for wording in (requirement.text, requirement.text.partition(":")[2]):
            wanted = set(terms(wording, spec.language))
            if len(wanted) > 2 and len(said & wanted) >= 0.8 * max(len(said), len(wanted)):
                return requirement
    return None


def _references(index: Index, feature: Feature, context: Context) -> Iterator[Finding]:
    section = [block for block in context.sections.get("canonical_refs", []) if block.kind != "code"]
    entries = [(block, path) for block in section if block.kind != "heading" for path in entry_paths(block)]
    said = fold(" ".join(block.text for block in section))
    if not entries and "://" not in said and not _NONE.search(said):
        tag = next((tag for tag in context.document.tags if tag.name == "canonical_refs"), None)
        case = "empty" if tag or section else ""
        yield report("context-refs-missing", context.path, tag.line if tag else 1, case)
    for block, path in entries:
        if not locate(index.project, path, feature.path, _project_folder(feature)):
            yield _broken(index, context, block.line, path)
    names = {path.rpartition("/")[2] for block in section for path in paths_in(block.text)}
    yield from _unlisted_adrs(index, context, names)


def _project_folder(feature: Feature) -> str:
    """Where its kit was set up, which in a monorepo is below the root."""
    above, home, _ = feature.path.partition(f"{feature.kit.home}/")
    return above if feature.kit.home and home else ""


def _broken(index: Index, context: Context, line: int, path: str) -> Finding:
    tail = "/" + "/".join(path.split("/")[-2:])
    moved = [known for known in index.sources if known.endswith(tail)]
    if len(moved) == 1:
        return report("context-ref-broken", context.path, line, "moved", reference=path, moved=moved[0])
    return report("context-ref-broken", context.path, line, reference=path)


def _unlisted_adrs(index: Index, context: Context, listed: set[str]) -> Iterator[Finding]:
    """`listed` are the names of the files that the references hold."""
    numbers = set(map(_first_number, listed))
    for decision in context.decisions:
        if decision.exempt:
            continue
        for ref in dict.fromkeys(adr_refs(decision.detail)):
            found = [source.path for source in index.adrs.resolve(ref, context.path)]
            if listed.intersection(map(posixpath.basename, found)):
                continue
            if found or _first_number(ref) not in numbers:
                name = found[0] if len(found) == 1 else f"ADR {ref}"
                yield report("context-adr-unlisted", context.path, decision.line, id=decision.id, adr=name)


def _first_number(name: str) -> str:
    return "".join(re.findall(r"\d+", name)[:1]).lstrip("0")


def _spec_lock(context: Context, spec: Spec | None) -> Iterator[Finding]:
    lock = context.sections.get("spec_lock", [])
    counts = [(block.line, int(count[1])) for block in lock for count in _COUNT.all_in(fold(block.text))]
    if spec and not lock:
        yield report("context-spec-lock", context.path, 1, spec=spec.path)
    elif lock and not spec:
        yield report("context-spec-lock", context.path, lock[0].line, "no_spec")
    elif spec:
        path, actual = context.path, len(spec.requirements)
        if not counts:
            yield report("context-spec-lock", path, lock[0].line, "uncounted", spec=spec.path, actual=actual)
            return
        line, count = counts[0]
        if count != actual:
            yield report(
                "context-spec-lock", path, line, "miscounted", count=count, spec=spec.path, actual=actual
            )


def _repeats(context: Context, spec: Spec | None) -> Iterator[Finding]:
    for decision in context.decisions:
        if spec and not decision.exempt and (requirement := repeats(decision.text, spec)):
            place, quote = f"{spec.path}:{requirement.line}", excerpt(requirement.text)
            yield report(
                "context-repeats-spec", context.path, decision.line, id=decision.id, place=place, quote=quote
            )


def _frame(feature: Feature, context: Context) -> Iterator[Finding]:
    lines = context.document.text.rstrip().split("\n")
    start = context.document.body_line - 1
    head = fold("\n".join(lines[start : start + 20]))
    if start and feature.is_own:  # other kits add their own
        yield report("context-header", context.path, 1, "frontmatter")
    if missing := [name for name, pattern in _HEADER.items() if not pattern.search(head)]:
        yield report("context-header", context.path, start + 1, parts=tuple(map(Term, missing)))
    foot = fold("\n".join(line.strip("_") for line in lines[-8:]))
    phase = _FOOTER_NAME.search(foot)
    folder = feature.path.rpartition("/")[2]
    if not phase or not _FOOTER_DATE.search(foot):
        yield report("context-footer", context.path, len(lines))
    elif natural_key(slugify(phase[1])) not in (
        natural_key(slugify(n)) for n in (folder, feature.slug, feature.name, feature.number)
    ):
        yield report(
            "context-footer", context.path, len(lines), "other", quote=excerpt(phase[1]), folder=folder
        )
