"""Whether a sentence plainly declines or reduces the decision that it cites.

Wording counts only where the citation is its subject or its object, or where a stand-in is built "for now".
Anything subtler is for the agent that reviews the plan. In the patterns, `§` stands for the citation.
"""

import re
from typing import Literal

from sdd.checks.decisions.planning import Citation, Planning
from sdd.core.knowledge.phrases import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain
from sdd.read.terms import terms

# "splits" delivers a part, which is enough if another task cites the decision too.
Verdict = Literal["delivers", "declines", "reduces", "splits"]
REACH = 160  # characters on each side of a citation that can be about it
MOST_IDS = 2  # with more in one citation, loose wording may be about any of them

_WORD_START = r"(?<!\w[-/])"  # "drag-and-drop" drops nothing
_IT = r"(?:{the} )?(?:{locked} )?(?:{decision} )?§"
_END = r"(?= ?(?:$|[.,;:()|—–\"-])| {ends_object})"
_OBJECT = _IT + _END  # "skip D-01", but not "skip the D-01 check"
_SUBJECT = r"§(?: \([^()]{0,60}\))?\)?(?:[:,]| [|—–-])? \(?(?:{be} ){0,3}"
_NOT_DELIVER = r"{not} (?:{be} ){0,3}{deliver}"
_LATER = r"(?:{in} {later}|" + IN_NEXT_RELEASE + ")"
_LESS = r"(?:{stand_in}|{lesser}|{modest}|{first_version})"

_REFUSED = Phrase(
    _NOT_DELIVER + " " + _IT + r"(?!'s| (?:{here} )?{manner})",
    _WORD_START + "(?:{drop}|{except}) " + _OBJECT,
    r"{move} " + _IT + r" (?:{away}|" + _LATER + ")",
)
_GIVEN_UP = Phrase(
    r"(?:{out}[^:.§]{0,20}|" + _NOT_DELIVER + r"(?: {here})?|{put_off}|{discarded}|{drop}): " + _IT,
    r"§ ?(?:→|->|=>) ?(?:{later}|" + NEXT_RELEASE + ")",
    _SUBJECT + r"(?:{put_off}|{out}|{not} (?:{be} ){0,2}(?:{deliver}|{needed})|{deliver} {later})" + _END,
    _SUBJECT + r"(?:(?:{move}|{deliver}) )?" + _LATER,
    r"(?<!\()" + _SUBJECT + "{discarded}" + _END,  # "empty rows (D-01) are dropped" may be just what it asks
)
_REFUSING_LEAD = Phrase(
    f"(?:{_NOT_DELIVER}" + r"|^{drop}|^{out}|^{put_off}|^{cancelled})(?: [\w ]{1,20})?: ?$"
)
_PART = Phrase(
    r"{partly} (?:{deliver} )?(?:{of} )?" + _OBJECT,
    r"(?:{only}|{deliver}) (?:{a} |{the} )?{part} {of} " + _IT,
    _SUBJECT + r"(?:{deliver} )?(?:{only} )?{partly}(?:" + _END + "| {only}| {deliver})",
)
_REDUCED = Phrase(
    _WORD_START + "{stub}(?: {of})? " + _OBJECT,
    "(?:" + _LESS + " {version}|{version} " + _LESS + ") {of} " + _IT,
    r"(?:^|{deliver} (?:{a} )?)(?:{lesser}|{modest}) " + _OBJECT,
    r"(?:{deliver}|{only}) (?:{a} |{the} )?{first_version} {of} " + _OBJECT,
    _SUBJECT + r"(?:{deliver} )?(?:{only} )?(?:{as} (?:{a} )?)?(?:{first_version} )?"
    r"(?:{stand_in}|{lesser})(?= ?(?:$|[.,;:()|—–])| {only}| {for_now})",
)
# Signs that need not touch the citation.
_MAKESHIFT = Phrase(r"(?<![/.-])(?:{stand_in}|{lesser}|{modest})(?![/-]|\.\w)")
_LIMIT = Phrase(r"(?<![/.-])(?:{only}|{without}|{first_version})(?![/-]|\.\w)")
_FOR_NOW = Phrase("{for_now}")
_PUT_OFF = Phrase(IN_NEXT_RELEASE, r"{deliver} {later}" + _END)
_STOPGAP = Phrase("{stopgap}", "{stand_in} {returns}", "{lesser} {version}|{version} {lesser}")
_TESTING = Phrase("{testing}")
_RULES_OUT = Phrase("{drop}|{out}|{put_off}", NEXT_RELEASE)
_DENIAL = Phrase(r"(?:{not}|{none}|{instead}|{avoid})[^.;:]{0,60}$")
_CONDITION = Phrase(r"{if} (?:{the} )?$")
_TURN = Phrase(" (?:{but}|{only}) ")


