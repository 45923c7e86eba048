"""Noticing a task that builds what the discussion put off."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sdd.checks.decisions.planning import Planning
from sdd.core.knowledge.phrases import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain, words_for
from sdd.read.context.blocks import says_nothing
from sdd.read.context.decisions import Context
from sdd.read.model.decision import Decision
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.sentence import Sentence
from sdd.read.terms import terms

# Only an order builds. "Phase 12 adds webhooks" describes work that is done elsewhere.
_BUILDS = Phrase(r"(?:^\W{0,4}(?:\d{1,3}[.)] )?|[,—–] |{also} ){build}(?= )")
_REFUSES = Phrase("{not}|{none}|{instead}|{out}|{keep_from}")
_STILL_DEFERRED = Phrase("{still_deferred}|{out}", NEXT_RELEASE)
# In a deferred idea, what follows one of these says when or why, not what.
_REMARK = Phrase(r" [—–-] |[:;(]|\.(?: |$)", ",? " + IN_NEXT_RELEASE, r",? {in} v\d", ",? {remark}")
_AND = Phrase(",? {and} |, | ?/ ")
_CLAUSE_END = Phrase("[;:]| {but} ")
_THAT = Phrase(" {that} ")
_TASK_TITLE = Phrase(r"\W?(?:{units.task}|{step}|t-?\d)")
_ARTICLE = Phrase("(?:{the}|{a}) ")


class Idea(NamedTuple):
    stems: frozenset[str]
    text: str
    place: str


def built(planning: Planning) -> Iterator[Finding]:
    ideas = _ideas_left_out(planning)
    put_off = [decision for decision in planning.decisions if decision.exempt == "deferred"]
    if not ideas and not put_off:
        return
    for sentence in planning.sentences:
        if sentence.place != "task":
            continue
        text = plain(sentence.text)
        if not _STILL_DEFERRED.search(text) and not _REFUSES.search(plain(sentence.lead)[-60:]):
            yield from _by_words(sentence, ideas, planning.language)
            yield from _by_id(sentence, put_off)


def _ideas_left_out(planning: Planning) -> list[Idea]:
    """An idea that a locked decision asks for was taken back into scope, or is too vague to tell apart."""
    wanted = [
        set(terms(clause, planning.language))
        for decision in planning.decisions
        if not decision.exempt
        for clause in re.split(r"[.;] ", plain(decision.detail))
        if not _REFUSES.search(clause) and not _STILL_DEFERRED.search(clause)
    ]
    ideas = (idea for context in planning.contexts for idea in _ideas(context, planning.language))
    return [idea for idea in ideas if not any(idea.stems <= stems for stems in wanted)]


def _by_words(sentence: Sentence, ideas: list[Idea], language: str) -> Iterator[Finding]:
    text = plain(sentence.text)
    things, title = list(_things(text, language)), _title_stems(text, language)
    for idea in ideas:
        shared = max((_shared(thing, idea) for thing in things), default=0)
        if shared == len(idea.stems) or title == idea.stems:
            yield _finding(sentence, idea)
        elif len(idea.stems) > 3 and shared >= 0.75 * len(idea.stems):
            yield _finding(sentence, idea, sure=False)


def _by_id(sentence: Sentence, put_off: list[Decision]) -> Iterator[Finding]:
    for cited in sentence.cites:
        named = [decision for decision in put_off if cited.run.names(decision.id)]
        if not named or cited.owner:
            continue
        before = plain(sentence.text[max(0, cited.run.start - 80) : cited.run.start])
        clause = _CLAUSE_END.split(before)[-1] + " "
        if _BUILDS.search(clause) and not _REFUSES.search(clause):
            for each in named:
                yield _finding(
                    sentence, Idea(frozenset(), f"{each.id} {each.text}", f"{each.path}:{each.line}")
                )


def _stems(text: str, language: str) -> list[str]:
    return [stem for stem in terms(text, language) if stem not in _filler(language)]


@cache
def _filler(language: str) -> frozenset[str]:
    return frozenset(terms(" ".join(words_for("build_filler").phrases), language))


def _finding(sentence: Sentence, idea: Idea, *, sure: bool = True) -> Finding:
    path, line, quote = sentence.path, sentence.line, excerpt(idea.text, 60)
    if sure:
        return report("deferred-built", path, line, quote=quote, place=idea.place)
    return report("decision-in-doubt", path, line, "deferred", quote=quote, place=idea.place)


def _ideas(context: Context, language: str) -> Iterator[Idea]:
    blocks = context.items("deferred") or [
        b for b in context.sections.get("deferred", []) if b.kind == "paragraph"
    ]
    for block in blocks:
        if says_nothing(block.text):
            continue
        text = html.unescape(block.cells[0] if block.cells else block.text)
        bold = re.match(r"\*\*([^*]{1,300})\*\*", text)
        name = _REMARK.split(plain(bold[1] if bold else text[:400]))[0]
        # "Search and filtering" is two ideas; in a longer phrase, "and" may join anything.
        parts = _AND.split(name)
        for part in {name, *parts} if len(name.split()) <= 2 * len(parts) + 1 else {name}:
            if stems := frozenset(_stems(part, language)):
                yield Idea(stems, text, f"{context.path}:{block.line}")


def _things(text: str, language: str) -> Iterator[list[str]]:
    """The stems of each thing that a sentence says to build."""
    for clause in _CLAUSE_END.split(text[:4000]):
        refusal = _REFUSES.search(clause)
        wanted = clause[: refusal.start()] if refusal else clause
        for verb in _BUILDS.all_in(wanted):
            said = re.sub(r"(?<!\S)(?:[^\s/_]*+[/_]\S*+|\S+\.\w{1,4}\b)", " ", wanted[verb.end() :][:160])
            said = _THAT.split(said)[0]
            for thing in (said, *_AND.split(said)[1:3]):
                yield _stems(thing, language)


def _title_stems(text: str, language: str) -> set[str]:
    """Those of a sentence that only names something, as a task's title does."""
    if len(text) > 200 or _REFUSES.search(text) or _ARTICLE.match(text):
        return set()
    return set(_stems(text.rpartition(":")[2] if _TASK_TITLE.match(text) else text, language))


def _shared(thing: list[str], idea: Idea) -> int:
    """How many of the idea's words open the thing. The shorter the idea, the less else may come between."""
    size = len(idea.stems)
    return len(idea.stems.intersection(thing[: size + min(size - 1, 2)]))
