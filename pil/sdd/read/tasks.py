"""Tasks, in the four shapes that kits write them: a plan file, a task file, headings, or a checklist."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sdd.core.text import words
from sdd.knowledge.words import Words
from sdd.model.ids import adr_refs, cited_ids, named_paths
from sdd.model.task import TaskState
from sdd.read.commands import commands_in
from sdd.read.document import Block, Document
from sdd.read.draft import Draft, TaskDetails
from sdd.read.headings import meaning_of
from sdd.read.prose import clip, plain, split_label
from sdd.read.states import state_of
from sdd.read.status import STATUS_NAMES, declared

_TASK_ID = r"(?:T|TASK|TSK)-?\d{1,4}(?:\.\d+)*[a-z]?"
_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,3}"
_TASK = Words("units.task")
_NAMED = re.compile(
    rf"(?:\[([ xX])\] )?\[?(?:({_TASK_ID})|(?i:{_TASK.pattern}) ({_NUMBER}|{_TASK_ID}))\b\]?[ :.—–-]*"
)
_NUMBERED = re.compile(rf"({_NUMBER})[.)]? ")
_DEPENDS = re.compile(rf"\b{Words('fields.depends').as_written}\b([^\n)|;]{{0,200}})", re.I)
_PROMPT_LABELS = Words("fields.prompt")


def tasks_in(document: Document, path: str) -> list[Draft]:
    name = posixpath.basename(path)
    if re.search(r"PLAN(?:-.{0,250})?\.md$", name, re.I):
        return [_plan(document, name)]
    if single := re.fullmatch(rf"(\d+)[_-]{_TASK.pattern}\.md", name, re.I):
        title = _NAMED.sub("", plain(document.title), 1)
        task, details = _task(f"{int(single[1])}.0", title or name, 1, document.blocks)
        details.state = _state(declared(document).state == "approved")
        return [task]
    return list(_under_headings(document)) or list(_listed(document))


def _plan(document: Document, name: str) -> Draft:
    """A GSD plan is one unit of work; its inner tasks are its steps."""
    number = re.search(r"(?<!\d)\d[\w.-]{0,100}?(?=-PLAN|\.md)", name, re.I)
    objective = next(
        (b for b in document.blocks if b.kind == "paragraph" and b.scope[:1] == ("<objective>",)), None
    )
    title = plain(objective.text if objective else document.title or name)
    inside = [block for block in document.blocks if "<threat_model>" not in block.scope]
    task, details = _task(number[0] if number else "1", title, objective.line if objective else 1, inside)
    front = document.front
    must = front["must_haves"] if isinstance(front.get("must_haves"), dict) else {}
    steps = document.text.partition("\n<tasks>")[2].partition("</tasks>")[0]
    task.whole = " ".join(
        [task.whole, steps, *texts_of(front.get("requirements")), *texts_of(must.get("truths"))]
    )
    details.depends = texts_of(front.get("depends_on"))
    details.files = texts_of(front.get("files_modified"))
    task.paths = list(details.files)
    details.adrs = _adr_numbers(task.whole)
    truths = [clip(plain(truth)) for truth in texts_of(must.get("truths"))[:12]]
    details.done_when = truths or details.done_when
    details.steps = [_NAMED.sub("", plain(b.text), 1) for b in inside if b.scope[-2:] == ("<task>", "<name>")]
    details.state = "open"
    return task


def texts_of(value: Any) -> list[str]:
    """A frontmatter value as a list of texts, whether it is one, a list, or a list of `statement:` keys."""
    items = value if isinstance(value, list) else [value]
    texts = (item.get("statement") if isinstance(item, dict) else item for item in items)
    return [text for text in texts if isinstance(text, str) and text]


def _under_headings(document: Document) -> Iterator[Draft]:
    blocks = document.blocks
    for at, block in enumerate(blocks):
        if block.kind == "heading" and (match := _NAMED.match(title := plain(block.text))):
            end = at + 1
            while end < len(blocks) and not (
                blocks[end].kind == "heading" and blocks[end].level <= block.level
            ):
                end += 1
            body = blocks[at + 1 : end]
            if any(inner.checkbox and _NAMED.match(plain(inner.text[:40])) for inner in body):
                continue  # it only groups tasks
            task, details = _task(match[2] or match[3], title[match.end() :], block.line, body)
            boxes = [inner.checkbox for inner in body if inner.checkbox] + (
                [match[1].lower()] if match[1] else []
            )
            details.state = _state(details.state == "done" or set(boxes) == {"x"})
            yield task


def _listed(document: Document) -> Iterator[Draft]:
    blocks = document.blocks
    count, has_boxes = 0, any(block.checkbox for block in blocks)
    for at, block in enumerate(blocks):
        if block.kind not in ("item", "row"):
            continue
        title = plain(block.text)
        numbered_row = block.kind == "row" and " ".join(words(block.header[0])) in _TASK
        named = _NAMED.match(title) or (_NAMED.match(f"Task {title}") if numbered_row else None)
        section = meaning_of(block.scope[-1]) if block.scope else None
        if not (named or block.checkbox) or (
            not named and section and section.type in ("criterion", "ignore")
        ):
            continue
        if not block.checkbox and (block.level > 1 or has_boxes):
            continue  # a mention of a task, as in a list of dependencies
        if not named and _under_named_task(blocks, block):
            continue
        end = at + 1
        while end < len(blocks) and block.kind == "item" and _inside(blocks[end], block):
            end += 1
        count += 1
        numbered = named or _NUMBERED.match(title)
        ref = (named[2] or named[3]) if named else numbered[1] if numbered else f"#{count}"
        title = re.sub(r"^(?:\[(?:P|US\d+)\] ?|\| )+", "", title[numbered.end() :] if numbered else title)
        task, details = _task(ref, title, block.line, [block, *blocks[at + 1 : end]])
        ticked = any(state_of(cell) == "approved" for cell in block.cells[2:] if len(cell) < 14)
        details.state = _state(block.checkbox == "x" or ticked)
        if block.kind == "row":
            task.text = clip(plain(max(block.cells[1:3], key=len, default="")))
            columns = zip(block.header, block.cells, strict=False)
            details.depends = [ref for name, cell in columns if _DEPENDS.match(name) for ref in _refs(cell)]
        if task.text:
            yield task


def _inside(block: Block, item: Block) -> bool:
    nested = block.level > item.level or (block.level == item.level and block.kind != "item")
    return nested and block.kind != "heading"


def _under_named_task(blocks: list[Block], block: Block) -> bool:
    """A box under `T-01` is that task's definition of done, not another task."""
    while block.parent >= 0:
        block = blocks[block.parent]
        if _NAMED.match(plain(block.text[:40])):
            return True
    return False


