"""What a statement affirms and denies, of what, and with which numbers and names."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sdd.analysis.conflicts import cues
from sdd.analysis.conflicts.quantities import Quantity, quantity_at
from sdd.analysis.conflicts.vocabulary import CONCEPTS, OPPOSITES
from sdd.core.text import fold
from sdd.learnings.terms import stem

LONGEST_TEXT = 700
# IDs, dates, clock times and link targets hold numbers that measure nothing.
_NOISE = re.compile(
    r"\b[A-Z]{1,8}-\d[\w.-]{0,12}|\b\d{4}-\d\d-\d\d|\b\d\d?[:h]\d\d\b|\]\([^)]{0,300}\)|[*#§]\d*"
)
_TOKEN = re.compile(
    r"`[^`]{1,200}`|R\$|2[A-Z]{2}\b|\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*(?:[-_.][^\W\d_][^\W_]*)*|[.!](?!\w)|[<>]=?|[,;:?()%$€£/—–≤≥]"
)
_PARTS = re.compile(r"[^\W_]+")
_IMPERFECT = re.compile(r"[a-z]{2,}(?<!gr)(?<!tr)(?<!ch)ava(?:m|mos)?")
_ACCENTED = re.compile("[ãõçáéíóúâêô]")
_SIGNS = {"<": "max", "<=": "max", "≤": "max", ">": "min", ">=": "min", "≥": "min", "é": "be"}
_STOPS = frozenset(".!?;:—–")
_LOOK_OPPOSITE = ("option", "options", "opcao", "opcoes")  # they share a stem with "optional"


class Word(NamedTuple):
    concept: str
    typed: str
    opposite: bool  # the word itself negates its concept, as "optional" does "required"
    name: bool


@dataclass(slots=True)
class Clause:
    words: list[Word] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    verb: int = -1  # how many words stand before the verb
    head: int = -1  # how many stand before the first preposition
    negations: int = 0
    negated_from: int = 0
    negated_to: int = LONGEST_TEXT
    role: str = ""  # because, if, without or instead; empty for a main clause
    parent: "Clause | None" = None


class Denial(NamedTuple):
    denied: tuple[str, ...]  # in order, so the first is the verb or the thing itself
    about: frozenset[str]  # the rest of the clause
    role: str  # without, instead or empty
    limited: bool  # it holds only under a condition
    shown: str


@dataclass(slots=True)
class Reading:
    affirmed: set[str] = field(default_factory=set)
    denied: set[str] = field(default_factory=set)
    opposed: set[str] = field(default_factory=set)  # denied by a word of opposite meaning
    denials: list[Denial] = field(default_factory=list)
    subject: set[str] = field(default_factory=set)
    quantities: list[Quantity] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # capitalised words that it affirms, as typed
    typed: dict[str, str] = field(default_factory=dict)
    cues: set[str] = field(default_factory=set)


@lru_cache(maxsize=4096)
def read(text: str) -> Reading:
    """An empty reading for a question, an idea or a piece of history, which claim nothing of today."""
    clauses = _current(_clauses(text))
    reading = Reading(cues={cue for clause in clauses for cue in clause.cues})
    limited = {id(c.parent) for c in clauses if c.role == "if"}
    demands = {id(c.parent) for c in clauses if c.role == "without" and c.parent and c.parent.negations % 2}
    for clause in clauses:
        if clause.role in ("", "if", "without") and not (clause.negations % 2 and "max" not in clause.cues):
            reading.quantities += clause.quantities
        if clause.role not in ("because", "if") and id(clause) not in demands:
            _note(reading, clause, id(clause) in limited)
    if main := next((c for c in clauses if not c.role and c.verb >= 0), None):
        end = main.head if 0 < main.head < main.verb else main.verb
        reading.subject = {word.concept for word in main.words[:end]}
    return reading


def _note(reading: Reading, clause: Clause, limited: bool) -> None:
    negated, start, parent = clause.negations % 2 == 1, clause.negated_from, clause.parent
    if clause.role and parent:  # "never without X" demands X
        negated, start = clause.role == "instead" or parent.negations % 2 == 0, 0
    denied = []
    for at, word in enumerate(clause.words):
        reading.typed.setdefault(word.concept, word.typed)
        inside = negated and start <= at < clause.negated_to
        if inside == word.opposite:
            reading.affirmed.add(word.concept)
            if word.name:
                reading.names[word.concept] = word.typed
        elif word.opposite:
            reading.opposed.add(word.concept)
        else:
            denied.append(word)
    if "must" in clause.cues and not negated:
        reading.cues.add("demand")
    if denied:
        concepts = tuple(dict.fromkeys(word.concept for word in denied))
        about = (
            parent.words
            if clause.role and parent
            else clause.words[:start] + clause.words[clause.negated_to :]
        )
        shown = " ".join(dict.fromkeys(word.typed for word in denied[:4]))
        limited = limited or bool(clause.cues & {"only", "max", "min"})
        reading.denied.update(concepts)
        reading.denials.append(
            Denial(concepts, frozenset(w.concept for w in about), clause.role, limited, shown)
        )


def _current(clauses: list[Clause]) -> list[Clause]:
    """The clauses that speak of today."""
    said = {cue for clause in clauses if clause.role != "because" for cue in clause.cues}
    if "open" in said:
        return []
    if "history" in said or ("past" in said and said & {"old", "until"}):
        now = next((at for at, clause in enumerate(clauses) if "now" in clause.cues), len(clauses))
        return [clause for clause in clauses[now:] if not clause.cues & {"history", "past"}]
    return clauses


def _clauses(text: str) -> list[Clause]:
    text = _NOISE.sub(" ", text[:LONGEST_TEXT]).replace("’", "'")
    text = (
        text.replace("can't", "cannot")
        .replace("won't", "will not")
        .replace("n't", " not")
        .replace("'s ", " ")
    )
    typed = _TOKEN.findall(text)
    words = [token.lower() if token in ("é", "É") else fold(token) for token in typed]
    lean = sum((word in cues.PORTUGUESE) - (word in cues.ENGLISH) for word in words)
    portuguese = lean + bool(_ACCENTED.search(text)) > 0
    main = clause = Clause()
    clauses, bound, at, first, depth = [clause], "", 0, 0, 0

    def begin(role: str = "") -> Clause:
        nonlocal main
        clauses.append(Clause(role=role, parent=main if role else None))
        main = main if role else clauses[-1]
        return clauses[-1]

    while at < len(words):
        word = words[at]
        cue, size = ("", 1) if depth else _cue(words, at, portuguese)
        if "move" in clause.cues and word in _LEFT_BEHIND and not "".join(typed[at + 1 : at + 2]).islower():
            cue = "instead"
        if not depth and (found := quantity_at(words, typed, at)):
            quantity, at = found
            after, _ = _cue(words, at, portuguese) if words[at : at + 1] in (["or"], ["ou"]) else ("", 0)
            clause.quantities.append(quantity._replace(bound=after if after in ("min", "max") else bound))
            if quantity.kind.startswith("count"):
                clause.words += _words(typed[at - 1], False)
            continue
        if word in cues.PAST or (portuguese and _IMPERFECT.fullmatch(word)):
            clause.cues.add("past" if word in cues.PAST else "history")
        if word in ("until", "before", "ate", "antes"):
            clause.cues.add("until")
        if depth or word == "(":
            depth += (word == "(") - (word == ")")
            # A name in brackets is often the short form of what stands before them.
            if at and words[at - 1] == "(" and words[at + 1 : at + 2] == [")"]:
                clause.words += _words(typed[at], True)
            size = 1
        elif word in _STOPS:
            clause.cues.update(["open"] if word == "?" else [])
            clause, bound, first = begin(), "", at + 1
        elif word in ("and", "e", ",") or (clause.role == "instead" and word in _IN_FAVOUR):
            if clause.role:
                clause = clause if clause.role == "because" and word in ("and", "e") else main
            elif clause.verb >= 0 and _opens_clause(words, at + 1, portuguese):
                clause = begin()
        elif cue in ("because", "if", "without", "instead"):
            if word == "replaced" and clause.verb == len(clause.words) > 0:
                clause.negations += 1  # "X was replaced by Y"
                clause = begin()
            else:
                clause = begin(cue)
        elif cue == "but":
            clause = begin()
        elif cue in ("not", "ban") and clause.role in ("", "because", "if"):
            if cue == "not" and at and words[at - 1] == "," and clause.words:
                clause = begin("instead")  # "X, never Y"
            elif word not in ("nor", "nem") or not clause.negations:
                passive = cue == "ban" and (clause.verb >= 0 or word.endswith(("ed", "do", "da")))
                clause.negated_from = 0 if passive or clause.negations else len(clause.words)
                if passive and clause.words and not clause.negations:
                    clause.negated_to = len(clause.words)
                clause.negations += 1
        elif cue in ("be", "must") or word in cues.VERBS:
            clause.verb = len(clause.words) if clause.verb < 0 else clause.verb
            clause.words += [] if cue else _words(typed[at], False)
        elif word in cues.PREPOSITIONS or word == "no":
            if clause.role == "without" and len(clause.words) > 1 and word not in ("of", "de", "do", "da"):
                clause = main
            clause.head = len(clause.words) if clause.head < 0 else clause.head
        elif cue in ("", "old"):
            clause.words += _words(typed[at + size - 1], at > first)
        if cue in ("max", "min"):
            bound = cue
        clause.cues.add(cue)
        at += size
    return clauses


_LEFT_BEHIND = ("from", "over", "de", "do", "da")
_BEFORE_NO = (*_STOPS, ",", "has", "have")  # in Portuguese it means "in the"
_IN_FAVOUR = ("with", "by", "to", "for", "por", "pelo", "pela", "para")


def _cue(words: list[str], at: int, portuguese: bool) -> tuple[str, int]:
    """The cue that begins at a word, and how many words it takes."""
    word = words[at]
    if word == "used" and at and words[at - 1] in ("is", "are", "be", "been", "only", "not", "never"):
        return "", 1
    for size in range(cues.LONGEST.get(word, 1), 0, -1):
        if cue := cues.CUES.get(tuple(words[at : at + size])):
            return ("only" if portuguese and word == "so" else cue), min(size, len(words) - at)
    if (
        word == "no"
        and not portuguese
        and (not at or words[at - 1] in _BEFORE_NO or cues.ENGLISH & set(words))
    ):
        return "not", 1
    return ("instead" if word == "off" and at + 1 < len(words) else _SIGNS.get(word, "")), 1


def _opens_clause(words: list[str], at: int, portuguese: bool) -> bool:
    """Whether what follows an "and" or a comma has a verb of its own, and is not one more item of a list."""
    for ahead in range(at, min(at + 5, len(words))):
        if words[ahead] in _STOPS or words[ahead] == ",":
            break
        if words[ahead] in cues.VERBS or _cue(words, ahead, portuguese)[0] in ("be", "must", "ban"):
            return True
    return False


@lru_cache(maxsize=20_000)
def _words(token: str, inside_sentence: bool) -> tuple[Word, ...]:
    found = []
    parts = _PARTS.findall(token)
    code = token[0] == "`" or "_" in token or ("." in token and not token.endswith(".js"))
    if code and len(parts) > 1:  # to ban `json.loads` is not to ban JSON
        return (Word(fold(" ".join(parts)), token.strip("`"), False, False),)
    for before, part in zip(["", *parts], parts, strict=False):
        root = stem(fold(part)) if len(part) > 1 else ""
        if (meaning := CONCEPTS.get(root, root)) and fold(part) not in _LOOK_OPPOSITE:
            name = not part[not inside_sentence :].islower() and not code
            opposite = (root in OPPOSITES) != (before.lower() == "non")
            found.append(Word(meaning, part, opposite and not code, name))
    return tuple(found)
