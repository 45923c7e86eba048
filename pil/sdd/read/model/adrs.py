"""The project's decision records as a graph: who cites, replaces and amends whom.

A record is a file, or an entry of a log. Both go by `Source.key`.
"""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import product

from sdd.core.text import natural_key
from sdd.read.model.passage import Link, Relation
from sdd.read.model.record_names import ADR, own_name, series_folder
from sdd.read.model.source import Source

_ID = re.compile(r"(?:([A-Za-z](?:[A-Za-z_-]{0,60}[A-Za-z])?)[-_ #]{0,2})?0*(\d{1,5})")
Pair = tuple[Source, Source]  # an older record, and the one that changes it


class Adrs:
    """Making it sets the state of each record that another has replaced."""

    def __init__(self, sources: Iterable[Source], links: Callable[[Source, Relation], list[Link]]) -> None:
        self._links = links
        self._origin_of: dict[str, str] = {}
        self.all: list[Source] = []
        for source in sources:
            self._origin_of[source.path] = source.origin
            if source.traits.is_record:
                self.all += source.entries or [source]
        self.all.sort(key=lambda adr: (natural_key(adr.number or "~"), adr.date, adr.path, adr.first_line))
        self._origins = {origin.lower(): origin for origin in self._origin_of.values()}
        self._by_key = {adr.key: adr for adr in self.all}
        self._by_name: dict[str, list[Source]] = defaultdict(list)
        self._by_number: dict[int, list[Source]] = defaultdict(list)
        self._with_adrs = {adr.origin for adr in self.all if adr.number and adr.prefix == ADR}
        for adr in self.all:
            if not adr.is_entry:
                self._by_name[own_name(adr.path).lower()].append(adr)
            self._by_number[int(adr.number or -1)].append(adr)
        self._replacers: dict[str, list[Source]] = defaultdict(list)
        self._replaced: dict[str, list[Source]] = defaultdict(list)
        self._amenders: dict[str, list[Source]] = defaultdict(list)
        self._link()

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
        return self._with_id(ref, origin) or self._with_name(ref, origin)

    def resolve(self, ref: str, near_path: str) -> list[Source]:
        """The record that a reference means: the nearest to the citing file, or several if none is nearer."""
        named = self.named(ref, self._origin_of.get(near_path, ""))
        if ref.isdecimal():  # within a series without a prefix, a number means one of its own
            series = ("", series_folder(near_path))
            named = [adr for adr in self._by_number[int(ref)] if (adr.prefix, adr.series) == series] or named
        if len(named) < 2:
            return named
        nearness = {adr: _nearness(adr, ref, near_path) for adr in named}
        best = max(nearness.values())
        return [adr for adr in named if nearness[adr] == best]

    def cited_by(self, source: Source) -> dict[str, int]:
        """How often a source cites each record."""
        cited: Counter[str] = Counter()
        for link in self._links(source, "cites") if self.all else ():
            for adr in self.resolve(link.target, source.path):
                cited[adr.key] += link.times
        cited.pop(source.key, None)
        return cited

    def successor(self, key: str) -> Source | None:
        """The record that stands in this one's place today, at the end of any chain."""
        seen, last = {key}, None
        while following := [new for new in self.replaced_by(key) if new.key not in seen]:
            last = following[-1]
            key = last.key
            seen.add(key)
        return last

    def replaced_by(self, key: str) -> list[Source]:
        """A record's direct successors: several, where it was split."""
        return self._replacers.get(key, [])

    def replaces(self, key: str) -> list[Source]:
        return self._replaced.get(key, [])

    def amenders(self, key: str) -> list[Source]:
        """The records that change a part of this one, which stays in force."""
        return self._amenders.get(key, [])

    def _with_id(self, ref: str, origin: str) -> list[Source]:
        match = _ID.fullmatch(ref)
        if not match:
            return []
        numbered = [adr for adr in self._by_number[int(match[2])] if adr.origin == origin]
        prefix = (match[1] or ADR).upper()
        if prefix == ADR and origin not in self._with_adrs:  # then its records are what it means by ADRs
            return numbered
        found = [adr for adr in numbered if adr.prefix == prefix]
        return found or [adr for adr in numbered if prefix == ADR and not adr.prefix]

    def _with_name(self, ref: str, origin: str) -> list[Source]:
        """A path reaches a shared copy from anywhere."""
        *folders, name = ref.lower().split("/")
        found = self._by_name.get(name) or self._by_name.get(own_name(ref).lower(), [])
        return [adr for adr in found if adr.origin == origin or adr.origin.lower() in folders]

    def _link(self) -> None:
        """Either side may declare a relation. A record that is only proposed changes nothing."""
        in_part = self._pairs("amends", "amended_by", "departs_in_part")
        for old, new in self._pairs("supersedes", "superseded_by", "departs"):
            if old.state == "superseded" or (_took_effect(new) and (old, new) not in in_part):
                self._replace(old, new)
        for old, new in in_part:
            if _took_effect(new) and old.state != "superseded":
                self._amenders[old.key].append(new)
            elif _took_effect(new) and old.key not in self._replacers:
                self._replace(old, new)
        for old in map(self.at, self._replacers):
            if old.state != "superseded":
                old.state, old.state_from = "superseded", "successor"

    def _replace(self, old: Source, new: Source) -> None:
        self._replacers[old.key].append(new)
        self._replaced[new.key].append(old)

    def _pairs(self, *relations: Relation) -> dict[Pair, None]:
        """The pairs that are so related, in order and without repeats."""
        pairs: list[Pair] = []
        for adr, relation in product(self.all, relations):
            for link in self._links(adr, relation):
                others = [other for other in self.resolve(link.target, adr.path) if other is not adr]
                if len(others) == 1:
                    pairs += _pair(adr, relation, others[0])
        return dict.fromkeys(pairs)


def _nearness(adr: Source, ref: str, near_path: str) -> tuple[bool, bool, int, bool]:
    """Greater for a record that is linked to, then of no other feature, then in a nearer folder or file."""
    here = posixpath.dirname(near_path)
    is_linked = adr.path in (ref, posixpath.normpath(posixpath.join(here, ref)))
    is_in_reach = not adr.feature or near_path.startswith(f"{adr.feature}/")
    shared_folders = posixpath.commonpath([here, posixpath.dirname(adr.path)])
    return is_linked, is_in_reach, len(shared_folders), adr.is_entry and adr.path == near_path


def _pair(adr: Source, relation: Relation, other: Source) -> list[Pair]:
    """The older record and the newer; nothing if the newer has no say over the older."""
    # "Amendment (ADR-12):" in record 7 names the amender, though it reads as its object.
    is_later = other.series == adr.series and natural_key(other.number) > natural_key(adr.number)
    is_changed = relation.endswith("_by") or (relation == "amends" and is_later)
    old, new = (adr, other) if is_changed else (other, adr)
    if relation.startswith("departs") and not old.origin:  # only a shared record can be departed from
        return []
    return [(old, new)] if new.origin in ("", old.origin) else []


def _took_effect(adr: Source) -> bool:
    return adr.is_in_force or adr.state == "superseded"
