"""The project's ADRs as a graph: who cites, replaces and amends whom."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from sdd.core.text import natural_key
from sdd.model.link import Link, Relation
from sdd.model.source import Source


class Adrs:
    def __init__(self, sources: Iterable[Source], links: Callable[[Source, Relation], list[Link]]) -> None:
        self._links = links
        self.all = sorted(
            (source for source in sources if source.kind == "adr"),
            key=lambda adr: (natural_key(self.number(adr.path) or "~"), adr.date, adr.path),
        )
        self._named: dict[str, list[Source]] = defaultdict(list)
        self._successor: dict[str, Source] = {}
        self._amenders: dict[str, list[Source]] = defaultdict(list)
        for adr in self.all:
            self._named[posixpath.basename(adr.path).lower()].append(adr)
            if number := self.number(adr.path):
                self._named[str(int(number))].append(adr)
        self._link()

    @staticmethod
    def number(path: str) -> str:
        """The number in an ADR's file name, as written. A date is not one, nor is the 06 of `06-adr.md`."""
        name = posixpath.basename(path).lower()
        if re.match(r"(?:adr[-_ ]?)?(?:19|20)\d\d[-_.](?:0[1-9]|1[0-2])(?![^\W_])", name):
            return ""
        match = re.match(r"(?:adr[-_ ]?)?(\d{1,5})(?!\d|-\d\d-\d\d|-adrs?\.md)", name)
        return match[1] if match else ""

    def named(self, ref: str) -> list[Source]:
        """Every ADR with this number or file name."""
        return self._named.get(ref.rpartition("/")[2].lower(), [])

    def resolve(self, ref: str, near_path: str) -> list[Source]:
        """The ADR that a reference means: the nearest to the citing file, or several if none is nearer."""
        named = self.named(ref)
        if len(named) < 2:
            return named
        linked = posixpath.normpath(posixpath.join(posixpath.dirname(near_path), ref))
        if exact := [adr for adr in named if adr.path in (linked, ref)]:
            return exact
        here = posixpath.dirname(near_path)

        def nearness(adr: Source) -> tuple[bool, int]:
            foreign = bool(adr.feature) and not near_path.startswith(f"{adr.feature}/")
            return not foreign, len(posixpath.commonpath([here, posixpath.dirname(adr.path)]))

        best = max(map(nearness, named))
        return [adr for adr in named if nearness(adr) == best]

    def cited_by(self, source: Source) -> dict[str, int]:
        cited: Counter[str] = Counter()
        for link in self._links(source, "cites"):
            for adr in self.resolve(link.target, source.path):
                cited[adr.path] += link.times
        cited.pop(source.path, None)
        return cited

    def successor(self, path: str) -> Source | None:
        """The ADR that stands in this one's place today, at the end of any chain."""
        seen, last = {path}, None
        while (following := self._successor.get(path)) and following.path not in seen:
            last, path = following, following.path
            seen.add(path)
        return last

    def replaces(self, path: str) -> list[Source]:
        return [adr for adr in self.all if (new := self._successor.get(adr.path)) and new.path == path]

    def amenders(self, path: str) -> list[Source]:
        return self._amenders.get(path, [])

    def _link(self) -> None:
        """Either side may declare a relation. A record that is only proposed retires nothing."""
        partly = [(old, new) for old, new in self._pairs("amends", "amended_by") if _in_force(new)]
        for old, new in self._pairs("supersedes", "superseded_by"):
            if old.state != "superseded" and any(a is old and b is new for a, b in partly):
                continue
            if old.state == "superseded" or _in_force(new):
                self._successor[old.path] = new
        for old, new in partly:
            if old.state == "superseded":
                self._successor.setdefault(old.path, new)
            elif new not in self._amenders[old.path]:
                self._amenders[old.path].append(new)
        for adr in self.all:
            if adr.path in self._successor and adr.state != "superseded":
                adr.state, adr.state_from = "superseded", "successor"

    def _pairs(self, active: Relation, passive: Relation) -> Iterable[tuple[Source, Source]]:
        for adr in self.all:
            for relation in (active, passive):
                for link in self._links(adr, relation):
                    others = [other for other in self.resolve(link.target, adr.path) if other is not adr]
                    if len(others) != 1:
                        continue
                    old, new = (others[0], adr) if relation == active else (adr, others[0])
                    # "Amendment (ADR-12):" in record 7 names the amender, though it reads as its object.
                    swapped = relation == "amends" and self._is_later(old, new)
                    yield (new, old) if swapped else (old, new)

    def _is_later(self, adr: Source, other: Source) -> bool:
        same_series = posixpath.dirname(adr.path) == posixpath.dirname(other.path)
        return same_series and natural_key(self.number(adr.path)) > natural_key(self.number(other.path))


def _in_force(adr: Source) -> bool:
    return adr.state in ("approved", "superseded")
