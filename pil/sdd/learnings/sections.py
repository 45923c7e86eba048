"""Statements from a document's sections, typed by their headings, labels, IDs and wording."""

import re
from itertools import groupby

from sdd.core.text import fold
from sdd.learnings.headings import IGNORE, REMEDY, SKIP, Meaning, meaning_of, read_heading
from sdd.learnings.outline import Unit, outline
from sdd.learnings.prose import LIMIT, clip, join, plain, sentences, split_label
from sdd.learnings.statement import Statement
from sdd.sources.ids import leading_id
from sdd.sources.markdown import Block, Document

# An ID types its statement wherever it stands.
_ID_TYPES = {
    **dict.fromkeys(("RF", "RNF", "RN", "FR", "NFR", "REQ"), "requirement"),
    **dict.fromkeys(("CA", "AC"), "criterion"),
    **dict.fromkeys(("D", "DEC"), "decision"),
    **dict.fromkeys(("RISK", "RSK"), "risk"),
    **dict.fromkeys(("CR", "WR"), "finding"),
}
_NORMATIVE = re.compile(
    r"\b(?:must|never|always|shall|do not|don't|forbidden|prohibited|nunca|sempre|devem?|proibid[oa]|obrigatori[oa])\b"
)
_GUESSED_IN = ("rules", "semantic", "techspec", "memory")
_NOTHING = re.compile(
    r"(?:none|n/a|nothing|nenhum[a]?|nada|tbd|todo|no (?:\w+ ){0,3}(?:issues|findings|deviations|risks|gaps|requirements|specs|questions|blockers)"
    r"|not applicable|nao se aplica|nao ha|downstream agents must)\b|\[[^\]]*\]$|<[^>]*>$|\{\{[^}]*\}\}$|\W*$"
)
_POLARITY = re.compile(
    r"\b(?:not|never|no|until|unless|when|if|only|avoid|reject\w*|defer\w*|nao|nunca|ate|quando|se|apenas)\b"
)
_POINTS_AHEAD = re.compile(r"\b(?:following|follows|below|examples?|like this|seguintes?|abaixo|exemplos?)\b")
_QUESTION = re.compile(r"^[QP]: ?(.*?) ?(?:→|->) ?[AR]: ?")
_ONE_PER_TITLE = (
    "risk",
    "finding",
    "rejected_option",
    "pattern",
    "user",
    "pending",
    "contract",
    "requirement",
)
_BAD = re.compile(r"(?:bad|ruim|negativ[oa]), (?:because|porque) ", re.I)


def read_sections(document: Document, kind: str, default: Meaning | None) -> list[Statement]:
    reader = _Reader(kind)
    blocks = document.blocks
    for scope, group in groupby(
        enumerate(blocks), lambda pair: None if pair[1].kind == "heading" else pair[1].scope
    ):
        run = list(group)
        if scope is None:
            for position, heading in run:  # a titled heading with nothing under it is a statement itself
                following = blocks[position + 1] if position + 1 < len(blocks) else None
                reader.heading = heading
                if following is None or following.kind == "heading":
                    reader.section((*heading.scope, heading.text), [], document.title, default)
        else:
            reader.section(scope, run, document.title, default)
    return reader.found


