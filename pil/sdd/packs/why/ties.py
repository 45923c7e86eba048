"""What the documents say that ties a file to them, and the passages that a tie brings."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sdd.core.globs import covering, matches
from sdd.core.knowledge import table
from sdd.core.text import spaced
from sdd.index.authority.scope import scopes_of
from sdd.index.code.citations import code_text
from sdd.index.code.files import Files
from sdd.index.code.rules import rulebook
from sdd.index.index import Index
from sdd.index.search.citations import passages_of
from sdd.index.search.quoting import Quote, quote
from sdd.index.search.ranking import Query, rank, weigh
from sdd.packs.closest import NOT_BINDING
from sdd.read.model.passage import Passage
from sdd.read.model.source import Source

MOST_READ = 60_000  # characters of code that are compared with the documents
# What each tie is worth. A guess is worth up to 1, so it orders equals and never passes a citation.
DECLARES = 2.0  # a scope or a rule for code, times how close its glob is
DOCUMENT = 0.7  # the ADR names the file outside its decision
FEATURE = 0.45  # the feature's documents name the file, or were committed with it
WIDEST = 0.35  # the closeness of a folder such as `src/`
CLOSE = 0.7  # a name that is less close is only that of a folder above the file

QUOTE = 320  # characters; a note on an edit has little room
GUESSES = ("text", "neighbours", "history")
_GOVERNING_TYPES = ("decision", "constraint", "rejected_option", "risk", "finding", "pattern")


class Target:
    """A file or a folder. It need not exist."""

    def __init__(self, files: Files, path: str) -> None:
        self.files, self.index, self.path = files, files.index, path
        self.is_folder = os.path.isdir(files.root / path)

    @cached_property
    def text(self) -> str:
        return code_text(self.files, self.path)

    def holds(self, path: str) -> bool:
        return self.path in (path, ".") or path.startswith(f"{self.path}/")

    def query(self, code: str) -> Query:
        """For some of its code, with the words of its path."""
        parts = posixpath.splitext(self.path)[0].split("/")
        telling = [part for part in parts if part.lower() not in table("code")["common_names"]]
        return weigh(self.index, "", counts=Counter(self.stems(code) + self.stems(" ".join(telling))))

    def stems(self, code: str) -> list[str]:
        """Without keywords and web addresses. A name counts both whole and as its words."""
        keywords = set(table("code")["keywords"].split())
        found = re.findall(r"https?://\S+|(\w+)", code[:MOST_READ])
        names = [name for name in found if name not in keywords]
        split = [spaced(name) for name in names if not name[1:].islower() and not name.isupper()]
        return self.index.stems(" ".join(names + split))


class Tie(NamedTuple):
    owner: str  # a source's key, or a feature's path
    via: str  # a key of `via` in the words of `search`
    strength: float
    line: int = 0  # where the file cites it
    passages: Sequence[Passage] = ()  # if only these are meant, and not all of the owner
    wide: bool = False  # only a folder above the file is named, or a glob


class Governing(NamedTuple):
    """A passage, and why it is shown for a file."""

    statement: Passage
    path: str  # the file that it governs
    tie: Tie
    query: Query  # chooses among the sentences of a long passage

    @property
    def line(self) -> int:
        """Where the file cites it, if it does."""
        return self.tie.line

    def quoted(self, index: Index) -> Quote:
        """A part that the code cites by its ID is quoted at greater length."""
        is_cited_part = self.line and self.tie.passages
        return quote(index, self.statement, self.query, 2 * QUOTE if is_cited_part else QUOTE)


def declared(target: Target) -> list[Tie]:
    """Narrowest first, the rules that are scoped to a file, and the ADRs whose files or checks cover it."""
    index, scopes = target.index, scopes_of(target.index)
    ties = []
    for source in index.parts.values():
        if source.is_retired or source.path == target.path or not source.traits.project_wide:
            continue
        if source.traits.is_record:
            via, globs = "affects", tuple(link.target for link in index.links(source, "affects"))
        else:
            via, globs = "scope", scopes.of(source.path)
        if globs and (glob := covering(globs, target.path)):
            ties.append(Tie(source.key, via, DECLARES * max(closeness_of(glob, target.path), 0.55)))
    for rule in rulebook(index).rules:
        if target.files.governs(rule, target.path):
            closeness = max([WIDEST, *(closeness_of(glob, target.path) for glob in rule.reach.globs)])
            ties.append(Tie(index.source_of(rule).key, "rule", DECLARES * closeness))
    return sorted(ties, key=lambda tie: -tie.strength)


def named(target: Target, earlier_names: Iterable[str] = ()) -> Iterator[Tie]:
    """The statements that name a file or a folder above it, and the ADRs and features that hold them."""
    index = target.index
    others = _short_names(target.path) | dict.fromkeys(earlier_names, 1.0)
    # A name that another file has means that file.
    aliases = {name: others[name] for name in others if not os.path.lexists(index.project.root / name)}
    for statement in index.naming(target.path, exactly=aliases):
        source = index.source_of(statement)
        # A record's statements carry its declared files too, but those are a tie of their own.
        names = set(statement.paths) - {link.target for link in index.links(source, "affects")}
        closeness = max((aliases.get(name) or closeness_of(name, target.path) for name in names), default=0)
        if closeness and not source.is_retired and source.path != target.path:
            yield from _through(statement, source, closeness)
    for adr in index.adrs.all:
        if not adr.is_retired and any(link.target == target.path for link in index.links(adr, "mentions")):
            yield Tie(adr.key, "document", DOCUMENT)


def _through(statement: Passage, source: Source, closeness: float) -> Iterator[Tie]:
    strength = closeness**3  # naming a folder says much less than naming the file
    is_wide = closeness < CLOSE
    # A project's rule may be about all of `src/`; a feature that names so wide a folder only mentions it.
    if binds(statement, source) and (closeness >= 0.5 or not source.feature):
        yield Tie(source.key, "named", strength, passages=[statement], wide=is_wide)
    if source.traits.is_record and closeness > 0.5:
        yield Tie(source.key, "document", DOCUMENT * strength, wide=is_wide)
    elif source.feature and not is_wide:
        yield Tie(source.feature, "feature", FEATURE * closeness)


def _short_names(path: str) -> dict[str, float]:
    """With their closeness. People write `pay/gateway.py`, or `gateway.py`, for `src/pay/gateway.py`."""
    parts = path.split("/")
    names = {"/".join(parts[start:]): 0.9 for start in range(1, len(parts) - 1)}
    if len(parts) > 1 and parts[-1].split(".")[0].lower() not in table("code")["common_names"]:
        names[parts[-1]] = CLOSE
    return names


def closeness_of(name: str, path: str) -> float:
    """1 for the file itself, less for a folder or a glob, and 0 for a name that lies elsewhere."""
    name = name.rstrip("/")
    if name == path:
        return 1.0
    if name.startswith(f"{path}/"):  # the question is about a folder, and this lies in it
        return CLOSE
    if not matches(name, path):
        return 0.0
    depth = name.partition("*")[0].strip("/").count("/") + 1
    return WIDEST if depth == 1 else 0.3 + 0.4 * depth / (path.count("/") + 1)


def binds(passage: Passage, source: Source) -> bool:
    """Whether it says how things must be. In a file of rules or a note, any text does."""
    is_typed = passage.type in _GOVERNING_TYPES or source.kind == "rules" or source.traits.memory_layer
    return is_typed and passage.role not in (*NOT_BINDING, "consequence")


def documents(index: Index, owner: str) -> list[Source]:
    """The source itself, or those documents of a feature that still hold once it is done."""
    if owner in index.parts:
        return [index.parts[owner]]
    feature = index.feature_at(owner)
    sources = [source for source in feature.sources if not source.is_retired] if feature else []
    # The quick track keeps its decisions in its task list.
    is_quick = bool(feature and feature.is_quick)
    return [source for source in sources if source.traits.lasting or (is_quick and source.kind == "tasks")]


def brought(target: Target, query: Query, ties: list[Tie]) -> list[list[Governing]]:
    """For each tie, the passages that it brings, best first. A cited part starts with its first passage."""
    index = target.index
    keys = [source.key for tie in ties for source in documents(index, tie.owner)]
    scores = {hit.place: hit.score for hit in rank(index, query, also=keys, most_sources=0, close={})}
    lists = []
    for tie in ties:
        rest = tie.passages[1:] if tie.passages else _rules_of(index, tie)
        passages = [*tie.passages[:1], *sorted(rest, key=lambda each: -scores.get(each.place, 0))]
        lists.append([Governing(each, target.path, tie, query) for each in passages])
    return lists


def _rules_of(index: Index, tie: Tie) -> list[Passage]:
    """Requirements count only where the code cites their document."""
    found = []
    for source in documents(index, tie.owner):
        held = passages_of(index, source)
        rules = [each for each in held if binds(each, source) or (tie.line and each.type == "requirement")]
        # In some records, no decision can be told from the rest.
        found += held[:1] if source.traits.is_record and not rules else rules
    return found
