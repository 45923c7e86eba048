"""The text that a hook gives an agent. The engine is imported late: a second read of a file needs none."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from sdd.cli.hooks.calls import Call
from sdd.cli.hooks.edits import Draft
from sdd.cli.hooks.told import Told
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import one_line

if TYPE_CHECKING:
    from sdd.index.index import Index
    from sdd.packs.why.hunks import Governing
    from sdd.read.model.finding import Finding

MOST_BYTES = 2400  # 600 tokens
MOST_RANKED = 6
MOST_TIED = 20
TIED_FIRST = 4  # of an edit's lines; more would crowd out what its text touches
MOST_BREACHES = 6
PROMPT_READ = 2000  # characters; the rest of a long prompt is usually pasted material
RECENT_FEATURES = 3
_OWED = "/owed"  # as the last thing told, it marks that the standing rules go with the next note


@lru_cache(1)
def ready_index(project: Project) -> "Index | None":
    """None while it is being filled."""
    from sdd.index.index import Index
    from sdd.index.readiness import make_ready

    return Index(project) if make_ready(project) else None


def start_afresh(call: Call, project: Project) -> Told:
    """The agent's context is new, or was compacted."""
    told = Told(project, call.agent)
    told.forget()
    told.add([_OWED])
    return told


def at_start(call: Call, project: Project) -> str:
    told = start_afresh(call, project)
    index = ready_index(project)
    return _missing_rules(call, project) + (_standing(index, told) if index else "")


def at_prompt(call: Call, project: Project) -> str:
    """The rules that surely bear on what the user typed."""
    from sdd.packs.brief import surest

    typed = call.text("prompt").rpartition("</hook_context>")[2]  # Gemini CLI puts our own note first
    is_from_user = call.agent == call.session and not typed.startswith("sdd: ")
    if not is_from_user or not (index := ready_index(project)):
        return ""
    told = Told(project, call.agent)
    lines = {quote.place: quote.as_line() for quote in surest(index, typed[:PROMPT_READ])}
    return _standing(index, told) + _untold(project, told, "prompt", lines)


def at_read(call: Call, project: Project, paths: list[str]) -> str:
    """What is surely tied to the files that the agent has not read before."""
    told = Told(project, call.agent)
    paths = told.unheard(paths)
    if not paths or not (index := ready_index(project)):
        return ""
    return _of_files(index, told, paths, _tied(index, paths))


def at_edit(call: Call, index: "Index", drafts: list[Draft]) -> str:
    """What the code cites, then what is surely tied to the files, then what the new text ranks highest."""
    from sdd.packs.why.hunks import Hunk, governing

    paths = [draft.path for draft in drafts]
    hunks = [Hunk(draft.path, *change) for draft in drafts for change in draft.changes(written=call.is_after)]
    told = Told(index.project, call.agent)
    ranked = governing(index, hunks, MOST_RANKED)
    cited = [row for row in ranked if row.line]
    tied = _tied(index, told.unheard(paths))
    return _of_files(index, told, paths, [*cited, *tied[:TIED_FIRST], *ranked, *tied])


def of_breaches(project: Project, case: str, findings: Sequence["Finding"]) -> str:
    """A refusal, in the built-in words: a broken override must not let the breach through."""
    from sdd.core.templates import BUILTIN, render

    if not findings:
        return ""
    shown, more = findings[:MOST_BREACHES], len(findings[MOST_BREACHES:])
    return render(project, BUILTIN + "hooks/breaches.md.j2", case=case, findings=shown, more=more)


def _tied(index: "Index", paths: list[str]) -> list["Governing"]:
    from sdd.packs.why.hunks import surely_tied

    return [row for path in paths for row in surely_tied(index, path, MOST_TIED)]


def _of_files(index: "Index", told: Told, paths: list[str], rows: list["Governing"]) -> str:
    from shlex import join

    from sdd.packs.why.hunks import line_of

    lines: dict[str, str] = {}
    for row in rows:
        lines.setdefault(row.statement.place, line_of(index, row))
    text = _standing(index, told) + _untold(index.project, told, "files", lines, join(paths[:3]))
    told.add(paths)
    return text


def _untold(project: Project, told: Told, case: str, lines: dict[str, str], about: str = "") -> str:
    """A note of the lines, each given by its place, that fit and that the agent has not heard."""
    new = {place: lines[place] for place in told.unheard(lines)}
    if not new:
        return ""
    text, shown = _fitted(project, case, new, about)
    told.add(shown)
    return text


def _fitted(
    project: Project, case: str, lines: dict[str, str], about: str, used: int = 0
) -> tuple[str, list[str]]:
    """A note of as many lines as fit, with a count of the rest; and the places of those that it shows."""
    from sdd.core.templates import render

    def note(shown: list[str]) -> str:
        more = len(lines) - len(shown)
        return render(project, "hooks/note.md.j2", case=case, lines=shown, more=more, about=one_line(about))

    room = MOST_BYTES - used - len(note([]).encode())
    kept = {}
    for place, line in lines.items():
        if (size := len(f"- {line}\n".encode())) <= room:
            kept[place] = one_line(line)
            room -= size
    return note(list(kept.values())), list(kept)


def _standing(index: "Index", told: Told) -> str:
    """The project-wide remembered rules and the active feature, if they are owed."""
    if told.names[-1:] != [_OWED]:
        return ""
    from sdd.index.remembered import remembered

    told.add([""])
    feature = _active_feature(index)
    wide = [rule for rule in remembered(index) if not rule.globs]
    wide.sort(key=lambda rule: rule.has_checks)  # a refusal will bring those that have checks
    lines = {rule.place: f"{rule.text} `{rule.place}`" for rule in wide}
    if not lines:
        return feature
    return _fitted(index.project, "standing", lines, "", len(feature.encode()))[0] + feature


def _active_feature(index: "Index") -> str:
    """It and its next step; without one, the newest features."""
    from sdd.core.templates import render
    from sdd.index.lookup import find_feature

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


def _missing_rules(call: Call, project: Project) -> str:
    """The always-loaded rules, where no file takes them to this client, as with a plugin."""
    from sdd.workflow.install.clients import CLIENTS
    from sdd.workflow.install.record import load_record
    from sdd.workflow.install.rules import file_for, reads_rules, rules_text, text_at

    record, client = load_record(project), CLIENTS[call.client]
    file = file_for(project, client)
    if (file and reads_rules(client, text_at(project, file.path))) or not (record or call.from_plugin):
        return ""
    return rules_text(bool(record and record.choice.companion)) + "\n"
