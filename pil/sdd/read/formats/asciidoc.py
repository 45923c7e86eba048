"""AsciiDoc as Markdown. Includes are not followed, and the text of every conditional is read."""

import re
from functools import partial

from sdd.read.formats.scanner import Scanner

MOST_REFERENCES = 50  # to attributes that are expanded in one block, since each makes the text longer
_UNDERLINES = "=-~^+"  # of the older, two-line headings, by level
_CODE_STYLES = ("[source", "[listing", "[literal", "[,", "[plantuml", "[mermaid", "[graphviz", "[ditaa")
_FIELD_NAMES = {"revdate": "date", "doctitle": "title"}
# Each kind of line that is not prose. The first that fits wins.
_LINE = re.compile(
    r"(?P<fence>([-./+=*_])\2{3,}+|--|[|,]={3,}+|```[^`]*+)"
    r"|(?P<include>include::.*)"
    r"|(?P<unseen> *+//.*|\w++::(?! )[^\[]*+\[.*\]|\[\[[^\[\]]*+\]\]|\[#[^\[\]]*+\])"
    r"|(?P<gap>\+|'{3,}+|<{3,}+|---|\*\*\*)"
    r"|(?P<settings>\[[\w.%,\"'{][^\[\]]*+\])"
    r"|:(?P<name>[\w!-]++): *+(?P<attribute>.*)"
    r"|(?P<level>={1,6}) ++(?P<heading>\S.*)"
    r"|\.(?P<title>[^\s.].*)"
    r"| *+(?P<marker>\*{1,5}|-|\.{1,5}|\d{1,9}\.|<\d{1,3}>) ++(?P<item>\S.*)"
    r"| *+(?P<term>\S.{0,200}?)(?<!:):{2,4}(?P<definition>$| .*)"
)
# A cell's bar, after an optional alignment and style, such as `^a|`.
_BAR = re.compile(r"(?:(?<!\S)[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")
_MARKUP = re.compile(
    r"`\+{0,3}(?P<code>[^`]{1,500}?)\+{0,3}`"
    r"|\b(?:footnote|image|icon|anchor):[^\s\[]{0,300}+\[[^\]]{0,500}+\]|\[\[[^\[\]]{1,200}+\]\]| \+$"
    r"|\bpass:[a-z,]{0,20}+\[(?:<[^<>]{1,300}+>)?(?P<html>[^<\]]{0,500}+)[^\]]{0,100}+\]"
    r"|(?:\b(?:link|xref):|\b(?=https?://))(?P<target>[^\s\[]{1,500}+)\[(?P<label>[^\]]{0,500}+)\]"
    r"|<<(?P<anchor>[^<>,]{1,300}+)(?:, ?(?P<title>[^<>]{1,300}+))?>>"
    r"|\[\.?(?P<role>[\w.-]{1,40}+)\]##?(?P<styled>[^#]{1,500}+)##?"
    r"|(?<![\w*/\\])\*(?P<strong>[^\s*][^*]{0,500}+)(?<![\s/])\*(?![\w*])",
    re.M,
)


def translate(out: Scanner) -> None:
    out.lines = [line.rstrip() for line in out.lines]
    attributes = {"nbsp": " ", "sp": " ", "empty": "", "plus": "+", "vbar": "|", "cpp": "C++"}
    out.inline = partial(_inline, attributes)
    markers: list[str] = []  # of the open list items
    settings, in_header = "", True
    for line in out:
        match = _LINE.fullmatch(line)
        if not match:
            if line and not out.lines[out.at - 2]:
                markers.clear()
            _prose(out, line)
        elif match["fence"]:
            _fenced(out, line, settings)
        elif match["include"]:
            out.include()
        elif name := match["name"]:
            name = name.lower()
            attributes[name] = out.inline(match["attribute"])[:500]
            if in_header:
                key = name.removeprefix("page-")  # as Jekyll and Antora have it
                out.document.front.setdefault(_FIELD_NAMES.get(key, key), attributes[name])
        elif match["heading"]:
            out.write(f"{'#' * len(match['level'])} {match['heading'].removesuffix(' ' + match['level'])}")
            in_header = in_header and match["level"] == "="
            markers.clear()
        elif match["title"]:
            out.write("", f"**{match['title']}**", "")
        elif match["item"]:
            _item(out, markers, match["marker"].strip("<0123456789"), match["item"].replace("[*]", "[x]", 1))
        elif match["term"]:
            _item(out, markers, "::", f"**{match['term'].strip('*')}:**{match['definition']}")
        elif not match["unseen"]:
            out.write("")
        settings = line if match and match["settings"] else settings * bool(match and match["title"])


