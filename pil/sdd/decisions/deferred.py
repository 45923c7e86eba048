"""Noticing a task that builds what the discussion put off."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.decisions import rules
from sdd.decisions.blocks import says_nothing
from sdd.decisions.citations import citations
from sdd.decisions.context import Context
from sdd.decisions.phrases import BUILDS, REFUSES, REMARK, STILL_DEFERRED, plain
from sdd.decisions.plans import Sentence
from sdd.model.finding import Finding, excerpt
from sdd.read.terms import terms

_FILLER = frozenset(
    terms("add build implement create new support feature full simple basic adicionar criar implementar")
)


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
        if not REFUSES.search(clause) and not STILL_DEFERRED.search(clause)
    ]
    ideas = [i for context in contexts for i in _ideas(context) if not any(i.stems <= w for w in wanted)]
    put_off = [decision for decision in decisions if decision.exempt == "deferred"]
    for sentence in plan if ideas or put_off else ():
        if sentence.place != "task":
            continue
        text = plain(sentence.text)
        if STILL_DEFERRED.search(text) or REFUSES.search(plain(sentence.lead)[-60:]):
            continue
        found = {idea.place: idea.text for thing in _things(text) for idea in ideas if _is(thing, idea)}
        found |= {idea.place: idea.text for idea in ideas if _is_named(text, idea)}
        for cited in citations(sentence.text) if put_off else ():
            before = plain(sentence.text[max(0, cited.start - 80) : cited.start]) + " "
            if not cited.owner and BUILDS.search(before) and not REFUSES.search(before):
                found |= {f"{d.path}:{d.line}": f"{d.id} {d.text}" for d in put_off if cited.names(d.id)}
        for place, idea_text in found.items():
            message = f"this task builds {excerpt(idea_text, 60)}, which {place} defers"
            yield rules.DEFERRED_BUILT.at(sentence.path, sentence.line, message)


def _ideas(context: Context) -> Iterator[Idea]:
    blocks = context.items("deferred") or [
        b for b in context.sections.get("deferred", []) if b.kind == "paragraph"
    ]
    for block in blocks:
        if says_nothing(block.text):
            continue
        text = html.unescape(block.cells[0] if block.cells else block.text)
        bold = re.match(r"\*\*([^*]{1,300})\*\*", text)
        name = REMARK.split(plain(bold[1] if bold else text[:400]))[0]
        # "Search and filtering" is two ideas; in a longer phrase, "and" may join anything.
        parts = re.split(r",? (?:and|or|e|ou) |, | ?/ ", name)
        for part in {name, *parts} if len(name.split()) <= 2 * len(parts) + 1 else {name}:
            if stems := frozenset(terms(part)) - _FILLER:
                yield Idea(stems, text, f"{context.path}:{block.line}")


def _things(text: str) -> Iterator[list[str]]:
    """The stems of each thing that a sentence says to build."""
    for clause in re.split(r"[;:]| but | mas ", text[:4000]):
        refusal = REFUSES.search(clause)
        wanted = clause[: refusal.start()] if refusal else clause
        for verb in BUILDS.finditer(wanted):
            said = re.sub(r"(?<!\S)(?:[^\s/_]*+[/_]\S*+|\S+\.\w{1,4}\b)", " ", wanted[verb.end() :][:160])
            said = re.split(r" (?:that|which|so|because|que|porque) ", said)[0]
            for thing in (said, *re.split(r",| and | e | plus ", said)[1:3]):
                yield [stem for stem in terms(thing) if stem not in _FILLER]


def _is_named(text: str, idea: Idea) -> bool:
    """The idea is all that the sentence says, as in a task's title."""
    title = text.rpartition(":")[2] if re.match(r"\W?(?:task|tarefa|t-?\d)", text) else text
    is_remark = len(text) > 200 or REFUSES.search(text) or re.match(r"(?:the|an?|os?|as|uma?) ", text)
    return not is_remark and set(terms(title)) - _FILLER == idea.stems


def _is(thing: list[str], idea: Idea) -> bool:
    """The idea's words open the thing. The shorter the idea, the less else may come between."""
    size = len(idea.stems)
    shared = len(idea.stems.intersection(thing[: size + min(size - 1, 2)]))
    return shared == size or (size > 3 and shared >= 0.75 * size)
