"""AsciiDoc, read line by line. Includes are not followed, and the text of every conditional is read."""

import re

from sdd.read.formats.asciidoc_inline import as_markdown
from sdd.read.formats.asciidoc_tables import rows_of
from sdd.read.formats.builder import MAX_LISTS, TOO_DEEP, Builder, TooLarge

MAX_BLOCKS = 60_000
MAX_VALUE = 500  # of an attribute
_HEADING = re.compile(r"(={1,6}|#{1,6}) ++(\S.*)")
_UNDERLINES = "=-~^+"  # of the older, two-line headings, by level
_ATTRIBUTE = re.compile(r":(!?[\w-]++!?):(?: ++(.*))?")
_SETTINGS = re.compile(r"\[(?:\[[^\[\]]*+\]|[\w.#%,\"'{][^\[\]]*+)?\]")
_TITLE = re.compile(r"\.([^\s.].*)")
_FENCE = re.compile(r"([-./+=*_])\1{3,}+|--|[|,]={3,}+|```[^`]*+")
_UNSEEN = re.compile(r"//.*|\w++::(?! )[^\[]*+\[.*\]|'{3,}+|<{3,}+|---|\*\*\*")  # comments, macros, rules
_ITEM = re.compile(r" *+(\*{1,5}|-|\.{1,5}|\d{1,9}\.|<\d{1,3}>) ++(\S.*)")
_TERM = re.compile(r" *+(\S.{0,200}?)(?<!:)(:{2,4}|;;)(?: ++(.*))?")
_CODE_STYLES = ("[source", "[listing", "[literal", "[,", "[plantuml", "[mermaid", "[graphviz", "[ditaa")
_FIELD_NAMES = {"revdate": "date", "doctitle": "title"}


def parse(lines: list[str], out: Builder) -> None:
    _Reader([line.rstrip() for line in lines], out).read()


