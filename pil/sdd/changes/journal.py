"""Changing several files as one: all of them or none, whatever stops the process.

The old and new bytes of each file are first put on disk under `.sdd/journal/`. Writing the plan there opens
the change, renames carry it out, and deleting the plan completes it. While the plan exists, the change is
undone, by renames again, which need no free space.

The plan names the stamp of an empty file beside it. A journal that came from elsewhere cannot, and is never
undone unasked.
"""

import errno
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import copymode
from typing import Any

from sdd.changes.edits import Delete, Edit, Write, bytes_of, hash_of
from sdd.changes.plan import Change, real_path, require_unchanged
from sdd.core.errors import NEEDS_HUMAN, SddError
from sdd.core.files import may_hold_secrets, write_atomic
from sdd.core.project import Project
from sdd.core.schemas import validate
from sdd.core.state import is_state, shown

JOURNAL = "journal"
PLAN = f"{JOURNAL}/plan.json"
_SEAL = f"{JOURNAL}/seal"
_WORKING_FILE = re.compile(rf"{JOURNAL}/(?:\d+\.(?:old|new)|seal|\.sdd-\w+\.tmp)")
_FOREIGN = f"{shown(JOURNAL)} holds an interrupted change that sdd cannot show to be this checkout's own"
_DECIDE = "Nothing was undone. Ask the human: `sdd recover` shows its undoing as a proposal."


def carry_out(project: Project, changes: Sequence[Change]) -> None:
    # New files come first and deletions last: even if the journal is lost midway, no text is.
    changes = sorted(changes, key=lambda change: (bool(change.before), not change.after))
    journal = project.state.path(JOURNAL, folder=True)
    with project.lock():
        recover(project)
        if project.state.info(PLAN):
            raise SddError("foreign_journal", _FOREIGN, _DECIDE, NEEDS_HUMAN)
        require_unchanged(project, changes)
        try:
            _prepare(project, changes)
            for number, change in enumerate(changes):
                _put(journal / f"{number}.new" if change.after else None, project.root / change.path)
            _sync(project.root / folder for change in changes for folder in Path(change.path).parents)
            project.state.path(PLAN).unlink()
        except BaseException:
            with suppress(OSError):  # what cannot be undone now is undone by the next command
                recover(project)
            raise
        with suppress(OSError):  # the change stands; only tidying is left
            _sync([journal])
            _tidy(project)
        _prune(project, (str(up) for c in changes if not c.after for up in Path(c.path).parents[:-1]))


def recover(project: Project) -> list[str]:
    """Undo a change that was cut short, and return what to tell the user. Costs one `stat` if none was."""
    if not project.state.has_folder(JOURNAL):
        return []
    with project.lock():  # if its writer is still alive, this waits for it
        plan = _plan(project)
        seal = project.state.stamp(_SEAL)
        if plan and not (seal and plan.get("seal") == seal):
            return [f"warning: {_FOREIGN}. {_DECIDE}"]
        notes = _undo(project, plan) if plan else []
        _tidy(project)
    return notes


def undoing(project: Project) -> list[Edit] | None:
    """The edits that would undo a journal from elsewhere, or None if there is no such journal."""
    if not (plan := _plan(project)):
        return None
    edits: list[Edit] = []
    for _, target, old in _reversal(project, plan):
        if target and not is_state(target):
            edits.append(Write(target, old.read_bytes()) if old else Delete(target))
    return edits


def set_aside(project: Project) -> str:
    """Move the journal, whole, to where no command looks, and return that path."""
    name = f"{JOURNAL}-{os.urandom(4).hex()}"
    project.state.path(JOURNAL, folder=True).rename(project.state.path(name, folder=True))
    return shown(name)


def _plan(project: Project) -> dict[str, Any] | None:
    if not project.state.info(PLAN):
        return None
    try:
        plan: dict[str, Any] = json.loads(project.state.path(PLAN).read_bytes())
        validate(plan, "journal", shown(PLAN))
    except (ValueError, RecursionError, SddError) as error:
        message = f"{shown(PLAN)} is damaged, so an interrupted change cannot be undone"
        hint = (
            "The *.old files beside it hold the earlier text. Check `git status`, then delete their folder."
        )
        raise SddError("bad_journal", message, hint) from error
    return plan


