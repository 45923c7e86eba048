"""The index: today's sources, features and passages, and the queries that everything above asks of them."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property, partial
from operator import itemgetter
from typing import Protocol

from sdd.core.errors import SddError
from sdd.core.files import change_stamp
from sdd.core.globs import matches
from sdd.core.knowledge.words import ENGLISH
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.approvals import Approvals
from sdd.index.cache.corpus import Corpus
from sdd.index.cache.database import Database
from sdd.index.cache.refresh import refresh
from sdd.index.cache.rows import AMONG, dump, fill_source, passage_from, task_from
from sdd.read.model.adrs import Adrs
from sdd.read.model.feature import Feature
from sdd.read.model.passage import Link, Passage, Relation, Task
from sdd.read.model.source import Source
from sdd.read.project.features import assemble
from sdd.read.project.inventory import Inventory, take_inventory
from sdd.read.records.series import Unread, unread_folders
from sdd.read.text.terms import query_terms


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
        self._links: dict[Relation, dict[str, list[Link]]] = {}
        self._corpora: dict[frozenset[str], Corpus] = {}

        def fill(database: Database) -> Inventory:
            are_records = partial(_are_records, database, project)
            inventory = take_inventory(project, are_records, None if rehash else database)
            if records_only:
                inventory.sources = _records_among(inventory.sources)
            refresh(database.connection, project, inventory, rehash=rehash, progress=progress)
            return inventory

        self._database = Database(project, fill, is_saved=not records_only)
        self._inventory = self._database.inventory
        self.memo, self.saved_memo = self._database.memo, self._database.saved
        self.memory_roots = self._inventory.memory_roots
        self.adr_dirs = self._inventory.adr_dirs
        self.nested = self._inventory.nested
        self.sources, self.skipped, self.unreadable = _sources(self._database, self._inventory)
        # By key, with a log's entries in its place.
        self.parts = {part.key: part for file in self.sources.values() for part in file.entries or [file]}
        self.features = assemble(self._inventory.features, list(self.sources.values()), self.unreadable)
        for feature in self.features:
            if feature.track:
                self.approvals.demote_unrecorded(feature)
        self._features = {feature.path: feature for feature in self.features}
        self.adrs = Adrs(self.sources.values(), self.links)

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

    def passages(self, path: str) -> list[Passage]:
        """All of one file, typed or not, in order of line."""
        return self._passages("path = ?", path)

    def statements(
        self, paths: Iterable[str] | None = None, types: Iterable[str] | None = None
    ) -> list[Passage]:
        """The typed passages, in order of path and line."""
        # The plus keeps SQLite on the index of paths, which is the narrower.
        filters = {"path": paths, "type" if paths is None else "+type": types}
        given = {f"{name} {AMONG}": dump(list(each)) for name, each in filters.items() if each is not None}
        return self._statements(" AND ".join(given) or "1", *given.values())

    def statements_of(self, source: Source, types: Collection[str] | None = None) -> list[Passage]:
        lines = source.first_line, source.last_line or source.lines + 1
        found = self._statements("path = ? AND line BETWEEN ? AND ?", source.path, *lines)
        return [each for each in found if types is None or each.type in types]

    def statement(self, statement_id: str) -> Passage | None:
        return next(iter(self.with_ids([statement_id])), None)

    def passage(self, passage_id: str) -> Passage | None:
        """Typed or not."""
        return next(iter(self._passages("id = ?", passage_id)), None)

    def with_ids(self, ids: Iterable[str]) -> list[Passage]:
        return self._statements(f"id {AMONG}", dump(list(ids)))

    def with_refs(self, refs: Iterable[str]) -> list[Passage]:
        """The passages that have one of these IDs, such as FR-003, or stand under it."""
        return self._passages(f"part != '' AND part {AMONG}", dump(list(refs)))

    def naming(self, path: str, exactly: Iterable[str] = ()) -> list[Passage]:
        """Statements that name a path, a folder above it, a glob over it, a file below it, or `exactly`."""
        parts = path.split("/")
        targets = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
        # Only a glob whose fixed start the path shares can match it.
        start = "substr(target, 1, instr(target, '*') - 1)"
        sql = (
            f"SELECT target FROM links WHERE relation = 'names' AND instr(target, '*') AND instr(?, {start})"
        )
        globs = set(self._database.ask(sql, [path], itemgetter(0)))
        targets += [*exactly, *(glob for glob in globs if matches(glob, path))]
        naming = "SELECT statement FROM links WHERE relation = 'names' AND target"
        ids = f"{naming} {AMONG} UNION {naming} BETWEEN ? AND ?"
        # "0" is the character after "/".
        return self._statements(f"id IN ({ids})", dump(targets), f"{path}/", f"{path}0")

    def said_two_ways(self) -> list[Passage]:
        """The statements with a sentence that is also said with another number, name or negation."""
        twice = "SELECT skeleton FROM claims GROUP BY 1 HAVING min(way) != max(way)"
        return self._statements(f"id IN (SELECT statement FROM claims WHERE skeleton IN ({twice}))")

    def _statements(self, condition: str, *arguments: object) -> list[Passage]:
        return self._passages(f"is_statement AND {condition}", *arguments)

    def _passages(self, condition: str, *arguments: object) -> list[Passage]:
        sql = f"SELECT fields FROM passages WHERE {condition} ORDER BY path, line, rowid"
        found = self._database.ask(sql, arguments, passage_from)
        return [each for each in found if each.path in self.sources]

    def tasks(self, paths: Iterable[str]) -> list[Task]:
        """As each of these files writes them, in order of path and line."""
        sql = (
            "SELECT fields, details FROM tasks CROSS JOIN passages USING (path, id) "
            f"WHERE tasks.path {AMONG} ORDER BY tasks.path, line, tasks.rowid"
        )
        return self._database.ask(sql, [dump(list(paths))], task_from)

    def links(self, source: Source, relation: Relation) -> list[Link]:
        """What a source points to in one way, in the order written."""
        if relation not in self._links:
            self._links[relation] = defaultdict(list)
            sql = "SELECT * FROM links WHERE relation = ? ORDER BY +rowid"
            for link in self._database.ask(sql, [relation], Link._make):
                self._links[relation][link.path].append(link)
        links = self._links[relation].get(source.path, [])
        return [link for link in links if source.holds(link.line)] if source.is_entry else links

    def stems(self, query: str) -> list[str]:
        """A query's words, stemmed for each language that the project is written in."""
        return query_terms(query, self.languages)

    def corpus(self, hidden: Iterable[str] = ()) -> Corpus:
        """The inverted index, without the `hidden` sources. It remembers what it has read."""
        key = frozenset(hidden)
        if key not in self._corpora:
            self._corpora[key] = Corpus(self._database, key)
        return self._corpora[key]

    @property
    def warnings(self) -> list[str]:
        """About each source that could not be read, or may be misread."""
        guessed = (path for path, source in self.sources.items() if not source.is_unicode)
        warning = "is not Unicode, so its letters may be misread. Save it as UTF-8."
        return [*self.unreadable.values(), *(f"{path} {warning}" for path in guessed)]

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
    def fingerprint(self) -> str:
        """Changes with any source's text or state."""
        states = [each.path + each.kind + each.hash + each.state for each in self.sources.values()]
        return digest("".join(states))


