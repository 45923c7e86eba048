"""A Context Pack: what a feature has said so far, and the same ranked list that a brief has."""

import shlex
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from sdd.core import state
from sdd.core.errors import SddError
from sdd.core.redact import redact
from sdd.core.templates import words_for
from sdd.core.text import one_line, slugify, tokens, words
from sdd.index.conflicts import Conflict
from sdd.index.features.lookup import name_argument, unread_hints
from sdd.index.features.tasks import summary_of
from sdd.index.index import Index
from sdd.index.search.citations import cited_parts
from sdd.index.search.quoting import QUOTE
from sdd.index.search.ranking import RULES
from sdd.packs import repeats
from sdd.packs.change import tied_to
from sdd.packs.choice import ROOM, Pick, choose, close_sources, decided, is_rule
from sdd.packs.lines import (
    RANKED,
    Line,
    budget_for,
    conflict_lines,
    quoted,
    ranked_list,
    render,
    settled,
    within,
    written,
)
from sdd.packs.stage import sections
from sdd.packs.stage.manifest import Manifest
from sdd.packs.stage.sections import RECIPES
from sdd.packs.stage.store import Pack, pack_path
from sdd.packs.stage.work import Request, Work
from sdd.packs.validation import command_line, purposes_of, validation
from sdd.read.model.feature import artifact_path, has_file_for
from sdd.read.model.kits import OWN
from sdd.read.model.stages import STAGES

__all__ = ["Pack", "Request", "build_pack"]
COMPACT_BELOW = 1000  # tokens; a smaller pack drops its guidance to keep its statements
LIST_SHARE = 5  # this part of the budget goes to the ranked list before the feature's sections have theirs
MOST_TITLES, TOKENS_A_TITLE = 8, 500
TOKENS_A_LINE = 100  # a feature's documents share words with much, so its list is cut by count too
MOST_NAMED = 200  # hits that are searched for the feature's name
FEW_CITED = 3  # a feature that cites more records cites some in passing


class Contents(NamedTuple):
    lines: list[Line]  # the last is the first to be cut
    conflicts: list[Conflict]
    more: dict[str, int]  # by section, the feature's own statements that are over its limit


def build_pack(index: Index, request: Request) -> Pack:
    budget = budget_for(index.project, request.stage, request.budget)
    name, about = redact(one_line(request.name))[:120], redact(one_line(request.about))
    if not request.feature and not slugify(name):
        raise SddError("bad_name", f"The name {name!r} has no letter or digit", "Give --name a few words.")
    work = Work(index, request._replace(name=name, about=about))
    return _as_pack(work, _contents(work, budget), budget)


