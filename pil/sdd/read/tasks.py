"""A plan's tasks as records: the whole file as one, or each of its entries, with what it says of itself."""

import posixpath
import re
from itertools import islice
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read import kits, numbered
from sdd.read.commands import commands_in
from sdd.read.document import Block, Document
from sdd.read.headings import meaning_of
from sdd.read.model.ids import TASK_ID, TASK_NUMBER, adr_refs, cited_ids, named_paths
from sdd.read.model.passage import Passage
from sdd.read.model.task import Task
from sdd.read.plans.entries import Entry, without_name
from sdd.read.plans.plan import Plan
from sdd.read.prose import clip, plain, split_label
from sdd.read.states import state_of
from sdd.read.status import STATUS_NAMES

MOST_CRITERIA = 12
MOST_COMMANDS = 8
MOST_PROHIBITIONS = 200
MAX_PROMPT = 700
_DEPENDS = re.compile(rf"{Words('fields.depends').as_written}(?![^\W_])", re.I)
_TASK_REF = rf"(?:{Words('units.task').as_written}s? #?|US\d{{1,3}}/)?({TASK_ID}|{TASK_NUMBER})(?![^\W_])"
_AND = Words("wording.and").as_written
_TASK_LIST = re.compile(
    rf"(?:[\s*_`\[\]:,&+/–-]{{0,8}}(?:{_AND} )?{_TASK_REF}(?: \([^()]{{0,200}}\))?)*", re.I
)
# The label opens a line, a bracket or a clause. In the middle of a sentence, it speaks of something else.
_DEPENDS_LABEL = re.compile(rf"(?:^|[(\[|,;.—–] ?| - )[*_]{{0,2}}{_DEPENDS.pattern}", re.I | re.M)
_NUMBERED_TASK = re.compile(rf"(?i:{Words('units.task').as_written}) ({TASK_NUMBER})")
_PROMPT_LABELS = Words("fields.prompt")
_LISTS = sorted(kits.tag_names("tasks"))
_PLAN_ENDS = "|".join(re.escape(suffix.removesuffix(".md")) for suffix in kits.suffixes("tasks"))
_PLAN_NUMBER = re.compile(rf"(?<!\d)\d[\w.-]{{0,100}}?(?={_PLAN_ENDS}|\.md)", re.I)
_TITLE_MARKS = re.compile(r"^(?:\[(?:P|US\d+)\] ?|\| )+")
# In a list of files, any name is one: `Makefile`.
_LISTED_NAME = re.compile(r"(?:^|[,;] )`([\w.-]{1,100})`(?=[,;.]|$)")


def tasks_in(plan: Plan) -> list[Task]:
    if plan.is_plan_file:
        return [_plan_file(plan)]
    if plan.task_file:
        return [_task_file(plan)]
    tasks = [_of_entry(plan, entry) for entry in plan.entries if entry.is_task]
    return [task for task in tasks if task.statement.text or task.id[:1] != "#"]


def _plan_file(plan: Plan) -> Task:
    """Such a plan is one unit of work; its inner tasks are its steps."""
    document, name = plan.document, posixpath.basename(plan.path)
    number = _PLAN_NUMBER.search(name)
    objectives = (
        b for b in plan.blocks if b.kind == "paragraph" and kits.tags("objective") & set(b.scope[:1])
    )
    objective = next(objectives, None)
    title = plain(objective.text if objective else plan.title or name)
    inside = [block for block in plan.blocks if kits.tags("threats").isdisjoint(block.scope)]
    front = document.front
    truths = _must_haves(document, "truths")
    work = " ".join(document.text.partition(f"\n<{tag}>")[2].partition(f"</{tag}>")[0] for tag in _LISTS)
    more = " ".join([work, *texts_of(front.get("requirements")), *truths])
    task = _task(number[0] if number else "1", title, objective.line if objective else 1, inside, more)
    files = texts_of(front.get("files_modified"))
    elements = [entry for entry in plan.entries if entry.form == "element"]
    live = [entry for entry in elements if not plan.is_cancelled(entry)]
    task = task._replace(
        statement=task.statement._replace(paths=(*files, *task.statement.paths)),
        state="open",  # only its summary says that it is done
        files=files,
        depends=texts_of(front.get("depends_on")),
        done_when=[clip(plain(truth)) for truth in truths[:MOST_CRITERIA]] or task.done_when,
        steps=[clip(entry.title) for entry in live if entry.title],
    )
    return _cancelled(task) if plan.is_retired or (elements and not live) else task


def _task_file(plan: Plan) -> Task:
    title = without_name(plain(plan.title)) or posixpath.basename(plan.path)
    task = _task(plan.task_file, title, 1, plan.blocks)
    task = task._replace(own_file=True, state="done" if plan.status.state == "approved" else "open")
    return _cancelled(task) if plan.is_retired else task


