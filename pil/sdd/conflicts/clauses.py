"""Cutting a statement into clauses, by its small words and with no grammar of either language."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sdd.conflicts import cues
from sdd.conflicts.quantities import Quantity, quantity_at
from sdd.conflicts.vocabulary import CONCEPTS, OPPOSITES
from sdd.core.text import fold
from sdd.read.terms import stem

LONGEST_TEXT = 700
# IDs, dates and clock times hold numbers that measure nothing.
_NOISE = re.compile(r"\b[A-Z]{1,8}-\d[\w.-]{0,12}|\b\d{4}-\d\d-\d\d|\b\d\d?[:h]\d\d\b|[*#§]\d*")
# In these phrases, the word describes how a number is written, and names no type.
_NOTATION = re.compile(
    r"\bdecimal(?= (?:place|point|comma|separator|digit))"
    r"|(?:(?<=casas )|(?<=casa )|(?<=v[ií]rgula )|(?<=ponto )|(?<=separador ))decima(?:l|is)\b"
)
# Brackets hold an aside, unless it is a short name for what stands before them.
_BRACKETS = re.compile(r"\((?:(?!no |n[aã]o |not |sem )(\w+(?: \w+)?)\)|[^()]*\))")
_CONTRACTIONS = (("’", "'"), ("can't", "cannot"), ("won't", "will not"), ("n't", " not"), ("'s ", " "))
_TOKEN = re.compile(
    r"`[^`]{1,200}`|R\$|2[A-Z]{2}\b|\d+(?:[.,]\d+)*|[^\W\d_][^\W_]*(?:[-_.][^\W\d_][^\W_]*)*"
    r"|[.!](?!\w)|[<>]=?|[,;:?%$€£/—–≤≥]"
)
_PARTS = re.compile(r"[^\W_]+")
_IMPERFECT = re.compile(r"[a-z]{2,}(?<!gr)(?<!tr)(?<!ch)ava(?:m|mos)?")
_YEAR = re.compile(r"20[0-3]\d")
_LOOKS_PORTUGUESE = re.compile("[ãõçáéíóúâêô]")
_LOOKS_ENGLISH = re.compile(
    r"\b[a-z]{1,20}(?:th|w|y\b|ing\b|ed\b|ee|oo)| (?:has|have|so) |(?:^|[,;:] )[Nn]o "
)
_STOPS = frozenset(".!?;:—–")


class Word(NamedTuple):
    concept: str
    typed: str
    opposite: bool  # the word itself negates its concept, as "optional" does "required"
    name: bool


@dataclass(slots=True, eq=False)
class Clause:
    role: str = ""  # because, if, without or instead; empty for a main clause
    parent: "Clause | None" = None
    words: list[Word] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)
    # How many words stand before the verb, the first preposition and the first comma; -1 if there is none.
    verb: int = -1
    preposition: int = -1
    comma: int = -1
    having: int = -1  # and before a "with" that narrows the subject
    negations: int = 0
    negated: range = range(LONGEST_TEXT)  # the words that a negation reaches


def clauses_of(text: str) -> list[Clause]:
    return _Cutter(text).cut()


class _Cutter:
    def __init__(self, text: str) -> None:
        text = _BRACKETS.sub(r" \1 ", _NOISE.sub(" ", _NOTATION.sub("", text[:LONGEST_TEXT])))
        for short, long in _CONTRACTIONS:
            text = text.replace(short, long)
        self.typed = _TOKEN.findall(text)
        self.words = ["é" if token in "éÉ" else fold(token) for token in self.typed]
        lean = sum((word in cues.PORTUGUESE) - (word in cues.ENGLISH) for word in self.words)
        lean += bool(_LOOKS_PORTUGUESE.search(text))
        self.portuguese = lean > 0 or (lean == 0 and not _LOOKS_ENGLISH.search(text))
        self.main = self.clause = Clause()
        self.clauses = [self.clause]
        self.bound = ""
        self.sentence = 0  # where it began

    def cut(self) -> list[Clause]:
        at = 0
        while at < len(self.words):
            self._note_time(self.words[at])
            if found := quantity_at(self.words, self.typed, at):
                listed = self._word(at - 1) in ("and", "or", "e", "ou") and self._word(at - 2).isdigit()
                quantity, at = found
                listed = listed or (self._word(at) == "," and self._word(at + 1).isdigit())
                self._measure(quantity._replace(aside=listed), at)
            else:
                cue, size = self._cue(at)
                self._take(at, cue, size)
                self.clause.cues.add(cue)
                at += size
        return self.clauses

    def _word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def _begin(self, role: str = "") -> None:
        self.clause = Clause(role, self.main if role else None)
        self.main = self.main if role else self.clause
        self.clauses.append(self.clause)

    def _cue(self, at: int) -> tuple[str, int]:
        """The cue that begins at a word, and how many words it takes."""
        word = self._word(at)
        if word in cues.BY_LANGUAGE:
            return phrase if (phrase := self._phrase(at))[0] else (cues.BY_LANGUAGE[word][self.portuguese], 1)
        if word == "used" and self._word(at - 1) in cues.BEFORE_PASSIVE:  # "is used to sign" is not history
            return "", 1
        if word in cues.LEFT_BEHIND and "move" in self.clause.cues:
            named = not "".join(self.typed[at + 1 : at + 2]).islower()
            return "instead" * named, 1
        return self._phrase(at)

    def _phrase(self, at: int) -> tuple[str, int]:
        for size in range(min(cues.LONGEST.get(self._word(at), 1), len(self.words) - at), 0, -1):
            if cue := cues.CUES.get(tuple(self.words[at : at + size])):
                return cue, size
        return "", 1

    def _note_time(self, word: str) -> None:
        said = self.clause.cues
        if word in cues.PAST or (word.endswith("ed") and "old" in said and self.clause.verb < 0):
            said.add("past")
        elif word in cues.UNTIL:
            said.add("until")
        elif (self.portuguese and _IMPERFECT.fullmatch(word)) or ("past" in said and _YEAR.fullmatch(word)):
            said.add("history")

    def _measure(self, quantity: Quantity, end: int) -> None:
        after = self._phrase(end)[0] if self._word(end) in ("or", "ou") else ""
        relative = self._word(end) in cues.RELATIVE and self._word(end + 1) != "being"
        bound = after if after in ("min", "max") else self.bound
        self.clause.quantities.append(quantity._replace(bound=bound, relative=relative))
        if quantity.kind.startswith("count"):
            self.clause.words += _meanings(self.typed[end - 1], False)

    def _take(self, at: int, cue: str, size: int) -> None:
        word, clause = self.words[at], self.clause
        if cue in ("max", "min") or word == "timeout":
            self.bound = cue or "max"
        if word == ":" and clause.negations and not clause.words:  # "Forbidden: X, Y"
            return
        if word in _STOPS:
            clause.cues.add("open" * (word == "?"))
            self._begin()
            self.bound, self.sentence = "", at + 1
        elif word in ("and", "e", ",") or (clause.role == "instead" and word in cues.IN_FAVOUR):
            self._join(at)
        elif word == "replaced" and clause.verb == len(clause.words) > 0:  # "X was replaced by Y"
            clause.negations += 1
            self._begin()
        elif cue in ("because", "if", "without", "instead", "but"):
            self._begin("" if cue == "but" else cue)
        elif cue in ("not", "ban") and clause.role not in ("without", "instead"):
            self._negate(at, cue)
        elif cue in ("be", "must") or word in cues.VERBS:
            clause.verb = len(clause.words) if clause.verb < 0 else clause.verb
            clause.words += () if cue else _meanings(self.typed[at], False)
        elif word in cues.PREPOSITIONS:
            if clause.role == "without" and len(clause.words) > 1 and word not in cues.OF:
                self.clause = self.main
            if word in ("with", "com") and clause.verb < 0 and not clause.negations and clause.words:
                clause.having = len(clause.words)
            clause.preposition = len(clause.words) if clause.preposition < 0 else clause.preposition
        elif cue in ("", "old"):
            clause.words += _meanings(self.typed[at + size - 1], at > self.sentence)

    def _join(self, at: int) -> None:
        """An "and" or a comma ends an aside, and begins a clause if a verb follows it soon."""
        clause, comma = self.clause, self.words[at] == ","
        if comma and clause.comma < 0:
            clause.comma = len(clause.words)
        if clause.role == "without" and not self.main.words:  # "Without X, Y or Z"
            return
        if clause.role:
            self.clause = clause if clause.role == "because" and not comma else self.main
            return
        for ahead in range(at + 1, at + 6) if clause.verb >= 0 else ():
            if (word := self._word(ahead)) in _STOPS or word in ("", ","):
                return
            if word in cues.VERBS or self._cue(ahead)[0] in ("be", "must", "ban"):
                self._begin()
                return

    def _negate(self, at: int, cue: str) -> None:
        word, clause = self.words[at], self.clause
        if cue == "not" and self._word(at - 1) == "," and clause.words:  # "X, never Y"
            self._begin("instead")
            return
        if clause.negations and word in ("nor", "nem"):
            return
        passive = cue == "ban" and (clause.verb >= 0 or word.endswith(("ed", "do", "da")))
        if passive and clause.words and not clause.negations:  # "X is disabled"
            clause.negated = range(clause.verb if clause.verb > 0 else len(clause.words))
        elif not clause.negations:
            clause.negated = range(len(clause.words), LONGEST_TEXT)
        clause.negations += 1


@lru_cache(maxsize=20_000)
def _meanings(token: str, inside_sentence: bool) -> tuple[Word, ...]:
    parts = _PARTS.findall(token)
    code = token[0] == "`" or "_" in token or ("." in token and not token.endswith(".js"))
    if code and len(parts) > 1:  # to ban `json.loads` is not to ban JSON
        return (Word(fold(" ".join(parts)), token.strip("`"), False, False),)
    found = []
    for before, part in zip(["", *parts], parts, strict=False):
        root = stem(fold(part)) if len(part) > 1 and fold(part) not in cues.LOOK_OPPOSITE else ""
        if meaning := CONCEPTS.get(root, root):
            name = not part[not inside_sentence :].islower()
            opposite = (root in OPPOSITES) != (before.lower() == "non")
            found.append(Word(meaning, part, opposite and not code, name and not code))
    return tuple(found)