def judge(planning: Planning, citation: Citation, decided: str) -> Verdict:
    """A phrase that the decision itself uses is no shortfall: a task may repeat that it "is deferred"."""
    near, own = _around(citation), plain(decided)
    if _is_said(_REFUSED, near, reach=20):
        return "declines"
    if not _RULES_OUT.search(own) and _is_given_up(near, plain(citation.sentence.lead)):
        return "declines"
    if _is_said(_PART, near, own):
        return "splits"
    if _is_said(_REDUCED, near, own):
        return "reduces"
    cites_few = len(citation.run.parts) <= MOST_IDS and not citation.run.has_range
    if cites_few and citation.sentence.place != "aside" and not _RULES_OUT.search(own):
        clauses = f"{near}; {plain(planning.following(citation)[:REACH])}".split("; ")
        if _is_stopgap(clauses, own, planning.language):
            return "reduces"
    return "delivers"


def _around(citation: Citation) -> str:
    text, run = citation.sentence.text.replace("§", " "), citation.run
    return plain(f"{text[max(0, run.start - REACH) : run.start]}§{text[run.end : run.end + REACH]}")


def _is_given_up(near: str, lead: str) -> bool:
    before, _, after = near.partition("§")
    if not before and _REFUSING_LEAD.search(lead):
        return True
    # In "remove the cache (D-01: no longer needed)", the bracket gives the reason for the work.
    is_reason = before.count("(") > before.count(")") and after.startswith((":", ",", " —", " –", " -"))
    return not is_reason and _is_said(_GIVEN_UP, near, reach=20)


def _is_stopgap(clauses: list[str], own: str, language: str) -> bool:
    """Whether the clauses about the decision build less than it asks, and leave the rest for later."""
    citing = next(clause for clause in clauses if "§" in clause)
    is_bare = len(terms(citing, language)) <= 1  # "Implement D-01."
    subject = set(terms(own, language))
    about = "; ".join(c for c in clauses if is_bare or c is citing or subject & set(terms(c, language)))
    for_now = _is_said(_FOR_NOW, about, own, reach=5)
    if _is_said(_MAKESHIFT, about, own) and (for_now or _is_said(_PUT_OFF, "; ".join(clauses), own)):
        return True
    if for_now and _is_said(_LIMIT, about, own):
        return True
    return _is_said(_STOPGAP, about, own) and not _TESTING.search(about)


def _is_said(phrase: Phrase, text: str, own: str = "", reach: int = 80) -> bool:
    """Whether the text has the phrase, neither denied nor as the decision's own words."""
    for match in phrase.all_in(text):
        said = match[0].replace("§", "").strip()
        is_own = (said if " " in said else said[:5]) in own  # five letters stand for a word's other forms
        if not is_own and not _is_denied(match, reach):
            return True
    return False


def _is_denied(match: re.Match[str], reach: int) -> bool:
    """Whether the words before a phrase turn it round: "no stub", "do not skip" and "if D-01 is cut"."""
    before = match.string[max(0, match.start() - reach) : match.start()]
    if match[0].startswith("§"):
        return bool(_CONDITION.search(before))
    clause = before.rpartition(",")[2] if reach < 80 else _TURN.split(before)[-1]
    return bool(_DENIAL.search(clause))
