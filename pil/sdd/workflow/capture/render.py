"""A CONTEXT.md as a record gives it, with what the roadmap, the SPEC.md and the ADRs add.

People's words must stay words in it. Character references do the hiding: Markdown shows them as the
character, and unlike a backslash they also keep a tag from the regular expressions of other tools.
"""

import html
import posixpath
import re
import time
from collections.abc import Iterable, Iterator

from sdd.core.errors import SddError
from sdd.core.knowledge.words import Phrase, Words
from sdd.core.project import Project
from sdd.core.templates import render, words_for
from sdd.core.text import fold, one_line, slugify
from sdd.index.features.roadmap import entry_of
from sdd.index.index import Index
from sdd.read.context.blocks import BLOCKS
from sdd.read.context.labels import INLINE_LABEL, label_of
from sdd.read.context.references import Spec, locate, paths_in
from sdd.read.model.feature import Feature
from sdd.read.model.ids import adr_refs, plain_hyphens
from sdd.read.plans.roadmap import RoadmapEntry
from sdd.workflow.capture.given import CODE_LISTS, Record

TEMPLATE = "decisions/context.md.j2"
_OUTPUT = ("CONTEXT.md", "PLAN.md", "SUMMARY.md")
_IN_SCOPE = Phrase(r"(?:^|> )(?:{in_scope})(?::|$)")
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_TAG = re.compile(rf"<(?=!--|<<<<<< |/?(?i:{'|'.join(BLOCKS)})\b|/[\w-]{{1,41}}>\s*?(?:$|</))", re.M)
_TAG_OPENS_LINE = re.compile(r"^([ \t\xa0>*+\d.)-]{0,200}+)<(?=/?[A-Za-z])", re.M)
_OPENS_BLOCK = re.compile(r"[\[#>+|=_-]|\*(?!\*?[^\s*])|`{3}|~{3}|\d{1,9}[.)](?:\s|$)")
_LINK = re.compile(r"\[[^\]]{2,200}\]\(")
_RULE = re.compile(r"\s*+[|:=-][\s|:=-]*+")


def rendered(index: Index, feature: Feature, record: Record, spec: Spec | None, *, is_new: bool) -> str:
    entry = entry_of(index, feature)
    references: dict[str, Record] = {}
    for path, said, topic in _references(index, feature, record, spec, entry if is_new else None):
        references.setdefault(path, {"path": path, "description": _phrase(said), "topic": topic})
    decisions = [row | {"text": _statement(row["text"])} for row in record["decisions"]]
    return render(
        index.project,
        TEMPLATE,
        name=_phrase(entry.name if entry else feature.name),
        number=re.sub(r"^0+(?=\d)", "", feature.number) if feature.kit.unit == "phase" else "",
        folder=posixpath.basename(feature.path),
        date=time.strftime("%Y-%m-%d"),
        domain=list(map(_paragraph, re.split(r"\n\n+", _domain(index, feature, entry, record)))),
        spec=spec and _lock(index, spec),
        categories=grouped(decisions, "category"),
        topics=grouped(references.values(), "topic"),
        code_context={name: _items(record["code_context"].get(name, [])) for name in CODE_LISTS},
        specifics=_items(record["specifics"]),
        deferred=_items(record["deferred"]),
        reviewed_todos=_items(record["reviewed_todos"]),
        discretion=list(dict.fromkeys(map(_area, record["discretion"]))),
    )


def _items(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(map(_verbatim, texts)))


def _lock(index: Index, spec: Spec) -> Record:
    passages = index.passages(spec.path)
    return {
        "path": spec.path,
        "count": len(spec.requirements),
        "in_scope": [_paragraph(each.text) for each in passages if _IN_SCOPE.search(fold(each.quote))],
        "out_of_scope": [_paragraph(each.text) for each in passages if each.role == "out_of_scope"],
    }


def _domain(index: Index, feature: Feature, entry: RoadmapEntry | None, record: Record) -> str:
    """As given; else the roadmap's goal; else the goals of the express source, the PRD or the idea."""
    planned = entry and (entry.field(*Words("context_file.roadmap_goal").phrases)[0] or entry.summary)
    paths = [source.path for source in feature.of_kind("prd") or feature.of_kind("idea", "spec")]
    goals = record["goals"] or [goal.summary for goal in index.statements(paths, ["goal"])]
    return record["domain"] or planned or "\n\n".join(goals[:5]) or feature.name


