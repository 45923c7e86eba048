"""Gathering the canonical references of a CONTEXT.md, each by its full path."""

import posixpath
import re
from collections.abc import Iterator

from sdd.core.errors import SddError
from sdd.core.knowledge.words import Words
from sdd.core.project import Project
from sdd.core.templates import words_for
from sdd.core.text import one_line, slugify
from sdd.index.index import Index
from sdd.index.roadmap import RoadmapEntry
from sdd.read.context.paths import listed_paths, locate, paths_in
from sdd.read.context.spec import Spec
from sdd.read.kits import suffixes
from sdd.read.model.feature import Feature
from sdd.read.model.ids import adr_refs
from sdd.read.prose import plain
from sdd.workflow.capture.input import Record
from sdd.workflow.capture.text import phrase

_OUTPUT = tuple(suffix.lstrip("-") for kind in ("context", "tasks", "execution") for suffix in suffixes(kind))


def references(
    index: Index,
    feature: Feature,
    given: list[Record],
    texts: list[str],
    spec: Spec | None,
    entry: RoadmapEntry | None,
) -> list[Record]:
    """Those given, then the SPEC.md, the roadmap's, and each ADR that the roadmap or `texts` name."""
    project, t = index.project, words_for(index.project, "decisions")
    rows = [
        (_full_path(project, feature, row["path"]), row["description"], row.get("topic", t["general"]))
        for row in given
    ]
    if spec:
        rows.append((spec.path, t["locked_spec"], t["requirements"]))
    if entry:
        rows += [(path, said, t["roadmap"]) for path, said in _from_roadmap(project, feature, entry)]
        texts = [*texts, *(block.text for block in entry.blocks)]
    for ref in (ref for text in texts for ref in adr_refs(text)):
        if len(adrs := index.adrs.resolve(ref, f"{feature.path}/")) == 1:
            rows.append((adrs[0].path, "", "ADRs"))
    found: dict[str, Record] = {}
    for path, description, topic in rows:
        title = plain(index.sources[path].title) if path in index.sources else ""
        description = phrase(description or title or t["from_roadmap"])
        found.setdefault(path, {"path": path, "description": description, "topic": topic})
    return list(found.values())


def _full_path(project: Project, feature: Feature, written: str) -> str:
    written = one_line(written).strip("`")
    if "://" in written:
        return written
    typed, mark, anchor = written.replace("\\", "/").partition("#")
    path = locate(project, typed, feature.path) or locate(project, project.relative(typed))
    if not path or path == "." or "`" in path:
        hint = "Give its path from the project's root, or leave the reference out."
        raise SddError("bad_reference", f"The reference {written} does not exist", hint)
    if project.path(path).is_dir():
        path += "/"
    return (path if paths_in(f"`{path}`") else f"./{path}") + mark + anchor  # ./LICENSE reads as a path


def _from_roadmap(project: Project, feature: Feature, entry: RoadmapEntry) -> Iterator[tuple[str, str]]:
    """The documents that its entry names, and whatever it lists as references."""
    listed = entry.field(*map(slugify, Words("context_file.roadmap_references").phrases))[0]
    for block in entry.blocks:
        for written in paths_in(block.text):
            path = locate(project, written, posixpath.dirname(entry.path))
            is_output = path.startswith(f"{feature.path}/") and path.endswith(_OUTPUT)
            if path and not is_output and (path.endswith(".md") or written in listed):
                described = block.kind == "item" and listed_paths(block.text) == [written]
                yield path, "".join(re.split(r" [—–-] ", block.text, maxsplit=1)[1:]) if described else ""