def _contents(work: Work, budget: int) -> Contents:
    index = work.index
    goal = sections.goal_of(work, work.own) or work.planned
    goals = [Line("goal", goal.summary, goal.path, goal.place, reason="own")] if goal else []
    typed, more = sections.section_lines(work, budget)
    if work.stage == "review" and not any(line.type == "criterion" for line in typed):
        typed = [*sections.promise_lines(work), *typed]
    room = max(ROOM, budget // LIST_SHARE)
    ranked = list(_changed_here(work))
    listed = ranked_list(index, work.query, _ranked(work, room), room, [*typed, *ranked])
    ranked += listed[: room // TOKENS_A_LINE]
    first = within(ranked, budget // LIST_SHARE)

    lines = [
        *sections.changed_lines(work),
        *goals,
        *sections.task_lines(work),
        *sections.reading_list(work),
        *first,
        *_commands(work),
        *sections.diff_lines(work),
        *sections.idle_lines(work),
        *typed,
        *ranked[len(first) :],
        *sections.tracker_lines(work),
    ]
    # What the feature itself claims brings its conflicts along, quoted or not.
    claims = [each for each in work.own if each.type in ("goal", *RULES)]
    lines, conflicts = settled(index, lines, [*claims, *([work.task.statement] if work.task else [])])
    return Contents([*conflict_lines(index, conflicts), *lines], conflicts, dict(more))


def _ranked(work: Work, room: int) -> list[Pick]:
    """The list from outside the feature. Its first ADRs are there even if no passage of theirs ranks high."""
    index = work.index
    texts = {work.folder: f"{work.text} {work.request.terms}"}
    for source in work.earlier:
        if source.traits.describes_work and index.adrs.cited_by(source):
            texts[source.path] = index.project.read(source.path)
    cited = [Pick(each, "cited") for near, text in texts.items() for each in cited_parts(index, text, near)]
    tied = tied_to(index, work.change, work.admits)
    most = RECIPES[work.stage].get("adrs", 0)
    for position, (adr, reason) in enumerate(islice(work.adrs.items(), max(most, FEW_CITED))):
        if reason == "cited" and position < FEW_CITED:
            cited += decided(index, adr, reason)
        elif reason and position < most:
            tied += decided(index, adr, reason)
    # A rule that holds the feature's whole name bears on it, even if that is one word.
    name = set(index.stems(work.name))
    rules = filter(is_rule, work.hits[:MOST_NAMED])
    tied += [Pick(hit.passage, "text") for hit in rules if name and name <= hit.passage.stems][:1]
    return choose(index, work.hits, cited, tied, room)


def _changed_here(work: Work) -> Iterator[Line]:
    """The requirements of a living specification that this feature declares a change to."""
    note = words_for(work.index.project, "packs")["changed_here"]
    changing = [own for own in work.earlier if own.changes]
    for hit in work.hits if changing else ():
        is_changed = any(own.declares_change(hit.passage.section, hit.source) for own in changing)
        if is_changed and hit.passage.type == "requirement":
            line = quoted(work.index, work.query, Pick(hit.passage, "changed"), RANKED, QUOTE)
            yield line._replace(label=f"{line.label}; {note}")


def _commands(work: Work) -> Iterable[Line]:
    """The task's own, or else the feature's; then the project's."""
    if not RECIPES[work.stage].get("validates"):
        return []
    checking = [each for each in work.own if each.type == "command" and purposes_of(each)]
    own = [command_line(each.text, each.path, each.line) for each in checking[:2]]
    if work.task and work.task.commands:
        own = [command_line(text, work.task.path, line) for text, line in work.task.commands[:4]]
    lines = {line.text: line for line in [*own, *validation(work.index, work.change.files)]}
    return lines.values()


def _as_pack(work: Work, contents: Contents, budget: int) -> Pack:
    index, request = work.index, work.request
    asked = work.task.id if work.task and request.task else ""
    path = pack_path(index.features, work.feature, work.name, work.stage, asked)
    manifest = Manifest(work, contents.lines)
    variables = _variables(work, contents, budget)

    def write(
        lines: list[Line], cut: list[Line], used: int = budget, said: repeats.Said | None = None
    ) -> str:
        """Lines that were `said` before are only counted and named."""
        repeated = [line for line in lines if said and repeats.is_repeat(line, said, work.stage)]
        size = {"path": state.shown(f"{path}.manifest.json"), "limit": budget, "used": used}
        return written(
            index.project,
            work.stage,
            [line for line in lines if line not in repeated],
            cut,
            only_new=said is not None,
            repeated=repeats.summary(index, repeated) | {"pack": state.shown(f"{path}.md")},
            starts_stage=said is not None and request.starts_stage,
            manifest=manifest.summary(lines) | size,
            **variables,
        )

    close = [*work.adrs, *close_sources(work.hits)]
    page = render(index, contents.lines, close, min(MOST_TITLES, budget // TOKENS_A_TITLE), budget, write)
    # The pack states its own size. That number is no longer than the budget, so it still fits.
    text = printed = write(page.lines, page.cut, tokens(page.text))
    before = None
    if request.only_new:
        before = repeats.already_said(index.project, path)
        printed = write(page.lines, page.cut, tokens(text), before)
    data = manifest.as_json(page.lines, contents.conflicts)
    data |= {key: variables[key] for key in ("next_artifact", "checkpoint_required")}
    data["budget"] = {"limit": budget, "used": tokens(text)}
    return Pack(text, data, path, printed, repeats.said_by(page.lines, before))


def _variables(work: Work, contents: Contents, budget: int) -> dict[str, Any]:
    """The template's variables that do not depend on which lines fit. docs/templates.md lists them."""
    index, feature, stage = work.index, work.feature, STAGES[work.stage]
    kit = (feature or index.features[-1]).kit if index.features else OWN
    has_file = feature and (has_file_for(feature, stage.name) or feature.of_kind(stage.kind))
    unreferenced = [each.path for each in work.earlier if each.kind == "context" and not each.has_references]
    certainties = [conflict.certainty for conflict in contents.conflicts]
    diff = {
        "base": one_line(work.change.base),
        "files": len(work.change.diff),
        "added": sum(added for _, added, _ in work.change.diff),
        "removed": sum(removed for _, _, removed in work.change.diff),
    }
    return {
        "stage": stage.name,
        "title": work.name[:100],
        "name": name_argument(index.features, feature) if feature else shlex.quote(work.name),
        "exists": feature is not None,
        "layout": kit.name,
        "writes": kit is OWN or bool(has_file),
        "quick": bool(feature and feature.is_quick),
        "needs_approval": stage.needs_approval,
        "next_artifact": _next_artifact(work),
        "checkpoint_required": stage.stops_on_conflict and any(each.blocking for each in contents.conflicts),
        "compact": budget < COMPACT_BELOW,
        "more": contents.more,
        "task": {"id": work.task.id if work.task else "", "chosen": work.chosen},
        "progress": {"done": sum(each.done for each in work.tasks), "total": len(work.tasks)},
        "diff": diff if work.change.base else None,
        "without_references": "".join(unreferenced[:1]),
        "unread": [] if index.adrs.all else unread_hints(index),
        "nothing_on": _nothing_on(work),
        "conflicts": {certainty: certainties.count(certainty) for certainty in ("confirmed", "possible")},
    }


def _next_artifact(work: Work) -> str:
    if work.feature is None:
        folder = work.index.project.config["paths"]["features"]
        return f"{folder}/{slugify(work.name)}/{STAGES['idea'].file}"
    stage = "tasks" if work.feature.is_quick else work.stage
    return (work.task and summary_of(work.task.path)) or artifact_path(work.feature, stage)


def _nothing_on(work: Work) -> list[str]:
    """Words of the name that no source outside the feature holds."""
    stems = {word: work.index.stems(word) for word in words(work.name) if len(word) > 3}
    corpus = work.index.corpus(source.path for source in (work.feature.sources if work.feature else ()))
    return [word for word in stems if stems[word] and not corpus.rarities(stems[word])][:5]
