"""AsciiDoc as Markdown. Includes are not followed, and the text of every conditional is read."""

import re

from sdd.read.formats.scanner import Scanner

_UNDERLINES = "=-~^+"  # of the older, two-line headings, by level
_CODE_STYLES = ("[source", "[listing", "[literal", "[,", "[plantuml", "[mermaid", "[graphviz", "[ditaa")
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
_REFERENCE = re.compile(r"\{([\w-]{1,60}+)\}")
_MARKUP = re.compile(
    r"`\+{0,3}(?P<code>[^`]{1,500}?)\+{0,3}`"
    r"|\b(?:footnote|image|icon|anchor):[^\s\[]{0,300}+\[[^\]]{0,500}+\]|\[\[[^\[\]]{1,200}+\]\]| \+$"
    r"|(?:\b(?:link|xref):|\b(?=https?://))(?P<target>[^\s\[]{1,500}+)\[(?P<label>[^\]]{0,500}+)\]"
    r"|<<(?P<anchor>[^<>,]{1,300}+)(?:, ?(?P<title>[^<>]{1,300}+))?>>"
    r"|\[\.?(?P<role>[\w.-]{1,40}+)\]##?(?P<styled>[^#]{1,500}+)##?"
    r"|(?<![\w*/\\])\*(?P<strong>[^\s*][^*]{0,500}+)(?<![\s/])\*(?![\w*])",
    re.M,
)


def translate(out: Scanner) -> None:
    out.lines = [line.rstrip() for line in out.lines]
    front = out.document.front  # which gets its attributes
    out.inline = lambda text: _inline(_expanded(text, front))
    markers: list[str] = []  # of the open list items
    settings = ""  # such as `[source,python]`, for the block that follows
    for line in out:
        match = _LINE.fullmatch(line)
        if not match:
            if line and not out.lines[out.at - 2]:
                markers.clear()
            settings = ""
            _prose(out, line)
        elif match["fence"]:
            _fenced(out, line, settings)
            settings = ""
        elif match["settings"]:
            settings = line
        elif match["include"]:
            out.include()
        elif match["name"]:
            name = match["name"].lower().removeprefix("page-")  # as Jekyll and Antora have it
            front.setdefault(name.replace("revdate", "date"), out.inline(match["attribute"])[:500])
        elif match["heading"]:
            out.write(f"{'#' * len(match['level'])} {match['heading']}")
            markers.clear()
        elif match["title"]:
            out.write("", f"**{match['title']}**", "")
        elif match["item"]:
            _item(out, markers, match["marker"].strip("<0123456789"), match["item"].replace("[*]", "[x]", 1))
        elif match["term"]:
            _item(out, markers, "::", f"**{match['term'].strip('*')}:**{match['definition']}")
        elif match["gap"]:
            out.write("")


def _prose(out: Scanner, line: str) -> None:
    below = out.peek()
    is_underlined = len(set(below)) == 1 and abs(len(below) - len(line)) <= 1 and len(below) > 2
    if is_underlined and below[0] in _UNDERLINES and line[:1].isalnum():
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
        language = "".join(settings.strip("[]").split(",")[1:2]) or fence.partition("```")[2]
        out.write_code(lines, language, first)


def _table(out: Scanner, lines: list[str], first: int, settings: str) -> None:
    """A row may take one line, or a line or more for each cell."""
    if re.search(r"\d[+*]\|", "\n".join(lines)):  # spans would shift the columns, so only the text is kept
        for number, line in enumerate(lines, first):
            out.write(line.lstrip("|"), number=number)
        return
    numbers: list[int] = []  # of the line that each cell starts on
    for number, line in enumerate(lines, first):
        numbers += [number] * len(_BAR.findall(line))
    cells = _BAR.split("\n".join(lines))[1:]
    width = _declared_width(settings) or numbers.count(min(numbers, default=0)) or 1
    out.write_table([(numbers[at], cells[at : at + width]) for at in range(0, len(cells), width)])


def _declared_width(settings: str) -> int:
    """The columns that `cols="1,2"`, `cols="3*"` or `cols=3` asks for."""
    match = re.search(r"""\bcols ?= ?(?:["']?(\d{1,2})(?:\*[^,;]{0,9})?["'\]]|["']([^"']*+))""", settings)
    return int(match[1] or match[2].count(",") + 1) if match else 0


def _expanded(text: str, attributes: dict[str, object]) -> str:
    """Only so many references are expanded, since each makes the text longer."""
    return _REFERENCE.sub(lambda name: str(attributes.get(name[1].lower(), name[0]))[:500], text, count=50)


def _inline(text: str) -> str:
    return _MARKUP.sub(_markup, text).strip()


def _markup(match: re.Match[str]) -> str:
    if match["code"]:
        return f"`{match['code']}`"
    if target := match["target"]:
        return f"[{match['label'] or target}]({target})"
    if anchor := match["anchor"]:
        return f"[{match['title'] or anchor}]({anchor})"
    if match["styled"]:
        return f"~~{match['styled']}~~" if "line-through" in match["role"] else match["styled"]
    return f"**{_inline(match['strong'])}**" if match["strong"] else ""
