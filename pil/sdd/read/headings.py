"""What a heading, tag, label or column name says about the text under it."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from sdd.core.text import words
from sdd.knowledge.words import Words


class Meaning(NamedTuple):
    type: str  # a statement's type, or one of the four below
    role: str = ""


SKIP = Meaning("skip")  # background; a heading inside it may still mean something
IGNORE = Meaning("ignore")  # copies and boilerplate, whatever is inside
REMEDY = Meaning("remedy")  # belongs to the risk or finding before it
CONSEQUENCES = Meaning("consequences")  # good and bad together

# What each key of the language files' [headings] means. Where a name fits two, the first wins.
MEANINGS = {
    "ignore": IGNORE,
    "remedy": REMEDY,
    "discretion": Meaning("decision", "discretion"),
    "deferred": Meaning("rejected_option", "deferred"),
    "out_of_scope": Meaning("rejected_option", "out_of_scope"),
    "considered": Meaning("rejected_option", "considered"),
    "rejected": Meaning("rejected_option"),
    "prohibition": Meaning("constraint", "prohibition"),
    "reference": Meaning("constraint", "reference"),
    "spec_lock": Meaning("constraint", "spec_lock"),
    "specific": Meaning("requirement", "specific"),
    "question": Meaning("pending", "question"),
    "pending": Meaning("pending"),
    "amendment": Meaning("decision", "amendment"),
    "background": SKIP,
    "completed": Meaning("evidence", "completed"),
    "deviation": Meaning("finding", "deviation"),
    "decision": Meaning("decision"),
    "drawback": Meaning("risk", "consequence"),
    "risk": Meaning("risk"),
    "finding": Meaning("finding"),
    "done_when": Meaning("criterion", "done_when"),
    "metric": Meaning("metric"),
    "criterion": Meaning("criterion"),
    "user": Meaning("user"),
    "requirement": Meaning("requirement"),
    "goal": Meaning("goal"),
    "constraint": Meaning("constraint"),
    "contract": Meaning("contract"),
    "code_area": Meaning("code_area"),
    "pattern": Meaning("pattern"),
    "evidence": Meaning("evidence"),
    "command": Meaning("command"),
    "consequences": CONSEQUENCES,
}
_NUMBERING = re.compile(r"\d\w*|[ivx]{1,4}|[a-z]\d+")
MOST_WORDS_BEFORE = 3  # that a leading star stands for


@cache
def _names() -> dict[tuple[str, ...], tuple[int, Meaning]]:
    """Each name's words without a final "s", with the position and meaning of its key."""
    names: dict[tuple[str, ...], tuple[int, Meaning]] = {}
    for position, (concept, meaning) in enumerate(MEANINGS.items()):
        for name in Words(f"headings.{concept}").phrases:
            names.setdefault(tuple(word.removesuffix("s") for word in name.split()), (position, meaning))
    return names


@lru_cache(maxsize=20_000)
def meaning_of(name: str) -> Meaning | None:
    """The meaning of a bare name, such as `## 3. Decisões (finais)` or `<code_context>`."""
    bare = re.sub(r"^\W*[A-Za-z][.)] |\([^()]*\)", "", name[:120])
    key = tuple(word.removesuffix("s") for word in words(bare) if not _NUMBERING.fullmatch(word))
    names = _names()
    if key in names:
        return names[key][1]
    starred = [(*key[:end], "*") for end in range(1, len(key) + 1)]
    starred += [("*", *key[start:]) for start in range(min(MOST_WORDS_BEFORE + 1, len(key)))]
    return min((names[each] for each in starred if each in names), default=(0, None))[1]


@lru_cache(maxsize=20_000)
def read_heading(heading: str) -> tuple[Meaning | None, str]:
    """A heading's meaning, and the title that it carries: `Risk 2: Lost webhooks` is a risk called so."""
    label, *title = re.split(r"\*{0,2}:\*{0,2} | [—–-] ", heading[:400], maxsplit=1)
    if title and (meaning := meaning_of(label)):
        return meaning, title[0]
    meaning = None if title else meaning_of(heading)
    return meaning, "" if meaning else heading
