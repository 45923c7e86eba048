"""A plan's tasks as records: the whole file as one, or each of its entries, with what it says of itself."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read import kits, numbered
from sdd.read.commands import commands_in
from sdd.read.headings import meaning_of
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import TASK_ID, TASK_NUMBER, adr_refs, cited_ids, named_paths
from sdd.read.model.passage import Passage
from sdd.read.model.task import Task
from sdd.read.plans.entries import PlanEntry, without_name
from sdd.read.plans.plan import Plan
from sdd.read.prose import clip, plain, split_label
from sdd.read.status import STATUS_NAMES, state_of

MOST_CRITERIA = 12
MOST_COMMANDS = 8
MOST_PROHIBITIONS = 200
MAX_PROMPT = 700
_DEPENDS = Words("fields.depends")
_PROMPT = Words("fields.prompt")
_TASK = rf"(?:{Words('units.task').as_written}s? #?|US\d{{1,3}}/)?(?:{TASK_ID}|{TASK_NUMBER})(?![^\W_])"
_BETWEEN = rf"(?: \([^()\n]{{0,200}}\))?[ *_`\[\]:,&+/–-]{{0,8}}(?:{Words('wording.and').as_written} )?"
# The label opens a line, a bracket or a clause, and a list of tasks follows it. Anything else is prose.
_NEEDS = re.compile(
    rf"(?:^|[(\[|,;.—–] ?| - )[*_]{{0,2}}{_DEPENDS.as_written}((?:{_BETWEEN}{_TASK}){{1,50}})", re.I | re.M
)
_PLAN_NUMBER = re.compile(r"(?<!\d)\d[\w.-]{0,100}?(?=-PLAN|\.md)", re.I)
_TITLE_MARKS = re.compile(r"^(?:\[(?:P|US\d+)\] ?|\| )+")
# In a list of files, any name is one: `Makefile`.
_LISTED_NAME = re.compile(r"(?:^|[,;] )`([\w.-]{1,100})`(?=[,;.]|$)")


def tasks_in(plan: Plan) -> list[Task]:
    if plan.is_plan_file:
        tasks = [_plan_file(plan)]
    elif plan.task_file:
        title = without_name(plain(plan.title)) or posixpath.basename(plan.path)
        task = _task(plan.task_file, title, 1, plan.blocks)
        tasks = [task._replace(own_file=True, state="done" if plan.status.state == "approved" else "open")]
    else:
        tasks = [_of_entry(plan, e) for e in plan.entries if e.is_task and (e.title or e.id[:1] != "#")]
    return list(map(_cancelled, tasks)) if plan.is_retired else tasks


def _plan_file(plan: Plan) -> Task:
    """Such a plan is one unit of work; its inner tasks are its steps."""
    document, name = plan.document, posixpath.basename(plan.path)
    prose = [block for block in plan.blocks if block.kind == "paragraph"]
    objectives = [(block.text, block.line) for block in prose if kits.tags("objective") & set(block.scope)]
    title, line = objectives[0] if objectives else (plan.title or name, 1)
    inside = [block for block in plan.blocks if kits.tags("threats").isdisjoint(block.scope)]
    truths = _must_haves(document, "truths")
    work = document.text.partition("\n<tasks>")[2].partition("</tasks>")[0]  # the blocks lack its actions
    more = " ".join([work, *texts_of(document.front.get("requirements")), *truths])
    task = _task([*_PLAN_NUMBER.findall(name), "1"][0], plain(title), line, inside, more)
    files = texts_of(document.front.get("files_modified"))
    steps = [entry for entry in plan.entries if entry.form == "element"]
    task = task._replace(
        statement=task.statement._replace(paths=(*files, *task.statement.paths)),
        state="open",  # its summary says when it is done
        files=files,
        depends=texts_of(document.front.get("depends_on")),
        done_when=[clip(plain(truth)) for truth in truths[:MOST_CRITERIA]] or task.done_when,
        steps=[clip(step.title) for step in steps if step.title and not step.is_cancelled],
    )
    return _cancelled(task) if steps and all(step.is_cancelled for step in steps) else task


def _of_entry(plan: Plan, entry: PlanEntry) -> Task:
    blocks = plan.blocks[entry.span.start : entry.span.stop]
    if entry.form == "heading":
        task = _task(entry.id, entry.title, entry.line, blocks[1:])
        opening = [b.text for b in blocks[1:2] if b.kind == "paragraph" and not split_label(b.text)[0]]
        task = task._replace(steps=[] if task.prompt else [clip(plain(text)) for text in opening])
        boxes = {block.checkbox for block in blocks} - {""}
        is_done = task.done or boxes == {"x"} or blocks[0].text.lower().startswith("[x]")
    elif entry.form == "row":
        row = blocks[0]
        task = _task(entry.id, plain(max(row.cells[1:3], key=len, default="")), entry.line, blocks)
        task = task._replace(
            depends=_needs("\n".join(map(": ".join, zip(row.header, row.cells, strict=False))))
        )
        is_done = any(state_of(cell) == "approved" for cell in row.cells[2:] if len(cell) < 14)
    else:
        task = _task(entry.id, _TITLE_MARKS.sub("", entry.title), entry.line, blocks)
        task = task._replace(optional=any(block.starred for block in blocks[:1]))
        is_done = blocks[0].checkbox == "x" if entry.form == "box" else task.done
    return _cancelled(task) if entry.is_cancelled else task._replace(state="done" if is_done else "open")


def _cancelled(task: Task) -> Task:
    """Its role keeps it from being quoted as a precedent."""
    return task._replace(state="cancelled", statement=task.statement._replace(role="superseded"))


def _task(ref: str, title: str, line: int, body: list[Block], more: str = "") -> Task:
    """`more` is further text in which to look for paths and IDs."""
    prose = "\n".join(block.text for block in body if block.kind != "code")
    whole = f"{title}\n{prose} {more}"
    cited = [name for name in cited_ids(whole, worded=True) if name != ref] + numbered.cited_numbers(whole)
    state, prompt, files, done_when, depends = "", "", [], [], _needs(prose)
    for label, value, block in _fields(body):
        key, meaning = " ".join(words(label)), meaning_of(label)
        holds = meaning.type if meaning else ""
        if key in STATUS_NAMES:
            state = state or str(state_of(value))
        elif holds == "code_area" and value != block.text:
            files = [*named_paths(value), *_LISTED_NAME.findall(value)]
        elif key in _PROMPT:
            prompt = prompt or clip(plain(value), MAX_PROMPT)
        elif holds == "criterion" and block.kind != "code":
            done_when.append(value)
        elif key in _DEPENDS and not value[:1].isdigit():
            depends += _needs(f"{label}: {value}")
    return Task(
        Passage("task", clip(title), line, ref, paths=tuple(named_paths(whole)), cites=tuple(cited)),
        end=max((block.end for block in body), default=line),
        state="done" if state == "approved" else "open",
        depends=[other for other in dict.fromkeys(depends) if other != ref],
        files=list(dict.fromkeys(files)),
        done_when=list(islice(map(clip, filter(None, map(plain, done_when))), MOST_CRITERIA)),
        prompt=prompt,
        commands=list(islice(commands_in(body), MOST_COMMANDS)),
        adrs=list(filter(str.isdecimal, dict.fromkeys(adr_refs(whole)))),
    )


def _fields(body: list[Block]) -> Iterator[tuple[str, str, Block]]:
    """Each block with the label or heading that it stands under, and its text without a label."""
    label = ""
    for block in body:
        own_label, value = split_label(block.text)
        if block.kind == "heading":
            label = ""
            continue
        if own_label or (block.kind == "paragraph" and block.level <= 1):
            label = own_label
        yield label or "".join(block.scope[-1:]), value, block


def _needs(text: str) -> list[str]:
    """The tasks that a text declares as dependencies."""
    listed = re.sub(r"\([^()]*\)|_", " ", ", ".join(_NEEDS.findall(text)))
    named = [ref for ref in cited_ids(listed) if ref.startswith("T")]
    return named or re.findall(rf"(?<![\w.-]){TASK_NUMBER}\b", listed)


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
