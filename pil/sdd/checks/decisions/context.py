"""Reading a CONTEXT.md, whatever its order and spelling. What cannot be read is reported, never skipped."""

import html
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sdd.checks.decisions import rules
from sdd.checks.decisions.citations import ID, citations, key, plain_hyphens
from sdd.checks.findings import Finding
from sdd.core.redact import redact
from sdd.core.text import fold, one_line, words
from sdd.sources.markdown import Block, Document, parse

# The blocks in their written order, each with the headings that stand for it in a file without tags.
BLOCKS = {
    "domain": r"phase boundary|limite da fase",
    "spec_lock": r".*(?:locked via|bloqueados via) spec md",
    "decisions": r"(?:\w+ ){0,3}(?:decisions?|decisoes|decisao)(?: .*)?",
    "canonical_refs": r"canonical ref\w*|referencias canonicas|references(?: read)?|referencias",
    "code_context": r"existing code insights|code context|contexto do codigo",
    "specifics": r"specific ideas|specifics|ideias especificas",
    "deferred": r"deferred(?: ideas?| items| work| decisions| to .*)?|(?:ideias |decisoes )?adiad[ao]s",
}
_AGENT = r"(?:claude|agente?|ai|ia|llm|model|modelo|assistant|planner|planejador|executor|implementer|codex|gemini)"
_DISCRETION = re.compile(
    rf"(?:(?:areas? of |at |left to )?(?:the )?(?:{_AGENT}(?: s|s)? )?discretion(?: areas?)?"
    rf"|(?:a )?(?:criterio|discricao|discricionariedade) d[oa] {_AGENT}|discricao)"
)
_TAGS = {
    "informational": r"informational|informativ[oa]|informacional",
    "folded": r"folded|incorporad[oa]",
    "deferred": r"deferred|adiad[oa]",
    "superseded": r"superseded|substituid[oa]",
    "discretion": _DISCRETION.pattern,
}
_LABEL = re.compile(
    rf"(?P<open>[^\w\"“(]{{0,8}}+_{{0,2}}+)(?:\d{{1,3}}[.)] )?(?:(?i:decision|decisão) )?(?P<id>{ID})(?![*`]{{0,2}}['’]s)"
)
_SEPARATOR = re.compile(r"[*_`~\]]{0,4}(?: ?[\[(][^\])\n]{0,80}[\])]){0,3}[*_]{0,2}(?: ?[:—–|]| -|[.)] )")
INLINE_LABEL = re.compile(rf"\*\*({ID})(?::\*\*|\*\*:)|\n(?:[•·] ?)?({ID}):")
_LATER_LABEL = re.compile(rf"\n(?=[|•·\s]{{0,3}}\*\*{ID}|\| ?{ID} ?\|)")
_ODD_LABEL = re.compile(r"[*_]{0,2}(?:D|DEC)(?:[-_#][^\s:*]{1,30}|[ .] ?#?\d{1,3})[*_]{0,2}:")
_LEADING_TAGS = re.compile(r"(?:[\s*_`:—–|-]{0,8}+(?:\[[^\]\n]{1,80}\](?!\()|\([^)\n]{1,80}\)))++")
_NOTHING = re.compile(
    r"(?:none|nothing|n a|nenhuma?|nada)\b|(?:no|sem) (?:\w+ ){0,2}(?:decis|deferred|ide[ai])"
)


class Decision(NamedTuple):
    id: str
    text: str
    path: str
    line: int
    end: int
    exempt: str  # why no task needs to cite it: discretion or its tag; else empty
    detail: str  # its text with everything nested under it


@dataclass
class Context:
    path: str
    document: Document
    sections: dict[str, list[Block]] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    discretion: list[Block] = field(default_factory=list)  # delegated areas that have no ID
    findings: list[Finding] = field(default_factory=list)

    def items(self, section: str) -> list[Block]:
        """The outermost entries of a block."""
        blocks = self.sections.get(section, [])
        return [b for b in blocks if b.kind in ("item", "row") and b.parent < 0 and b.text]


def read_context(path: str, text: str) -> Context:
    context = Context(path, parse(text))
    title = context.document.title
    for block in context.document.blocks:
        scope = (*block.scope, block.text) if block.kind == "heading" else block.scope
        context.sections.setdefault(_section(scope, title), []).append(block)
    _Reader(context).run()
    return context


def block_name(tag: str) -> str:
    return tag.strip("<>").replace("-", "_")


def heading_words(heading: str) -> str:
    """A heading without its numbering, emoji, accents or a remark that follows it."""
    said = words(re.split(r" [(—–-]", heading[:200])[0])
    return " ".join(word for word in said if not word.isdigit())


def is_discretion(heading: str) -> bool:
    return bool(_DISCRETION.fullmatch(heading_words(heading)))