def _references(
    index: Index, feature: Feature, record: Record, spec: Spec | None, entry: RoadmapEntry | None
) -> Iterator[tuple[str, str, str]]:
    """The path, description and topic of each: those given, the SPEC.md, the roadmap's, the ADRs named."""
    project, t = index.project, words_for(index.project, "decisions")
    for row in record["references"]:
        yield _full_path(project, feature, row["path"]), row["description"], row.get("topic", t["general"])
    if spec:
        yield spec.path, t["locked_spec"], t["requirements"]
    texts = [row["text"] for row in record["decisions"]]
    if entry:
        texts += [block.text for block in entry.blocks]
        for path in _in_roadmap(project, entry):
            title = index.sources[path].title if path in index.sources else ""
            yield path, title or t["from_roadmap"], t["roadmap"]
    for ref in adr_refs("\n".join(texts)):
        if len(adrs := index.adrs.resolve(ref, f"{feature.path}/")) == 1:
            yield adrs[0].path, adrs[0].title or ref, "ADRs"


def _full_path(project: Project, feature: Feature, written: str) -> str:
    written = one_line(written).strip("`")
    if "://" in written:
        return written
    typed, mark, anchor = written.replace("\\", "/").partition("#")
    path = locate(project, typed, feature.path) or locate(project, project.relative(typed))
    if path in ("", ".") or "`" in path:
        hint = "Give its path from the project's root, or leave the reference out."
        raise SddError("bad_reference", f"The reference {written} does not exist", hint)
    if project.path(path).is_dir():
        path += "/"
    return (path if paths_in(f"`{path}`") else f"./{path}") + mark + anchor  # ./LICENSE reads as a path


def _in_roadmap(project: Project, entry: RoadmapEntry) -> Iterator[str]:
    """The documents that the entry names, and whatever it lists as references."""
    listed = entry.field(*map(slugify, Words("context_file.roadmap_references").phrases))[0]
    for written in paths_in("\n".join(block.text for block in entry.blocks)):
        is_document = written.endswith(".md") and not written.endswith(_OUTPUT)
        path = locate(project, written, posixpath.dirname(entry.path))
        if path and (is_document or written in listed):
            yield path


def grouped(rows: Iterable[Record], by: str) -> dict[str, list[Record]]:
    """Rows under their heading, whatever its case, in the order in which the headings first appear."""
    groups: dict[str, list[Record]] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        title = _statement(row[by])
        groups.setdefault(spellings.setdefault(fold(title).rstrip(".:"), title), []).append(row)
    return groups


def _phrase(text: str) -> str:
    """Text that follows something else on its line."""
    return _escape(one_line(text))


def _paragraph(text: str) -> str:
    return _first_line(_phrase(text))


def _statement(text: str) -> str:
    """A decision's text, in which nothing may look like a tag or like another decision's label."""
    text = _phrase(text)
    for label in reversed(list(INLINE_LABEL.finditer(plain_hyphens(text)))):
        text = text[: label.start()] + _hide(text[label.start() :])
    return re.sub(r"^([\s*_`:—–|-]*+)([\[(].*)", lambda match: match[1] + _hide(match[2]), text)


def _area(text: str) -> str:
    """A delegated area stands among the decisions, so it must not open like one."""
    text = _first_line(_statement(text))
    return _hide(text) if label_of(text) and not text.startswith("&") else text


def _verbatim(text: str) -> str:
    """Text for a list item, line for line."""
    first, *rest = _escape(text).split("\n")
    if rest and _RULE.fullmatch(rest[0]):  # it would make a table or a heading of the first line
        rest[0] = _hide(rest[0])
    return "\n".join([_first_line(first), *(f"  {line}" if line else "" for line in rest)])


def _escape(text: str) -> str:
    text = _REFERENCE.sub(lambda m: m[0] if html.unescape(m[0]) == m[0] else f"&amp;{m[0][1:]}", text)
    return _TAG_OPENS_LINE.sub(r"\1&lt;", _TAG.sub("&lt;", text))


def _first_line(text: str) -> str:
    return _hide(text) if _OPENS_BLOCK.match(text) and not _LINK.match(text) else text


def _hide(text: str) -> str:
    return f"&#{ord(text[0])};{text[1:]}"
