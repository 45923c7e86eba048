"""The one door for changes: a proposal waits under `.sdd/proposals/` until a human decides on it."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from sdd.changes.diff import diff_of
from sdd.changes.edits import ABSENT, Delete, Edit, Write
from sdd.changes.journal import carry_out, recover
from sdd.changes.plan import Change, Splice, plan, require_unchanged
from sdd.core import state
from sdd.core.errors import SddError
from sdd.core.ledger import folder
from sdd.core.project import Project
from sdd.core.redact import redact, redact_all
from sdd.core.schemas import validate
from sdd.core.text import digest, slugify

FOLDER = "proposals"


class Decision(NamedTuple):
    by: str
    via: str  # terminal or chat
    ref: str | None = ""  # where it was agreed, such as a pull request


class Proposal(NamedTuple):
    id: str
    kind: str
    summary: str
    changes: tuple[Change, ...]
    data: dict[str, Any]  # goes to the ledger with the decision
    made_here: bool = False  # else it came with the folder, and its kind and summary are only claims

    @property
    def files(self) -> list[str]:
        return [change.path for change in self.changes]


def propose(
    project: Project, kind: str, summary: str, edits: Iterable[Edit], data: Mapping[str, Any] | None = None
) -> Proposal | None:
    """Store a proposal and change nothing; None if there is nothing to decide.

    With `data` and no edits, the decision itself is the change. The same request gets the same ID.
    """
    edits = list(edits)
    with project.lock():
        recover(project)
        changes = tuple(plan(project, edits))
        if not changes and (edits or not data):
            return None
        body = {
            "kind": kind,
            "summary": redact(summary).strip(),
            "changes": [_stored(change) for change in changes],
            "data": redact_all(dict(data or {})),
        }
        seal = _seal(body)
        for length in range(4, len(seal)):  # never take over an ID that a human may be about to approve
            name = f"{slugify(kind)}-{seal[:length]}"
            text = json.dumps({"version": 1, "id": name, **body}).encode()
            if project.state.read(file_of(name)) in (None, text):
                break
        project.state.write(file_of(name), text)
        project.state.write(_pin(project, "made", name), seal, durable=False)
        project.state.delete(_pin(project, "seen", name))
        return _proposal(json.loads(text))._replace(made_here=True)


def withdraw(project: Project, kinds: Iterable[str], but: Proposal | None) -> None:
    """Drop waiting proposals that a newer request replaces. Nobody decided, so nothing is recorded."""
    with project.lock():
        for kind in kinds:
            for name in set(waiting_ids(project, f"{kind}-*")) - {but.id if but else ""}:
                project.state.delete(file_of(name))
                _unpin(project, name)


def pending(project: Project) -> list[Proposal]:
    """What waits for a human, oldest first. Damaged and void proposals are left out."""
    with project.lock():
        recover(project)
        found, names = [], waiting_ids(project)
        names.sort(key=lambda name: project.state.path(file_of(name)).stat().st_mtime)
        for name in names:
            with suppress(SddError):
                proposal = load(project, name)
                require_unchanged(project, proposal.changes)
                found.append(proposal)
        return found


def load(project: Project, id: str) -> Proposal:
    recover(project)
    name = id.strip().lower()
    if name not in (names := waiting_ids(project)):
        hint = f"Use one of: {', '.join(names)}." if names else "Run the command that makes it again."
        raise SddError("unknown_proposal", f"No proposal called {id!r} is waiting", hint)
    shown = state.shown(file_of(name))
    try:
        stored = json.loads(project.state.read(file_of(name)) or b"")
        validate(stored, "proposal", shown)
        body = {key: stored[key] for key in ("kind", "summary", "changes", "data")}
        if stored["id"] != name or not _seal(body).startswith(name.rpartition("-")[2]):
            raise ValueError("it does not match its ID")
        proposal = _proposal(stored)
        if not _is_well_formed(proposal.changes):
            raise ValueError("no command makes such changes")
        return proposal._replace(made_here=_check_pins(project, name, _seal(body)))
    except (ValueError, RecursionError, SddError) as error:
        hint = "Run the command that made it again."
        raise SddError("bad_proposal", f"{shown} is damaged: {error}", hint) from error


def diff(project: Project, proposal: Proposal) -> str:
    """The redacted diff. A proposal whose base has changed has none, and is refused."""
    with project.lock():
        require_unchanged(project, proposal.changes)
        return diff_of(project, proposal.changes)


def apply(project: Project, proposal: Proposal, decision: Decision) -> None:
    _decide(project, proposal, "approved", decision, proposal.changes)


def reject(project: Project, proposal: Proposal, decision: Decision) -> None:
    _decide(project, proposal, "rejected", decision, ())


def commit(project: Project, edits: Iterable[Edit]) -> list[str]:
    """Apply edits now, all or none, and return the paths that changed.

    If the edits were made from files, hold `project.lock()` from reading them until this returns.
    """
    with project.lock():
        recover(project)
        if changes := plan(project, edits):
            carry_out(project, changes)
        return [change.path for change in changes]


def _decide(
    project: Project, proposal: Proposal, outcome: str, decision: Decision, changes: Iterable[Change]
) -> None:
    with project.lock():
        load(project, proposal.id)  # another process may have decided it first
        summary = proposal.summary.partition("\n")[0]
        about = {"proposal": proposal.id, "summary": summary, "files": proposal.files}
        entry = entry_edit(project, proposal.kind, outcome, decision, proposal.data, **about)
        carry_out(project, [*changes, *plan(project, [entry, Delete(state.shown(file_of(proposal.id)))])])
        with suppress(OSError):  # the decision stands
            _unpin(project, proposal.id)


def file_of(id: str) -> str:
    return f"{FOLDER}/{id}.json"


def _pin(project: Project, event: str, id: str) -> str:
    return project.state.own(f"{event}-{id}")


def _unpin(project: Project, id: str) -> None:
    for event in ("made", "seen"):
        project.state.delete(_pin(project, event, id))


def _check_pins(project: Project, id: str, seal: str) -> bool:
    """Whether this checkout made the proposal. Raises ValueError if its ID meant something else here.

    An ID is short enough to forge, so the whole hash is kept from when it was made or first opened.
    """
    made = project.state.read(_pin(project, "made", id))
    pinned = made or project.state.read(_pin(project, "seen", id))
    if not pinned:
        project.state.write(_pin(project, "seen", id), seal, durable=False)
    elif pinned != seal.encode():
        raise ValueError("it was replaced after it was made or shown")
    return bool(made)


def _is_well_formed(changes: Sequence[Change]) -> bool:
    """Whether the changes have the shape that `plan` gives, on which a true diff depends."""
    existing = {change.path for change in changes if change.before}
    origins = [change.origin for change in changes if change.origin]
    return (
        len({change.path for change in changes}) == len(changes)
        and len(set(origins)) == len(origins)
        and existing.issuperset(origins)
        and all(change.after or (change.before and not change.origin) for change in changes)
        and not any(state.is_state(change.path) for change in changes)
    )


def waiting_ids(project: Project, pattern: str = "*") -> list[str]:
    return [PurePosixPath(name).stem for name in project.state.names(FOLDER, f"{pattern}.json")]


def _seal(body: Mapping[str, object]) -> str:
    return digest(json.dumps(body))


def _stored(change: Change) -> dict[str, object]:
    splices = [(start, end, new.decode(errors="surrogateescape")) for start, end, new in change.splices]
    return change._asdict() | {"splices": splices}


def _proposal(stored: dict[str, Any]) -> Proposal:
    changes = []
    for row in stored["changes"]:
        splices = [
            Splice(int(start), int(end), str(new).encode(errors="surrogateescape"))
            for start, end, new in row["splices"]
        ]
        changes.append(Change(**row | {"splices": tuple(splices)}))
    return Proposal(stored["id"], stored["kind"], stored["summary"], tuple(changes), stored["data"])


def entry_edit(
    project: Project, kind: str, outcome: str, decision: Decision, data: Mapping[str, object], **more: object
) -> Write:
    """A decision's file in the ledger, under a name that no other branch or process takes."""
    at = datetime.now(UTC)
    name = f"{at:%Y%m%d}-{kind}-{os.urandom(4).hex()}"
    entry = {
        "version": 1,
        "id": name,
        "kind": kind,
        "outcome": outcome,
        "by": decision.by,
        "at": f"{at:%Y-%m-%dT%H:%M:%S.%fZ}",  # fine enough to order two decisions of one script
        "via": decision.via,
        "ref": decision.ref or "",
        **more,
        "data": dict(data),
    }
    text = json.dumps(redact_all(entry), ensure_ascii=False, indent=2)
    return Write(f"{folder(project)}/{name}.json", text + "\n", ABSENT)
