"""The text that a hook gives an agent. The engine is imported late: a second read of a file needs none."""

import json
import shlex
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from sdd.cli.hooks.calls import Call
from sdd.cli.hooks.edits import Draft
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import digest, one_line

if TYPE_CHECKING:
    from sdd.index.index import Index
    from sdd.packs.why.ties import Governing
    from sdd.read.model.finding import Finding

MOST_BYTES = 2400  # 600 tokens
MOST_RANKED = 6
MOST_TIED = 20
TIED_FIRST = 4  # of an edit's lines; more would crowd out what its text touches
MOST_BREACHES = 6
PROMPT_READ = 2000  # characters; the rest of a long prompt is usually pasted material
RECENT_FEATURES = 3
KEEP_SECONDS = 7 * 24 * 3600
_OWED = "/owed"  # as the last thing heard, it marks that the standing rules go with the next note


class Listener:
    """The paths and places that one agent has heard of. Where nothing can be kept, it hears them again."""

    def __init__(self, project: Project, name: str) -> None:
        self.project, self._state = project, project.state
        self._file = f"session-{digest(name)[:16]}"
        self.heard: list[str] = []
        with suppress(OSError):
            self.heard = [str(row.get("name")) for row in self._state.records(self._state.own(self._file))]

    def unheard(self, names: Iterable[str]) -> list[str]:
        heard = set(self.heard)
        return [name for name in names if name not in heard]

    def tell(self, names: list[str]) -> None:
        self.heard += names
        lines = "".join(json.dumps({"name": name}) + "\n" for name in names)
        with suppress(OSError):
            self._state.append(self._state.own(self._file), lines)

    def start_afresh(self) -> None:
        """Its context is new, or was compacted. The files of old sessions go too."""
        self.heard = []
        with suppress(OSError):
            self._state.delete(self._state.own(self._file))
            for name in self._state.own_names("session-*"):
                if self._state.path(name).stat().st_mtime < time.time() - KEEP_SECONDS:
                    self._state.delete(name)
        self.tell([_OWED])


def ready_index(project: Project) -> "Index | None":
    """None while it is being filled."""
    from sdd.index.cache.readiness import make_ready
    from sdd.index.index import Index

    return Index(project) if make_ready(project) else None


def at_start(call: Call, agent: Listener, index: "Index | None") -> str:
    """The standing rules; and the always-loaded ones, where no file takes them to this client."""
    from sdd.workflow.install.clients import CLIENTS
    from sdd.workflow.install.record import load_record
    from sdd.workflow.install.rules import file_for, reads_rules, rules_text, text_at

    standing = _standing(index, agent) if index else ""
    record, client = load_record(agent.project), CLIENTS[call.client]
    file = file_for(agent.project, client)
    is_loaded = file and reads_rules(client, text_at(agent.project, file.path))
    if is_loaded or not (record or call.from_plugin):
        return standing
    return f"{rules_text(bool(record and record.choice.companion))}\n{standing}"


def at_prompt(call: Call, agent: Listener) -> str:
    """The rules that surely bear on what the user typed."""
    from sdd.packs.brief import surest

    typed = call.text("prompt").rpartition("</hook_context>")[2]  # Gemini CLI puts our own note first
    if call.agent != call.session or typed.startswith("sdd: ") or not (index := ready_index(agent.project)):
        return ""
    lines = {quote.place: quote.as_line() for quote in surest(index, typed[:PROMPT_READ])}
    return _standing(index, agent) + _note(agent, "prompt", lines)


def at_read(agent: Listener, paths: list[str]) -> str:
    """What is surely tied to the files that the agent has not read before."""
    paths = agent.unheard(paths)
    if not paths or not (index := ready_index(agent.project)):
        return ""
    return _of_files(index, agent, paths, _tied(index, paths))


