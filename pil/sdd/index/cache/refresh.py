"""Bringing the cache up to date with today's files, on every core when there is much to read."""

import gc
import os
import sqlite3
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from sdd.core.errors import SddError
from sdd.core.files import UNSETTLED_NS, change_stamp, read_saved
from sdd.core.project import Project
from sdd.core.text import digest, normalise
from sdd.index.cache import rows
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.project.inventory import Inventory
from sdd.read.text.terms import terms

MUCH_TO_READ = 600_000  # bytes; below this, starting processes costs more than it saves
BATCH = 16
INDEXED_AT_ONCE = 256  # files; indexing many is quicker, and the workers read on meanwhile


class Job(NamedTuple):
    location: str
    path: str
    kind: str
    signature: str
    known_hash: str
    limit: int
    is_stored: bool  # the cache has rows of it


class Outcome(NamedTuple):
    """What reading one file gave."""

    job: Job
    tables: dict[str, list[rows.Row]]  # its rows, by table; empty when the cache already holds this text
    texts: Sequence[tuple[rows.Row, rows.Row]] = ()  # each record's rows of `texts` and `stems`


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
        unread = sum(inventory.stats[job.path].st_size for job in jobs if not job.known_hash)
        outcomes: Iterator[Outcome] = _read_all(jobs) if unread > MUCH_TO_READ else map(_read, jobs)
        if progress and unread > MUCH_TO_READ:
            outcomes = _with_progress(outcomes, len(jobs))
        while _store_all(database, islice(outcomes, INDEXED_AT_ONCE)):
            pass
        for command in rows.INDEXES.split(";"):
            database.execute(command)


def _with_progress(outcomes: Iterable[Outcome], count: int) -> Iterator[Outcome]:
    import click

    with click.progressbar(outcomes, count, "Reading", file=sys.stderr) as shown:
        yield from shown


def _work(
    database: sqlite3.Connection, project: Project, inventory: Inventory, rehash: bool
) -> tuple[list[Job], list[str]]:
    """The files to read, and the paths that are gone."""
    known = {row[0]: row for row in database.execute("SELECT path, kind, signature, hash FROM files")}
    limit, settled = project.config["limits"]["file_kb"] * 1024, time.time_ns() - UNSETTLED_NS
    jobs = []
    for path, source in inventory.sources.items():
        info = inventory.stats[path]
        signature = f"{change_stamp(info)} {limit}"
        _, kind, old_signature, old_hash = known.pop(path, ("", "", "", ""))
        if rehash or signature != old_signature or kind != source.kind:
            signature = signature if info.st_ctime_ns < settled else ""
            old_hash = old_hash if kind == source.kind else ""
            jobs.append(
                Job(f"{project.root}/{path}", path, source.kind, signature, old_hash, limit, bool(kind))
            )
    return jobs, list(known)


def _read(job: Job) -> Outcome:
    try:
        saved = read_saved(Path(job.location), job.path, job.limit)
        text = normalise(saved.text)
        if job.known_hash and saved.is_unicode and digest(text) == job.known_hash:
            return Outcome(job, {})
        return _outcome(job, text, saved.is_unicode)
    except SddError as error:
        from sdd.core.redact import redact

        # Without a signature, it is tried again next time.
        return Outcome(job, {"files": [(job.path, job.kind, "", "", redact(error.message), "{}")]})


def _outcome(job: Job, text: str, is_unicode: bool) -> Outcome:
    from sdd.read.artifacts.claims import claims_of
    from sdd.read.reader import read

    reading = read(job.path, job.kind, text)
    source = reading.source
    source.is_unicode = is_unicode
    known_hash = source.hash if is_unicode else ""  # the same text, saved again as UTF-8, is a change
    tables: dict[str, list[rows.Row]] = {
        "files": [(job.path, job.kind, job.signature, known_hash, "", rows.dump(rows.source_fields(source)))],
        "passages": list(map(rows.passage_row, reading.passages)),
        "tasks": list(map(rows.task_row, reading.tasks)),
        "links": [tuple(link) for link in reading.links],
        "claims": [
            (job.path, statement.id, claim.skeleton, " ".join(claim[1:]))
            for statement in reading.passages
            for claim in claims_of(statement)
        ],
    }
    return Outcome(job, tables, tuple(_texts(source, reading.passages)))


