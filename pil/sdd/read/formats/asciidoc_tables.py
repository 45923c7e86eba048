"""The rows of an AsciiDoc table. A row may take one line, or a line or more for each cell."""

import csv
import re
from dataclasses import dataclass

MAX_SPAN = 20
# A cell's bar, after an optional span, alignment and style, such as `2+^a|`.
_BAR = re.compile(r"(?:(?<!\S)(?:(\d{1,3})?(?:\.(\d{1,3}))?[+*])?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")
_COLUMNS = re.compile(r"""\bcols ?= ?(?:["']([^"']*+)|([^,\]]*+))""")
_REPEATED = re.compile(r" *(\d{1,2})\*")


@dataclass
class Cell:
    text: str
    line: int
    end: int
    columns: int = 1
    rows: int = 1


def rows_of(lines: list[str], first_line: int, fence: str, settings: str) -> list[list[Cell]]:
    """`settings` is the line in brackets above the table."""
    if fence.startswith(",") or "csv" in settings:
        return [
            [Cell(text, number, number) for text in next(csv.reader([line[:100_000]], skipinitialspace=True))]
            for number, line in enumerate(lines, first_line)
            if line
        ]
    cells = _cells(lines, first_line)
    width = _declared_width(settings) or sum(cell.columns for cell in cells if cell.line == cells[0].line)
    rows: list[list[Cell]] = []
    row: list[Cell] = []
    covered: dict[tuple[int, int], Cell] = {}  # by row and column: a cell from above that reaches there
    for cell in cells:
        while above := covered.pop((len(rows), len(row)), None):
            row.append(Cell(above.text, cell.line, cell.line))
        for below in range(1, cell.rows):
            covered[len(rows) + below, len(row)] = cell
        row += [cell, *[Cell("", cell.line, cell.end)] * (cell.columns - 1)]
        while len(row) < width and (above := covered.pop((len(rows), len(row)), None)):
            row.append(Cell(above.text, cell.line, cell.line))
        if len(row) >= width:
            rows.append(row)
            row = []
    return [*rows, row] if row else rows


def _cells(lines: list[str], first_line: int) -> list[Cell]:
    cells: list[Cell] = []
    texts: list[list[str]] = []
    for number, line in enumerate(lines, first_line):
        if line.startswith("//"):
            continue
        continued, *rest = _BAR.split(line)
        if continued.strip() and cells:
            texts[-1].append(continued.strip().removeprefix("* "))
            cells[-1].end = number
        for columns, rows, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            cells.append(Cell("", number, number, _span(columns), _span(rows)))
            texts.append([text])
    for cell, parts in zip(cells, texts, strict=True):
        cell.text = " ".join(parts).replace("\\|", "|").strip()
    return cells


def _span(digits: str | None) -> int:
    return min(int(digits or 1), MAX_SPAN)


def _declared_width(settings: str) -> int:
    if not (match := _COLUMNS.search(settings)):
        return 0
    columns = re.split("[,;]", match[1] or match[2] or "")
    if len(columns) == 1 and columns[0].isdecimal():
        return int(columns[0][:3])
    return sum(int(many[1]) if (many := _REPEATED.match(column)) else 1 for column in columns)
