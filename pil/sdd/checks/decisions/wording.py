"""Whether a sentence plainly declines or reduces the decision that it cites.

Wording counts only where the citation is its subject or its object, or where a stand-in is built "for now".
Anything subtler is for the agent that reviews the plan. In the patterns, `§` stands for the citation.
"""

from typing import Literal

from sdd.checks.decisions.planning import Citation
from sdd.core.knowledge.words import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain

# "splits" delivers a part, which is enough if another task cites the decision too.
Verdict = Literal["delivers", "declines", "reduces", "splits"]
REACH = 160  # characters on each side of a citation that can be about it

_WORD_START = r"(?<!\w[-/])"  # "drag-and-drop" drops nothing
_IT = r"(?:{the} )?(?:{locked} )?(?:{decision} )?§"
_END = r"(?= ?(?:$|[.,;:()|—–\"-])| {ends_object})"
_OBJECT = _IT + _END  # "skip D-01", but not "skip the D-01 check"
_SUBJECT = r"§(?: \([^()]{0,60}\))?\)?(?:[:,]| [|—–-])? \(?(?:{be} ){0,3}"
_NOT_DELIVER = r"{not} (?:{be} ){0,3}{deliver}"
_LATER = r"(?:{in} {later}|" + IN_NEXT_RELEASE + ")"
_LESS = r"(?:{stand_in}|{lesser}|{modest}|{first_version})"
_FORM = "(?:{version}|{implementation})"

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
    f"(?:{_LESS} {_FORM}|{_FORM} {_LESS})" + " {of} " + _IT,
    r"(?:^|{deliver} (?:{a} )?)(?:{lesser}|{modest}) " + _OBJECT,
    r"(?:{deliver}|{only}) (?:{a} |{the} )?{first_version} {of} " + _OBJECT,
    _SUBJECT + r"(?:{deliver} )?(?:{only} )?(?:{as} (?:{a} )?)?(?:{first_version} )?"
    r"(?:{stand_in}|{lesser})(?= ?(?:$|[.,;:()|—–])| {only}| {for_now})",
)
# A stand-in or a limit, in a clause that leaves the real thing for later.
_MAKESHIFT = Phrase(r"(?<![/.-])(?:{stand_in}|{lesser}|{modest})(?![/-]|\.\w)")
_LIMIT = Phrase(r"(?<![/.-])(?:{only}|{without}|{first_version})(?![/-]|\.\w)")
_FOR_NOW = Phrase("{for_now}")
_PUT_OFF = Phrase(IN_NEXT_RELEASE, r"{deliver} {later}" + _END)
_STOPGAP = Phrase(
    "{stopgap}|{stand_in} (?:{returns}|{version}|{implementation})|{lesser} {version}|{version} {lesser}",
    "{the_rest}[^.;§]{0,40}?" + IN_NEXT_RELEASE,
)
_RULES_OUT = Phrase("{drop}|{out}|{put_off}", NEXT_RELEASE)
# What turns the next phrase round: "no stub or mock", "do not skip D-01" and "if D-01 is cut".
_DENIAL = Phrase(r"(?:{not}|{none}|{instead}|{avoid})(?:(?! {but} |, {deliver})[^.;:§]){0,40}$", "{if} $")


def judge(citation: Citation, decided: str, following: str = "") -> Verdict:
    """A phrase that the decision itself uses is no shortfall: a task may repeat that it "is deferred"."""
    sentence, run = citation.sentence, citation.run
    text, own = sentence.text.replace("§", " "), plain(decided)
    before, after = text[max(0, run.start - REACH) : run.start], text[run.end : run.end + REACH]
    near = plain(f"{before}§{after}")
    rules_out = _RULES_OUT.search(own)  # such a decision is cited as the reason to leave work out
    # In "remove the cache (D-01: no longer needed)", the bracket gives the reason for the work.
    is_reason = before.endswith("(") and after.startswith((":", ",", " —", " –", " -"))
    is_listed_as_refused = near.startswith("§") and _REFUSING_LEAD.search(plain(sentence.lead))
    is_given_up = is_listed_as_refused or (_is_said(_GIVEN_UP, near) and not is_reason)
    if _is_said(_REFUSED, near) or (is_given_up and not rules_out):
        return "declines"
    if _is_said(_PART, near, own):
        return "splits"
    if _is_said(_REDUCED, near, own):
        return "reduces"
    if near.count(" ") < 3:  # "Implement D-01." leaves it to the next sentence to say how
        near += f" {plain(following[:REACH])}"
    is_about_it = len(run.keys) <= 2 and sentence.place != "aside" and not rules_out
    return "reduces" if is_about_it and _is_stopgap(near, own) else "delivers"


def _is_stopgap(text: str, own: str) -> bool:
    for_now = _FOR_NOW.search(text) and not _FOR_NOW.search(own)
    if _is_said(_MAKESHIFT, text, own) and (for_now or _PUT_OFF.search(text)):
        return True
    if for_now and _is_said(_LIMIT, text, own):
        return True
    return _is_said(_STOPGAP, text, own) and not Phrase("{testing}").search(text)


def _is_said(phrase: Phrase, text: str, own: str = "") -> bool:
    """Whether the text has the phrase, neither denied nor in the decision's own words."""
    for match in phrase.all_in(text):
        is_own = match[0].replace("§", "").strip() in own
        if not is_own and not _DENIAL.search(text[: match.start()][-60:]):
            return True
    return False
