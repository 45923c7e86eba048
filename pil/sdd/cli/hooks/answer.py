"""What sdd says to a hook call. Each moment imports only the parts of the engine that it needs."""

from contextlib import suppress
from pathlib import Path

from sdd.cli.hooks import notes, replies, watch
from sdd.cli.hooks.calls import Call, Json
from sdd.cli.hooks.edits import drafts_of, edits_in
from sdd.cli.hooks.projects import by_project, has_own_hooks, project_to_answer
from sdd.cli.hooks.told import Told
from sdd.core.errors import SddError
from sdd.core.project import Project

_SAME_SESSION = ("compact", "resume")  # the sources of a start after which earlier work is still the agent's


def answer(call: Call) -> Json | None:
    if call.is_borrowed and not call.from_plugin and has_own_hooks(call, Path(call.folder)):
        return None
    if call.moment == "shell":
        return _at_shell(call)
    if call.moment == "read":
        return _at_read(call)
    if call.moment == "edit":
        return _at_edit(call)
    if not (project := project_to_answer(call, call.folder)):
        return None
    if call.moment == "stop":
        return _at_stop(call, project)
    if call.moment == "compact":
        notes.start_afresh(call, project)
        return None
    if call.moment == "prompt":
        return replies.note(call, notes.at_prompt(call, project))
    if call.moment == "start" and call.text("source") not in _SAME_SESSION:
        _at_new_session(call, project)
    return replies.note(call, notes.at_start(call, project))


def _at_shell(call: Call) -> Json | None:
    from sdd.cli.hooks.guard import is_ordinary, may_approve

    if may_approve(call.command):  # first, so that a broken or slow project cannot silence it
        return _decision(call, "ask" if call.can_ask else "deny")
    if refusal := _command_refusal(call):
        return replies.permission(call, "deny", refusal)
    if call.can_allow and is_ordinary(call.command):
        return _decision(call, "allow")
    return _at_read(call)


def _command_refusal(call: Call) -> str:
    project = project_to_answer(call, call.folder)
    if not project or watch.is_unwatched(call.folder, call.command):
        return ""
    from sdd.checks.code.live import broken_by_command, command_patterns

    index = notes.ready_index(project)
    if watch.saved_words(call.folder) is None:
        patterns, paths = command_patterns(project, index)
        with suppress(OSError):
            project.state.writable(watch.FILE)  # which makes the first file to be stamped
            saved = watch.to_save(str(project.root), call.folder, patterns, paths)
            project.state.write(watch.FILE, saved, durable=False)
    return notes.of_breaches(project, "refused_command", broken_by_command(project, call.command, index))


def _decision(call: Call, decision: str) -> Json:
    """The reason is from the built-in words, so that a broken config or override cannot silence it."""
    from sdd.core.templates import words_of

    language = "en"
    with suppress(SddError, OSError, ValueError):
        language = Project(Path(call.folder)).config["language"]
    return replies.permission(call, decision, words_of("hooks", language)[decision])


def _at_read(call: Call) -> Json | None:
    projects = by_project(call, call.read_paths if call.takes_notes else [])
    texts = [notes.at_read(call, project, list(paths.values())) for project, paths in projects]
    return replies.note(call, "".join(texts))


def _at_edit(call: Call) -> Json | None:
    from sdd.checks.code.live import broken_by

    edits = edits_in(call.arguments)
    work = []
    for project, paths in by_project(call, [edit.path for edit in edits]):
        drafts = drafts_of(project, paths, edits, written=call.is_after)
        index = notes.ready_index(project)
        unwritten = [] if call.is_after else drafts
        if broken := [finding for draft in unwritten for finding in broken_by(project, *draft, index=index)]:
            return replies.permission(call, "deny", notes.of_breaches(project, "refused_edit", broken))
        if index and call.takes_notes:
            work.append((index, drafts))
    return replies.note(call, "".join(notes.at_edit(call, index, drafts) for index, drafts in work))


def _at_new_session(call: Call, project: Project) -> None:
    """Breaches that are already in the working tree are not this session's to answer for."""
    with suppress(SddError, OSError):
        project.state.delete(watch.FILE)  # its stamps miss records in a new place
        _new_breaches(call, project)


def _at_stop(call: Call, project: Project) -> Json | None:
    was_just_held = call.data.get("stop_hook_active") or call.data.get("loop_count")
    was_cut_short = call.text("status") in ("aborted", "error")
    if was_just_held or was_cut_short or call.agent != call.session:
        return None
    reason = _new_breaches(call, project)
    return replies.hold(call, reason) if reason else None


def _new_breaches(call: Call, project: Project) -> str:
    """The words for those in the working tree that this session has not met. A line that moves is not new."""
    from sdd.checks.code.live import left_in_tree
    from sdd.core.git import commit_of

    held = Told(project, f"held {call.session}")
    if not held.names:  # the first is the commit at which the session began
        held.add([commit_of(project.root)])
    found = left_in_tree(project, held.names[0], notes.ready_index(project))
    new = [finding for finding in found if f"{finding.path} {finding.message}" not in held.names]
    held.add([f"{finding.path} {finding.message}" for finding in new])
    return notes.of_breaches(project, "held", new)