def says_nothing(text: str) -> bool:
    """`None`, or another way to say that a block is empty on purpose."""
    said = " ".join(words(text[:100]))
    return bool(_NOTHING.match(said)) and not re.match(r"(?:none of|nothing (?!was|else|yet|to|def))", said)


def _section(scope: tuple[str, ...], title: str) -> str:
    """The block that a place belongs to: by its innermost tag, else by its outermost telling heading."""
    tagged = next((block_name(s) for s in reversed(scope) if s[:1] == "<" and block_name(s) in BLOCKS), "")
    found = tagged
    for heading in (heading_words(s) for s in scope if s[:1] != "<"):
        if found in ("", "decisions") and re.fullmatch(BLOCKS["deferred"], heading):
            return "deferred"
        if not found and (heading != heading_words(title) or len(heading.split()) < 3):
            found = next((name for name, said in BLOCKS.items() if re.fullmatch(said, heading)), "")
            found = found or ("decisions" if _DISCRETION.fullmatch(heading) else "")
    return found


def _exemption(opening: str, rest: str) -> str:
    """The tag that follows an ID or closes its bold title."""
    if "~~" in opening:
        return "superseded"
    leading = _LEADING_TAGS.match(rest)
    title = rest.partition("**")[0][:300] if "**" in opening else ""
    groups = re.findall(r"[\[(]([^\])]{1,80})", leading[0] if leading else "")
    groups += re.findall(r"\[([^\]]{1,80})\]\W{0,3}$", title)
    for piece in (piece for group in groups for piece in re.split(r"[,;:—–]", group)):
        for name, said in _TAGS.items():
            if re.fullmatch(
                rf"(?:{said})(?: (?:by|to|from|into|por|pel[oa]|para|em) .*)?", " ".join(words(piece))
            ):
                return name
    return ""


def _statement(opening: str, rest: str) -> str:
    """A decision's words, without the marks of its label."""
    label = re.match(
        r"[*_`~\]]{0,4}(?: ?\[[^\]\n]{0,80}\])?(?:[*_]{2})?(?: ?[:—–|]| -|\.)?(?:[*_]{2}(?= |$))?", rest
    )
    text = rest[label.end() :] if label else rest
    if label and "**" in opening and "**" not in label[0]:
        text = text.replace("**", "", 1)
    return html.unescape(one_line(text))


def _is_decision_id(written: str) -> bool:
    return bool(
        re.match(r"(?:[Dd]|DEC|DEC[A-Z]+|[A-Z]D)(?![A-Z])", written) and re.search(r"\d|-[A-Z]{2}", written)
    )