def _adr_numbers(text: str) -> list[str]:
    return [ref for ref in dict.fromkeys(adr_refs(text)) if ref.isdecimal()]


def _refs(text: str) -> list[str]:
    return [ref for ref in cited_ids(text) if ref[0] == "T"] or re.findall(rf"(?<![\w.-]){_NUMBER}\b", text)


def _task(ref: str, title: str, line: int, body: list[Block]) -> tuple[Draft, TaskDetails]:
    whole = "\n".join(block.text for block in body if block.kind != "code")
    details = TaskDetails(
        end=max((block.end for block in body), default=line),
        depends=[found for text in _DEPENDS.findall(whole) for found in _refs(text) if found != ref],
        commands=list(islice(commands_in(body), 8)),
        adrs=_adr_numbers(f"{title}\n{whole}"),
    )
    label = ""
    for block in body:
        own_label, rest = split_label(block.text)
        label = own_label or (label if block.level > 1 or block.kind != "paragraph" else "")
        name = label or (block.scope[-1] if block.scope else "")
        key, meaning, text = " ".join(words(name)), meaning_of(name), clip(plain(rest))
        if block.kind == "heading":
            label = ""
        elif key in STATUS_NAMES:
            details.state = _state(state_of(rest) == "approved")
        elif own_label and meaning and meaning.type == "code_area":
            details.files = named_paths(rest)
        elif text and key in _PROMPT_LABELS:
            details.prompt = details.prompt or clip(plain(rest), 700)
        elif (
            text
            and meaning
            and meaning.type == "criterion"
            and block.kind != "code"
            and len(details.done_when) < 12
        ):
            details.done_when.append(text)
        elif not own_label and _DEPENDS.match(key):
            details.depends += re.findall(rf"(?i:{_TASK.pattern}) ({_NUMBER})", rest)
    return Draft("task", clip(title), line, ref, whole=f"{title}\n{whole}", task=details), details


def _state(is_done: bool) -> TaskState:
    return "done" if is_done else "open"