class _Reader:
    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.found: list[Statement] = []
        self.heading: Block | None = None
        self.name = ""
        self.title = ""  # a heading that waits to open the section's first statement
        self.opened = 0  # where the section's statements start in `found`

    def section(
        self, scope: tuple[str, ...], blocks: list[tuple[int, Block]], top: str, default: Meaning | None
    ) -> None:
        meaning, title, depth = _scope_meaning(
            scope[1:] if scope[:1] == (top,) else scope, default, self.kind
        )
        if meaning is IGNORE:
            return
        self.name, self.opened = plain(scope[-1])[:80] if scope else "", len(self.found)
        self.title = re.sub(r"^(?:\d+[.)]|\d+(?:\.\d+)+\.?) ", "", plain(title))
        ref = leading_id(self.title)
        if (
            ref
            and (typed := _ID_TYPES.get(re.split(r"[-\d]", ref)[0]))
            and not (meaning and meaning.type == typed)
        ):
            meaning, depth = Meaning(typed), 0
        units = outline(blocks)
        if meaning and self.title and (meaning.type in _ONE_PER_TITLE or ref) and not _lists_ids(units):
            if depth == 0 or (depth == 1 and _is_entry(meaning, units)):
                self.entry(meaning, units)
                return
            if meaning.type == "rejected_option" and not meaning.role.startswith(("def", "out")):
                return  # the pros and cons of an option
        paragraphs = 0
        for unit in units:
            paragraphs += unit.block.kind == "paragraph" and not split_label(unit.text)[0]
            self.unit(unit, meaning, minor=unit.block.kind == "paragraph" and paragraphs > 2)

    def entry(self, meaning: Meaning, units: list[Unit]) -> None:
        """A heading that names one risk, finding or option, and the text that explains it."""
        title, self.title = self.title, ""
        fields = [(split_label(unit.text)[0], unit) for unit in units]
        fields = [(label, unit) for label, unit in fields if not unit.block.cells]
        why = [unit for label, unit in fields if re.search(r"reject|why not|rejei|descart", fold(label))]
        body = why or [
            unit
            for label, unit in fields
            if not label or re.match(r"issue|what|desc|probl|risk|risco|objective|user story", fold(label))
        ]
        text = "" if not body else _without_label(body[0]).flat()
        text = _finished(text) if text.endswith(":") else text
        self.add(
            meaning,
            join(title, text),
            self.heading.line if self.heading else 1,
            " ".join(u.text for u in units),
        )
        for label, unit in fields:
            inner = meaning_of(label) if label else None
            if inner is REMEDY or (inner and inner.type == "criterion"):
                self.unit(unit, meaning)
            elif unit.block.kind == "item" and meaning.type == "requirement" and unit not in body[:1]:
                self.unit(unit, meaning)

    def unit(self, unit: Unit, meaning: Meaning | None, lead: str = "", minor: bool = False) -> None:
        if unit.block.cells:
            self.row(unit, meaning)
            return
        label = split_label(unit.text)[0]
        labelled = meaning_of(label) if label and not leading_id(label) else None
        if labelled and _overrides(labelled, meaning, unit):
            if labelled is REMEDY:
                self.remedy(_without_label(unit).flat())
                return
            keeps_label = labelled.role == "amendment" or re.match(r"chosen|escolhida|opcao", fold(label))
            meaning, minor, unit = labelled, False, unit if keeps_label else _without_label(unit)
        ref = leading_id(unit.text)
        typed = _ID_TYPES.get(re.split(r"[-\d]", ref)[0]) if ref else None
        if typed and (
            meaning is None or meaning.type == "goal" or (typed, meaning.type) == ("criterion", "requirement")
        ):
            meaning = Meaning(typed)
        if meaning and meaning.type == "consequences" and (bad := _BAD.match(unit.text)):
            meaning, unit = (
                Meaning("risk", "consequence"),
                Unit(unit.text[bad.end() :], unit.block, unit.line),
            )
        if meaning is None or meaning.type in ("consequences", "command"):
            self.guess(unit, meaning)
        elif meaning in (SKIP, IGNORE):
            return
        elif meaning is REMEDY:
            self.remedy(unit.flat())
        elif not minor or ref or _NORMATIVE.search(fold(unit.text)):
            self.statement(unit, meaning, lead, bool(ref))

    def statement(self, unit: Unit, meaning: Meaning, lead: str, has_id: bool) -> None:
        own = plain(unit.text)
        apart = [child for child in unit.children if _stands_apart(child, meaning)]
        rest = [child for child in unit.children if not any(child is other for other in apart)]
        whole = Unit(unit.text, unit.block, unit.line, rest).flat()
        introduces = unit.block.kind == "paragraph" and not has_id
        long_list = len(whole) > LIMIT and len(whole) - len(own) > 70 * len(rest)
        plain_list = (
            meaning.type != "decision"
            and not _POLARITY.search(fold(own))
            and len(whole) - len(own) > 30 * len(rest)
        )
        if rest and (not own or (introduces and (long_list or plain_list))):
            *before, last = sentences(own) or [""]
            if before or (len(last) > 60 and meaning.type == "decision"):
                self.add(meaning, _finished(own), unit.line)
            needed = _POLARITY.search(fold(last)) or (
                len(last) <= 60 and not _POINTS_AHEAD.search(fold(last))
            )
            for child in unit.children:
                self.unit(child, meaning, last if needed else lead)
            return
        if rest or not unit.leads:
            self.add(meaning, join(lead, whole), unit.line)
        elif not apart or has_id:
            self.add(meaning, own if has_id else _finished(own), unit.line)
        for child in apart:
            self.unit(child, meaning)

    def row(self, unit: Unit, meaning: Meaning | None) -> None:
        block = unit.block
        columns = [
            (meaning_of(name), fold(name), plain(cell))
            for name, cell in zip(block.header, block.cells, strict=False)
        ]
        ref = leading_id(block.cells[0])
        if meaning is None:
            named = next(
                (found for found, _, _ in columns[:2] if found and found.type in ("decision", "risk")), None
            )
            typed = _ID_TYPES.get(re.split(r"[-\d]", ref)[0]) if ref else None
            meaning = named or (Meaning(typed) if typed else None)
        if meaning is None or meaning.type in ("skip", "ignore", "remedy", "consequences", "command"):
            return
        cells = [
            cell
            for found, name, cell in columns
            if cell.strip("-—#0123456789 ")
            and found is not REMEDY
            and not (found and found.type == "rejected_option" != meaning.type)
            and not re.match(
                r"likelihood|probabili|sever|categor|owner|priori|disposition|date|accepted by", name
            )
            and not (name.startswith("impact") and len(cell) < 12)
        ]
        text = join(cells[0], " — ".join(cells[1:3])) if cells else ""
        self.title = ""
        self.add(meaning, text, unit.line, block.text)
        for found, _, cell in columns:
            if found is REMEDY:
                self.remedy(cell)
            elif found and found.type == "rejected_option" != meaning.type and meaning.type == "decision":
                self.add(
                    Meaning("rejected_option"),
                    join(cells[0] if cells else "", cell) if len(cell) > 3 else "",
                    unit.line,
                )

    def guess(self, unit: Unit, meaning: Meaning | None) -> None:
        """Under a heading that says nothing, keep only what is worded as a rule."""
        normative = _NORMATIVE.search(fold(unit.text))
        if normative and (self.kind in _GUESSED_IN or (self.kind == "adr" and meaning)):
            self.title = ""
            text = unit.flat()
            if len(text) > LIMIT and not unit.children:
                text = " ".join(s for s in sentences(text) if _NORMATIVE.search(fold(s)))
            if self.add(Meaning("constraint"), _finished(text) if text.endswith(":") else text, unit.line):
                self.found[-1].extra["guessed"] = True
        else:
            for child in unit.children:
                self.unit(child, meaning)

    def remedy(self, text: str) -> None:
        last = self.found[-1] if len(self.found) > self.opened else None
        if last and last.type in ("risk", "finding") and not _NOTHING.match(fold(text)):
            last.extra.setdefault("remedy", clip(_finished(text) if text.endswith(":") else text, 240))

    def add(self, meaning: Meaning, text: str, line: int, more: str = "") -> bool:
        if (
            _NOTHING.match(fold(text[:200]))
            and not (len(text) > 120 and text[0].isalpha())
            and meaning.role != "out_of_scope"
            or not text.strip(" .-")
            or fold(text).strip(" .") in ("none", "n/a", "nenhum")
        ):
            return False
        ref = leading_id(text)
        if (
            not ref
            and self.title
            and fold(self.title) not in fold(text)
            and meaning.role in ("", "amendment")
        ):
            text = join(self.title, text)
            ref = leading_id(text)
        self.title = ""
        role = meaning.role or ("locked" if self.kind == "context" and meaning.type == "decision" else "")
        found = Statement(meaning.type, "", line, ref, role, self.name, f"{text} {more[:4000]}")
        text = _QUESTION.sub(r"\1 ", text)
        if (
            meaning.type == "risk"
            and len(parts := re.split(r" (?:→|->) (?:Mitiga\w+: )?|[ (—-]*\bMitiga\w+: ", text, maxsplit=1))
            == 2
        ):
            text, found.extra["remedy"] = parts[0], clip(parts[1], 240)
        found.text = clip(text, 2 * LIMIT if role == "locked" else LIMIT)
        self.found.append(found)
        return True


