"""reStructuredText: docutils' tree as blocks."""

import re
from collections.abc import Iterable, Sequence

from docutils import nodes

from sdd.read.formats.builder import MAX_LISTS, TOO_DEEP, Builder, TooLarge
from sdd.read.formats.rst_inline import Inline
from sdd.read.formats.rst_tree import Include, Words, tree_of

MAX_LINES = 10_000  # docutils copies the rest of the file at each list
MAX_CHARACTERS = 500_000
MAX_COLUMNS = 50  # of a drawn table, whose cost grows with their square
MAX_TERM = 60  # a longer line above indented text is the start of a sentence, not a term
_ERROR = 3
_UNSEEN = (nodes.comment, nodes.target, nodes.substitution_definition)
_LISTS = (nodes.bullet_list, nodes.enumerated_list)
_NOT_A_LINE_END = re.compile("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")  # though docutils would take it for one


def parse(lines: list[str], out: Builder) -> None:
    kept = [_NOT_A_LINE_END.sub(" ", line) for line in lines[: _readable(lines)]]
    try:
        _Tree(kept, out).read(tree_of(kept).children)
    except RecursionError:
        out.problem(out.first_line, TOO_DEEP)
    except Exception as error:  # noqa: BLE001  (docutils fails in many ways on a table that is drawn wrong)
        out.problem(out.first_line, f"it cannot be read as reStructuredText: {error!r}")
    if len(kept) < len(lines):
        raise TooLarge(out.first_line + len(kept))


def _readable(lines: list[str]) -> int:
    """How many of the lines are within the limits."""
    size = 0
    for count, line in enumerate(lines):
        size += len(line)
        columns = line.count("-+") + line.count("=+") + line.count("= =")
        if count == MAX_LINES or size > MAX_CHARACTERS or columns > MAX_COLUMNS:
            return count
    return len(lines)


class _Tree:
    def __init__(self, lines: list[str], out: Builder) -> None:
        self.out = out
        self.inline = Inline(lines)
        self.last_line = out.first_line + len(lines) - 1
        self.level = 0  # of the section
        self.lists = 0

    def read(self, children: Iterable[nodes.Node]) -> None:
        for node in children:
            if isinstance(node, nodes.Element) and not isinstance(node, _UNSEEN):
                self.element(node)

    def element(self, node: nodes.Element) -> None:
        match node:
            case nodes.section():
                self.level += 1
                line, end = self.lines(node[0])
                self.out.heading(self.text(node[0]), min(self.level, 6), line, end + 1)
                self.read(node.children[1:])
                self.level -= 1
            case nodes.title() | nodes.rubric():
                self.out.label(self.text(node), *self.lines(node))
            case nodes.paragraph() | nodes.line_block():
                self.out.paragraph(self.text(node), *self.lines(node))
            case nodes.literal_block() | nodes.doctest_block():
                line = self.number(node.line)
                count = node.get("lines") or node.astext().count("\n") + 1
                self.out.code(node.astext(), node.get("language", ""), line, self.at_most(line + count - 1))
            case nodes.bullet_list() | nodes.enumerated_list():
                for number, item in enumerate(_elements(node), node.get("start", 1)):
                    self.item(item, "", item.children, str(number) if "enumtype" in node else "")
            case nodes.field():
                self.field(node)
            case nodes.definition_list_item():
                term = self.text(node[0])
                ends_well = term.endswith(":") or len(term) > MAX_TERM
                self.item(node, term if ends_well else f"{term}:", node[-1].children)
            case nodes.block_quote() if not isinstance(node[0], _LISTS):  # a list is often indented by habit
                self.out.quotes += 1
                self.read(node.children)
                self.out.quotes -= 1
            case nodes.tgroup():
                self.table(node)
            case nodes.system_message():
                self.message(node)
            case Include():
                self.out.include(self.number(node.line))
            case _:
                self.read(node.children)

    def item(self, node: nodes.Element, lead: str, body: Sequence[nodes.Node], number: str = "") -> None:
        line, end = self.lines(node)[0], self.lines(node[0] if lead else node)[0]
        if self.lists >= MAX_LISTS:
            self.out.problem(line, TOO_DEEP)
            return
        if body and isinstance(body[0], nodes.paragraph):
            lead, end, body = f"{lead} {self.text(body[0])}".lstrip(), self.lines(body[0])[1], body[1:]
        self.out.open_item(line, number)
        self.out.item_text(lead, end)
        self.lists += 1
        self.read(body)
        self.lists -= 1
        self.out.close_item()

    def field(self, node: nodes.field) -> None:
        """Fields above the first section are the document's own, as frontmatter is."""
        name = self.text(node[0]) or node[0].astext()
        blocks = self.out.document.blocks
        if not blocks or (len(blocks) == 1 and blocks[0].kind == "heading"):
            self.out.field(name, self.text(node[1]))
        else:
            self.item(node, f"**{name}:**", node[1].children)

    def table(self, group: nodes.tgroup) -> None:
        """Without a marked header, the first row is one, as it would be in Markdown."""
        header: tuple[str, ...] = ()
        for part in _elements(group):
            for row in _elements(part):
                cells = [" ".join(self.text(entry).split()) for entry in row.children]
                if header and isinstance(part, nodes.tbody):
                    self.out.row(cells, header, *self.lines(row))
                else:
                    header = tuple(cells)

    def message(self, node: nodes.system_message) -> None:
        """docutils reads past most errors. One that quotes the source has dropped that text."""
        if node["level"] >= _ERROR and any(isinstance(child, nodes.literal_block) for child in node.children):
            cause = " ".join(node[0].astext().split())[:200].rstrip(".:")
            self.out.problem(self.number(node.get("line")), f"this reStructuredText cannot be read: {cause}")

    def text(self, node: nodes.Node) -> str:
        return self.inline.as_markdown("\n".join(words.rawsource for words in node.findall(Words)))

    def lines(self, node: nodes.Node) -> tuple[int, int]:
        """The first and the last line of the text in a node."""
        found = list(node.findall(Words))
        if not found:
            return self.number(node.line), self.number(node.line)
        ends = (self.number(words.line) + words.rawsource.count("\n") for words in found)
        return min(self.number(words.line) for words in found), self.at_most(max(ends))

    def number(self, line: int | None) -> int:
        """The file's number for a line that docutils counted."""
        return self.at_most(self.out.first_line + (line or 1) - 1)

    def at_most(self, line: int) -> int:
        return min(line, self.last_line)


def _elements(node: nodes.Element) -> list[nodes.Element]:
    return [child for child in node.children if isinstance(child, nodes.Element)]
