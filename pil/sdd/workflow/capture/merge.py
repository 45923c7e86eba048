"""Adding to a CONTEXT.md that exists, line by line, so that nothing else in it changes."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from sdd.checks.decisions.form import entry_paths
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, words
from sdd.read.context.blocks import BLOCKS, block_name, is_discretion, says_nothing
from sdd.read.context.decisions import Context
from sdd.read.document import Block
from sdd.read.model.decision import Decision
from sdd.read.model.ids import citation_key

_PHASE_LINE = re.compile(Words("units.phase").pattern + ":")
Splice = tuple[int, int, list[str]]  # replace lines[start:end]


def merge(old: Context, new: Context, replace: set[str]) -> str:
    """`old` with the entries of `new` that it lacks. The blocks in `replace` become those of `new`."""
    lines = old.lines.copy()
    splices: list[Splice] = []
    for position, name in enumerate(BLOCKS):
        here, there = _span(old, name), _span(new, name)
        fresh = new.lines[slice(*there)] if there else []
        if here and name in replace:
            splices.append((here[0], here[1] + (not fresh and lines[here[1] : here[1] + 1] == [""]), fresh))
        elif here:
            splices += _additions(old, new, name, here)
        elif fresh and (new.items(name) or name in replace or name == "canonical_refs"):
            later = [span[0] for after in list(BLOCKS)[position + 1 :] if (span := _span(old, after))]
            at = min(later, default=_footer(lines))
            splices.append((at, at, [""] * bool(at and lines[at - 1]) + fresh + [""]))
    for _, (start, end, added) in sorted(enumerate(splices), key=lambda s: (s[1][:2], s[0]), reverse=True):
        lines[start:end] = added
    return "\n".join(lines)


def raw_item(context: Context, block: Block) -> list[str]:
    """A list item's lines, with all that is nested in it."""
    lines = context.lines
    end = at = block.end
    while at < len(lines) and (not lines[at].strip() or lines[at][0] in " \t"):
        at += 1
        end = at if lines[at - 1].strip() else end
    return lines[block.line - 1 : end]


def _span(context: Context, name: str) -> tuple[int, int] | None:
    tag = next((tag for tag in context.document.tags if block_name(tag.name) == name and tag.closed), None)
    blocks = context.sections.get(name)
    if tag:
        return tag.line - 1, tag.end
    footer = _footer(context.lines)
    return (
        (blocks[0].line - 1, max(b.end for b in blocks if b.line <= footer or b is blocks[0]))
        if blocks
        else None
    )


def _footer(lines: list[str]) -> int:
    rules = [at for at in range(max(0, len(lines) - 8), len(lines)) if lines[at].strip() == "---"]
    return rules[-1] if rules and _PHASE_LINE.search(fold(" ".join(lines[rules[-1] :]))) else len(lines)


def _identity(context: Context, name: str, block: Block) -> object:
    paths = entry_paths(block) if name == "canonical_refs" else None
    return paths[0] if paths else " ".join(html.unescape("\n".join(raw_item(context, block))).split()[1:])


def _additions(old: Context, new: Context, name: str, span: tuple[int, int]) -> Iterator[Splice]:
    """The changes to one block, which lies at `span` in the old file."""
    section = [block for block in old.sections.get(name, []) if span[0] < block.line <= span[1]]
    known = {_identity(old, name, block) for block in old.items(name)}
    earlier = {citation_key(decision.id): decision for decision in old.decisions}
    by_line = {decision.line: decision for decision in new.decisions}
    adding = []
    for block in new.items(name):
        decision = by_line.get(block.line)
        if decision and citation_key(decision.id) in earlier:
            yield _rewritten(old.lines, earlier[citation_key(decision.id)], decision, block.text)
        elif _identity(new, name, block) not in known:
            adding.append(block)
    headings = [block for block in section if block.kind == "heading"]
    for scope, group in groupby(adding, lambda block: block.scope):
        added = [line for block in group for line in raw_item(new, block)]
        yield _insertion(old.lines, span, headings, scope, added)
    if adding:
        yield from _without_none(old.lines, section)


def _insertion(
    lines: list[str], span: tuple[int, int], headings: list[Block], scope: tuple[str, ...], added: list[str]
) -> Splice:
    """Entries go at the end of their category. `scope` is theirs in the new file."""
    end = span[1] - 1 if lines[span[1] - 1].lstrip().startswith("</") else span[1]
    if start := _category_line(span, headings, scope):
        at = next((heading.line - 1 for heading in headings if heading.line > start), end)
    else:  # a new category goes before the delegated areas
        at = next((heading.line - 1 for heading in headings if is_discretion(heading.text)), end)
        added = [f"### {scope[-1]}", *added]
    while at > span[0] + 1 and not lines[at - 1].strip():
        at -= 1
    if added[0].startswith("#") or not re.match(r"\s|[-*+] ", lines[at - 1]):
        added = ["", *added]
    return at, at, added


def _category_line(span: tuple[int, int], headings: list[Block], scope: tuple[str, ...]) -> int:
    """Where the old block has the category that ends `scope`; 0 if it has none."""
    title = scope[-1]
    for heading in headings:
        if words(heading.text) == words(title) or (is_discretion(heading.text) and is_discretion(title)):
            return heading.line
    if len(scope) < 4 and scope[-2].startswith("<"):  # straight under the block's own heading
        return headings[0].line if headings else span[0] + 1
    return 0


def _without_none(lines: list[str], section: list[Block]) -> Iterator[Splice]:
    """Once a block has entries, its "None" or "No external specs" goes, with the blank line above."""
    for block in section:
        if block.kind == "paragraph" and block.line == block.end and says_nothing(block.text):
            start = block.line - 1 if lines[block.line - 2].strip() else block.line - 2
            yield start, block.end, []


def _rewritten(lines: list[str], old: Decision, new: Decision, item: str) -> Splice:
    """A changed decision, in the form that it had: list item, heading or table row."""
    first = lines[old.line - 1]
    label = f"{old.id} [{new.exempt}]" if new.exempt else old.id
    if old.text == new.text and not old.exempt:
        return old.line - 1, old.line, [first.replace(old.id, label, 1)]
    text = item.partition(":** ")[2]
    if first.lstrip().startswith("|"):
        cell = text.replace("|", "\\|")
        return old.line - 1, old.end, [f"| {label} | {cell} |"]
    marker = re.match(r"\s*(?:#{1,6} |[-*+] |\d+[.)] )?", first)
    opening = marker[0] if marker else ""
    return (
        old.line - 1,
        old.end,
        [f"{opening}{label}: {text}" if "#" in opening else f"{opening}**{label}:** {text}"],
    )