def _texts(source: Source, passages: list[Passage]) -> Iterator[tuple[rows.Row, rows.Row]]:
    by_part = defaultdict(list)
    for passage in passages:
        by_part[source.part_at(passage.line)].append(passage)
    for part in filter(by_part.__contains__, source.entries or [source]):
        held, title = by_part[part], terms(part.title, part.language)
        counts = Counter(title)  # how many of its passages hold each stem
        for around, section in groupby(held, attrgetter("around")):
            shared = set(around.split())
            counts.update(chain.from_iterable(shared.union(each.terms.split()) for each in section))
        text = part.key, part.path, counts.total(), held[0].line, held[-1].line
        yield text, (" ".join(title), rows.dump(counts))


def _read_all(jobs: list[Job]) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    import sdd.read.reader  # noqa: F401  (imported once here, rather than in each worker)

    done = 0
    try:
        # Reading leaves next to no cycles to collect.
        with ProcessPoolExecutor(min(os.cpu_count() or 1, 8), initializer=gc.disable) as pool:
            for outcome in pool.map(_read, jobs, chunksize=BATCH):
                yield outcome
                done += 1
    except (OSError, NotImplementedError, BrokenProcessPool):  # some sandboxes allow no processes
        yield from map(_read, jobs[done:])


def _store_all(database: sqlite3.Connection, outcomes: Iterable[Outcome]) -> bool:
    """False if there were none. Their postings are written in one go and in order, which is far quicker."""
    stored = [_store(database, outcome) for outcome in outcomes]
    new = [rows.dump([text for texts in stored for text in texts])]
    held = f"FROM texts t CROSS JOIN stems ON text = t.id, json_each(counts) stem WHERE t.id {rows.AMONG}"
    database.execute(f"INSERT INTO postings SELECT stem.key, text, value, size {held} ORDER BY 1, 2", new)
    counted = f"SELECT stem.key, count(*) {held} GROUP BY 1"
    database.execute(
        f"INSERT INTO holders {counted} ON CONFLICT(stem) DO UPDATE SET texts = texts + excluded.texts", new
    )
    return bool(stored)


def _store(database: sqlite3.Connection, outcome: Outcome) -> list[int | None]:
    """Returns the IDs of its new rows in `texts`."""
    job = outcome.job
    if not outcome.tables:
        database.execute("UPDATE files SET signature = ? WHERE path = ?", (job.signature, job.path))
        return []
    if job.is_stored:
        _forget(database, job.path)
    for table, new_rows in outcome.tables.items():
        if new_rows:
            database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(new_rows[0]))})", new_rows)
    ids = []
    for text, stems in outcome.texts:
        ids.append(database.execute("INSERT INTO texts VALUES (NULL,?,?,?,?,?)", text).lastrowid)
        database.execute("INSERT INTO stems VALUES (?,?,?)", (ids[-1], *stems))
    return ids


def _forget(database: sqlite3.Connection, path: str) -> None:
    stems = "stem IN (SELECT key FROM stems, json_each(counts) WHERE text = ?1)"
    for text in database.execute("SELECT id FROM texts WHERE path = ?", [path]).fetchall():
        database.execute(f"UPDATE holders SET texts = texts - 1 WHERE {stems}", text)
        database.execute(f"DELETE FROM postings WHERE text = ?1 AND {stems}", text)
        database.execute("DELETE FROM stems WHERE text = ?", text)
    for table in ("files", "passages", "tasks", "links", "claims", "texts"):
        database.execute(f"DELETE FROM {table} WHERE path = ?", [path])
