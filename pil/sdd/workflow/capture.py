"""Writing a feature's CONTEXT.md from the record of a discussion."""

import posixpath
import re
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

from sdd.changes.edits import rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.decisions.citations import key
from sdd.checks.decisions.context import BLOCKS, Context, Decision, heading_words, is_discretion, read_context
from sdd.checks.decisions.form import entry_paths, locate, paths_in, repeats
from sdd.checks.decisions.roadmap import Entry, entry_of
from sdd.checks.decisions.spec import Spec, spec_of
from sdd.core.errors import SddError
from sdd.core.templates import render, words_of
from sdd.core.text import one_line, words
from sdd.learnings.index import Index
from sdd.learnings.prose import plain
from sdd.sources.ids import adr_refs, leading_id
from sdd.sources.model import Feature
from sdd.workflow.capture_input import CODE_LISTS
from sdd.workflow.capture_merge import merge
from sdd.workflow.capture_text import inline, statement, verbatim

TEMPLATE = "decisions/context.md.j2"
Record = dict[str, Any]


class Captured(NamedTuple):
    path: str
    created: bool
    proposal: Proposal | None
    context: Context  # the file as it is, or as it would be once approved


def capture(index: Index, feature: Feature, records: list[Record]) -> Captured:
    """Write a new file at once. A file that exists is sealed, so a change to it is a proposal."""
    project, path = index.project, _path(index, feature)
    with project.lock():
        old = read_context(path, project.read(path)) if project.path(path).exists() else None
        old = old if old and old.document.text.strip() else None
        text = _compose(index, feature, path, old, records)
        edit = rewrite(project, path, lambda _: text)
        if old is None:
            commit(project, [edit])
            return Captured(path, True, None, read_context(path, text))
        summary = words_of("decisions", project.config["language"])["change"].format(path=path)
        return Captured(path, False, propose(project, "context", summary, [edit]), read_context(path, text))


def _path(index: Index, feature: Feature) -> str:
    damaged = (
        p
        for p in index.unreadable
        if posixpath.dirname(p) == feature.path and p.upper().endswith("CONTEXT.MD")
    )
    name = f"{feature.number}-CONTEXT.md" if feature.layout == "gsd" and feature.number else "CONTEXT.md"
    return min(
        [*(source.path for source in feature.of_kind("context")), *damaged], default=f"{feature.path}/{name}"
    )


def _compose(index: Index, feature: Feature, path: str, old: Context | None, records: list[Record]) -> str:
    def listed(name: str, among: Iterable[Record] = records) -> list[Any]:
        return [entry for record in among for entry in record.get(name, [])]

    def items(name: str, among: Iterable[Record] = records) -> list[str]:
        return list(dict.fromkeys(map(verbatim, listed(name, among))))

    t = words_of("decisions", index.project.config["language"])
    spec, entry = spec_of(index, feature), entry_of(index, feature)
    decisions = _numbered(listed("decisions"), old.decisions if old else [], spec, t["general"])
    if not (old or decisions or listed("discretion")):
        hint = "Give at least one entry under decisions or discretion."
        raise SddError("nothing_to_capture", f"There is nothing to lock in {path}", hint)
    domain = next((record["domain"] for record in records if "domain" in record), "")
    code = [record.get("code_context", {}) for record in records]
    references = _references(index, feature, listed("references"), decisions, spec, None if old else entry)
    text = render(
        index.project,
        TEMPLATE,
        name=inline(entry.name if entry else feature.name),
        number=feature.number.lstrip("0") or feature.number if feature.layout == "gsd" else "",
        folder=posixpath.basename(feature.path),
        date=time.strftime("%Y-%m-%d"),
        domain=[
            inline(part) for part in re.split(r"\n\n+", domain or _domain(index, feature, entry, records))
        ],
        spec=spec
        and {
            "path": spec.path,
            "count": len(spec.requirements),
            "in_scope": list(map(inline, spec.in_scope)),
            "out_of_scope": list(map(inline, spec.out_of_scope)),
        },
        categories=_grouped([{**d, "text": statement(d["text"])} for d in decisions], "category"),
        topics=_grouped(references, "topic"),
        code_context={name: items(name, code) for name in CODE_LISTS},
        **{name: items(name) for name in ("discretion", "specifics", "deferred", "reviewed_todos")},
    )
    if old:
        fresh = read_context(path, text)
        text = merge(old, fresh, {"spec_lock", "domain"} if domain else {"spec_lock"})
    _verify(read_context(path, text), decisions, old)
    return text


def _domain(index: Index, feature: Feature, entry: Entry | None, records: list[Record]) -> str:
    stated = entry and (entry.field("goal", "objetivo", "meta")[0] or entry.summary)
    sources = feature.of_kind("prd") or feature.of_kind("idea", "spec")
    goals = " ".join(goal.text for goal in index.learnings([s.path for s in sources], ["goal"])[:3])
    return stated or next((r["goal"] for r in records if r.get("goal")), "") or goals or feature.name