def _reversal(project: Project, plan: dict[str, Any]) -> Iterator[tuple[str, str, Path | None]]:
    """For each file that differs from before: its path, the path to restore, and its earlier bytes.

    With no earlier bytes, restoring deletes. With no path to restore, the file has to stay as it is.
    """
    whole = True  # a new file may be the only copy of an old one, unless every old one is back
    for number, file in reversed(list(enumerate(plan["files"]))):
        path, before, copy = file["path"], file["before"], f"{JOURNAL}/{number}.old"
        if may_hold_secrets(Path(path).name) or (now := hash_of(bytes_of(project, path))) == before:
            continue
        is_untouched = now == file["after"]  # else a person has edited it since, and both texts matter
        if before and hash_of(project.state.read(copy)) == before:
            yield path, path if is_untouched else f"{path}.{before[:8]}.orig", project.state.path(copy)
        else:
            whole = whole and not before
            yield path, path if whole and is_untouched else "", None


def _tidy(project: Project) -> None:
    """Delete the files that a change makes, by name. Anything else stays, and keeps the folder."""
    for name in project.state.names(JOURNAL):
        if _WORKING_FILE.fullmatch(name):
            project.state.delete(name)
    with suppress(OSError):
        project.state.path(JOURNAL, folder=True).rmdir()


def _prepare(project: Project, changes: Sequence[Change]) -> None:
    journal = project.state.path(JOURNAL, folder=True)
    project.state.write(_SEAL, b"")
    for number, change in enumerate(changes):
        _keep(project, f"{number}.old", bytes_of(project, change.path), change.path)
        _keep(project, f"{number}.new", change.content(project), change.origin or change.path)
    above = {folder.as_posix() for change in changes for folder in Path(change.path).parents}
    plan = {
        "version": 1,
        "seal": project.state.stamp(_SEAL),
        "files": [{"path": c.path, "before": c.before, "after": c.after} for c in changes],
        "folders": sorted(folder for folder in above if not (project.root / folder).exists()),
    }
    project.state.write(PLAN, json.dumps(plan))
    _sync([journal, journal.parent])


def _keep(project: Project, name: str, content: bytes | None, model: str) -> None:
    """Put a file's bytes in the journal, with the permissions of the file at `model`."""
    if content is not None:
        project.state.write(f"{JOURNAL}/{name}", content)
        with suppress(FileNotFoundError, NotADirectoryError):
            copymode(project.root / model, project.state.path(f"{JOURNAL}/{name}"))


def _undo(project: Project, plan: dict[str, Any]) -> list[str]:
    notes = ["An interrupted change was undone. Run its command again."]
    for path, target, old in _reversal(project, plan):
        if not target:
            notes.append(f"{path} was left as it is.")
            continue
        _put(old, project.root / real_path(project, target))
        if target != path:
            notes.append(f"{path} was edited meanwhile and is kept; its earlier text is in {target}.")
    _sync(project.root / folder for file in plan["files"] for folder in Path(file["path"]).parents)
    _prune(project, plan["folders"])
    project.state.path(PLAN).unlink()
    return notes


def _put(source: Path | None, target: Path) -> None:
    """Rename `source` over `target`; with no source, delete `target`."""
    if source is None:
        target.unlink()
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise OSError(error.errno, error.strerror, str(target)) from error
        write_atomic(target, source.read_bytes())  # .sdd/ is on another disk


def _sync(folders: Iterable[Path]) -> None:
    """Wait until the folders' lists of names are on disk, where the system has a way to."""
    for folder in set(folders) if os.name != "nt" else ():
        with suppress(FileNotFoundError, NotADirectoryError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(handle)
            except OSError as error:
                if error.errno not in (errno.EINVAL, errno.ENOTSUP):
                    raise
            finally:
                os.close(handle)


def _prune(project: Project, folders: Iterable[str]) -> None:
    for folder in sorted(set(folders), reverse=True):
        if (real := project.path(folder)) != project.cwd:
            with suppress(OSError):  # it is not empty
                real.rmdir()
