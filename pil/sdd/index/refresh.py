"""Bringing the cache up to date with today's files, on every core when there is much to read."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sdd.core.errors import SddError
from sdd.core.files import read_text
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.read.inventory import Inventory

MUCH_TO_READ = 600_000  # bytes; below this, starting processes costs more than it saves
BATCH = 16
# A file written this recently could change again within the same tick of the file system's clock.
_UNSETTLED_NS = 2_000_000_000


class Job(NamedTuple):
    location: str
    path: str
    kind: str
    signature: str
    known_hash: str
    limit: int


class Reading(NamedTuple):
    """One file's rows for each table of the cache."""

    job: Job
    file: tuple[Any, ...] | None  # None when the text is what the cache already holds
    learnings: list[tuple[Any, ...]]
    named: list[tuple[str, str, str]]
    profile: str


def refresh(
    database: sqlite3.Connection, project: Project, inventory: Inventory, *, rehash: bool, progress: bool
) -> None:
    if not any(_work(database, project, inventory, rehash)):
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        jobs, gone = _work(database, project, inventory, rehash)  # another process may have just done it
        for path in gone:
            _forget(database, path)
        first_new = database.execute("SELECT coalesce(max(rowid), 0) FROM learnings").fetchone()[0]
        unread = sum(inventory.stats[job.path].st_size for job in jobs if not job.known_hash)
        readings: Iterable[Reading] = _read_all(jobs) if unread > MUCH_TO_READ else map(_read, jobs)
        if progress and unread > MUCH_TO_READ:
            from rich.console import Console
            from rich.progress import track

            readings = track(readings, "Reading", len(jobs), console=Console(stderr=True), transient=True)
        for reading in readings:
            first_new = _store(database, reading, first_new)
        database.execute(
            "INSERT INTO search(rowid, terms) SELECT rowid, terms FROM learnings WHERE rowid > ?",
            (first_new,),
        )


def _work(
    database: sqlite3.Connection, project: Project, inventory: Inventory, rehash: bool
) -> tuple[list[Job], list[str]]:
    known = {row[0]: row for row in database.execute("SELECT path, kind, signature, hash FROM files")}
    limit, settled = project.config["limits"]["file_kb"] * 1024, time.time_ns() - _UNSETTLED_NS
    jobs = []
    for path, source in inventory.sources.items():
        info = inventory.stats[path]
        signature = f"{info.st_size} {info.st_mtime_ns} {info.st_ctime_ns} {limit}"
        _, kind, old_signature, old_hash = known.pop(path, ("", "", "", ""))
        if rehash or signature != old_signature or kind != source.kind:
            signature = signature if info.st_ctime_ns < settled else ""
            old_hash = old_hash if kind == source.kind else ""
            jobs.append(Job(f"{project.root}/{path}", path, source.kind, signature, old_hash, limit))
    return jobs, list(known)


def _read(job: Job) -> Reading:
    try:
        text = read_text(Path(job.location), job.path, job.limit)
        text_hash = digest(text)
        if text_hash == job.known_hash:
            return Reading(job, None, [], [], "")
        from sdd.read.reader import rows_for

        file, learnings, named, profile = rows_for(job.path, job.kind, text, text_hash)
    except SddError as error:
        from sdd.core.redact import redact

        return Reading(job._replace(signature=""), ("", "", 0, 0, "{}", redact(error.message)), [], [], "")
    return Reading(job, (text_hash, *file, ""), learnings, named, profile)


def _read_all(jobs: list[Job]) -> Iterator[Reading]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    import sdd.read.reader  # noqa: F401  (imported once here, rather than in each worker)

    done = 0
    try:
        with ProcessPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            for reading in pool.map(_read, jobs, chunksize=BATCH):
                yield reading
                done += 1
    except (OSError, NotImplementedError, BrokenProcessPool):  # some sandboxes allow no processes
        yield from map(_read, jobs[done:])


def _store(database: sqlite3.Connection, reading: Reading, indexed: int) -> int:
    """Returns the last row that the full-text index covers; later ones are added in one go at the end."""
    job = reading.job
    if reading.file is None:
        database.execute("UPDATE files SET signature = ? WHERE path = ?", (job.signature, job.path))
        return indexed
    if _forget(database, job.path):
        indexed = min(
            indexed, database.execute("SELECT coalesce(max(rowid), 0) FROM learnings").fetchone()[0]
        )
    database.execute(
        "INSERT INTO files VALUES (?,?,?,?,?,?,?,?,?)", (job.path, job.kind, job.signature, *reading.file)
    )
    database.executemany("INSERT INTO learnings VALUES (?,?,?,?,?,?,?,?,?,?)", reading.learnings)
    database.executemany("INSERT INTO named VALUES (?,?,?)", reading.named)
    if reading.profile:
        database.execute("INSERT INTO profiles VALUES (?,?)", (job.path, reading.profile))
    return indexed


def _forget(database: sqlite3.Connection, path: str) -> bool:
    if not database.execute("DELETE FROM files WHERE path = ?", (path,)).rowcount:
        return False
    database.execute(
        "INSERT INTO search(search, rowid, terms) "
        "SELECT 'delete', rowid, terms FROM learnings WHERE path = ?",
        (path,),
    )
    for table in ("learnings", "named", "profiles"):
        database.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
    return True
