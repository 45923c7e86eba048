"""MDX: Markdown without its imports, exports and components' props. Indentation never makes code."""

import re

from markdown_it.rules_block import StateBlock

from sdd.read.formats import markdown
from sdd.read.formats.builder import Builder
from sdd.read.formats.markdown_rules import ENDS_ANY_BLOCK, State, new_parser, opens_with, text_at

_COMPONENT = re.compile(r"<[A-Za-z][\w.]*+(?: |$)")
_ONLY_A_COMPONENT = re.compile(r"<[A-Z][\w.]*+ .*(?:/>|[\"'}]>)")


def parse(lines: list[str], out: Builder) -> None:
    markdown.parse([line.replace("{/*", "<!--").replace("*/}", "-->") for line in lines], out, _PARSER)


def _script(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """An import or an export runs to the next blank line that no indented line follows."""
    if state.level or state.sCount[start] or not opens_with(state, start, ("import ", "export ")):
        return False
    line = start + 1
    while line < end and not (state.isEmpty(line) and not state.sCount[line + 1]):
        line += 1
    state.line = line
    return True


def _props(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A component's opening tag that spans lines, or holds code."""
    if not opens_with(state, start, "<") or not _COMPONENT.match(first := text_at(state, start)):
        return False
    if ">" in first and not _ONLY_A_COMPONENT.fullmatch(first):
        return False
    assert isinstance(state, State)
    for line in range(start, end):
        state.step()
        if state.isEmpty(line):
            break
        if text_at(state, line).endswith(">") and state.sCount[line] <= state.sCount[start] + 2:
            if not silent:
                state.line = line + 1
            return True
    return False


_PARSER = new_parser().disable("code")
_PARSER.block.ruler.before("fence", "script", _script)
_PARSER.block.ruler.before("fence", "props", _props, ENDS_ANY_BLOCK)
