"""Adding to a CONTEXT.md that exists, line by line, so that nothing else in it changes."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from sdd.core.knowledge.words import Phrase
from sdd.core.text import fold, words
from sdd.read.context.blocks import BLOCKS, block_name, is_discretion, says_nothing
from sdd.read.context.decisions import Context, ContextDecision
from sdd.read.context.references import listed_paths
from sdd.read.model.document import Block

_FOOTER = Phrase(r"(?m:^--- *\n\W{0,8}{units.phase}:(?:.*\n?){1,6}\Z)")
_MARKER = re.compile(r"^\s*(?:#{1,6} |[-*+] |\d+[.)] |\|)?")


class Splice(NamedTuple):
    """What replaces `lines[start:end]`."""

    start: int
    end: int
    lines: list[str]


def merge(old: Context, new: Context, replace: set[str]) -> str:
    """`old` with the entries of `new` that it lacks. The blocks in `replace` become those of `new`."""
    splices: list[Splice] = []
    following = _footer(old)  # where the next block starts
    for name in reversed(BLOCKS):
        here, there = _span(old, name), _span(new, name)
        fresh = new.lines[there.start : there.stop]
        if here and name in replace:
            takes_blank = not fresh and old.lines[here.stop : here.stop + 1] == [""]
            splices.append(Splice(here.start, here.stop + takes_blank, fresh))
        elif here:
            splices += reversed(list(_additions(old, new, name, here)))
        elif fresh and (new.items(name) or name in (*replace, "canonical_refs")):
            gap = [""] * any(old.lines[following - 1 : following])
            splices.append(Splice(following, following, [*gap, *fresh, ""]))
        following = min([following, *here[:1]])
    lines = old.lines.copy()
    for start, end, added in sorted(splices, key=lambda splice: splice[:2], reverse=True):
        lines[start:end] = added
    return "\n".join(lines)


def raw_item(context: Context, block: Block) -> list[str]:
    """A list item's lines, with all that is nested in it."""
    nested = takewhile(lambda line: line[:1] in " \t", context.lines[block.end :])
    return "\n".join([*context.lines[block.line - 1 : block.end], *nested]).rstrip().split("\n")


def _span(context: Context, name: str) -> range:
    """The lines of a block, counted from 0; empty if the file lacks it."""
    for tag in context.document.tags:
        if block_name(tag.name) == name and tag.closed:
            return range(tag.line - 1, tag.end)
    footer = _footer(context)
    blocks = [block for block in context.sections[name] if block.line <= footer]
    return range(blocks[0].line - 1, blocks[-1].end) if blocks else range(0)


def _footer(context: Context) -> int:
    text = fold(context.document.text.rstrip())
    footer = _FOOTER.search(text)
    return text.count("\n", 0, footer.start()) if footer else len(context.lines)


def _identity(context: Context, name: str, block: Block) -> str:
    """What tells that an entry is there already: a reference's path, or else its words."""
    if name == "canonical_refs" and (paths := listed_paths(block.text)):
        return paths[0]
    return " ".join(html.unescape("\n".join(raw_item(context, block))).split()[1:])


def _additions(old: Context, new: Context, name: str, span: range) -> Iterator[Splice]:
    """The changes to one block, which lies at `span` in the old file."""
    section = [block for block in old.sections[name] if block.line - 1 in span]
    known = {_identity(old, name, block) for block in old.items(name)}
    earlier = {decision.key: decision for decision in old.decisions}
    changed = {decision.line: decision for decision in new.decisions if decision.key in earlier}
    adding = []
    for block in new.items(name):
        if decision := changed.get(block.line):
            yield _rewritten(old.lines, earlier[decision.key], decision, block.text)
        elif _identity(new, name, block) not in known:
            adding.append(block)
    headings = [block for block in section if block.kind == "heading"]
    for scope, group in groupby(adding, lambda block: block.scope):
        yield _insertion(old.lines, span, headings, scope, [line for b in group for line in raw_item(new, b)])
    # Once a block has entries, its "None" or "No external specs" goes, with the blank line above.
    for block in section if adding else ():
        if block.kind == "paragraph" and block.line == block.end and says_nothing(block.text):
            blank_above = not old.lines[block.line - 2].strip()
            yield Splice(block.line - 1 - blank_above, block.end, [])


def _insertion(
    lines: list[str], span: range, headings: list[Block], scope: tuple[str, ...], added: list[str]
) -> Splice:
    """Entries go at the end of their category. `scope` is theirs in the new file."""
    category = [heading for heading in headings if _is_same_category(heading.text, scope[-1])]
    if category:
        later = headings[headings.index(category[0]) + 1 :]
    elif scope[-2].startswith("<"):  # straight under the block's own heading
        later = headings[1:]
    else:  # a new category goes before the delegated areas
        later = [heading for heading in headings if is_discretion(heading.text)]
        added = [f"### {scope[-1]}", *added]
    is_closed = lines[span.stop - 1].lstrip().startswith("</")
    at = later[0].line - 1 if later else span.stop - is_closed
    while at > span.start + 1 and not lines[at - 1].strip():
        at -= 1
    if added[0].startswith("#") or not lines[at - 1].startswith((" ", "\t", "- ", "* ", "+ ")):
        added = ["", *added]
    return Splice(at, at, added)


def _is_same_category(first: str, second: str) -> bool:
    return words(first) == words(second) or (is_discretion(first) and is_discretion(second))


def _rewritten(lines: list[str], old: ContextDecision, new: ContextDecision, item: str) -> Splice:
    """A changed decision, in the form that it had: list item, heading or table row."""
    first = lines[old.line - 1]
    label = f"{old.id} [{new.exempt}]" if new.exempt else old.id
    if old.text == new.text and not old.exempt:
        return Splice(old.line - 1, old.line, [first.replace(old.id, label, 1)])
    text, marker = item.partition(":** ")[2], _MARKER.findall(first)[0]
    line = f"{marker}{label}: {text}" if "#" in marker else f"{marker}**{label}:** {text}"
    if "|" in marker:
        line = "| {} | {} |".format(label, text.replace("|", "\\|"))
    return Splice(old.line - 1, old.end, [line])
