"""The lines that a hook adds to an agent's context."""

from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.hooks import seen
from sdd.hooks.clients import Call

MAX_BYTES = 6000  # under the smallest cap that a client documents, about 2,500 tokens
PER_EDIT = 6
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


def at_edit(project: Project, call: Call) -> str:
    """What governs the files that this session has not edited before."""
    inside = []
    for file in call.files:
        with suppress(SddError, ValueError):  # a file outside the project has no decisions here
            inside.append(project.relative(file))
    paths = seen.unseen(project, call.session, list(dict.fromkeys(inside)))
    if not paths:
        return ""
    from sdd.code.why import Place
    from sdd.index.index import Index
    from sdd.learnings.answers import reasons

    results, more = reasons(Index(project), list(map(Place, paths)), PER_EDIT, once=True)
    seen.remember(project, call.session, paths)
    return _note(project, "edit", paths=paths, results=results, more=more) if results else ""


def _note(project: Project, name: str, **variables: object) -> str:
    from shlex import quote

    from sdd.core.templates import render, words_for
    from sdd.core.text import one_line

    words = words_for(project, "search")
    text = render(project, f"hooks/{name}.md.j2", quote=quote, search_words=words, **variables)
    data = "".join(one_line(line) + "\n" for line in text.splitlines()).encode(errors="replace")
    return data[:MAX_BYTES].rpartition(b"\n")[0].decode()