def _scope_meaning(
    scope: tuple[str, ...], default: Meaning | None, kind: str
) -> tuple[Meaning | None, str, int]:
    """The innermost meaning, the title of the innermost heading, and how far below that meaning it lies."""
    meaning, title, depth, amendment = default, "", 1, False
    for name in scope:
        found, title = read_heading(name)
        title = "" if name.startswith("<") else title
        if found is IGNORE:
            return IGNORE, "", 0
        # Under "Decisions", a heading such as "API contract" or "Validation" is a topic, not a new kind of text.
        topical = (
            meaning and found and meaning.type == "decision" and found.type in _TOPICS and not found.role
        )
        inside_option = (
            meaning
            and meaning.type == "rejected_option"
            and depth > 0
            and name[0] != "<"
            and found
            and not title
            and found.type != "rejected_option"
        )
        if inside_option:
            return IGNORE, "", 0
        if found and not topical and not (meaning and meaning.role == "spec_lock"):
            same_list = meaning and meaning.role == "considered" and found == Meaning("rejected_option")
            meaning, depth = meaning if same_list else found, 0
        else:
            title, depth = title or (name if topical else ""), depth + 1
        amendment = amendment or (kind == "adr" and found is not None and found.role == "amendment")
    if amendment and meaning and meaning.type == "decision":
        meaning = Meaning("decision", "amendment")
    return meaning, title, depth


