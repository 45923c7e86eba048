"""Where code breaks a rule, and which of those places a change brought."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sdd.index.code.patterns import matching, matching_lines
from sdd.index.index import Index
from sdd.read import source_code
from sdd.read.model.code import CodeRule, Import, Waiver
from sdd.read.model.source import Source


class Breach(NamedTuple):
    rule: CodeRule
    path: str
    line: int  # 0 when the file as a whole breaks the rule
    found: str  # the module's name, or the line's text
    waiver: Waiver | None = None  # the comment that names the record, with a reason or without

    @property
    def is_waived(self) -> bool:
        return bool(self.waiver and self.waiver.reason)


class _Hit(NamedTuple):
    line: int
    first_line: int
    found: str


def breaches(index: Index, rule: CodeRule, texts: dict[str, str]) -> list[Breach]:
    """Each place in these files that breaks the rule, waived or not. Raises PatternError at a deadline."""
    found = []
    for path, hits in zip(texts, _hits(rule, texts), strict=True):
        written = source_code.waivers(path, texts[path]) if hits else []
        waivers = {
            each.line: each for each in written if _names(index, each.ref, path, index.source_of(rule))
        }
        found += [Breach(rule, path, hit.line, hit.found, _waiver_for(hit, waivers)) for hit in hits]
    return found


def _hits(rule: CodeRule, texts: dict[str, str]) -> list[list[_Hit]]:
    if rule.kind == "forbid_path":
        return [[_Hit(0, 0, "")] for _ in texts]
    if rule.kind == "require_pattern":
        held = matching(rule.pattern, [[text] for text in texts.values()])
        return [[] if found else [_Hit(0, 0, "")] for found in held]
    if rule.kind == "forbid_pattern":
        return _lines(rule.pattern, list(texts.values()))
    hits = _imports(rule.pattern, texts)
    if source_code.describes_a_line(rule.pattern):
        for by_name, by_line in zip(hits, _lines(rule.pattern, list(texts.values())), strict=True):
            known = {hit.line for hit in by_name}
            by_name += [hit for hit in by_line if hit.line not in known]
    return hits


def _lines(pattern: str, texts: list[str]) -> list[list[_Hit]]:
    hits = []
    for text, numbers in zip(texts, matching_lines(pattern, texts), strict=True):
        lines = text.split("\n") if numbers else []
        hits.append([_Hit(number, number, lines[number - 1].strip()) for number in numbers])
    return hits


def _imports(pattern: str, texts: dict[str, str]) -> list[list[_Hit]]:
    imported = [source_code.imports(path, text) for path, text in texts.items()]
    names = list({name for imports in imported for each in imports for name in (each.name, *each.parents)})
    forbidden = {names[at] for at in matching(pattern, [names])[0]}
    return [list(_forbidden(imports, forbidden)) for imports in imported]


def _forbidden(imports: list[Import], names: set[str]) -> Iterator[_Hit]:
    """What a statement takes from a forbidden module is no second breach."""
    reported: dict[int, set[str]] = defaultdict(set)  # by statement
    for each in imports:
        if not names.isdisjoint((each.name, *each.parents)):
            if reported[each.first_line].isdisjoint((each.name, *each.parents)):
                yield _Hit(each.line, each.first_line, each.name)
            reported[each.first_line].update(names.intersection((each.name, *each.parents)))


def _names(index: Index, ref: str, near_path: str, record: Source) -> bool:
    """Whether a waiver means this record: by its ID, however that is spelt, or by its file."""
    return ref == record.name or any(each is record for each in index.adrs.resolve(ref, near_path))


def _waiver_for(hit: _Hit, waivers: dict[int, Waiver]) -> Waiver | None:
    """One at the end of the line above belongs to the code on that line."""
    if hit.line:
        beside = [waivers.get(line) for line in (hit.line, hit.first_line)]
        above = [waivers.get(line - 1) for line in (hit.line, hit.first_line)]
        near = [*filter(None, beside), *(each for each in above if each and each.alone)]
    else:
        near = list(waivers.values())
    return max(near, key=lambda each: bool(each.reason), default=None)


def brought(index: Index, found: list[Breach], before: str, after: str) -> list[Breach]:
    """Of one rule's breaches in one file, those that a change added, waived or stopped waiving."""
    if not found or not found[0].line:
        return found
    rule, path = found[0].rule, found[0].path
    old_lines, new_lines = before.split("\n"), after.split("\n")

    def identity(breach: Breach, lines: list[str]) -> tuple[str, str, bool]:
        return lines[breach.line - 1].strip(), breach.found, breach.is_waived

    old = Counter(identity(breach, old_lines) for breach in breaches(index, rule, {path: before}))
    extra = Counter(identity(breach, new_lines) for breach in found) - old
    # Among equal lines, the added one is that whose neighbours are new.
    old_pairs = set(zip(["", *old_lines], [*old_lines, ""], strict=True))
    padded = ["", *new_lines, ""]

    def familiarity(breach: Breach) -> tuple[int, int]:
        above, line, below = padded[breach.line - 1 : breach.line + 2]
        return ((above, line) in old_pairs) + ((line, below) in old_pairs), -breach.line

    added = []
    for breach in sorted(found, key=familiarity):
        if extra[identity(breach, new_lines)] > 0:
            extra[identity(breach, new_lines)] -= 1
            added.append(breach)
    return sorted(added, key=lambda breach: breach.line)
