"""A plan's tasks with all that each says of itself: its files, its dependencies and when it is done."""

import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from sdd.core.knowledge.words import Words
from sdd.core.text import words
from sdd.read.artifacts import numbered
from sdd.read.code.commands import commands_in
from sdd.read.model import kits
from sdd.read.model.document import Block, Document
from sdd.read.model.ids import TASK_ID, TASK_NUMBER, adr_refs, cited_ids, named_paths
from sdd.read.model.passage import Passage, Task
from sdd.read.plans.marks import without_name
from sdd.read.plans.plan import Plan
from sdd.read.records.status import STATUS_NAMES, state_of
from sdd.read.text.headings import meaning_of
from sdd.read.text.prose import clip, plain, split_label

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
_TITLE_MARKS = re.compile(r"^(?:\[(?:P|US\d+)\] ?)+")
# In a list of files, any name is one: `Makefile`.
_LISTED_NAME = re.compile(r"(?:^|[,;] )`([\w.-]{1,100})`(?=[,;.]|$)")


def tasks_in(plan: Plan) -> list[Task]:
    """The whole file as one task, or each task that it lists."""
    if plan.is_plan_file:
        tasks = [_plan_file(plan)]
    elif plan.task_file:
        title = without_name(plain(plan.title)) or posixpath.basename(plan.path)
        task = _detailed(Task(Passage("task", title, 1, plan.task_file), 1, own_file=True), plan.blocks)
        tasks = [task._replace(state="done" if plan.status.state == "approved" else "open")]
    else:
        tasks = [_listed(plan, task) for task in plan.tasks if task.statement.text or task.id[0] != "#"]
    return [_cancelled(task) if plan.is_retired or task.state == "cancelled" else task for task in tasks]


def _cancelled(task: Task) -> Task:
    """Its role keeps it from being quoted as a precedent."""
    return task._replace(state="cancelled", statement=task.statement._replace(role="superseded"))


def _plan_file(plan: Plan) -> Task:
    """Such a plan is one unit of work, and its summary says when it is done."""
    document, name = plan.document, posixpath.basename(plan.path)
    prose = [block for block in plan.blocks if block.kind == "paragraph"]
    objectives = [(block.text, block.line) for block in prose if kits.tags("objective") & set(block.scope)]
    title, line = objectives[0] if objectives else (plan.title or name, 1)
    inside = [block for block in plan.blocks if kits.tags("threats").isdisjoint(block.scope)]
    truths, files = _must_haves(document, "truths"), texts_of(document.front.get("files_modified"))
    work = document.text.partition("\n<tasks>")[2].partition("</tasks>")[0]  # the blocks lack its actions
    more = " ".join([work, *texts_of(document.front.get("requirements")), *truths])
    statement = Passage("task", plain(title), line, [*_PLAN_NUMBER.findall(name), "1"][0], paths=tuple(files))
    live = [step for step in plan.tasks if step.state != "cancelled"]
    task = Task(statement, line, "cancelled" if plan.tasks and not live else "open")
    return _with_mentions(task, inside, more)._replace(
        files=files,
        depends=texts_of(document.front.get("depends_on")),
        done_when=_criteria(truths) or _detailed(task, inside).done_when,
        steps=[clip(step.statement.text) for step in live if step.name and step.statement.text],
    )


def _listed(plan: Plan, task: Task) -> Task:
    blocks = plan.blocks_in(task.lines)
    task = _detailed(task, blocks)
    is_headed = [block.kind for block in blocks[:2]] == ["heading", "paragraph"]
    if is_headed and not task.prompt and not split_label(blocks[1].text)[0]:
        return task._replace(steps=[clip(plain(blocks[1].text))])
    return task


def _with_mentions(task: Task, body: list[Block], more: str = "") -> Task:
    """The task with the paths, IDs and commands in these blocks. `more` is further text to look in."""
    title = _TITLE_MARKS.sub("", task.statement.text)
    whole = f"{title}\n{_prose(body)} {more}"
    cites = (*cited_ids(whole, worded=True), *numbered.cited_numbers(whole))
    paths = (*task.statement.paths, *named_paths(whole))
    return task._replace(
        statement=task.statement._replace(text=clip(title), paths=paths, cites=cites),
        end=max((block.end for block in body), default=task.line),
        commands=list(islice(commands_in(body), MOST_COMMANDS)),
        adrs=list(filter(str.isdecimal, dict.fromkeys(adr_refs(whole)))),
    )


def _detailed(task: Task, body: list[Block]) -> Task:
    """The same, and with what the fields in these blocks say."""
    status, prompt, files, done_when, depends = "", "", [], [], _needs(_prose(body))
    for label, value, block in _fields(body):
        key, meaning = " ".join(words(label)), meaning_of(label)
        holds = meaning.type if meaning else ""
        if key in STATUS_NAMES and not body[0].checkbox:  # a box speaks for itself
            status = status or str(state_of(value))
        elif holds == "code_area" and value != block.text:
            files = [*named_paths(value), *_LISTED_NAME.findall(value)]
        elif key in _PROMPT:
            prompt = prompt or clip(plain(value), MAX_PROMPT)
        elif holds == "criterion" and block.kind != "code":
            done_when.append(value)
        elif key in _DEPENDS and not value[:1].isdigit():
            depends += _needs(f"{label}: {value}")
    return _with_mentions(task, body)._replace(
        state="done" if (task.state, status) == ("open", "approved") else task.state,
        depends=[other for other in dict.fromkeys(depends) if other != task.id],
        files=list(dict.fromkeys(files)),
        done_when=_criteria(done_when),
        prompt=prompt,
    )


def _prose(body: list[Block]) -> str:
    """A row has a line for each cell, behind its column's name."""
    lines: list[str] = []
    for block in body:
        if block.cells:
            lines += map(": ".join, zip(block.header, block.cells, strict=False))
        elif block.kind != "code":
            lines.append(block.text)
    return "\n".join(lines)


def _criteria(texts: list[str]) -> list[str]:
    return list(islice(map(clip, filter(None, map(plain, texts))), MOST_CRITERIA))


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
        yield label or block.section, value, block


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
