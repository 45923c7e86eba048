"""Changing several files as one: all of them or none, whatever stops the process.

The old and new bytes of each file are first put on disk under `.sdd/journal/`. Writing the plan there opens
the change, renames carry it out, and deleting the plan completes it. While the plan exists, the change is
undone, by renames again, which need no free space.
"""

import errno
import json
import os
import shutil
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from sdd.changes.edits import bytes_of, hash_of
from sdd.changes.plan import Change, changed_base, outgrown, real_path
from sdd.core.errors import SddError
from sdd.core.files import write_atomic
from sdd.core.project import STATE, Project
from sdd.core.schemas import validate

JOURNAL = f"{STATE}/journal"
PLAN = f"{JOURNAL}/plan.json"


def carry_out(project: Project, changes: Sequence[Change]) -> None:
    # New files come first and deletions last: even if the journal is lost midway, no text is.
    changes = sorted(changes, key=lambda change: (bool(change.before), not change.after))
    journal = project.path(JOURNAL)
    with project.lock():
        recover(project)
        if paths := outgrown(project, changes):
            raise changed_base(paths)
        try:
            _prepare(project, changes)
            for number, change in enumerate(changes):
                _put(journal / f"{number}.new" if change.after else None, project.root / change.path)
            _sync(project.root / folder for change in changes for folder in Path(change.path).parents)
            project.path(PLAN).unlink()
        except BaseException:
            with suppress(OSError):  # what cannot be undone now is undone by the next command
                recover(project)
            raise
        with suppress(OSError):  # the change stands; only tidying is left
            _sync([journal])
            shutil.rmtree(journal)
        _prune(project, (str(up) for c in changes if not c.after for up in Path(c.path).parents[:-1]))


def recover(project: Project) -> list[str]:
    """Undo a change that was cut short, and return what to tell the user. Costs one `stat` if none was."""
    if not os.path.lexists(project.root / JOURNAL):
        return []
    with project.lock():  # if its writer is still alive, this waits for it
        notes = _undo(project) if project.path(PLAN).exists() else []
        if project.path(JOURNAL).exists():
            shutil.rmtree(project.path(JOURNAL))
    return notes


def _prepare(project: Project, changes: Sequence[Change]) -> None:
    journal = project.path(JOURNAL)
    for number, change in enumerate(changes):
        copies = (
            ("old", bytes_of(project, change.path), change.path),
            ("new", change.content(project), change.origin or change.path),
        )
        for suffix, content, model in copies:
            if content is not None:
                write_atomic(journal / f"{number}.{suffix}", content)
                if (project.root / model).exists():
                    os.chmod(
                        journal / f"{number}.{suffix}", stat.S_IMODE((project.root / model).stat().st_mode)
                    )
    above = {folder.as_posix() for change in changes for folder in Path(change.path).parents}
    plan = {
        "version": 1,
        "files": [{"path": c.path, "before": c.before, "after": c.after} for c in changes],
        "folders": sorted(folder for folder in above if not (project.root / folder).exists()),
    }
    write_atomic(project.path(PLAN), json.dumps(plan))
    _sync([journal, journal.parent])


def _undo(project: Project) -> list[str]:
    journal = project.path(JOURNAL)
    try:
        plan = json.loads(project.path(PLAN).read_bytes())
        validate(plan, "journal", PLAN)
    except (ValueError, SddError) as error:
        raise SddError(
            "bad_journal",
            f"{PLAN} is damaged, so an interrupted change cannot be undone",
            f"The *.old files beside it hold the earlier text. Check `git status`, then delete {JOURNAL}.",
        ) from error
    notes = ["An interrupted change was undone. Run its command again."]
    whole = True  # a new file may be the only copy of an old one, unless every old one is back
    for number, file in reversed(list(enumerate(plan["files"]))):
        path, old = real_path(project, file["path"]), journal / f"{number}.old"
        now = hash_of(bytes_of(project, path))
        if now == file["before"]:
            continue
        if now == file["after"] and (old.is_file() if file["before"] else whole):
            _put(old if file["before"] else None, project.root / path)
        elif old.is_file():  # a person has edited it since, and both texts matter
            aside = f"{path}.{file['before'][:8]}.orig"
            _put(old, project.root / aside)
            notes.append(f"{path} was edited meanwhile and is kept; its earlier text is in {aside}.")
        else:
            whole = whole and not file["before"]
            notes.append(f"{path} was left as it is.")
    _sync(project.root / folder for file in plan["files"] for folder in Path(file["path"]).parents)
    _prune(project, plan["folders"])
    project.path(PLAN).unlink()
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
