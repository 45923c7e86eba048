"""The cache's passages, and the inverted index that says which sources hold a stem."""

import json
import math
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple

from sdd.index.rows import dump, passage_from
from sdd.read.model.passage import Passage

TABLES = {
    "texts": "(id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, size, file, first, last)",
    "stems": "(text INTEGER PRIMARY KEY, title, counts)",
    "postings": "(stem, text, count, size, PRIMARY KEY (stem, text)) WITHOUT ROWID",  # `size` spares a join
    "holders": "(stem PRIMARY KEY, texts) WITHOUT ROWID",
}
# BM25's two constants, for whole sources.
SATURATION, LENGTH = 3.0, 0.9
_AMONG = "IN (SELECT value FROM json_each(?))"

Ask = Callable[[str, Iterable[object], Callable[[Any], Any]], list[Any]]


def rarity(holders: int, total: int) -> float:
    """How much a stem tells, when `holders` of `total` texts hold it. Always above zero."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


class Packed(NamedTuple):
    """What the inverted index needs of one source."""

    size: int
    title: str  # its stems
    counts: str  # JSON: how many of its passages hold each stem
    first: int  # the lines of its first and last passage
    last: int


def packed(passages: list[Passage], title: list[str]) -> Packed:
    held = (set(f"{passage.terms} {passage.around}".split()) for passage in passages)
    counts = Counter(chain(title, chain.from_iterable(held)))
    return Packed(counts.total(), " ".join(title), dump(counts), passages[0].line, passages[-1].line)


def store(database: sqlite3.Connection, file: str, key: str, source: Packed) -> None:
    """It can be found, by its source's key, once `post` has run."""
    row = (key, source.size, file, source.first, source.last)
    text = database.execute(
        "INSERT INTO texts(path, size, file, first, last) VALUES (?,?,?,?,?)", row
    ).lastrowid
    database.execute("INSERT INTO stems VALUES (?,?,?)", (text, source.title, source.counts))


def last_stored(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()[0])


def post(database: sqlite3.Connection, after: int) -> None:
    """Index the sources stored since `after`, all in one go and in order, which is far quicker."""
    stems = "FROM stems, json_each(counts) WHERE text > ?"
    sized = "FROM texts CROSS JOIN stems ON text = texts.id, json_each(counts) WHERE texts.id > ?"
    database.execute(
        f"INSERT INTO postings SELECT key, text, value, size {sized} ORDER BY key, text", (after,)
    )
    database.execute(
        f"INSERT INTO holders SELECT key, count(*) {stems} GROUP BY key "
        "ON CONFLICT(stem) DO UPDATE SET texts = texts + excluded.texts",
        (after,),
    )


def forget(database: sqlite3.Connection, path: str) -> None:
    for (text,) in database.execute("SELECT id FROM texts WHERE file = ?", (path,)).fetchall():
        stems = "stem IN (SELECT key FROM stems, json_each(counts) WHERE text = ?1)"
        database.execute(f"UPDATE holders SET texts = texts - 1 WHERE {stems}", (text,))
        database.execute(f"DELETE FROM postings WHERE text = ?1 AND {stems}", (text,))
        database.execute("DELETE FROM stems WHERE text = ?", (text,))
        database.execute("DELETE FROM texts WHERE id = ?", (text,))


class Text(NamedTuple):
    title: set[str]  # its stems
    passages: list[Passage]


class Corpus:
    """The project's text, as if the `hidden` sources did not exist."""

    def __init__(self, ask: Ask, hidden: Iterable[str] = ()) -> None:
        self._ask = ask
        self.hidden = frozenset(hidden)
        self._in_hidden = Counter(stem for counts in self.counts(self.hidden) for stem in counts)
        self._texts: dict[str, Text] = {}
        sql = f"SELECT count(*), coalesce(avg(size), 1) FROM texts WHERE path NOT {_AMONG}"
        self.size, self._average = ask(sql, [dump(list(self.hidden))], tuple)[0]

    def counts(self, paths: Iterable[str]) -> list[dict[str, int]]:
        """For each of these sources, how many of its passages hold each stem."""
        sql = f"SELECT counts FROM texts JOIN stems ON text = id WHERE path {_AMONG}"
        return self._ask(sql, [dump(list(paths))], lambda row: json.loads(row[0]))

    def rarities(self, stems: Iterable[str], unwritten: int = 0) -> dict[str, float]:
        """Of those stems that any source holds, as if there were `unwritten` more sources that hold none."""
        rows = self._ask(f"SELECT stem, texts FROM holders WHERE stem {_AMONG}", [dump(list(stems))], tuple)
        held = ((stem, texts - self._in_hidden[stem]) for stem, texts in rows)
        return {stem: rarity(texts, self.size + unwritten) for stem, texts in held if texts > 0}

    def scores(self, weights: dict[str, float], within: list[str] | None = None) -> dict[str, float]:
        """The BM25 of each source that holds any of the stems. A weight includes its stem's rarity."""
        only = "" if within is None else f"AND +text IN (SELECT id FROM texts WHERE path {_AMONG})"
        # A LIMIT keeps a subquery apart, so each weight is parsed once and only two columns are sorted.
        held = f"(SELECT key, value FROM json_each(?3) LIMIT -1) CROSS JOIN postings ON stem = key {only}"
        parts = f"SELECT text, value * count / (count + ?1 + ?2 * size) AS part FROM {held} LIMIT -1"
        by_text = f"SELECT text, round(sum(part), 6) AS score FROM ({parts}) GROUP BY text"
        sql = f"SELECT path, score FROM ({by_text}) CROSS JOIN texts ON id = text"
        by_length = SATURATION * LENGTH / (self._average or 1)
        chosen = () if within is None else (dump(within),)
        rows = self._ask(sql, (SATURATION * (1 - LENGTH), by_length, dump(weights), *chosen), tuple)
        return {path: score for path, score in sorted(rows) if score and path not in self.hidden}

    def texts(self, paths: Iterable[str]) -> dict[str, Text]:
        paths = list(paths)
        if new := [path for path in paths if path not in self._texts]:
            chosen = f"texts JOIN stems ON text = id WHERE path {_AMONG}"
            sql = f"SELECT path, title, file, first, last FROM {chosen}"
            within = "SELECT * FROM passages WHERE path = ? AND line BETWEEN ? AND ? ORDER BY rowid"
            for path, title, *lines in self._ask(sql, [dump(new)], tuple):
                self._texts[path] = Text(set(title.split()), self._ask(within, lines, passage_from))
        return {path: self._texts[path] for path in paths if path in self._texts}
