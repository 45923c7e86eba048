"""The index: today's sources, features and statements, and the queries that everything above asks of them."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, Protocol, TypeVar

from sdd.core.errors import SddError
from sdd.core.globs import matches
from sdd.core.knowledge.words import ENGLISH
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index import cache, rows
from sdd.index.approvals import Approvals
from sdd.index.passages import Corpus
from sdd.index.refresh import refresh
from sdd.index.series import are_records
from sdd.read.features import assemble
from sdd.read.inventory import Inventory, take_inventory
from sdd.read.model.adrs import Adrs
from sdd.read.model.feature import Feature
from sdd.read.model.link import Link, Relation
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source
from sdd.read.model.task import Task
from sdd.read.records.series import Unread, unread_folders
from sdd.read.terms import query_terms

T = TypeVar("T")
_AMONG = "IN (SELECT value FROM json_each(?))"
_DAMAGE = (sqlite3.Error, OSError, ValueError, TypeError, KeyError, SddError)


class Located(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def line(self) -> int: ...


class Index:
    def __init__(
        self, project: Project, rehash: bool = False, progress: bool = False, records_only: bool = False
    ) -> None:
        """`rehash` distrusts sizes and times, as anything that records a hash must.

        With `records_only`, only the sources whose rules are enforced are read, and no cache is used.
        """
        self.project = project
        self._records_only = records_only
        self._frequency: dict[str, int] = {}  # counting a common stem reads all its rows
        self._links: dict[Relation, dict[str, list[Link]]] = {}
        self._corpora: dict[frozenset[str], Corpus] = {}
        self._taken: Inventory | None = None
        self._open(rehash, progress)
        self.memory_roots = self._inventory.memory_roots
        self.adr_dirs = self._inventory.adr_dirs
        self.nested = self._inventory.nested
        self.sources: dict[str, Source] = {}
        self.skipped = dict(self._inventory.skipped)
        self.unreadable = dict(self._inventory.unreadable)
        for path, source in sorted(self._inventory.sources.items()):
            # A row is missing only if another process saw the file deleted a moment ago.
            error, fields = self._files.get(path, (f"{path} was deleted while it was being read", {}))
            if error:
                (self.skipped if source.traits.ordinary else self.unreadable)[path] = error
                continue
            rows.fill_source(source, fields)
            if reason := _why_no_record(source, path in self._inventory.doubtful):
                self.skipped[path] = reason
            else:
                self.sources[path] = source
        self.skipped |= self.unreadable
        # By key, with a log's entries in its place.
        self.parts = {part.key: part for file in self.sources.values() for part in file.entries or [file]}
        self.features = assemble(self._inventory.features, list(self.sources.values()), self.unreadable)
        for feature in self.features:
            if feature.track:
                self.approvals.demote_unrecorded(feature)
        self._features = {feature.path: feature for feature in self.features}
        self.adrs = Adrs(self.sources.values(), self.links)

    def _close(self) -> None:
        with suppress(AttributeError, sqlite3.Error):
            self._database.close()

    __del__ = _close

    def _open(self, rehash: bool = False, progress: bool = False) -> None:
        """Use the cache; if it is broken, make it anew; if it cannot be written, work in memory."""
        for attempt in ("empty",) if self._records_only else ("as it is", "anew", "in memory"):
            try:
                if attempt == "anew":
                    cache.discard(self.project)
                self._database = cache.connect(self.project, attempt)
                look_into = partial(are_records, self._database, self.project)
                self._taken = self._inventory = self._taken or take_inventory(self.project, look_into)
                if self._records_only:
                    self._inventory.sources = _records_among(self._inventory.sources)
                refresh(self._database, self.project, self._inventory, rehash=rehash, progress=progress)
                files = self._database.execute("SELECT path, error, fields FROM files")
                self._files = {path: (error, json.loads(fields)) for path, error, fields in files}
                return
            except _DAMAGE:
                self._close()
                if attempt in ("in memory", "empty"):
                    raise

    def _query(self, sql: str, arguments: Iterable[object], convert: Callable[[Any], T]) -> list[T]:
        arguments = tuple(arguments)
        try:
            return list(map(convert, self._database.execute(sql, arguments)))
        except _DAMAGE:
            self._database.close()
            cache.discard(self.project)
            self._open()
            return list(map(convert, self._database.execute(sql, arguments)))

    def _statements(self, condition: str, *arguments: object) -> list[Passage]:
        sql = f"SELECT * FROM passages WHERE {rows.IS_STATEMENT} AND {condition} ORDER BY path, line, rowid"
        return [
            found for found in self._query(sql, arguments, rows.passage_from) if found.path in self.sources
        ]

    @property
    def warnings(self) -> list[str]:
        """About each source that could not be read, or may be misread."""
        guessed = (path for path, source in self.sources.items() if not source.is_unicode)
        warning = "is not Unicode, so its letters may be misread. Save it as UTF-8."
        return [*self.unreadable.values(), *(f"{path} {warning}" for path in guessed)]

    def feature_at(self, path: str) -> Feature | None:
        """The feature whose folder is, or holds, this path; or that has this file, and no folder."""
        if path in self.sources and self.sources[path].feature:
            path = self.sources[path].feature
        while path and path not in self._features:
            path = path.rpartition("/")[0]
        return self._features.get(path)

    def source_of(self, located: Located) -> Source:
        """Its file; or, in a log, its entry."""
        return self.sources[located.path].part_at(located.line)

    def statements_of(self, source: Source, types: Iterable[str] | None = None) -> list[Passage]:
        if not source.is_entry:
            return self.statements([source.path], types)
        found = self._statements(
            "path = ? AND line BETWEEN ? AND ?", source.path, source.first_line, source.last_line
        )
        wanted = None if types is None else set(types)
        return [each for each in found if wanted is None or each.type in wanted]

    def statements(
        self, paths: Iterable[str] | None = None, types: Iterable[str] | None = None
    ) -> list[Passage]:
        """In order of path and line."""
        # The plus keeps SQLite on the index of paths, which is the narrower.
        filters = {"path": paths, "type" if paths is None else "+type": types}
        given = {column: json.dumps(list(values)) for column, values in filters.items() if values is not None}
        return self._statements(
            " AND ".join(f"{column} {_AMONG}" for column in given) or "1", *given.values()
        )

    def passages(self, path: str) -> list[Passage]:
        """All of one file, typed or not, in order of line."""
        return self._query("SELECT * FROM passages WHERE path = ? ORDER BY rowid", [path], rows.passage_from)

    def statement(self, statement_id: str) -> Passage | None:
        return next(iter(self._statements("id = ?", statement_id)), None)

    def tasks(self, paths: Iterable[str]) -> list[Task]:
        """As each of these files writes them, in order of path and line."""
        sql = (
            "SELECT passages.*, details FROM tasks CROSS JOIN passages USING (path, id) "
            f"WHERE tasks.path {_AMONG} ORDER BY tasks.path, line, tasks.rowid"
        )
        return self._query(sql, [json.dumps(list(paths))], rows.task_from)

    def links(self, source: Source, relation: Relation) -> list[Link]:
        """What a source points to in one way, in the order written."""
        if relation not in self._links:
            by_path: dict[str, list[Link]] = defaultdict(list)
            self._links[relation] = by_path
            sql = "SELECT * FROM links WHERE relation = ? ORDER BY rowid"
            for link in self._query(sql, [relation], Link._make):
                by_path[link.path].append(link)
        links = self._links[relation].get(source.path, [])
        return [link for link in links if source.holds(link.line)] if source.is_entry else links

    def stems(self, query: str) -> list[str]:
        """A query's words, stemmed for each language that the project is written in."""
        return query_terms(query, self.languages)

    def matching(
        self, stems: Iterable[str], limit: int, types: Iterable[str] | None = None
    ) -> list[tuple[Passage, float]]:
        """Statements that hold any of the stems, best first by BM25."""
        query = " OR ".join('"' + stem.replace('"', "") + '"' for stem in sorted(set(stems)))
        if not query:
            return []
        typed = () if types is None else (json.dumps(list(types)),)
        of_type = f"AND type {_AMONG}" if typed else ""
        sql = (
            "SELECT passages.*, round(-bm25(search), 6) AS score FROM search CROSS JOIN passages "
            f"ON passages.rowid = search.rowid WHERE search MATCH ? {of_type} "
            "ORDER BY score DESC, path, line, id LIMIT ?"
        )
        found = self._query(sql, (query, *typed, limit), lambda row: (rows.passage_from(row[:-1]), row[-1]))
        return [(statement, score) for statement, score in found if statement.path in self.sources]

    def frequency(self, stems: Iterable[str]) -> dict[str, int]:
        """How many statements hold each stem."""
        stems = list(stems)
        if new := dict.fromkeys((stem for stem in stems if stem not in self._frequency), 0):
            sql = f"SELECT term, doc FROM vocabulary WHERE term {_AMONG}"
            self._frequency |= new | dict(
                self._query(sql, [json.dumps(list(new))], lambda row: (row[0], row[1]))
            )
        return {stem: self._frequency[stem] for stem in stems}

    def naming(self, *paths: str, exactly: Iterable[str] = ()) -> list[Passage]:
        """Statements that name one of these paths, a folder above it, a glob over it or a file below it."""
        split = [path.strip("/").split("/") for path in paths]
        targets = {"/".join(parts[:end]) for parts in split for end in range(1, len(parts) + 1)}
        targets.update(exactly, (glob for glob in self._globs if any(matches(glob, path) for path in paths)))
        # "0" is the character after "/".
        inside = "target > value || '/' AND target < value || '0'"
        below = f"SELECT statement FROM json_each(?) CROSS JOIN links ON relation = 'names' AND {inside}"
        named = f"SELECT statement FROM links WHERE relation = 'names' AND target {_AMONG} UNION {below}"
        folders = ["/".join(parts) for parts in split]
        return self._statements(f"id IN ({named})", json.dumps(sorted(targets)), json.dumps(folders))

    def with_refs(self, refs: Iterable[str]) -> list[Passage]:
        """The statements whose own ID is one of these."""
        return self._statements(f"ref != '' AND ref {_AMONG}", json.dumps(list(refs)))

    def with_ids(self, ids: Iterable[str]) -> list[Passage]:
        return self._statements(f"id {_AMONG}", json.dumps(list(ids)))

    def containing(self, texts: Collection[str], types: Iterable[str]) -> list[Passage]:
        """The statements that hold any of the texts, whatever the case of their ASCII letters."""
        patterns = ["%" + re.sub(r"[%_!]", r"!\g<0>", text) + "%" for text in texts]
        held = " OR ".join(["text LIKE ? ESCAPE '!'"] * len(texts)) or "0"
        return self._statements(f"type {_AMONG} AND ({held})", json.dumps(list(types)), *patterns)

    def said_two_ways(self) -> list[Passage]:
        """The statements with a sentence that is also said with another number, name or negation."""
        twice = "SELECT skeleton FROM claims GROUP BY 1 HAVING min(way) != max(way)"
        return self._statements(f"id IN (SELECT statement FROM claims WHERE skeleton IN ({twice}))")

    def corpus(self, hidden: Iterable[str] = ()) -> Corpus:
        """Every passage, but for those of the `hidden` sources. It remembers what it has read."""
        key = frozenset(hidden)
        if key not in self._corpora:
            self._corpora[key] = Corpus(self._query, key)
        return self._corpora[key]

    def memo(self, name: str, key: str, compute: Callable[[], T]) -> T:
        """`compute()` as JSON would return it, remembered under `name` until `key` changes."""
        sql = "SELECT value FROM memos WHERE name = ? AND key = ?"
        saved: list[T] = self._query(sql, (name, key), lambda row: json.loads(row[0]))
        if saved:
            return saved[0]
        value = json.dumps(compute())
        with suppress(sqlite3.Error):
            self._database.execute("INSERT OR REPLACE INTO memos VALUES (?,?,?)", (name, key, value))
        result: T = json.loads(value)
        return result

    @cached_property
    def approvals(self) -> Approvals:
        return Approvals(self.project)

    @cached_property
    def unread(self) -> list[Unread]:
        """Folders that look like decisions or designs, and were not read as such."""
        return unread_folders(self._inventory.passed_over, self.adrs.all)

    @cached_property
    def languages(self) -> list[str]:
        return sorted({ENGLISH, *(source.language for source in self.sources.values())})

    @cached_property
    def count(self) -> int:
        return self._query(
            f"SELECT count(*) FROM passages WHERE {rows.IS_STATEMENT}", (), lambda row: int(row[0])
        )[0]

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            "".join([each.path + each.kind + each.hash + each.state for each in self.sources.values()])
        )

    @cached_property
    def statements_fingerprint(self) -> str:
        """Of all that `matching` and `frequency` depend on. It outlasts an edit that changes no statement."""
        sql = f"SELECT id, type, terms FROM passages WHERE {rows.IS_STATEMENT} ORDER BY path, line, id"
        return digest("\n".join(self._query(sql, (), " ".join)))

    @cached_property
    def _globs(self) -> list[str]:
        sql = "SELECT DISTINCT target FROM links WHERE relation = 'names' AND instr(target, '*')"
        return self._query(sql, (), lambda row: row[0])


def _records_among(sources: dict[str, Source]) -> dict[str, Source]:
    """Those whose rules are enforced, and the maps that hold the approvals of a feature's own ADRs."""
    records = {path: source for path, source in sources.items() if source.traits.enforced}
    features = {record.feature for record in records.values()}
    maps = {path: each for path, each in sources.items() if each.kind == "map" and each.feature in features}
    return records | maps


def _why_no_record(source: Source, is_doubtful: bool) -> str:
    if source.shape == "template":
        return "a template, not a decision record" if source.kind == "adr" else "a template, not filled in"
    if source.shape == "include":
        return "it only includes another file, which is not read from here"
    if source.shape == "index":
        return "a list of decision records, not one itself"
    if source.shape == "plain" and is_doubtful:
        return "it has no number, status or decision, so it is not a decision record"
    return ""