_TOPICS = (
    "goal",
    "user",
    "metric",
    "requirement",
    "criterion",
    "constraint",
    "contract",
    "pattern",
    "code_area",
    "evidence",
    "command",
    "finding",
)


def _overrides(labelled: Meaning, meaning: Meaning | None, unit: Unit) -> bool:
    """Whether a label such as `**Risk:**` retypes its text. Under "Decisions", `**API:**` is only a topic."""
    if meaning and meaning.type == "decision" and labelled.type in _TOPICS and not labelled.role:
        return False
    if meaning and meaning.role == "spec_lock":
        return labelled.role == "out_of_scope"
    if (
        meaning
        and labelled.type in _TOPICS
        and meaning.type in ("risk", "rejected_option", "finding", "pending")
    ):
        return False
    if labelled is IGNORE or labelled is SKIP:
        return (
            unit.block.kind == "paragraph"
            or unit.block.level > 1
            or meaning is None
            or meaning.type == "decision"
            and labelled is SKIP
        )
    return meaning is not SKIP or labelled.type in ("decision", "rejected_option", "risk")


def _stands_apart(child: Unit, meaning: Meaning) -> bool:
    label = split_label(child.text)[0]
    inner = meaning_of(label) if label else None
    return bool(leading_id(child.text)) or bool(inner and inner.type not in _TOPICS and inner != meaning)


def _lists_ids(units: list[Unit]) -> bool:
    listed = [inner for unit in units for inner in (unit, *unit.children)]
    return sum(bool(leading_id(unit.text)) for unit in listed) > 1


def _is_entry(meaning: Meaning, units: list[Unit]) -> bool:
    """A subheading over a plain list or table is a group's name; over prose or fields it names one thing."""
    if meaning.type == "rejected_option" and meaning.role in ("", "considered"):
        return True
    return (
        bool(units)
        and not units[0].block.cells
        and (
            (units[0].block.kind == "paragraph" and not units[0].children)
            or bool(meaning_of(split_label(units[0].text)[0] or "-"))
        )
    )


def _without_label(unit: Unit) -> Unit:
    return Unit(split_label(unit.text)[1], unit.block, unit.line, unit.children)


def _finished(text: str) -> str:
    """A lead-in without what it leads to: its whole sentences, or nothing if it only points ahead."""
    *before, last = sentences(text) or [""]
    complete = (
        len(last.split()) >= 7
        and not _POINTS_AHEAD.search(fold(last))
        and not _POLARITY.search(fold(last[-12:]))
    )
    return " ".join([*before, last.rstrip(":") + "."] if complete else before)
