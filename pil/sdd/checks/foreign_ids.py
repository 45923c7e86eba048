"""Telling the IDs that a text cites as its feature's own from those of a standard or another feature."""

import re
from collections.abc import Iterable

from sdd.core.knowledge.words import Words
from sdd.core.text import one_line
from sdd.read.model.ids import ID, cited_ids, leading_id
from sdd.read.prose import sentences

_CLAUSE_END = re.compile(r";\s+(?=[^a-z\d])|\n(?=\W{0,40}+\w[\w ]{0,20}:)")  # or a line with its own label
_IDS_IN_BRACKETS = re.compile(rf"\((?:{ID}[,/ ]{{0,3}}){{1,20}}\)")
_OWNED, _OF, _DOCUMENT, _OWN = (
    f"(?i:{Words(f'artifacts.{name}').as_written})" for name in ("owned", "of", "owner", "own_documents")
)
_ACRONYM = rf"\b(?!{_OWN}\b)[A-Z][A-Za-z]{{0,8}}[A-Z]{{2}}"
_NAME = rf"(?!{_OWN}\b)[A-Z][^\W\d]{{1,30}}\b(?!-\d)"
# Each is a way for a sentence to say whose ID it is.
_OWNERS = (
    r"https?://",
    rf"\b{_OWNED} [*`]{{0,2}}{ID}",  # control AC-17
    rf"\w {_NAME}['’]s? [*`]{{0,2}}{ID}",  # as in Billing's RF-07
    rf"{_ACRONYM} (?:\d[\d.-]{{3,12}} (?:\w{{1,15}} )?)?\(?{ID}",  # NIST 800-53 AC-17
    rf"\b{ID}[*`]{{0,2}} {_OF} {_NAME}",  # AC-17 of NIST
    rf"\w {_NAME} {_DOCUMENT}\b|\b{_DOCUMENT} {_NAME}",  # the Accounts feature
)
_OWNER = re.compile("|".join(_OWNERS))


def own_citations(text: str, other_features: Iterable[str]) -> list[str]:
    """The IDs in a block, but for those in a sentence that names another owner."""
    if ".md" in text or not cited_ids(text):
        return []
    own = []
    if leading_id(text):  # as in "AC-01: ... (RF-01)", which is how an item traces
        own += [leading_id(text), *cited_ids(" ".join(_IDS_IN_BRACKETS.findall(text)))]
    named = [re.compile(rf"\w {re.escape(name)}(?!\w)") for name in other_features if name in text]
    for clause in _CLAUSE_END.split(text):
        for sentence in sentences(one_line(clause)):
            if not any(owner.search(sentence) for owner in (_OWNER, *named)):
                own += cited_ids(sentence)
    return list(dict.fromkeys(own))