def _numbered(
    entries: list[Record], existing: list[Decision], spec: Spec | None, general: str
) -> list[Record]:
    """The new and changed decisions, in the order of their categories. No number is ever used twice."""
    by_id = {key(d.id): d for d in sorted(existing, key=lambda d: d.exempt != "superseded")}
    by_text = {_identity(d.text): d for d in by_id.values() if d.exempt != "superseded"}
    retired = {_identity(d.text): d for d in existing if d.exempt == "superseded"}
    numbers = (re.match(r"D-?(\d{1,6})", d.id) for d in existing)
    last = max((int(number[1]) for number in numbers if number), default=0)
    changed: dict[str, Record] = {}
    new: dict[str, Record] = {}
    for entry in entries:
        text, tag = one_line(entry.get("text", "")), entry.get("tag", "")
        known = by_id.get(key(entry["id"])) if "id" in entry else by_text.get(_identity(text))
        known = known or (retired.get(_identity(text)) if tag == "superseded" else None)
        row = {**entry, "text": text, "tag": tag, "category": _category(entry.get("category", general))}
        if known:
            row |= {
                "id": known.id,
                "text": text or known.text,
                "tag": tag if "id" in entry else tag or known.exempt,
            }
            if (row["text"], row["tag"]) != (known.text, known.exempt) and row["tag"] != "discretion":
                if changed.setdefault(known.id, row) != row:
                    raise SddError(
                        "bad_decisions_input", f"{known.id} is given twice", "Keep one of the two."
                    )
        elif not text:
            message = f"{entry.get('id', 'A decision')} has no text, and the file holds no such decision"
            raise SddError("unknown_decision", message, "Give its text, or the ID of a decision that exists.")
        elif not (entry.get("derived") and repeats(text.rpartition(" (`")[0], spec)):
            new.setdefault(text, row)
    # A record that numbers its own decisions keeps that order.
    groups = (
        [list(new.values())]
        if any("id" in row for row in new.values())
        else _grouped(new.values(), "category").values()
    )
    for number, row in enumerate((row for group in groups for row in group), last + 1):
        if key(row.setdefault("id", f"D-{number}")) != f"D-{number}":
            message = f"There is no decision {row['id']} to change, and the next number is D-{number:02}"
            raise SddError("unknown_decision", message, "Leave out the ID of a new decision: sdd numbers it.")
        changed[f"D-{number:02}"] = row | {"id": f"D-{number:02}"}
    return list(changed.values())


def _identity(text: str) -> str:
    """A decision taken from a numbered requirement stays the same decision when that is reworded."""
    source = re.search(r" \(`[^`]{1,400}`\)$", text)
    return f"{leading_id(text)}{source[0]}" if source and leading_id(text) else text.rstrip(".")


def _category(name: str) -> str:
    if is_discretion(name) or re.fullmatch(BLOCKS["deferred"], heading_words(name)) or not words(name):
        hint = (
            "Name the subject, such as Layout. Use the keys discretion and deferred for what is not locked."
        )
        raise SddError(
            "bad_decisions_input", f"{one_line(name)!r} cannot be a category of locked decisions", hint
        )
    return name


def _grouped(rows: Iterable[Record], by: str) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        title = (
            statement(row[by]) if not leading_id(row[by]) else f"&#{ord(row[by][0])};{inline(row[by][1:])}"
        )
        groups.setdefault(spellings.setdefault(one_line(row[by]).casefold(), title), []).append(row)
    return groups


def _references(
    index: Index,
    feature: Feature,
    given: list[Record],
    decisions: list[Record],
    spec: Spec | None,
    entry: Entry | None,
) -> list[Record]:
    """Those given, then the SPEC.md, the roadmap's, and each ADR that a decision names."""
    project, t = index.project, words_of("decisions", index.project.config["language"])
    found: dict[str, Record] = {}

    def add(path: str, description: str, topic: str) -> None:
        title = plain(index.sources[path].title) if path in index.sources else ""
        row = {"path": path, "description": inline(description or title or t["from_roadmap"]), "topic": topic}
        found.setdefault(path, row)

    for reference in given:
        typed, mark, anchor = one_line(reference["path"]).strip("`").partition("#")
        if "://" not in typed:
            path = locate(project, project.relative(typed)) or locate(
                project, typed.replace("\\", "/"), feature.path
            )
            if not path or path == "." or "`" in path:
                hint = "Give its path from the project's root, or leave the reference out."
                raise SddError("bad_reference", f"The reference {typed} does not exist", hint)
            typed = (
                f"{path}/" if project.path(path).is_dir() else path if paths_in(f"`{path}`") else f"./{path}"
            )
        add(typed + mark + anchor, reference["description"], reference.get("topic", t["general"]))
    if spec:
        add(spec.path, t["locked_spec"], t["requirements"])
    texts = [decision["text"] for decision in decisions]
    for block in entry.blocks if entry else ():
        texts.append(block.text)
        for written in paths_in(block.text):
            path = locate(project, written, posixpath.dirname(entry.path if entry else ""))
            is_own = path.startswith(f"{feature.path}/") and re.search(r"(?:PLAN|SUMMARY|CONTEXT)\.md$", path)
            if (
                path
                and not is_own
                and (
                    path.endswith(".md")
                    or written
                    in (
                        entry.field("canonical-refs", "refs", "references", "referencias")[0] if entry else ""
                    )
                )
            ):
                add(
                    path,
                    block.text.partition(" — ")[2]
                    if entry_paths(block) == [written] and block.kind == "item"
                    else "",
                    t["roadmap"],
                )
    for ref in (ref for text in texts for ref in adr_refs(text)):
        if len(adrs := index.adrs.resolve(ref, f"{feature.path}/CONTEXT.md")) == 1:
            add(adrs[0].path, "", "ADRs")
    return list(found.values())


def _verify(written: Context, wanted: list[Record], old: Context | None) -> None:
    """Nothing is written unless the gate would read back exactly what the human decided."""
    read = {(d.id, d.text, d.exempt) for d in written.decisions}
    touched = {row["id"] for row in wanted}
    kept = {(d.id, d.text, d.exempt) for d in (old.decisions if old else ()) if d.id not in touched}
    if lost := sorted((kept | {(row["id"], row["text"], row["tag"]) for row in wanted}) - read):
        raise SddError(
            "capture_mismatch",
            f"{lost[0][0]} would not be read back from {written.path} as it was given",
            f"Run `sdd check` and mend the file, and check any override of the template {TEMPLATE}.",
        )
