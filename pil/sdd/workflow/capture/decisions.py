"""Giving captured decisions their IDs. No number ever moves or is used twice."""

import re
from collections.abc import Iterable

from sdd.core.errors import SddError
from sdd.core.text import fold, one_line, words
from sdd.read.context.blocks import is_deferred, is_discretion
from sdd.read.context.decisions import ContextDecision
from sdd.read.context.labels import ANY_LABEL, label_of
from sdd.read.model.ids import citation_key, leading_id
from sdd.workflow.capture.input import Record
from sdd.workflow.capture.text import statement


def numbered(entries: list[Record], existing: list[ContextDecision], general: str) -> list[Record]:
    """The changed decisions, then the new ones, each with `id`, `text`, `tag` and `category`."""
    live_last = sorted(existing, key=lambda decision: decision.exempt != "superseded")
    by_id = {decision.key: decision for decision in live_last}
    by_text = {_identity(decision.text): decision for decision in live_last}
    changed: dict[str, Record] = {}
    new: dict[str, Record] = {}
    for entry in entries:
        text, tag = one_line(entry.get("text", "")), entry.get("tag", "")
        row = {**entry, "text": text, "tag": tag, "category": _category(entry.get("category", general))}
        known = by_id.get(citation_key(entry["id"])) if "id" in entry else by_text.get(_identity(text))
        if known is None and not text:
            message = f"{entry.get('id', 'A decision')} has no text, and the file holds no such decision"
            raise SddError("unknown_decision", message, "Give its text, or the ID of a decision that exists.")
        if known is None:
            new.setdefault(text, row)
            continue
        # Only an entry that names the ID can take a tag away, so that sending a record again undoes nothing.
        keeps_tag = known.exempt == "discretion" or not (tag or "id" in entry)
        row |= {"id": known.id, "text": text or known.text, "tag": known.exempt if keeps_tag else tag}
        differs = (row["text"], row["tag"]) != (known.text, known.exempt)
        if differs and changed.setdefault(known.id, row) != row:
            raise SddError("bad_decisions_input", f"{known.id} is given twice", "Keep one of the two.")
    return [*changed.values(), *_with_ids(list(new.values()), existing)]


def grouped(rows: Iterable[Record], by: str) -> dict[str, list[Record]]:
    """Rows under their heading, whatever its case, in the order in which the headings first appear."""
    groups: dict[str, list[Record]] = {}
    spellings: dict[str, str] = {}
    for row in rows:
        title = statement(row[by])
        groups.setdefault(spellings.setdefault(fold(title).rstrip(".:"), title), []).append(row)
    return groups


def _with_ids(rows: list[Record], existing: list[ContextDecision]) -> Iterable[Record]:
    numbers = (re.match(r"D-?(\d{1,6})", decision.id) for decision in existing)
    last = max((int(number[1]) for number in numbers if number), default=0)
    if not any("id" in row for row in rows):  # else the record has chosen its own order
        rows = [row for group in grouped(rows, "category").values() for row in group]
    for number, row in enumerate(rows, last + 1):
        if "id" in row and citation_key(row["id"]) != f"D-{number}":
            message = f"There is no decision {row['id']} to change, and the next number is D-{number:02}"
            raise SddError("unknown_decision", message, "Leave out the ID of a new decision: sdd numbers it.")
        yield row | {"id": f"D-{number:02}"}


def _identity(text: str) -> str:
    """A decision taken from a numbered requirement stays the same decision when that is reworded."""
    source = re.search(r" \(`[^`]{1,400}`\)$", text)
    return f"{leading_id(text)}{source[0]}" if source and leading_id(text) else text.rstrip(".")


def _category(name: str) -> str:
    label = label_of(name)
    is_label = (label and label.is_decision) or ANY_LABEL.match(name)
    if is_label or is_discretion(name) or is_deferred(name) or not words(name):
        message = f"{one_line(name)!r} cannot be a category of locked decisions"
        hint = "Name the subject, such as Layout. What is not locked goes under discretion or deferred."
        raise SddError("bad_decisions_input", message, hint)
    return name
