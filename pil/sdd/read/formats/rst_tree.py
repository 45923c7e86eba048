"""docutils' tree of a document, made so that no directive runs and no file or address is opened."""

import re
from typing import Any

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Directive, Parser, directives
from docutils.parsers.rst.states import Inliner
from docutils.utils import new_document

from sdd.core.knowledge import table

_HOLDS = {name: holds for holds, names in table("formats")["rst"]["directives"].items() for name in names}
_TABLES = ("list-table", "csv-table")  # docutils' own, which make a table of their content
_DIRECTIVE = re.compile(r"(?<![\w:+.-])([\w+.-]++(?::[\w+.-]++)*+) ?::")
_OPTION = re.compile(r":[\w-]+:(?: |$)")
_HEADER_FIELD = re.compile(r"[\w-]+:(?: |$)")
_SETTINGS = get_default_settings(Parser)  # not from any docutils.conf
_SETTINGS.file_insertion_enabled = False
_SETTINGS.raw_enabled = False
_SETTINGS.report_level = _SETTINGS.halt_level = 5  # print nothing, and go on
_SETTINGS.line_length_limit = 10**9


class Words(nodes.Inline, nodes.TextElement):
    """Inline text as it was written. Its `line` is the first."""


class Include(nodes.General, nodes.Element):
    """Stands where another file would have been read."""


def tree_of(lines: list[str]) -> nodes.document:
    text = "\n".join(lines)
    for name in {name.lower() for name in _DIRECTIVE.findall(text)}.difference(_TABLES):
        directives.register_directive(name, _AnyDirective)
    opens_like_a_pep = len(lines) > 1 and all(_HEADER_FIELD.match(line) for line in lines[:2])
    tree = new_document("", _SETTINGS)
    Parser(rfc2822=opens_like_a_pep, inliner=_Verbatim()).parse(text, tree)
    return tree


class _Verbatim(Inliner):
    """Leaves inline markup alone: docutils lacks Sphinx's roles, and is quadratic on unclosed marks."""

    def init_customizations(self, settings: Any) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> Any:
        words = Words(text, text)
        words.line = lineno
        return [words], []


class _AnyDirective(Directive):
    """Takes the place of every directive, and gives only the text that it holds."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower()
        holds = _HOLDS.get(name)
        if holds == "nothing":
            return []
        if name == "include":
            return [self._placed(Include())]
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        start = 1 if argument and holds != "prose" else 0
        while start < len(self.content) and _OPTION.match(self.content[start]):
            start += 1
        if holds == "code":
            code = "\n".join(self.content[start:]).strip("\n")
            lines = self.block_text.rstrip().count("\n") + 1
            return [self._placed(nodes.literal_block(code, code, language=argument, lines=lines))]
        body = nodes.container()
        if argument and not holds:
            body += nodes.rubric("", "", *self.state.inline_text(argument, self.lineno)[0])
        self.state.nested_parse(self.content[start:], self.content_offset + start, body)
        return [body]

    def _placed(self, node: nodes.Element) -> nodes.Element:
        node.line = self.lineno
        return node
