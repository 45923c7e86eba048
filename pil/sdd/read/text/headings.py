"""What a heading, tag, label or column name says about the text under it."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold, is_unspaced, words


class Meaning(NamedTuple):
    type: str  # a statement's type, or one of those below
    role: str = ""


NONE = Meaning("none")  # no heading says anything
ABOUT_OPTION = Meaning("about_option")  # such as its pros and cons, whatever is inside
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
    "rejected": Meaning("rejected_option"),
    "considered": Meaning("option"),
    "prohibition": Meaning("constraint", "prohibition"),
    "reference": Meaning("constraint", "reference"),
    "spec_lock": Meaning("constraint", "spec_lock"),
    "specific": Meaning("requirement", "specific"),
    "modified": Meaning("requirement"),
    "removed": Meaning("requirement", "removed"),
    "renamed": SKIP,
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
_NOT_THE_NAME = re.compile(r"^\W*(?:[a-z][.)] |\w{1,2}、)|\([^()]*\)")  # a list's mark, or a remark
_SAID_AGAIN = re.compile(r"[/(] ?([a-z][a-z -]*+)\W*$")  # in English, as in "決定 / Decision"
MOST_WORDS_BEFORE = 3  # that a leading star stands for; twice as many characters


@cache
def _names() -> dict[tuple[str, ...], tuple[int, Meaning]]:
    """Each name's key, with the position and meaning of its concept."""
    names: dict[tuple[str, ...], tuple[int, Meaning]] = {}
    for position, (concept, meaning) in enumerate(MEANINGS.items()):
        for name in Words(f"headings.{concept}").phrases:
            names.setdefault(_key(name.split()), (position, meaning))
    return names


def _key(said: Iterable[str]) -> tuple[str, ...]:
    """Words without a final "s". In a script without spaces, each character counts as a word."""
    parts = (
        re.findall("[a-z0-9]+|.", word) if is_unspaced(word) else [word.removesuffix("s")] for word in said
    )
    return tuple(chain.from_iterable(parts))


@lru_cache(maxsize=20_000)
def meaning_of(name: str) -> Meaning | None:
    """The meaning of a bare name, such as `## 3. Decisões (finais)` or `<code_context>`."""
    bare = _NOT_THE_NAME.sub("", fold(name[:120]))
    meaning = _named(_key(word for word in words(bare) if not _NUMBERING.fullmatch(word)))
    if not meaning and is_unspaced(bare) and (english := _SAID_AGAIN.search(fold(name[:120]))):
        return meaning_of(english[1])
    return meaning


def _named(key: tuple[str, ...]) -> Meaning | None:
    names = _names()
    if key in names:
        return names[key][1]
    starred = [(*key[:end], "*") for end in range(1, len(key) + 1)]
    most_before = MOST_WORDS_BEFORE * (2 if is_unspaced("".join(key)) else 1)
    starred += [("*", *key[start:]) for start in range(min(most_before + 1, len(key)))]
    return min((names[each] for each in starred if each in names), default=(0, None))[1]


@lru_cache(maxsize=20_000)
def read_heading(heading: str) -> tuple[Meaning | None, str]:
    """A heading's meaning, and the title that it carries: `Risk 2: Lost webhooks` is a risk called so."""
    label, *title = re.split(r"\*{0,2}(?::\*{0,2} |：\*{0,2})| [—–-] ", heading[:400], maxsplit=1)
    if title and (meaning := meaning_of(label)):
        return meaning, title[0]
    meaning = None if title else meaning_of(heading)
    return meaning, "" if meaning else heading
