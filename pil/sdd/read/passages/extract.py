"""A document's passages, with what its kind adds to them: locked decisions, tasks and commands."""

from itertools import islice

from sdd.core.knowledge import table
from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.code.commands import commands_in
from sdd.read.context.decisions import Context
from sdd.read.model.document import Document
from sdd.read.model.ids import is_decision_id
from sdd.read.model.passage import ASIDE, CONSIDERED, UNTYPED, Passage
from sdd.read.model.source import Source
from sdd.read.passages.walk import FAULTS, says_nothing, walk
from sdd.read.project.file_names import is_named_context, is_named_copy
from sdd.read.records.status import is_under
from sdd.read.text.headings import NONE, Meaning, meaning_of
from sdd.read.text.prose import LIMIT, clip, plain, split_label

MOST_PASSAGES = 10_000
MOST_COMMANDS = 15
SHORTEST = 13  # characters of an opening that says something
_FILES = table("files")
_SUMMARY, _PROPOSAL = Words("records.summary"), Words("records.proposal")
# By the reason that a decision is exempt from the gate, where that is not its role.
_ROLES = {"": "locked", "folded": "informational"}


def passages_of(document: Document, source: Source) -> list[Passage]:
    """In order of line. They have no path, ID or stems yet."""
    passages = _with_remedies(list(walk(document, source, _meaning_of_file(source))))
    if source.kind == "promoted":  # its paragraphs and tables only introduce its list, or repeat the ADRs
        items = {block.line for block in document.blocks if block.kind == "item"}
        passages = [each for each in passages if each.line in items]
    elif source.traits.is_record:
        passages = _with_decision(passages, document)
    elif source.traits.opens_with and not any(each.is_statement for each in passages):
        opening = [] if "moved_to" in document.front else _unexplained(passages)[:3]
        passages = _retyped(passages, opening, source.traits.opens_with)
    if _locks_decisions(source):
        passages = _with_locked(passages, Context(source.path, document))
    if not source.traits.ordinary:
        commands = islice(commands_in(document.blocks), MOST_COMMANDS)
        passages += [Passage("command", command, line) for command, line in commands]
    passages.sort(key=lambda passage: passage.line)
    if len(passages) > MOST_PASSAGES:
        problem = f"it holds over {MOST_PASSAGES:,} passages; the rest are not read"
        document.problems.append((passages[MOST_PASSAGES].line, problem))
    return passages[:MOST_PASSAGES]


def _with_remedies(passages: list[Passage]) -> list[Passage]:
    """A remedy that stands by itself goes to the risk or finding before it."""
    latest = 0
    for at, passage in enumerate(passages):
        if passage.summary:
            latest = at
        elif passage.remedy and passages[latest].type in FAULTS and not passages[latest].remedy:
            passages[latest] = passages[latest]._replace(remedy=passage.remedy)
    return passages


def _locks_decisions(source: Source) -> bool:
    """A CONTEXT.md does, and so does a note with a name near that."""
    is_near = source.kind == "note" and is_named_context(source.path) and not is_named_copy(source.path)
    return source.kind == "context" or is_near


def _meaning_of_file(source: Source) -> Meaning:
    """What a file's name says of all its text."""
    name = source.path.rpartition("/")[2].removesuffix(".md")
    if source.kind == "promoted":
        return meaning_of(name) or Meaning("pattern")
    if name.endswith(tuple(_FILES["pending_lists"])) and not source.traits.ordinary:
        return Meaning("pending")
    if source.kind == "project" and fold(name) in _FILES["named_for_content"]:
        return meaning_of(name) or NONE
    return NONE


def _with_decision(passages: list[Passage], document: Document) -> list[Passage]:
    """A record always decides something. With no heading for that, its summary or opening stands in."""
    decided_at = next((each.line for each in passages if each.type == "decision"), 0)
    if decided_at:  # drawbacks that are weighed before the decision may be any option's
        return [
            each._replace(type=UNTYPED, role=CONSIDERED, summary="")
            if each.role == "consequence" and each.line < decided_at
            else each
            for each in passages
        ]
    title = next((block for block in document.blocks if block.kind == "heading"), None)
    first_line = title.line if title and title.level == 1 else 0  # a notice above it is about the file
    prose = [each for each in passages if each.line >= first_line and _is_prose(each)]

    def under(heading: Words) -> list[Passage]:
        lines = {block.line for block in document.blocks if is_under(block, heading)}
        return [each for each in prose if each.line in lines]

    summary = under(_SUMMARY) or [each for each in prose if not each.section]
    if chosen := summary[:2] + under(_PROPOSAL)[:2] or _unexplained(prose)[:2]:
        return _retyped(passages, chosen, "decision")
    # Its title is its decision in short, and whatever it opens with says what that is about.
    titled = [Passage("decision", plain(title.text), title.line, guessed=True)] if title else []
    return titled + _retyped(passages, prose[:1], "decision")


def _is_prose(passage: Passage) -> bool:
    """Whether it is neither a field, nor an option, nor an empty section's filler."""
    is_field = bool(split_label(passage.text)[0]) and len(passage.text) < 80
    if is_field or passage.role in (ASIDE, CONSIDERED) or passage.type in ("option", "rejected_option"):
        return False
    return len(passage.text) >= SHORTEST and not says_nothing(passage.text)


def _unexplained(passages: list[Passage]) -> list[Passage]:
    """Those that no known heading or label accounts for."""
    untyped = (each for each in passages if not each.is_statement and not each.role)
    return [each for each in untyped if len(each.text) >= SHORTEST and not meaning_of(each.section)]


def _retyped(passages: list[Passage], chosen: list[Passage], type: str) -> list[Passage]:
    return [
        each._replace(type=type, role="", summary=clip(each.text), guessed=True) if each in chosen else each
        for each in passages
    ]


def _with_locked(passages: list[Passage], context: Context) -> list[Passage]:
    """Each decision of a CONTEXT.md gets one statement with its ID, and its parts share its standing."""
    first_at = {passage.line: passage for passage in reversed(passages)}
    found, taken = [], set()
    for decision in context.decisions:
        text = f"{decision.id}: {plain(decision.text)}"
        passage = first_at.pop(decision.line, Passage("decision", text, decision.line))
        taken.add(passage)
        summary = passage.summary or clip(text, 2 * LIMIT)
        found.append(
            _typed(passage, decision.exempt)._replace(ref=decision.id, part=decision.id, summary=summary)
        )
    standings = {block.line: "" for block in context.unnumbered}
    standings |= {block.line: "discretion" for block in context.discretion}
    standings |= {decision.line: decision.exempt for decision in context.decisions}
    for passage in passages:
        if passage not in taken:
            found.append(_settled(passage, standings.get(context.owners.get(passage.line) or passage.line)))
    return found


def _settled(passage: Passage, exempt: str | None) -> Passage:
    if passage.role not in ("locked", "discretion"):
        return passage
    if is_decision_id(passage.ref) and not exempt:  # it only mentions one, which may be another feature's
        return passage._replace(role="")
    return (passage if exempt is None else _typed(passage, exempt))._replace(ref="")


def _typed(passage: Passage, exempt: str) -> Passage:
    kind = "rejected_option" if exempt == "deferred" else "decision"
    return passage._replace(type=kind, role=_ROLES.get(exempt, exempt))
