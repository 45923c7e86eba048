"""What a statement's own words say about it."""

import re

from sdd.core.text import fold
from sdd.read.headings import Meaning
from sdd.read.prose import sentences
from sdd.read.terms import STOP_WORDS

# An ID types its statement wherever it stands.
_ID_TYPES = {
    **dict.fromkeys(("RF", "RNF", "RN", "FR", "NFR", "REQ"), "requirement"),
    **dict.fromkeys(("CA", "AC"), "criterion"),
    **dict.fromkeys(("D", "DEC"), "decision"),
    **dict.fromkeys(("RISK", "RSK"), "risk"),
    **dict.fromkeys(("CR", "WR"), "finding"),
}
_NORMATIVE = re.compile(
    r"\b(?:must|never|always|shall|do not|don't|forbidden|prohibited|nunca|sempre|devem?|proibid[oa]"
    r"|obrigatori[oa])\b"
)
_NOTHING = re.compile(
    r"(?:none|n/a|nothing|nenhuma?|nada|tbd|todo|not applicable|nao se aplica)(?:$|[.,]| [—–-]| \w+\.?$"
    r"| (?:found|beyond|identified|required))"
    r"|no (?:[\w/,-]+ ){0,4}(?:issues|findings|deviations|risks|gaps|specs|questions|blockers|threats)\b"
    r"|nao ha \w+\.?$|(?:effort|esforco): "
    r"|downstream agents must|\[[^\]]*\]$|<[^>]*>$|\W*$"
)
_CONDITION = re.compile(
    r"\b(?:not|never|no|until|unless|when|if|only|avoid|reject\w*|defer\w*|nao|nunca|ate|quando|se|apenas)\b"
)
_POINTS_AHEAD = re.compile(r"\b(?:following|follows|below|examples?|like this|seguintes?|abaixo|exemplos?)\b")
_QUESTION = re.compile(r"\b[QP]: ((?:(?!\b[QP]: ).){1,500}?) (?:(?:→|->) )?[AR]: ")
_REMEDY = re.compile(
    r"(?:(?<=[\].])|(?<=[a-z]{3})) (?:→|->) (?=[A-Z])(?:Mitiga\w+: )?|\(?\b(?:[Mm]itiga\w+|Fix|Correção): "
)
_TAGS = {"superseded": "superseded", "deferred": "deferred", "informational": "informational"}


def meaning_of_id(ref: str) -> Meaning | None:
    known = _ID_TYPES.get(re.split(r"[-\d]", ref)[0]) if ref else None
    return Meaning(known) if known else None


def tagged(meaning: Meaning, text: str) -> Meaning:
    """`D-03 [superseded]` is no longer locked, and `D-04 [deferred]` is not to be built."""
    match = re.match(r"\S+ ?[\[(](\w+)", text)
    role = _TAGS.get(match[1].lower(), "") if match else ""
    return Meaning("rejected_option" if role == "deferred" else meaning.type, role) if role else meaning


def is_pointer(text: str) -> bool:
    """A document's path and a word on it, as in a list of things to read."""
    return bool(re.match(r"`[^`]{1,200}\.md`(?:$| [—–-] |: )|Files?: ", text))


def is_normative(text: str) -> bool:
    return bool(_NORMATIVE.search(fold(text)))


def says_nothing(text: str) -> bool:
    return bool(_NOTHING.match(fold(text[:200])))


def sets_condition(lead: str) -> bool:
    """Whether a lead-in changes what its items mean, as "Defer this until:" does."""
    return bool(_CONDITION.search(fold(lead)))


def points_ahead(lead: str) -> bool:
    return bool(_POINTS_AHEAD.search(fold(lead)))


def finished(text: str) -> str:
    """A lead-in without what it leads to: only the sentences that stand on their own."""
    if not text.endswith(":"):
        return text
    *before, last = sentences(text)
    said = fold(last).rstrip(":").split()
    whole = (
        len(said) >= 7
        and not points_ahead(last)
        and said[-1] not in STOP_WORDS
        and not sets_condition(said[-1])
    )
    return " ".join([*before, last.rstrip(":") + "."] if whole else before)


def without_markers(text: str) -> str:
    """Without the "Q:" and "A:" of a clarification, or a "No." that answers a question above it."""
    text = re.sub(r"^(?:User description:|(?:Yes|No|Sim|Não)\.(?= [^\W\d])) ", "", text)
    return _QUESTION.sub(r"\1 ", text, 1) if ": " in text else text


def split_remedy(text: str) -> tuple[str, str]:
    risk, *remedy = _REMEDY.split(text, maxsplit=1)
    return (risk.rstrip(" —-"), remedy[0]) if remedy and len(risk) > 15 else (text, "")
