"""Noticing a task that builds what the discussion put off."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.decisions.blocks import says_nothing
from sdd.decisions.context import Context
from sdd.decisions.plans import Sentence
from sdd.knowledge.phrases import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain, words_for
from sdd.model.finding import Finding, excerpt, report
from sdd.model.identity import frozen_stems as terms

_FILLER = frozenset(terms(" ".join(words_for("build_filler").phrases)))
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


def built(contexts: list[Context], plan: list[Sentence]) -> Iterator[Finding]:
    decisions = [decision for context in contexts for decision in context.decisions]
    # An idea that a locked decision asks for was taken back into scope, or is too vague to tell apart.
    wanted = [
        set(terms(clause))
        for decision in decisions
        if not decision.exempt
        for clause in re.split(r"[.;] ", plain(decision.detail))
        if not _REFUSES.search(clause) and not _STILL_DEFERRED.search(clause)
    ]
    ideas = [i for context in contexts for i in _ideas(context) if not any(i.stems <= w for w in wanted)]
    put_off = [decision for decision in decisions if decision.exempt == "deferred"]
    for sentence in plan if ideas or put_off else ():
        if sentence.place != "task":
            continue
        text = plain(sentence.text)
        if _STILL_DEFERRED.search(text) or _REFUSES.search(plain(sentence.lead)[-60:]):
            continue
        things = list(_things(text))
        for idea in ideas:
            shared = max((_shared(thing, idea) for thing in things), default=0)
            if shared == len(idea.stems) or _is_named(text, idea):
                yield _finding(sentence, idea)
            elif len(idea.stems) > 3 and shared >= 0.75 * len(idea.stems):
                yield _finding(sentence, idea, sure=False)
        for cited in sentence.cites if put_off else ():
            before = _CLAUSE_END.split(plain(sentence.text[max(0, cited.start - 80) : cited.start]))[-1] + " "
            if cited.owner or not _BUILDS.search(before) or _REFUSES.search(before):
                continue
            for decision in put_off:
                if cited.names(decision.id):
                    idea = Idea(
                        frozenset(), f"{decision.id} {decision.text}", f"{decision.path}:{decision.line}"
                    )
                    yield _finding(sentence, idea)


def _finding(sentence: Sentence, idea: Idea, *, sure: bool = True) -> Finding:
    path, line, quote = sentence.path, sentence.line, excerpt(idea.text, 60)
    if sure:
        return report("deferred-built", path, line, quote=quote, place=idea.place)
    return report("decision-in-doubt", path, line, "deferred", quote=quote, place=idea.place)


def _ideas(context: Context) -> Iterator[Idea]:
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
            if stems := frozenset(terms(part)) - _FILLER:
                yield Idea(stems, text, f"{context.path}:{block.line}")


def _things(text: str) -> Iterator[list[str]]:
    """The stems of each thing that a sentence says to build."""
    for clause in _CLAUSE_END.split(text[:4000]):
        refusal = _REFUSES.search(clause)
        wanted = clause[: refusal.start()] if refusal else clause
        for verb in _BUILDS.all_in(wanted):
            said = re.sub(r"(?<!\S)(?:[^\s/_]*+[/_]\S*+|\S+\.\w{1,4}\b)", " ", wanted[verb.end() :][:160])
            said = _THAT.split(said)[0]
            for thing in (said, *_AND.split(said)[1:3]):
                yield [stem for stem in terms(thing) if stem not in _FILLER]


def _is_named(text: str, idea: Idea) -> bool:
    """The idea is all that the sentence says, as in a task's title."""
    title = text.rpartition(":")[2] if _TASK_TITLE.match(text) else text
    is_remark = len(text) > 200 or _REFUSES.search(text) or _ARTICLE.match(text)
    return not is_remark and set(terms(title)) - _FILLER == idea.stems


def _shared(thing: list[str], idea: Idea) -> int:
    """How many of the idea's words open the thing. The shorter the idea, the less else may come between."""
    size = len(idea.stems)
    return len(idea.stems.intersection(thing[: size + min(size - 1, 2)]))