def _of_entry(plan: Plan, entry: Entry) -> Task:
    blocks = plan.blocks[entry.span.start : entry.span.stop]
    if entry.form == "heading":
        task = _task(entry.id, entry.title, entry.line, blocks[1:])
        boxes = {block.checkbox for block in blocks} | {entry.name.box if entry.name else ""}
        task = task._replace(steps=[] if task.prompt else _description(blocks[1:]))
        is_done = task.done or boxes - {""} == {"x"}
    elif entry.form == "row":
        row = blocks[0]
        task = _task(entry.id, plain(max(row.cells[1:3], key=len, default="")), entry.line, blocks)
        columns = zip(row.header, row.cells, strict=False)
        task = task._replace(
            depends=[ref for name, cell in columns if _DEPENDS.match(name) for ref in _refs(cell)]
        )
        is_done = any(state_of(cell) == "approved" for cell in row.cells[2:] if len(cell) < 14)
    else:
        task = _task(entry.id, _TITLE_MARKS.sub("", entry.title), entry.line, blocks)
        task = task._replace(optional=bool(blocks) and blocks[0].starred)
        is_done = blocks[0].checkbox == "x" if entry.form == "box" else task.done
    task = task._replace(state="done" if is_done or plan.is_finished else "open")
    return _cancelled(task) if plan.is_retired or plan.is_cancelled(entry) else task


def _description(body: list[Block]) -> list[str]:
    """The prose that a heading's section opens with."""
    return [clip(plain(b.text)) for b in body[:1] if b.kind == "paragraph" and not split_label(b.text)[0]]


def _cancelled(task: Task) -> Task:
    """Its role keeps it from being quoted as a precedent."""
    return task._replace(state="cancelled", statement=task.statement._replace(role="superseded"))


def prohibitions(document: Document) -> list[Passage]:
    """What a plan's frontmatter forbids."""
    found = []
    for text in _must_haves(document, "prohibitions")[:MOST_PROHIBITIONS]:
        line = document.text.count("\n", 0, max(document.text.find(text[:30]), 0)) + 1
        found.append(Passage("constraint", clip(plain(text)), line, role="prohibition", lead="prohibitions"))
    return found


def _must_haves(document: Document, key: str) -> list[str]:
    must = document.front.get("must_haves")
    return texts_of(must.get(key)) if isinstance(must, dict) else []


def texts_of(value: Any) -> list[str]:
    """A frontmatter value as a list of texts, whether it is one, a list, or a list of `statement:` keys."""
    items = value if isinstance(value, list) else [value]
    texts = (item.get("statement") if isinstance(item, dict) else item for item in items)
    return [text for text in texts if isinstance(text, str) and text]


def _adr_numbers(text: str) -> list[str]:
    if "adr" not in text.lower():
        return []
    return [ref for ref in dict.fromkeys(adr_refs(text)) if ref.isdecimal()]


def _refs(text: str) -> list[str]:
    """The tasks that a text opens by listing. What follows the list is prose."""
    listed = _TASK_LIST.match(text)
    text = re.sub(r"\([^()]*\)", "", listed[0] if listed else "")
    named = [ref for ref in cited_ids(text) if ref[0] == "T"]
    return named or re.findall(rf"(?<![\w.-]){TASK_NUMBER}\b", text)


def _declared_needs(text: str) -> list[str]:
    rests = (text[label.end() : label.end() + 400] for label in _DEPENDS_LABEL.finditer(text))
    return [ref for rest in rests for ref in _refs(rest.partition("\n")[0])]


def _task(ref: str, title: str, line: int, body: list[Block], more: str = "") -> Task:
    """`more` is further text in which to look for paths and IDs."""
    prose = "\n".join(block.text for block in body if block.kind != "code")
    whole = f"{title}\n{prose} {more}"
    cited = [name for name in cited_ids(whole, worded=True) if name != ref]
    cites = (*cited, *numbered.cited_numbers(whole))
    task = Task(
        Passage("task", clip(title), line, ref, paths=tuple(named_paths(whole)), cites=cites),
        end=max((block.end for block in body), default=line),
        depends=[found for found in _declared_needs(prose) if found != ref],
        commands=list(islice(commands_in(body), MOST_COMMANDS)),
        adrs=_adr_numbers(whole),
    )
    label = ""  # holds for the blocks that follow it
    for block in body:
        own_label = split_label(block.text)[0]
        if block.kind == "heading":
            label = ""
            continue
        if own_label or (block.kind == "paragraph" and block.level <= 1):
            label = own_label
        task = _with_field(task, label or "".join(block.scope[-1:]), block)
    return task


def _with_field(task: Task, name: str, block: Block) -> Task:
    """`name` is the label or heading that the block stands under."""
    own_label, value = split_label(block.text)
    key, meaning = " ".join(words(name)), meaning_of(name)
    holds = meaning.type if meaning else ""
    if key in STATUS_NAMES:
        return task._replace(state="done" if state_of(value) == "approved" else "open")
    if own_label and holds == "code_area":
        return task._replace(files=list(dict.fromkeys([*named_paths(value), *_LISTED_NAME.findall(value)])))
    if key in _PROMPT_LABELS:
        return task._replace(prompt=task.prompt or clip(plain(value), MAX_PROMPT))
    if holds == "criterion" and block.kind != "code":
        if len(task.done_when) < MOST_CRITERIA and (text := clip(plain(value))):
            return task._replace(done_when=[*task.done_when, text])
    elif not own_label and _DEPENDS.match(key):
        return task._replace(depends=[*task.depends, *_NUMBERED_TASK.findall(value)])
    return task