def _prose(out: Scanner, line: str) -> None:
    below = out.peek()
    is_underlined = len(set(below)) == 1 and abs(len(below) - len(line)) <= 1 and len(below) > 2
    if is_underlined and below[0] in _UNDERLINES and line[0].isalnum():
        out.write(f"{'#' * (_UNDERLINES.index(below[0]) + 1)} {line}")
        out.at += 1
    else:
        out.write(line)


def _item(out: Scanner, markers: list[str], marker: str, text: str) -> None:
    """A marker that is not open yet starts a list inside the last item."""
    if marker in markers:
        del markers[markers.index(marker) :]
    out.write("   " * len(markers) + ("1. " if "." in marker else "- ") + text)
    markers.append(marker)


def _fenced(out: Scanner, fence: str, settings: str) -> None:
    holds_prose = fence == "--" or fence[0] in "=*_,"
    if holds_prose and not settings.startswith((*_CODE_STYLES, "[comment")):
        out.write("")
        return
    first, closing = out.number, "```" if fence.startswith("`") else fence
    lines = out.take_while(closing.__ne__)
    if next(iter(out), None) is None:
        out.problem(f"the fence {fence[:20]} is never closed", first)
    if fence[0] == "|":
        _table(out, lines, first + 1, settings)
    elif fence[0] not in "/+" and not settings.startswith("[comment"):
        language = fence.strip("`") if fence[0] == "`" else "".join(settings.strip("[]").split(",")[1:2])
        out.write_code(lines, language, first)


def _table(out: Scanner, lines: list[str], first: int, settings: str) -> None:
    """A row may take one line, or a line or more for each cell."""
    cells: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, first):
        continued, *new = _BAR.split(line)
        if cells and not line.startswith("//"):
            cells[-1][1].append(continued.removeprefix("* "))
        cells += [(number, [text]) for text in new]
    texts = [" ".join(parts).replace("\\|", "|") for _, parts in cells]
    if not cells or any(re.search(r"\d[+*]\|", line) for line in lines):  # spans would shift the columns
        for number, line in enumerate(lines, first):
            out.write(line.lstrip("|"), number=number)
        return
    width = _declared_width(settings) or sum(number == cells[0][0] for number, _ in cells)
    out.write_table([(cells[at][0], texts[at : at + width]) for at in range(0, len(cells), width)])


def _declared_width(settings: str) -> int:
    """The columns that `cols="1,2"`, `cols="3*"` or `cols=3` asks for."""
    match = re.search(r"""\bcols ?= ?(?:["']?(\d{1,2})(?:\*[^,;]{0,9})?["'\]]|["']([^"']*+))""", settings)
    if not match:
        return 0
    return int(match[1] or match[2].replace(";", ",").count(",") + 1)


def _inline(attributes: dict[str, str], text: str) -> str:
    def value(reference: re.Match[str]) -> str:
        return attributes.get(reference[1].lower(), reference[0])

    return _MARKUP.sub(_markup, re.sub(r"\{([\w-]{1,60}+)\}", value, text, count=MOST_REFERENCES)).strip()


def _markup(match: re.Match[str]) -> str:
    if match["code"]:
        return f"`{match['code']}`"
    if match["target"]:
        label = match["label"].partition(",window=")[0].strip('"^')
        return f"[{label or match['target']}]({match['target']})"
    if anchor := match["anchor"]:
        label = match["title"] or anchor
        return f"[{label}]({anchor})" if ".adoc" in anchor else label
    if match["styled"]:
        return f"~~{match['styled']}~~" if "line-through" in match["role"] else match["styled"]
    if match["strong"]:
        return f"**{_MARKUP.sub(_markup, match['strong'])}**"
    return match["html"] or ""
