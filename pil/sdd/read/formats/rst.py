"""reStructuredText as Markdown. No directive is run, and no other file is read."""

import re
from itertools import pairwise, takewhile
from textwrap import dedent

from sdd.core.knowledge import table
from sdd.read.formats.scanner import Scanner

_DIRECTIVES = table("formats")["rst"]["directives"]
_DIRECTIVE = re.compile(r" *+\.\. (?P<name>[\w+.-]++(?>(?::[\w+.-]++)*)) ?:: *+(?P<argument>.*)")
_FIELD = re.compile(r"^( *+):([^:`]{1,80}+):(?: ++(.*)|$)")
_PEP_FIELD = re.compile(r"()([\w-]++):(?: ++(.*)|$)")
_BORDER = re.compile(r" *+(?:\+[-=][-=+]++|=++ [= ]++)")
_MARKUP = re.compile(
    r"``(?P<literal>[^`].{0,500}?)``"
    r"|(?::(?P<role>[\w:+.-]{1,40}):)?`(?P<label>[^`<]{0,500}+)(?:<(?P<target>[^`>]{1,500}+)>)?`(?P<link>__?)?"
    r"| ?\[(?:\d{1,4}|#[\w-]{0,40}|\*)\]_",  # a footnote's mark
    re.S,
)


def translate(out: Scanner) -> None:
    out.lines = [line.rstrip() for line in out.lines]
    out.inline = lambda text: _MARKUP.sub(_markup, text)
    field_form = _PEP_FIELD if _PEP_FIELD.match(out.peek()) and _PEP_FIELD.match(out.peek(1)) else _FIELD
    styles: list[tuple[str, bool]] = []  # of the headings, by level
    in_header = True  # nothing but a title and fields has been read
    for line in out:
        if _is_rule(line) or not line:
            out.write("")
            field_form = _FIELD
        elif _is_rule(out.peek()) and len(out.peek()) >= min(len(line), 3):
            _heading(out, line, styles)
            in_header = in_header and len(styles) == 1
        elif f"{line.lstrip()} ".startswith(".. "):
            _directive(out, line)
        elif _BORDER.fullmatch(line):
            _table(out, line)
        elif (field := field_form.match(line)) and in_header:
            value = " ".join([field[3] or "", *map(str.strip, _indented_below(out, line))])
            out.document.front.setdefault(field[2].lower(), out.inline(value.strip()))
        else:
            in_header = False
            _text(out, _FIELD.sub(r"\1- **\2:** \3", line))


def _is_rule(line: str) -> bool:
    return len(set(line)) == 1 and line[0] in "=-`:'\"~^_*+#<>" and line != "::"


def _heading(out: Scanner, title: str, styles: list[tuple[str, bool]]) -> None:
    style = (out.peek()[0], out.peek() in out.lines[out.at - 2 : out.at])  # the line may stand above it too
    if style not in styles:
        styles.append(style)
    out.write(f"{'#' * min(styles.index(style) + 1, 6)} {title.strip()}")


def _text(out: Scanner, line: str) -> None:
    """A line that ends in two colons introduces code."""
    line = re.sub(r"^( *+)#\. ", r"\g<1>1. ", line)
    if line.endswith("::") and not out.peek():
        out.write("" if line.strip() == "::" else line[:-1])
        _code(out, " " * (len(line) - len(line.lstrip(" *-"))), "")
    else:
        out.write(line)


def _directive(out: Scanner, line: str) -> None:
    """Only the text that it holds. Anything else that opens with two dots is a comment or a target."""
    match = _DIRECTIVE.fullmatch(line)
    name = match["name"].lower() if match else ""
    margin = line.removesuffix(line.lstrip())
    if name == "include":
        out.include()
    out.write("", f"{margin}<!-- -->", "")  # ends any list that is open
    if not match or name in _DIRECTIVES["nothing"]:
        if line.strip() != ".." or out.peek():
            _indented_below(out, line)
        return
    if name in _DIRECTIVES["prose"]:
        out.write(margin + match["argument"])
    elif match["argument"] and name not in _DIRECTIVES["code"] + _DIRECTIVES["settings_then_prose"]:
        out.write(f"{margin}**{match['argument']}**", "")
    out.take_while(_FIELD.match)  # its options
    if name in _DIRECTIVES["code"]:
        _code(out, margin, match["argument"])


def _code(out: Scanner, margin: str, language: str) -> None:
    first = out.number
    if text := dedent("\n".join(_indented_below(out, f"{margin}."))).strip("\n"):
        out.write_code(text.split("\n"), language, first, margin)


def _indented_below(out: Scanner, line: str) -> list[str]:
    deeper = " " * (len(line) - len(line.lstrip()) + 1)
    lines = out.take_while(lambda below: not below or below.startswith(deeper))
    while lines and not lines[-1]:
        lines.pop()
        out.at -= 1
    return lines


def _table(out: Scanner, border: str) -> None:
    """In a grid, borders part the rows. In a simple table, a row starts with text in its first column."""
    starts = [match.start() for match in re.finditer(r"\+(?=.)" if "+" in border else "=+", border[:500])]
    rows: list[tuple[int, list[str]]] = []
    for line in takewhile(bool, out):
        cells = [line[start:end].strip(" |") for start, end in pairwise([*starts, len(line)])]
        if _BORDER.fullmatch(line):
            continue
        if _BORDER.fullmatch(out.lines[out.at - 2]) or (cells[0] and "+" not in border):
            rows.append((out.number, cells))
        else:
            rows[-1][1][:] = [f"{old} {new}"[:2000] for old, new in zip(rows[-1][1], cells, strict=True)]
    out.write_table(rows)


def _markup(match: re.Match[str]) -> str:
    literal, role, label, target, link = match.groups("")
    label = label.strip() or target
    if role == "doc":
        return f"[{label}]({target or label}.rst)"
    if role in ("pep", "rfc"):
        return f"{role.upper()} {label}"
    if link and target:
        return f"[{label}]({target})"
    if link or role == "ref":
        return label
    return f"`{literal or label}`" if literal or label else ""
