"""The lines that a hook adds to an agent's context."""

from contextlib import suppress
from typing import TYPE_CHECKING

from sdd.cli.hooks import seen
from sdd.cli.hooks.clients import Call
from sdd.cli.hooks.edits import Edit
from sdd.core.errors import SddError
from sdd.core.project import Project

if TYPE_CHECKING:
    from sdd.index.index import Index
    from sdd.read.model.finding import Finding

MAX_BYTES = 6000  # under the smallest cap that a client documents, about 2,500 tokens
PER_EDIT = 6
PROMPT_TOKENS = 600
PROMPT_READ = 2000  # characters; the rest of a long prompt is usually pasted material
RECENT_FEATURES = 3


def at_start(project: Project, call: Call) -> str:
    """The active feature and its next step; without one, the newest features."""
    from sdd.index.index import Index
    from sdd.index.lookup import find_feature

    seen.forget(project, call.session)
    index = Index(project)
    live = [feature for feature in index.features if not feature.archived]
    if not live:
        return ""
    try:
        feature = find_feature(project, index.features, None)
    except SddError:
        if len(live) > 1:
            return _note(project, "start", feature=None, recent=live[::-1][:RECENT_FEATURES], count=len(live))
        feature = live[0]
    from sdd.workflow.progress import progress

    return _note(project, "start", feature=feature, step=progress(index, feature))


def at_prompt(project: Project, call: Call) -> str:
    """The rules that surely bear on what the user typed, and that this session has not been told."""
    from sdd.core.templates import words_for
    from sdd.core.text import tokens
    from sdd.index.index import Index
    from sdd.packs.brief import surest_lines

    found = {line.statements[0].id: line for line in surest_lines(Index(project), call.prompt[:PROMPT_READ])}
    told: list[str] = []
    text = ""
    for name in seen.unseen(project, call.session, list(found)):
        lines = [found[each] for each in (*told, name)]
        longer = _note(project, "prompt", lines=lines, pack_words=words_for(project, "packs"))
        if tokens(longer) <= PROMPT_TOKENS:
            told.append(name)
            text = longer
    seen.remember(project, call.session, told)
    return text


def at_edit(project: Project, call: Call) -> str:
    """The rules that the edit breaks, and what governs the files that this session has not edited before."""
    edits = []
    for edit in call.edits:
        with suppress(SddError, ValueError):  # a file outside the project has no decisions here
            moved_from = edit.moved_from and project.relative(edit.moved_from)
            edits.append(edit._replace(path=project.relative(edit.path), moved_from=moved_from))
    if not edits:
        return ""
    from sdd.index.index import Index

    index = Index(project)
    broken = _broken(index, edits, call.has_edited)
    note = _note(project, "broken", findings=broken[:PER_EDIT], count=len(broken)) if broken else ""
    if paths := seen.unseen(project, call.session, list(dict.fromkeys(edit.path for edit in edits))):
        from sdd.packs.learnings.answers import reasons
        from sdd.packs.why.why import Place

        results, more = reasons(index, list(map(Place, paths)), PER_EDIT, once=True)
        untold = seen.unseen(project, call.session, [result["id"] for result in results])
        results = [result for result in results if result["id"] in untold]
        seen.remember(project, call.session, paths + untold)
        if results:
            note = _fitted(f"{note}\n{_note(project, 'edit', paths=paths, results=results, more=more)}")
    return note


def _broken(index: "Index", edits: list[Edit], written: bool) -> list["Finding"]:
    """Once a file is written, what is new in it is what HEAD does not have."""
    from sdd.checks.code.drafts import broken_by, is_ruled
    from sdd.index.code.files import Base, Files

    files = Files(index)
    findings = []
    for edit in edits:
        if not is_ruled(files, edit.path):
            continue
        now = files.text(edit.path) or ""
        if written:
            findings += broken_by(files, edit.path, Base(index, "HEAD").text(edit.path) or "", now)
        elif (after := edit.applied_to(files.text(edit.moved_from or edit.path) or "")) != now:
            findings += broken_by(files, edit.path, now, after)
    return findings


def _note(project: Project, name: str, **variables: object) -> str:
    from shlex import quote

    from sdd.core.templates import render, words_for

    words = words_for(project, "search")
    text = render(project, f"hooks/{name}.md.j2", quote=quote, search_words=words, **variables)
    return _fitted(text)


def _fitted(text: str) -> str:
    from sdd.core.text import one_line

    data = "".join(one_line(line) + "\n" for line in text.strip().splitlines()).encode(errors="replace")
    return data[:MAX_BYTES].rpartition(b"\n")[0].decode()
