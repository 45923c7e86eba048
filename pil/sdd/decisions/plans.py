"""A plan as sentences, each knowing whether it stands in a task."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from sdd.core.text import fold, one_line, words
from sdd.decisions.blocks import block_name, heading_words
from sdd.decisions.citations import plain_hyphens
from sdd.read.document import Block, Document

# "outline" says what a plan is for; "aside" is everything that promises no work.
Place = Literal["task", "outline", "aside"]

_RETIRED = re.compile(r"supersed|cancel|abandon|obsolet|reject|withdrawn|substituid|rejeitad|descartad")
_OUTLINE_KEYS = ("must_haves", "truths", "objective", "goal")
_TASK = re.compile(
    r"[\W_]{0,8}(?:(?i:task|tarefa|step|passo)[ -]?#?T?-?\d{1,4}(?:\.\d{1,3})?|T-?\d{1,4}(?:\.\d{1,3})?)\b"
)
UNNAMED = "line "  # opens the label of a task that has no ID
_TAGS: tuple[tuple[set[str], Place], ...] = (
    ({"option", "options", "context", "files"}, "aside"),
    ({"read_first", "objective", "must_haves"}, "outline"),
    ({"task", "action"}, "task"),
)
_GOAL = re.compile(r"\W{0,3}(?:goal|objective|objetivo)\W{0,3}:")
_HEADINGS: tuple[tuple[Place, re.Pattern[str]], ...] = (
    (
        "aside",
        re.compile(
            r"(?:out of scope|non goals?|not (?:in|doing|planned|covered)|deferred|future|later|backlog"
            r"|fora d[eo] escopo|adiad|futur|notes?$|notas$|context$|contexto$|background$|referenc\w+$"
            r"|risks?$|riscos$|open questions|(?:\w+ )?(?:coverage|traceability)(?: matrix)?$"
            r"|cobertura d|rastreabilidade|(?:locked )?decisions$|decisoes$)"
        ),
    ),
    ("outline", re.compile(r"(?:must haves?|truths|objectives?|goals?|objetivos?)\b")),
    ("task", re.compile(r"(?:\w+ ){0,2}(?:tasks?|tarefas?)\b|steps$|passos$")),
)
_LEFT_OUT = re.compile(r"out of scope|non goals?|deferred|fora d[eo] escopo|adiad[oa]s?")
_SENTENCE = re.compile(r"(?<=[^.][.!?])\s+(?=[^a-z\s])|(?<=[.!?][*\"”)])\s+(?=[A-Z])")
_INLINE_TAG = re.compile(r"</?(?:action|name|files|verify|done|tasks?)\b[^<>]{0,200}>")


class Sentence(NamedTuple):
    text: str
    path: str
    line: int
    place: Place
    task: str  # the task's label, such as T03; unique within the file
    lead: str  # the line that introduces its list, such as "Do not build:"
    scope: tuple[str, ...]


def is_retired(document: Document) -> bool:
    """A plan that was replaced promises nothing."""
    opening = (b.text for b in document.blocks[:4] if len(b.scope) < 2)
    declared = [
        line for text in opening for line in re.findall(r"^\W{0,4}(?i:status|estado)\W{1,6}(.*)", text, re.M)
    ]
    status = document.front.get("status") or next(iter(declared), "")
    return bool(_RETIRED.match(" ".join(words(str(status)))) or document.front.get("superseded_by"))


def sentences(path: str, document: Document) -> Iterator[Sentence]:
    head = document.head.split("\n")
    for name, value in document.front.items():
        if block_name(name) in _OUTLINE_KEYS:
            for text in _strings(value):
                line = next((n for n, raw in enumerate(head, 1) if text[:30] in raw), 1)
                for part in _SENTENCE.split(plain_hyphens(text)):
                    yield Sentence(part, path, line, "outline", "", "", (name,))
    starts = [tag.line for tag in document.tags if tag.name == "task"]
    title = document.title
    roots: list[Block] = []
    lead = ""
    for block in document.blocks:
        roots.append(roots[block.parent] if block.parent >= 0 else block)
        if block.kind != "item" and block.parent < 0:
            lead = block.text if block.kind == "paragraph" and block.text.rstrip("*").endswith(":") else ""
        if block.kind == "code":
            continue
        scope = (*block.scope, block.text) if block.kind == "heading" else block.scope
        place, task = _place(scope, roots[-1], title)
        if "<task>" in scope:
            task = f"Task {bisect_right(starts, block.line)}"
        above = document.blocks[block.parent].text if block.parent >= 0 else lead * (block.kind == "item")
        if left_out := next((s for s in scope if _LEFT_OUT.fullmatch(heading_words(s))), ""):
            place, above = "aside", f"{left_out.strip('<>').replace('_', ' ')}:"
        text = re.sub(r"~~[^~]{1,500}~~", "", _INLINE_TAG.sub(" ", plain_hyphens(block.text)))
        line, at = block.line, 0
        for end in [*(gap.end() for gap in _SENTENCE.finditer(text)), len(text)]:
            yield Sentence(html.unescape(text[at:end]), path, line, place, task, above[-200:], scope)
            line, at = line + text.count("\n", at, end), end


def _place(scope: tuple[str, ...], root: Block, title: str) -> tuple[Place, str]:
    """Where a block stands, and its task's label. `root` is the outermost list item around it, or itself."""
    tags = {block_name(name) for name in scope if name.startswith("<")}
    for names, place in _TAGS:
        if tags & names:
            return place, ""
    headings = [name for name in scope if not name.startswith("<")]
    named = next(filter(None, map(_TASK.match, (*headings, root.text))), None)
    label = one_line(named[0]).strip("*_[`# ") if named else f"{UNNAMED}{root.line}"
    if any(map(_TASK.match, headings)):
        return "task", label
    kinds = [_heading_place(heading) for heading in headings]
    set_apart = next(filter(None, reversed(kinds[headings[:1] == [title] :])), None) in ("aside", "outline")
    if headings[:1] == [title]:
        kinds[0] = _under_title(headings, root) if kinds[0] == "task" else None
    said = next(filter(None, reversed(kinds)), None)
    if (root.checkbox or named) and tags <= {"tasks"} and not set_apart:
        return "task", label
    if root.kind == "paragraph" and _GOAL.match(fold(root.text[:20])):
        return "outline", label
    return said or ("task" if "tasks" in tags else "aside"), label


@lru_cache(maxsize=1000)
def _heading_place(heading: str) -> Place | None:
    return next((place for place, said in _HEADINGS if said.match(heading_words(heading))), None)


def _under_title(headings: list[str], root: Block) -> Place | None:
    """The title "Tasks: Feed" makes tasks of its lists and numbered sections, not of its introduction."""
    if len(headings) > 1:
        return "task" if headings[1][:1].isdigit() or root.info else "outline"
    return "task" if root.kind in ("item", "row") or len(words(headings[0])) == 1 else None


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):  # an unquoted `- D-01: text` is a mapping to YAML
        for name, item in value.items():
            yield from [f"{name}: {item}"] if isinstance(item, str) else _strings(item)
