"""Asking the inverted index: how rare a stem is, which sources hold it, and their passages."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sdd.index.cache.database import Database
from sdd.index.cache.rows import AMONG, dump, passage_from
from sdd.read.model.passage import Passage

# BM25's two constants, for whole sources.
SATURATION, LENGTH = 3.0, 0.9


def rarity(holders: int, total: int) -> float:
    """How much a stem tells, when `holders` of `total` texts hold it. Always above zero."""
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


class Text(NamedTuple):
    title: set[str]  # its stems
    passages: list[Passage]


class Corpus:
    """The project's sources by their keys, as if the `hidden` ones did not exist."""

    def __init__(self, database: Database, hidden: Iterable[str] = ()) -> None:
        self._ask = database.ask
        self.hidden = frozenset(hidden)
        self._in_hidden = Counter(stem for counts in self.counts(self.hidden) for stem in counts)
        self._texts: dict[str, Text] = {}
        sql = f"SELECT count(*), coalesce(avg(size), 1) FROM texts WHERE key NOT {AMONG}"
        self.size, self._average = self._ask(sql, [dump(list(self.hidden))], tuple)[0]

    def counts(self, keys: Iterable[str]) -> list[dict[str, int]]:
        """For each of these sources, how many of its passages hold each stem."""
        sql = f"SELECT counts FROM texts JOIN stems ON text = id WHERE key {AMONG}"
        return self._ask(sql, [dump(list(keys))], lambda row: json.loads(row[0]))

    def rarities(self, stems: Iterable[str], unwritten: int = 0) -> dict[str, float]:
        """Of those stems that any source holds, as if there were `unwritten` more sources that hold none."""
        rows = self._ask(f"SELECT stem, texts FROM holders WHERE stem {AMONG}", [dump(list(stems))], tuple)
        held = ((stem, texts - self._in_hidden[stem]) for stem, texts in rows)
        return {stem: rarity(texts, self.size + unwritten) for stem, texts in held if texts > 0}

    def scores(self, weights: dict[str, float], within: list[str] | None = None) -> dict[str, float]:
        """The BM25 of each source that holds any of the stems. A weight includes its stem's rarity."""
        only = "" if within is None else f"AND +text IN (SELECT id FROM texts WHERE texts.key {AMONG})"
        # A LIMIT keeps a subquery apart, so each weight is parsed once and only two columns are sorted.
        held = f"(SELECT key, value FROM json_each(?3) LIMIT -1) CROSS JOIN postings ON stem = key {only}"
        parts = f"SELECT text, value * count / (count + ?1 + ?2 * size) AS part FROM {held} LIMIT -1"
        by_text = f"SELECT text, round(sum(part), 6) AS score FROM ({parts}) GROUP BY text"
        sql = f"SELECT key, score FROM ({by_text}) CROSS JOIN texts ON id = text"
        by_length = SATURATION * LENGTH / (self._average or 1)
        chosen = () if within is None else (dump(within),)
        rows = self._ask(sql, (SATURATION * (1 - LENGTH), by_length, dump(weights), *chosen), tuple)
        return {key: score for key, score in sorted(rows) if score and key not in self.hidden}

    def texts(self, keys: Iterable[str]) -> dict[str, Text]:
        keys = list(keys)
        if new := [key for key in keys if key not in self._texts]:
            sql = f"SELECT key, title, path, first, last FROM texts JOIN stems ON text = id WHERE key {AMONG}"
            within = "SELECT fields FROM passages WHERE path = ? AND line BETWEEN ? AND ? ORDER BY rowid"
            for key, title, *lines in self._ask(sql, [dump(new)], tuple):
                self._texts[key] = Text(set(title.split()), self._ask(within, lines, passage_from))
        return {key: self._texts[key] for key in keys if key in self._texts}