def at_edit(call: Call, index: "Index", drafts: list[Draft]) -> str:
    """What the code cites, then what is surely tied to the files, then what the new text ranks highest."""
    from sdd.packs.why.hunks import Hunk, governing

    agent = Listener(index.project, call.agent)
    paths = [path for path, _, _ in drafts]
    hunks = [Hunk(*run) for draft in drafts for run in _changed_runs(*draft, written=call.is_after)]
    ranked = governing(index, hunks, MOST_RANKED)
    cited = [row for row in ranked if row.line]
    tied = _tied(index, agent.unheard(paths))
    return _of_files(index, agent, paths, [*cited, *tied[:TIED_FIRST], *ranked, *tied])


def of_breaches(project: Project, case: str, findings: list["Finding"]) -> str:
    """A refusal, in the built-in words: a broken override must not let the breach through."""
    from sdd.core.templates import BUILTIN, render

    shown, more = findings[:MOST_BREACHES], len(findings[MOST_BREACHES:])
    return render(project, BUILTIN + "hooks/breaches.md.j2", case=case, findings=shown, more=more)


def _changed_runs(path: str, before: str, after: str, written: bool) -> Iterator[tuple[str, int, int, str]]:
    """Each run of changed lines, with its first and last line in the file on disk, and its new text."""
    from difflib import SequenceMatcher

    if not before:
        yield path, 0, 0, after
        return
    old, new = before.split("\n"), after.split("\n")
    for kind, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        first, last = (start, end) if written else (old_start, old_end)
        if kind != "equal":
            yield path, first + 1, max(last, first + 1), "\n".join(new[start:end])


def _tied(index: "Index", paths: list[str]) -> list["Governing"]:
    from sdd.packs.why.hunks import surely_tied

    return [row for path in paths for row in surely_tied(index, path, MOST_TIED)]


def _of_files(index: "Index", agent: Listener, paths: list[str], rows: list["Governing"]) -> str:

    lines: dict[str, str] = {}
    for row in rows:
        lines.setdefault(row.statement.place, row.quoted(index).as_line())
    text = _standing(index, agent) + _note(agent, "files", lines, one_line(shlex.join(paths[:3])))
    agent.tell(paths)
    return text


def _note(agent: Listener, case: str, lines: dict[str, str], about: str = "", room: int = MOST_BYTES) -> str:
    """As many as fit of the lines, by place, that the agent has not heard; and a count of the rest."""
    if not (new := agent.unheard(lines)):
        return ""
    from sdd.core.templates import render

    def with_lines(shown: list[str]) -> str:
        more = len(new) - len(shown)
        return render(agent.project, "hooks/note.md.j2", case=case, lines=shown, more=more, about=about)

    room -= len(with_lines([]).encode())
    kept = {}
    for place in new:
        if (size := len(f"- {lines[place]}\n".encode())) <= room:
            kept[place] = one_line(lines[place])
            room -= size
    agent.tell(list(kept))
    return with_lines(list(kept.values()))


def _standing(index: "Index", agent: Listener) -> str:
    """The project-wide remembered rules and the active feature, if they are owed."""
    if agent.heard[-1:] != [_OWED]:
        return ""
    from sdd.index.authority.remembered import remembered

    agent.tell([""])
    feature = _active_feature(index)
    wide = [rule for rule in remembered(index) if not rule.globs]
    wide.sort(key=lambda rule: rule.has_checks)  # a refusal will bring those that have checks
    # Under a name of their own, so that each is said again when a prompt or an edit touches it.
    lines = {f"standing {rule.place}": f"{rule.text} `{rule.place}`" for rule in wide}
    return _note(agent, "standing", lines, room=MOST_BYTES - len(feature.encode())) + feature


def _active_feature(index: "Index") -> str:
    """It and its next step; without one, the newest features."""
    from sdd.core.templates import render
    from sdd.index.features.lookup import find_feature

    live = [feature for feature in index.features if not feature.archived]
    if not live:
        return ""
    feature = live[0] if len(live) == 1 else None
    with suppress(SddError):
        feature = find_feature(index.project, index.features, None)
    if not feature:
        recent = live[::-1][:RECENT_FEATURES]
        return render(index.project, "hooks/start.md.j2", feature=None, recent=recent, count=len(live))
    from sdd.workflow.stages.progress import progress

    return render(index.project, "hooks/start.md.j2", feature=feature, step=progress(index, feature))
