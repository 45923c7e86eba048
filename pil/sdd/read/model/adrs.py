"""The project's decision records as a graph: who cites, replaces and amends whom.

A record is a file, or an entry of a log. Both go by `Source.key`.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from sdd.core.text import natural_key
from sdd.read.model.link import Link, Relation
from sdd.read.model.record_names import ADR, MAIN_FILES, own_name, record_name, series_folder
from sdd.read.model.source import Source

_ID = re.compile(r"(?:([A-Za-z](?:[A-Za-z_-]{0,60}[A-Za-z])?)[-_ #]{0,2})?0*(\d{1,5})")
# Where fewer of a series say that they are accepted or proposed, a status only marks the exceptions.
USUALLY_STATED = 0.25


class Adrs:
    def __init__(self, sources: Iterable[Source], links: Callable[[Source, Relation], list[Link]]) -> None:
        self._links = links
        sources = list(sources)
        self._origin_of = {source.path: source.origin for source in sources if source.origin}
        self._origins = {origin.lower(): origin for origin in self._origin_of.values()}
        records = [record for file in sources if file.kind == "adr" for record in file.entries or [file]]
        self.all = sorted(
            records, key=lambda adr: (natural_key(adr.number or "~"), adr.date, adr.path, adr.first_line or 0)
        )
        self._by_key = {adr.key: adr for adr in self.all}
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._by_number: dict[int, list[Source]] = defaultdict(list)
        self._replacers: dict[str, dict[str, Source]] = {}
        self._amenders: dict[str, list[Source]] = defaultdict(list)
        for adr in self.all:
            if not adr.is_entry:
                for name in {posixpath.basename(adr.path).lower(), own_name(adr.path).lower()}:
                    self._by_name[name].append(adr)
            if adr.number:
                self._by_number[int(adr.number)].append(adr)
        self._with_adrs = {adr.origin for adr in self.all if adr.prefix == ADR and adr.number}
        self._admit_unstated()
        self._link()

    @staticmethod
    def number(path: str) -> str:
        """The number in a record's file name, as written."""
        return record_name(path).number

    def at(self, key: str) -> Source:
        return self._by_key[key]

    def named(self, ref: str, origin: str = "") -> list[Source]:
        """Every record with this file name, number, or ID such as `DEC-3` or `org:ADR-7`.

        Without a shared source's name before it, it is one of `origin`'s, which by default is the project.
        """
        qualifier, _, rest = ref.partition(":")
        if rest and qualifier.lower() in self._origins:
            origin, ref = self._origins[qualifier.lower()], rest
        elif _ID.fullmatch(rest):  # as in "see:ADR-7"
            ref = rest
        match = _ID.fullmatch(ref)
        if not match:
            return self._with_name(ref, origin)
        numbered = [adr for adr in self._by_number.get(int(match[2]), []) if adr.origin == origin]
        prefix = (match[1] or ADR).upper()
        if prefix == ADR and origin not in self._with_adrs:  # then its records are what it means by ADRs
            return numbered
        found = [adr for adr in numbered if adr.prefix == prefix]
        found = found or [adr for adr in numbered if prefix == ADR and not adr.prefix]
        return found or self._with_name(ref, origin)

    def _with_name(self, ref: str, origin: str) -> list[Source]:
        """A path reaches a shared copy from anywhere."""
        *folders, name = ref.lower().split("/")
        if name.rpartition(".")[0] in MAIN_FILES and folders:
            name = folders[-1]
        return [
            adr
            for adr in self._by_name.get(name, [])
            if adr.origin == origin or adr.origin.lower() in folders
        ]

    def resolve(self, ref: str, near_path: str) -> list[Source]:
        """The ADR that a reference means: the nearest to the citing file, or several if none is nearer."""
        origin = self._origin_of.get(near_path, "")
        named = self.named(ref, origin)
        if ref.isdecimal():  # within a series without a prefix, a number means one of its own
            beside = series_folder(near_path)
            numbered = self._by_number.get(int(ref), [])
            named = [adr for adr in numbered if not adr.prefix and adr.series == beside] or named
        if len(named) < 2:
            return named
        here = posixpath.dirname(near_path)
        linked = posixpath.normpath(posixpath.join(here, ref))
        if exact := [adr for adr in named if adr.path in (linked, ref)]:
            return exact

        def nearness(adr: Source) -> tuple[bool, int, bool]:
            foreign = bool(adr.feature) and not near_path.startswith(f"{adr.feature}/")
            shared_folders = posixpath.commonpath([here, posixpath.dirname(adr.path)])
            return not foreign, len(shared_folders), adr.is_entry and adr.path == near_path

        best = max(map(nearness, named))
        return [adr for adr in named if nearness(adr) == best]

    def cited_by(self, source: Source) -> dict[str, int]:
        """How often it cites each record."""
        cited: Counter[str] = Counter()
        for link in self._links(source, "cites") if self.all else ():
            for adr in self.resolve(link.target, source.path):
                cited[adr.key] += link.times
        cited.pop(source.key, None)
        return cited

    def successor(self, key: str) -> Source | None:
        """The ADR that stands in this one's place today, at the end of any chain."""
        seen, last = {key}, None
        while following := [new for new in self.replaced_by(key) if new.key not in seen]:
            last = following[-1]
            key = last.key
            seen.add(key)
        return last

    def replaced_by(self, key: str) -> list[Source]:
        """Its direct successors: several, where a record was split. The chain follows the last."""
        return list(self._replacers.get(key, {}).values())

    def replaces(self, key: str) -> list[Source]:
        return [adr for adr in self.all if key in self._replacers.get(adr.key, ())]

    def amenders(self, key: str) -> list[Source]:
        return self._amenders.get(key, [])

    def _admit_unstated(self) -> None:
        """In a series that does not give statuses, a record without one is in force."""
        by_series = defaultdict(list)
        for adr in self.all:
            by_series[adr.series].append(adr)
        for series in by_series.values():
            stated = [adr for adr in series if adr.declared in ("approved", "draft")]
            if len(stated) < USUALLY_STATED * len(series):
                for adr in series:
                    if adr.declared is None:
                        adr.state = "unstated"

    def _link(self) -> None:
        """Either side may declare a relation. A record that is only proposed retires nothing."""
        partly = [(old, new) for old, new in self._pairs("amends", "amended_by") if _took_effect(new)]
        departures = [(old, new) for old, new in self._pairs("departs") if old.origin and not new.origin]
        for old, new in [*self._pairs("supersedes", "superseded_by"), *departures]:
            if old.state != "superseded" and any(a is old and b is new for a, b in partly):
                continue
            if old.state == "superseded" or _took_effect(new):
                self._replacers.setdefault(old.key, {})[new.key] = new
        for old, new in partly:
            if old.state == "superseded":
                self._replacers.setdefault(old.key, {new.key: new})
            elif new not in self._amenders[old.key]:
                self._amenders[old.key].append(new)
        for key in self._replacers:
            if (adr := self._by_key[key]).state != "superseded":
                adr.state, adr.state_from = "superseded", "successor"

    def _pairs(self, active: Relation, *passive: Relation) -> Iterable[tuple[Source, Source]]:
        for adr in self.all:
            for relation in (active, *passive):
                for link in self._links(adr, relation):
                    others = [other for other in self.resolve(link.target, adr.path) if other is not adr]
                    if len(others) != 1:
                        continue
                    old, new = (others[0], adr) if relation == active else (adr, others[0])
                    # A shared source has no say over the project's own.
                    if new.origin not in ("", old.origin):
                        continue
                    # "Amendment (ADR-12):" in record 7 names the amender, though it reads as its object.
                    swapped = relation == "amends" and _is_later(old, new)
                    yield (new, old) if swapped else (old, new)


def _is_later(adr: Source, other: Source) -> bool:
    return adr.series == other.series and natural_key(adr.number) > natural_key(other.number)


def _took_effect(adr: Source) -> bool:
    return adr.is_in_force or adr.state == "superseded"
