"""What ROADMAP.md says about one feature."""

import posixpath
import re
from typing import NamedTuple

from sdd.core.text import natural_key, one_line, slugify
from sdd.index.index import Index
from sdd.model.source import Feature
from sdd.read.document import Block, parse

_TITLE = re.compile(
    r"[\W_]{0,8}(?:(?i:phase|fase) (\d{1,4}[A-Za-z]?(?:\.\d{1,3}){0,3})\W{1,4})?([^*\n]{1,200})"
)
_FIELD = re.compile(r"^\*{0,2}([^\W\d][\w ]{1,30}?)(?:\*\*:|:\*\*|(?<=\w):)", re.M)


class Entry(NamedTuple):
    path: str
    line: int
    name: str
    summary: str  # the text after its name in a list, or its first paragraph
    blocks: list[Block]

    def field(self, *names: str) -> tuple[str, int]:
        """The value and line of a label such as `**Goal**:`."""
        for block in self.blocks:
            labels = [m for m in _FIELD.finditer(block.text) if m[0].startswith("*") or not m.start()]
            for label, after in zip(labels, [*labels[1:], None], strict=False):
                if slugify(label[1]) in names:
                    value = block.text[label.end() : after.start() if after else None]
                    return one_line(value), block.line + block.text.count("\n", 0, label.start())
        return "", self.line


def entry_of(index: Index, feature: Feature) -> Entry | None:
    """The feature's section of the nearest roadmap that has one; failing that, its line in a list."""
    roadmaps = [path for path, source in index.sources.items() if source.kind == "roadmap"]
    roadmaps += [
        p
        for p in ("ROADMAP.md", "docs/ROADMAP.md")
        if p not in roadmaps and (index.project.root / p).is_file()
    ]
    home = feature.path.partition(".planning/")[0]
    listed = None
    for path in sorted(roadmaps, key=lambda path: _distance(path, feature)):
        # Phase numbers mean nothing outside their own .planning folder.
        number = feature.number if path.startswith(f"{home}.planning/") else ""
        blocks = parse(index.project.read(path)).blocks
        for block in blocks:
            title = _TITLE.match(block.text) if block.kind in ("heading", "item") else None
            if not title:
                continue
            name = re.split(r" [—–-] ", title[2])[0].strip(" :") if block.kind == "item" else title[2].strip()
            by_number = number and title[1] and natural_key(title[1]) == natural_key(number)
            if not (
                by_number
                or (not (number and title[1]) and slugify(name) in (feature.slug, slugify(feature.name)))
            ):
                continue
            if block.kind == "heading":
                inside = [b for b in blocks if block.text in b.scope]
                prose = (b.text for b in inside if b.kind == "paragraph" and not _FIELD.match(b.text))
                return Entry(path, block.line, name, one_line(next(prose, "")), inside)
            summary = one_line(block.text[title.start(2) + len(name) :]).lstrip("*:—–- ")
            listed = listed or Entry(path, block.line, name, summary, [block])
    return listed


def _distance(path: str, feature: Feature) -> tuple[bool, int, str]:
    """A milestone's own roadmap comes first for its phases, and after the current one for any other."""
    own = feature.path.startswith(f"{path.removesuffix('-ROADMAP.md')}-phases/")
    return not own, -len(posixpath.commonpath([path, feature.path])), path.count("/") * "/" + path


def planned_phase(index: Index, name: str) -> Feature | None:
    """A phase that `.planning/ROADMAP.md` lists, by number or title, and that has no folder yet."""
    path, typed = ".planning/ROADMAP.md", re.sub(r"(?i)^(?:phase|fase) ?", "", name.strip())
    for block in parse(index.project.read(path)).blocks if path in index.sources else ():
        title = _TITLE.match(block.text) if block.kind == "heading" else None
        if not title or not title[1]:
            continue
        whole, dot, part = title[1].partition(".")
        number, slug = whole.zfill(2) + dot + part, slugify(title[2])
        is_taken = any(
            f.layout == "gsd" and natural_key(f.number) == natural_key(number) for f in index.features
        )
        is_meant = natural_key(typed) == natural_key(number) or slugify(typed) in (slug, f"{number}-{slug}")
        if is_meant and not is_taken:
            return Feature(
                f".planning/phases/{number}-{slug}", f"{number}-{slug}", title[2].strip(), "gsd", number
            )
    return None
