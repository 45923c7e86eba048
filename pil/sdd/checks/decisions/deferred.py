"""Noticing a task that orders the very thing that the discussion put off."""

import html
import re
from collections.abc import Iterator

from sdd.checks.decisions.planning import Planning
from sdd.core.knowledge.words import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain, words_for
from sdd.read.context.blocks import says_nothing
from sdd.read.model.finding import Finding, excerpt, report
from sdd.read.model.ids import id_key
from sdd.read.plans.marks import without_name
from sdd.read.plans.sentences import Sentence
from sdd.read.text.terms import terms

# Only an order builds. "Phase 12 adds webhooks" describes work that is done elsewhere.
_BUILD = Phrase(r"(?:^\W{0,4}(?:\d{1,3}[.)] )?|[,—–] |{also} ){build}(?= )")
_REFUSAL = Phrase("{not}|{none}|{instead}|{out}|{keep_from}")
_STILL_DEFERRED = Phrase("{still_deferred}|{out}", NEXT_RELEASE)
# In a deferred idea, what follows one of these says when or why, not what.
_REMARK = Phrase(r" [—–-] |[:;(|]|\.(?: |$)", ",? " + IN_NEXT_RELEASE, r",? {in} v\d", ",? {remark}")
_AND = Phrase(",? {and} |, | ?/ ")
_CLAUSE_END = Phrase("[;:]| {but} ")
_PATH_OR_ASIDE = Phrase(r"(?<!\S)(?:[^\s/_]*+[/_]\S*+|\S+\.\w{1,4}\b)", " {that} .*")
_DECISION_ID = re.compile(r" ?([a-z]?d(?:ec)?-[\w-]+)")
# A task's title orders what it names, with no verb.
_NO_TITLE = Phrase(r"^(?:{the}|{a}) |^.{200}|^\w{1,3}-|{not}|{none}")


def deferred_built(planning: Planning) -> Iterator[Finding]:
    filler = set(terms(" ".join(words_for("build_filler").phrases), planning.language))

    def stems(text: str) -> list[str]:
        if opening := _DECISION_ID.match(text):
            return [id_key(opening[1])]
        return [stem for stem in terms(text, planning.language) if stem not in filler]

    # What a locked decision asks for was taken back into scope, or is too vague to tell apart.
    locked = ". ".join(decision.detail for decision in planning.decisions if not decision.exempt)
    clauses = filter(_is_wanted, re.split(r"[.;] ", plain(locked)))
    wanted = [set(terms(clause, planning.language)) for clause in clauses]
    ideas = [(set(stems(name)), text, place) for name, text, place in _ideas(planning)]
    ideas = [idea for idea in ideas if idea[0] and not any(map(idea[0].issubset, wanted))]
    for sentence in filter(_may_order, planning.sentences if ideas else ()):
        text = plain(without_name(sentence.text[:4000]))
        is_listed = sentence.lead and sentence.line != sentence.starts  # its lead-in says what the list is
        title = set() if is_listed or _NO_TITLE.search(text) else set(stems(text))
        things = list(map(stems, _ordered(text)))
        for named, idea, place in ideas:
            # The idea's words must open the thing. The shorter the idea, the less else may come between.
            size = len(named) + min(len(named) - 1, 2)
            if named == title or any(named.issubset(thing[:size]) for thing in things):
                quote = excerpt(idea, 60)
                yield report("deferred-built", sentence.path, sentence.line, quote=quote, place=place)


def _ideas(planning: Planning) -> Iterator[tuple[str, str, str]]:
    """Each name of something deferred, with its whole text and its place."""
    for context in planning.contexts:
        for decision in context.decisions:
            if decision.exempt == "deferred":
                yield plain(decision.id), f"{decision.id} {decision.text}", f"{context.path}:{decision.line}"
        prose = [block for block in context.sections["deferred"] if block.kind == "paragraph"]
        for block in context.items("deferred") or prose:
            for name in _names(html.unescape(block.text)):
                yield name, block.text, f"{context.path}:{block.line}"


def _names(idea: str) -> set[str]:
    """Two words such as "search and filtering" are two ideas. In a longer phrase, "and" may join anything."""
    if says_nothing(idea):
        return set()
    bold = idea.split("**")[1] if idea.startswith("**") else idea
    name = _REMARK.split(plain(bold[:400]))[0]
    parts = _AND.split(name)
    return {name, *parts} if len(name.split()) <= 2 * len(parts) + 1 else {name}


def _is_wanted(clause: str) -> bool:
    return not _REFUSAL.search(clause) and not _STILL_DEFERRED.search(clause)


def _may_order(sentence: Sentence) -> bool:
    is_work = sentence.place == "task" and not _REFUSAL.search(plain(sentence.lead[-60:]))
    return is_work and not _STILL_DEFERRED.search(plain(sentence.text))


def _ordered(text: str) -> Iterator[str]:
    """Each thing that a sentence says to build."""
    for clause in _CLAUSE_END.split(text):
        wanted = _REFUSAL.split(clause)[0]
        for verb in _BUILD.all_in(wanted):
            said = " ".join(_PATH_OR_ASIDE.split(wanted[verb.end() :][:160]))
            yield from (said, *_AND.split(said)[1:3])