def _sources(
    database: Database, inventory: Inventory
) -> tuple[dict[str, Source], dict[str, str], dict[str, str]]:
    """By path: the sources, the reason for each file that is skipped, and for those that are unreadable."""
    # One JSON text for all files is decoded in half the time.
    row = "json_quote(path) || ':[' || json_quote(error) || ',' || fields || ']'"
    sql = f"SELECT '{{' || coalesce(group_concat({row}), '') || '}}' FROM files"
    [files] = database.ask(sql, (), lambda row: json.loads(row[0]))
    sources, skipped, unreadable = {}, dict(inventory.skipped), dict(inventory.unreadable)
    for path, source in sorted(inventory.sources.items()):
        # A row is missing only if another process saw the file deleted a moment ago.
        error, fields = files.get(path) or (f"{path} was deleted while it was being read", {})
        fill_source(source, fields)
        if error and not source.traits.ordinary:
            unreadable[path] = error
        elif reason := error or _why_no_record(source, path in inventory.doubtful):
            skipped[path] = reason
        else:
            sources[path] = source
    return sources, skipped | unreadable, unreadable


def _are_records(database: Database, project: Project, folder: str, samples: list[str]) -> bool:
    """Whether most of these documents of a series read like decision records."""

    def look() -> bool:
        from sdd.read.records.shape import sampled_shape

        shapes = []
        for path in samples:
            with suppress(SddError):  # it is named if the others make it a record
                shapes.append(sampled_shape(path, project.read(path)))
        return shapes.count("record") > shapes.count("plain")

    stamps = []
    for path in samples:
        with suppress(OSError):
            stamps.append((path, change_stamp(os.stat(project.root / path))))
    return database.memo(f"series {folder}", repr(stamps), look)


def _records_among(sources: dict[str, Source]) -> dict[str, Source]:
    """Those whose rules are enforced, and the maps that hold the approvals of a feature's own ADRs."""
    records = {path: source for path, source in sources.items() if source.traits.enforced}
    features = {record.feature for record in records.values()}
    maps = {path: each for path, each in sources.items() if each.kind == "map" and each.feature in features}
    return records | maps


def _why_no_record(source: Source, is_doubtful: bool) -> str:
    if source.shape == "template":
        return "a template, not a decision record" if source.traits.is_record else "a template, not filled in"
    if source.shape == "include":
        return "it only includes another file, which is not read from here"
    if source.shape == "index":
        return "a list of decision records, not one itself"
    if source.shape == "plain" and is_doubtful:
        return "it has no number, status or decision, so it is not a decision record"
    return ""