class _Reader:
    def __init__(self, lines: list[str], out: Builder) -> None:
        self.lines, self.out = lines, out
        self.at = 0  # the next line to read
        self.attributes: dict[str, str] = {}
        self.settings = ""  # the line in brackets above the next block
        self.markers: list[str] = []  # of the open list items
        self.continues = False  # a `+` has tied the next block to the open item
        self.fences: list[tuple[str, int]] = []  # open blocks of prose, each with the items open around it

    @property
    def number(self) -> int:
        """The file's number for the line last read."""
        return self.out.first_line + self.at - 1

    def read(self) -> None:
        while self.at < len(self.lines):
            line = self.lines[self.at]
            self.at += 1
            if len(self.out.document.blocks) > MAX_BLOCKS:
                raise TooLarge(self.number)
            if line and not self.is_preamble(line):
                self.block(line)
                self.settings, self.continues = "", False

    def is_preamble(self, line: str) -> bool:
        """Take in a line that is no block itself."""
        if line == "+":
            self.continues = True
        elif line.startswith("include::"):
            self.out.include(self.number)
        elif _SETTINGS.fullmatch(line):
            if not line.startswith(("[[", "[#")):  # an anchor
                self.settings = line
        elif attribute := _ATTRIBUTE.fullmatch(line):
            self.attribute(attribute[1].lower(), attribute[2] or "")
        elif title := _TITLE.fullmatch(line):
            self.leave_list()
            self.out.label(self.inline(title[1]), self.number, self.number)
        else:
            return bool(_UNSEEN.fullmatch(line)) and not _FENCE.fullmatch(line)
        return True

    def attribute(self, name: str, value: str) -> None:
        while value.endswith(" \\") and self.at < len(self.lines):
            value = value[:-1][:MAX_VALUE] + self.lines[self.at].strip()
            self.at += 1
        self.attributes[name] = value = self.inline(value)[:MAX_VALUE]
        if not self.out.has_sections:
            name = name.removeprefix("page-")  # as Jekyll and Antora have it
            self.out.field(_FIELD_NAMES.get(name, name), value)

    def block(self, line: str) -> None:
        if self.fences and line == self.fences[-1][0]:
            self.close_items(self.fences.pop()[1])
            self.out.quotes -= line.startswith("_")
        elif _FENCE.fullmatch(line):
            self.leave_list()
            self.fenced(line)
        elif heading := _HEADING.fullmatch(line):
            self.leave_list()
            text = heading[2].removesuffix(f" {heading[1]}")
            self.out.heading(self.inline(text), len(heading[1]), self.number, self.number)
        elif level := self.underlined_level(line):
            self.leave_list()
            self.at += 1
            self.out.heading(self.inline(line), level, self.number - 1, self.number)
        elif item := _ITEM.fullmatch(line):
            self.item(re.sub(r"\d+", "1", item[1]), item[2], item[1].strip(".*-<>"))
        elif term := _TERM.fullmatch(line):
            self.item(term[2], f"**{term[1].strip('*')}:** {term[3] or ''}")
        else:
            self.paragraph(line)

    def underlined_level(self, line: str) -> int:
        below = self.lines[self.at] if self.at < len(self.lines) else ""
        if len(set(below)) != 1 or len(below) < 3 or abs(len(below) - len(line)) > 1 or not line[0].isalnum():
            return 0
        return 0 if self.fences and below == self.fences[-1][0] else _UNDERLINES.find(below[0]) + 1

    def paragraph(self, line: str) -> None:
        first = self.number
        last_block = self.out.document.blocks[-1:]
        if self.markers and last_block[0].kind == "item" and last_block[0].text.endswith(":**"):
            self.continues = True  # a term's definition may stand after a blank line
        self.leave_list()
        is_code = line.startswith(" ") or self.settings.startswith(_CODE_STYLES)
        text = self.with_next_lines(line)
        if is_code and not self.markers:
            self.out.code(text, self.language(), first, self.number)
        elif not self.settings.startswith("[comment"):
            self.out.paragraph(self.inline(text), first, self.number)

    def item(self, marker: str, text: str, number: str = "") -> None:
        """A marker that is not open yet starts a list inside the last item."""
        floor = self.fences[-1][1] if self.fences else 0
        if marker in self.markers[floor:]:
            self.close_items(self.markers.index(marker, floor))
        if len(self.markers) >= MAX_LISTS:
            self.out.problem(self.number, TOO_DEEP)
            return
        self.markers.append(marker)
        self.out.open_item(self.number, "1" if marker.startswith(".") else number)
        text = self.with_next_lines(re.sub(r"^\[\*\]", "[x]", text))
        self.out.item_text(self.inline(text), self.number)

    def with_next_lines(self, first: str) -> str:
        """A paragraph's or an item's text, up to the line that ends it."""
        kept = [first.strip()]
        while self.at < len(self.lines) and not self.ends_text(line := self.lines[self.at]):
            if not _UNSEEN.fullmatch(line):
                kept.append(line.strip())
            self.at += 1
        return "\n".join(kept)

    def ends_text(self, line: str) -> bool:
        """Strictly, a list or a heading needs a blank line above it. Its writer meant one all the same."""
        if line in ("", "+") or (self.markers and _TERM.fullmatch(line)):
            return True
        return any(start.fullmatch(line) for start in (_FENCE, _SETTINGS, _ITEM, _ATTRIBUTE, _HEADING))

    def fenced(self, fence: str) -> None:
        holds_prose = fence == "--" or fence[0] in "=*_"
        if holds_prose and not self.settings.startswith((*_CODE_STYLES, "[comment")):
            self.fences.append((fence, len(self.markers)))
            self.out.quotes += fence.startswith("_")
            return
        first, start = self.number, self.at
        try:
            end = self.lines.index("```" if fence.startswith("`") else fence, start)
        except ValueError:
            end = len(self.lines)
            self.out.problem(first, f"the fence {fence[:20]} is never closed")
        self.at = min(end + 1, len(self.lines))
        if fence[0] in "|,":
            self.table(self.lines[start:end], first + 1, fence)
        elif fence[0] not in "/+" and not self.settings.startswith("[comment"):
            language = fence[3:] if fence.startswith("`") else self.language()
            self.out.code("\n".join(self.lines[start:end]), language, first, self.number)

    def table(self, lines: list[str], first_line: int, fence: str) -> None:
        """The first row is the header, as it would be in Markdown."""
        header: tuple[str, ...] = ()
        for row in rows_of(lines, first_line, fence, self.settings):
            if len(self.out.document.blocks) > MAX_BLOCKS:
                raise TooLarge(row[0].line)
            cells = tuple(self.inline(cell.text) for cell in row)
            if header:
                self.out.row(cells, header, row[0].line, row[-1].end)
            else:
                header = cells

    def leave_list(self) -> None:
        if not self.continues:
            self.close_items(self.fences[-1][1] if self.fences else 0)

    def close_items(self, keep: int) -> None:
        while len(self.markers) > keep:
            self.markers.pop()
            self.out.close_item()

    def language(self) -> str:
        """The `java` of `[source,java]`."""
        return self.settings.strip("[]").partition(",")[2].partition(",")[0]

    def inline(self, text: str) -> str:
        return as_markdown(text, self.attributes)
