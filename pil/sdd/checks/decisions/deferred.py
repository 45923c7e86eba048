"""Noticing a task that orders the very thing that the discussion put off."""

import html
import re
from collections.abc import Iterator

from sdd.checks.decisions.planning import Planning
from sdd.core.knowledge.phrases import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain, words_for
from sdd.read.context.blocks import says_nothing
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.plans.entries import without_name
from sdd.read.plans.sentences import Sentence
from sdd.read.terms import terms

# Only an order builds. "Phase 12 adds webhooks" describes work that is done elsewhere.
_BUILD = Phrase(r"(?:^\W{0,4}(?:\d{1,3}[.)] )?|[,—–] |{also} ){build}(?= )")
_REFUSAL = Phrase("{not}|{none}|{instead}|{out}|{keep_from}")
_STILL_DEFERRED = Phrase("{still_deferred}|{out}", NEXT_RELEASE)
# In a deferred idea, what follows one of these says when or why, not what.
_REMARK = Phrase(r" [—–-] |[:;(|]|\.(?: |$)", ",? " + IN_NEXT_RELEASE, r",? {in} v\d", ",? {remark}")
_AND = Phrase(",? {and} |, | ?/ ")
_CLAUSE_END = Phrase("[;:]| {but} ")
_PATH_OR_ASIDE = Phrase(r"(?<!\S)(?:[^\s/_]*+[/_]\S*+|\S+\.\w{1,4}\b)", " {that} .*")
_ARTICLE = Phrase("(?:{the}|{a}) ")


def deferred_built(planning: Planning) -> Iterator[Finding]:
    ideas = list(_ideas(planning))
    filler = _filler(planning)
    for sentence in filter(_may_order, planning.sentences if ideas else ()):
        title = {*terms(_as_title(sentence.text), planning.language)} - filler
        things = [
            [s for s in terms(thing, planning.language) if s not in filler]
            for thing in _ordered(sentence.text)
        ]
        for stems, text, place in ideas:
            # The idea's words must open the thing. The shorter the idea, the less else may come between.
            size = len(stems) + min(len(stems) - 1, 2)
            if title == stems or any(stems.issubset(thing[:size]) for thing in things):
                yield report(
                    "deferred-built", sentence.path, sentence.line, quote=excerpt(text, 60), place=place
                )
    yield from _ordered_by_id(planning)


def _ordered_by_id(planning: Planning) -> Iterator[Finding]:
    """ "Implement D-02", where D-02 is tagged as deferred."""
    for decision in planning.decisions:
        for cited in planning.citations_of(decision.id) if decision.exempt == "deferred" else ():
            sentence = cited.sentence
            clause = _CLAUSE_END.split(plain(sentence.text[: cited.run.start][-80:]))[-1] + " "
            if _may_order(sentence) and _BUILD.search(clause) and not _REFUSAL.search(clause):
                quote, place = (
                    excerpt(f"{decision.id} {decision.text}", 60),
                    f"{decision.path}:{decision.line}",
                )
                yield report("deferred-built", sentence.path, sentence.line, quote=quote, place=place)


def _ideas(planning: Planning) -> Iterator[tuple[set[str], str, str]]:
    """The stems, text and place of each deferred idea that no locked decision takes back into scope."""
    locked = " ; ".join(plain(decision.detail) for decision in planning.decisions if not decision.exempt)
    clauses = [c for c in re.split(r"[.;] ", locked) if not (_REFUSAL.search(c) or _STILL_DEFERRED.search(c))]
    wanted = [set(terms(clause, planning.language)) for clause in clauses]
    for context in planning.contexts:
        prose = [block for block in context.sections.get("deferred", []) if block.kind == "paragraph"]
        for block in context.items("deferred") or prose:
            for name in _names(html.unescape(block.text)):
                stems = set(terms(name, planning.language)) - _filler(planning)
                if stems and not any(map(stems.issubset, wanted)):
                    yield stems, block.text, f"{context.path}:{block.line}"


def _names(idea: str) -> set[str]:
    """ "Search and filtering" is two ideas; in a longer phrase, "and" may join anything."""
    if says_nothing(idea):
        return set()
    bold = idea.split("**")[1] if idea.startswith("**") else idea
    name = _REMARK.split(plain(bold[:400]))[0]
    parts = _AND.split(name)
    return {name, *parts} if len(name.split()) <= 2 * len(parts) + 1 else {name}


def _filler(planning: Planning) -> set[str]:
    return set(terms(" ".join(words_for("build_filler").phrases), planning.language))


def _may_order(sentence: Sentence) -> bool:
    if sentence.place != "task" or _REFUSAL.search(plain(sentence.lead[-60:])):
        return False
    return not _STILL_DEFERRED.search(plain(sentence.text))


def _ordered(text: str) -> Iterator[str]:
    """Each thing that a sentence says to build."""
    for clause in _CLAUSE_END.split(plain(without_name(text[:4000]))):
        for verb in _BUILD.all_in(clause):
            if not _REFUSAL.search(clause[: verb.end()]):
                said = " ".join(_PATH_OR_ASIDE.split(_REFUSAL.split(clause[verb.end() :][:160])[0]))
                yield from (said, *_AND.split(said)[1:3])


def _as_title(text: str) -> str:
    """A sentence that only names something, as a task's title does; else empty."""
    title = plain(without_name(text))
    return "" if len(title) > 200 or _REFUSAL.search(title) or _ARTICLE.match(title) else title