class _Reader:
    """Sorts the blocks of <decisions> into decisions, delegated areas and text that has no ID."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.blocks = context.document.blocks
        self.sure: list[Decision] = []
        self.mentions: list[Decision] = []  # each is a decision only if nothing else declares its ID
        self.loose: list[Block] = []
        self.owners: dict[int, int] = {}  # the line of a block inside a decision -> that decision's line
        self.headings: dict[str, int] = {}  # a heading that is a decision -> its line

    def run(self) -> None:
        section = self.context.sections.get("decisions", [])
        labels = (_LABEL.match(plain_hyphens(block.text)) for block in section if block.kind != "code")
        self.any_prefix = not any(label and _is_decision_id(label["id"]) for label in labels)
        delegated = False
        for block in section:
            if block.kind == "heading":
                delegated = False
            elif (
                block.kind == "paragraph"
                and block.parent < 0
                and re.fullmatch(r"\*\*[^*]+\*\*:?", block.text)
            ):
                delegated = is_discretion(block.text)  # a bold line that stands for a heading
                if not _LABEL.match(block.text):
                    continue
            self.read(block, delegated or any(map(is_discretion, block.scope)))
        for block in self.context.sections.get("", []):  # one that fell outside its block still binds
            label = _LABEL.match(block.text) if block.kind == "item" else None
            if label and _is_decision_id(label["id"]) and _SEPARATOR.match(block.text, label.end()):
                self.mentions.append(self.decision(block, label, False))
        self.settle(section)
        self.report_damage(section)

    def read(self, block: Block, delegated: bool) -> None:
        if block.kind == "code":
            return
        text = plain_hyphens(block.text)
        if block.kind == "row":  # the ID may stand in any column
            at = next((n for n, cell in enumerate(block.cells) if re.fullmatch(ID, cell.strip("*`"))), 0)
            text = plain_hyphens(" | ".join(block.cells[at:] + block.cells[:at]))
        parent = self.owners.get(self.blocks[block.parent].line) if block.parent >= 0 else None
        owner = parent or next((self.headings[s] for s in block.scope if s in self.headings), None)
        label = _LABEL.match(text)
        if label and self.declares(block, label):
            plain = not _SEPARATOR.match(text, label.end())
            (self.mentions if plain or owner else self.sure).append(self.decision(block, label, delegated))
            owner = owner or block.line
            if block.kind == "heading":
                self.headings[block.text] = block.line
        elif _ODD_LABEL.match(text) and not delegated:
            self.unreadable(block.line, f"{one_line(text.partition(':')[0]).strip('*_')!r} is not an ID")
        elif delegated or is_discretion(text.partition(":")[0]):
            if block.kind != "heading" and block.parent < 0:
                self.context.discretion.append(block)
            owner = block.line
        elif not owner and block.kind != "heading" and text and not says_nothing(text):
            if not any(
                re.search(r"\b(?:folded|reviewed) todos|todos (?:incorp|revis)", fold(s)) for s in block.scope
            ):
                self.loose.append(block)
        if owner:
            self.owners[block.line] = owner
        starts = [m.start() + m[0].startswith("\n") for m in INLINE_LABEL.finditer(text) if m.start()]
        for start in starts + [m.end() for m in _LATER_LABEL.finditer(text)]:
            inner = _LABEL.match(text[start : start + 2000].partition("\n")[0])
            if inner and _is_decision_id(inner["id"]) and _SEPARATOR.match(inner.string, inner.end()):
                line = block.line + text.count("\n", 0, start)
                self.mentions.append(self.decision(block, inner, delegated)._replace(line=line))

    def declares(self, block: Block, label: re.Match[str]) -> bool:
        if _is_decision_id(label["id"]):
            return not any(cited.owner for cited in citations(label.string[: label.end() + 20]))
        separated = _SEPARATOR.match(label.string, label.end())
        numbered = re.search(r"-\d", label["id"]) and not label["id"].startswith("ADR")
        return bool(self.any_prefix and separated and numbered and block.kind != "heading")

    def decision(self, block: Block, label: re.Match[str], delegated: bool) -> Decision:
        rest = label.string[label.end() :]
        exempt = "discretion" if delegated else _exemption(label["open"], rest)
        text = _statement(label["open"], rest)
        return Decision(label["id"], text, self.context.path, block.line, block.end, exempt, text)

    def settle(self, section: list[Block]) -> None:
        declared = {key(decision.id) for decision in self.sure}
        for mention in self.mentions:
            if key(mention.id) not in declared:
                declared.add(key(mention.id))
                self.sure.append(mention)
        inside: dict[int | None, list[str]] = {}
        for block in section:
            inside.setdefault(self.owners.get(block.line), []).append(block.text)
        self.context.decisions = [
            decision._replace(detail=" ".join(inside.get(decision.line, [decision.text])))
            for decision in sorted(self.sure, key=lambda decision: decision.line)
        ]

    def report_damage(self, section: list[Block]) -> None:
        context, path = self.context, self.context.path
        tags = [tag for tag in context.document.tags if tag.name == "decisions"]
        for tag in tags:
            if not tag.closed:
                self.unreadable(tag.line, "<decisions> is never closed", "End the block with </decisions>.")
        for line, problem in context.document.problems:
            if line >= context.document.body_line:
                self.unreadable(line, problem, "Mend the Markdown at this line.")
        if not (tags or section or context.decisions):
            self.unreadable(1, "there is no <decisions> block or Decisions heading")
        # Each block is judged alone, so that a numbered one does not vouch for another.
        for first, last in [(tag.line, tag.end) for tag in tags] or [
            (0, context.document.text.count("\n") + 1)
        ]:
            unnamed = [b for b in self.loose if first <= b.line <= last]
            hidden = [b for b in section if b.kind == "code" and first <= b.line <= last]
            here = [d for d in context.decisions if first <= d.line <= last and d.exempt != "discretion"]
            if (unnamed or hidden) and not here:
                context.findings.append(
                    rules.NO_IDS.at(path, (unnamed or hidden)[0].line, "no decision here has an ID")
                )
                self.loose = [b for b in self.loose if not first <= b.line <= last]
        leads = {self.blocks[b.parent].line for b in section if b.parent >= 0 and b.line in self.owners}
        for block in self.loose:
            if block.kind != "paragraph" and block.parent < 0 and block.line not in leads:
                message = f"{excerpt(block.text)} has no ID, so no task is held to it"
                context.findings.append(rules.LOOSE.at(path, block.line, message))

    def unreadable(self, line: int, message: str, fix: str = "") -> None:
        self.context.findings.append(rules.UNREADABLE.at(self.context.path, line, message, fix))


def excerpt(text: str, size: int = 80) -> str:
    """The start of a text, in quotes, for a message. It is redacted first, as a cut secret would not be."""
    text = one_line(redact(text[:2000]).replace("**", ""))
    return f'"{text}"' if len(text) <= size else f'"{text[:size].rsplit(" ", 1)[0]}…"'
