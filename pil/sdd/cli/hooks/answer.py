"""What sdd says to a hook call, and for which project. Each moment imports only the engine that it needs."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sdd.cli.hooks import notes, watch
from sdd.cli.hooks.calls import Call, Json
from sdd.cli.hooks.edits import draft_of, edits_in
from sdd.cli.hooks.notes import Listener, of_breaches, ready_index
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE, INSTALL_RECORD
from sdd.core.errors import SddError
from sdd.core.files import read_text
from sdd.core.knowledge import table
from sdd.core.project import Project, find_root, marked_root

if TYPE_CHECKING:
    from sdd.index.index import Index

_SAME_SESSION = ("compact", "resume")  # the sources of a start after which earlier work is still the agent's


def answer(call: Call) -> Json | None:
    if call.is_borrowed and not call.from_plugin and _has_own_hooks(call, Path(call.folder)):
        return None
    if at_tool := {"shell": _at_shell, "read": _at_read, "edit": _at_edit}.get(call.moment):
        return at_tool(call)
    if not (project := _project_to_answer(call, call.folder)):
        return None
    if call.moment == "stop":
        return _at_stop(call, project)
    agent = Listener(project, call.agent)
    if call.moment == "prompt":
        return call.note(notes.at_prompt(call, agent))
    agent.start_afresh()
    if call.moment == "compact":
        return None
    index = ready_index(project)
    if call.moment == "start" and call.text("source") not in _SAME_SESSION:
        with suppress(SddError, OSError):
            project.state.delete(watch.FILE)  # its stamps miss records in a new place
            _new_breaches(call, project, index)  # those that are already there are not this session's
    return call.note(notes.at_start(call, agent, index))


def _at_shell(call: Call) -> Json | None:
    from sdd.cli.hooks.guard import is_ordinary, may_approve

    if may_approve(call.command):  # first, so that a broken or slow project cannot silence it
        return _decision(call, "ask" if call.can_ask() else "deny")
    project = _project_to_answer(call, call.folder)
    if project and not watch.is_unwatched(call.folder, call.command):
        from sdd.checks.code.live import Live

        live = Live(project, ready_index(project))
        if watch.saved_words(call.folder) is None:
            with suppress(OSError):
                project.state.writable(watch.FILE)  # which makes the first file to be stamped
                patterns = [rule.pattern for rule in live.command_rules]
                saved = watch.to_save(str(project.root), call.folder, patterns, live.rule_paths())
                project.state.write(watch.FILE, saved, durable=False)
        if broken := live.broken_by_command(call.command):
            return call.permission("deny", of_breaches(project, "refused_command", broken))
    if call.can_allow and is_ordinary(call.command):
        return _decision(call, "allow")
    return _at_edit(call) if call.is_patch else _at_read(call)


def _decision(call: Call, decision: str) -> Json:
    """The reason is from the built-in words, so that a broken config or override cannot silence it."""
    from sdd.core.templates import words_of

    language = "en"
    with suppress(SddError, OSError, ValueError):
        language = Project(Path(call.folder)).config["language"]
    return call.permission(decision, words_of("hooks", language)[decision])


def _at_read(call: Call) -> Json | None:
    text = ""
    for project, paths in _by_project(call, call.read_paths() if call.takes_notes else []):
        text += notes.at_read(Listener(project, call.agent), list(paths.values()))
    return call.note(text)


def _at_edit(call: Call) -> Json | None:
    from sdd.checks.code.live import Live

    edits = edits_in(call.arguments)
    allowed = []
    for project, paths in _by_project(call, list(edits)):
        drafts = [draft_of(project, paths, name, edits[name], call.is_after) for name in paths]
        index = ready_index(project)
        live = Live(project, index)
        unwritten = [] if call.is_after else drafts
        broken = [finding for draft in unwritten for finding in live.broken_by_edit(*draft)]
        if broken:
            return call.permission("deny", of_breaches(project, "refused_edit", broken))
        if index and call.takes_notes:
            allowed.append((index, drafts))
    return call.note("".join(notes.at_edit(call, index, drafts) for index, drafts in allowed))


def _at_stop(call: Call, project: Project) -> Json | None:
    was_just_held = any(map(call.data.get, ("stop_hook_active", "loop_count")))
    was_cut_short = call.text("status") in ("aborted", "error")
    if was_just_held or was_cut_short or call.agent != call.session:
        return None
    reason = _new_breaches(call, project, ready_index(project))
    return call.hold(reason) if reason else None


def _new_breaches(call: Call, project: Project, index: "Index | None") -> str:
    """The words for those that were written since the session began, and that have not held it yet."""
    from sdd.checks.code.live import Live
    from sdd.core.git import commit_of

    session = Listener(project, f"held {call.session}")
    if not session.heard:  # the first is the commit at which it began
        session.tell([commit_of(project.root)])
    found = Live(project, index).broken_since(session.heard[0])
    by_name = {f"{finding.path} {finding.message}": finding for finding in found}  # its line may move
    new = session.unheard(by_name)
    session.tell(new)
    return of_breaches(project, "held", [by_name[name] for name in new]) if new else ""


def _project_to_answer(call: Call, folder: str | Path) -> Project | None:
    """Where sdd is not used, nothing is written, and only a hook that someone set up there speaks."""
    project = Project(Path(folder))
    signs = (CONFIG_FILE, INSTALL_RECORD, ledger.folder(project))
    if project.state.has_folder("") or any((project.root / sign).exists() for sign in signs):
        return None if call.from_plugin and _project_hook_runs(call, project.root) else project
    project.state.is_read_only = True
    return None if call.from_plugin or not Path(call.folder).is_relative_to(project.root) else project


def _by_project(call: Call, paths: list[str]) -> list[tuple[Project, dict[str, str]]]:
    """The project that each file lies in, with its path there by the name that the call gives it."""
    groups: dict[Path, dict[str, str]] = {}
    for path in paths:
        real = Path(os.path.realpath(os.path.join(call.folder, path)))
        root = marked_root(real.parent) or Path(call.folder)
        if real.is_relative_to(root) and not real.is_dir():
            groups.setdefault(root, {})[path] = real.relative_to(root).as_posix()
    return [(project, groups[root]) for root in groups if (project := _project_to_answer(call, root))]


def _has_own_hooks(call: Call, folder: Path) -> bool:
    """Whether the project's hooks file for the calling client runs sdd."""
    path = table("clients")[call.client]["hooks"]["path"]
    with suppress(SddError):
        return "sdd hook" in read_text(find_root(folder) / path, path)
    return False


def _project_hook_runs(call: Call, root: Path) -> bool:
    """Claude Code loads a project's hooks only when it is started at the root."""
    started_in = Path(os.environ.get("CLAUDE_PROJECT_DIR", root)).resolve()
    return (call.client != "claude" or started_in == root) and _has_own_hooks(call, root)
