"""What a sentence says of the decision that it cites.

Wording blocks only when it plainly applies to that decision: the citation is its subject or its object, or
the clause about the decision holds a stand-in and also puts off the real thing. Anything less is a doubt.
Phrases are matched against `plain` text, in which `§` stands for the citation.
"""

import re
from typing import Literal

from sdd.checks.decisions.planning import Use
from sdd.core.knowledge.phrases import IN_NEXT_RELEASE, NEXT_RELEASE, Phrase, plain
from sdd.read.terms import terms

# "splits" delivers a part, which is enough if another task cites the decision too.
Verdict = Literal["delivers", "doubtful", "declines", "reduces", "splits"]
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

# The citation is the object of a refusal.
_REFUSED = Phrase(
    _NOT_DELIVER + " " + _IT + r"(?!'s| (?:{here} )?{manner})",
    _WORD_START + "(?:{drop}|{except}) " + _OBJECT,
    r"{move} " + _IT + r" (?:{away}|" + _LATER + ")",
)
# The citation is said to be given up. A decision that itself rules something out may be cited so.
_GIVEN_UP = Phrase(
    r"(?:{out}[^:.§]{0,20}|" + _NOT_DELIVER + r"(?: {here})?|{put_off}|{discarded}|{drop}): " + _IT,
    r"§ ?(?:→|->|=>) ?(?:{later}|" + NEXT_RELEASE + ")",
    _SUBJECT + r"(?:{put_off}|{out})" + _END,
    _SUBJECT + r"{not} (?:{be} ){0,2}(?:{deliver}|{needed})" + _END,
    _SUBJECT + r"(?:(?:{move}|{deliver}) )?" + _LATER,
    _SUBJECT + r"{deliver} {later}" + _END,
)
_DISCARDED = Phrase(_SUBJECT + "{discarded}" + _END)
_REFUSING_LEAD = Phrase(
    r"(?:" + _NOT_DELIVER + r"|^{drop}|^{out}|^{put_off}|^{cancelled})(?: [\w ]{1,20})?: ?$"
)
_PART = Phrase(
    r"{partly} (?:{deliver} )?(?:{of} )?" + _OBJECT,
    r"(?:{only}|{deliver}) (?:{a} |{the} )?{part} {of} " + _IT,
    _SUBJECT + r"(?:{deliver} )?(?:{only} )?{partly}(?:" + _END + "| {only}| {deliver})",
)
_REDUCED = Phrase(
    _WORD_START + "{stub}(?: {of})? " + _OBJECT,
    _LESS + r" (?:{version}|{implementation}) {of} " + _IT,
    r"(?:{version}|{implementation}) " + _LESS + " {of} " + _IT,
    r"(?:^|{deliver} (?:{a} )?)(?:{lesser}|{modest}) " + _OBJECT,
    r"(?:{deliver}|{only}) (?:{a} |{the} )?{first_version} {of} " + _OBJECT,
    _SUBJECT + r"(?:{deliver} )?(?:{only} )?(?:{as} (?:{a} )?)?(?:{first_version} )?"
    r"(?:{stand_in}|{lesser})(?= ?(?:$|[.,;:()|—–])| {only}| {for_now})",
)

# Loose signs, which need not touch the citation.
_MAKESHIFT = Phrase(r"(?<![/.-])(?:{stand_in}|{lesser}|{modest})(?![/-]|\.\w)")
_LIMIT = Phrase(r"(?<![/.-])(?:{only}|{without}|{first_version})(?![/-]|\.\w)")
_FOR_NOW = Phrase("{for_now}")
_PUT_OFF = Phrase(IN_NEXT_RELEASE, r"{deliver} {later}" + _END)
_ENOUGH_ALONE = Phrase(
    r"(?:{stand_in}|{lesser}) {version}|{version} {lesser}|{implementation} {lesser}",
    r"{stand_in} (?:{implementation}|{returns})|{stopgap}",
    r"{the_rest}[^.;§]{0,40}?(?:" + IN_NEXT_RELEASE + "|{be} {put_off})",
)
_HINT = Phrase(
    r"{for_now}|{a} {stand_in}(?!-)|{lesser} {implementation}",
    _WORD_START + "(?:{drop}|{stub}) " + _IT + "(?!'s)",
    r"{the_rest}[^.;§]{0,40}?{later}" + _END,
)
_TESTING = Phrase("{testing}")
_GAP = Phrase("{gap}")
_RULES_OUT = Phrase("{drop}|{out}|{put_off}", NEXT_RELEASE)
_PUTS_OFF = Phrase("{out}|{put_off}", NEXT_RELEASE)
_DENIAL = Phrase(r"(?:{not}|{none}|{instead}|{avoid})[^.;:]{0,60}$")
_CONDITION = Phrase(r"{if} (?:{the} )?$")
_TURN = Phrase(" (?:{but}|{only}) ")


def judge(use: Use, decision: str, language: str) -> Verdict:
    """A phrase that the decision itself uses is no shortfall: a task may repeat that it "is deferred"."""
    text, cited = use.sentence.text, use.cited
    before = text[max(0, cited.run.start - REACH) : cited.run.start].replace("§", "")
    after = text[cited.run.end : cited.run.end + REACH].replace("§", "")
    near, own = plain(f"{before}§{after}"), plain(decision)
    if verdict := _refusal(near, plain(use.sentence.lead), own, language):
        return verdict
    if _signs(_PART, near, own):
        return "splits"
    if _signs(_REDUCED, near, own):
        return "reduces"
    if use.sentence.place == "aside":
        return "delivers"
    return _loose_verdict(use, near, own, language)


def notes_a_gap(use: Use) -> bool:
    """Outside a task, "D-02 has no task yet" is the opposite of a promise."""
    text = use.sentence.text[max(0, use.cited.run.start - REACH) : use.cited.run.end + REACH]
    in_prose = not any(name.startswith("<") for name in use.sentence.scope) and bool(use.sentence.starts)
    return in_prose and bool(_GAP.search(plain(f"{use.sentence.lead} {text}")))


def _refusal(near: str, lead: str, own: str, language: str) -> Verdict | None:
    if any(not _denied(match, reach=20) for match in _REFUSED.all_in(near)):
        return "declines"
    if _RULES_OUT.search(own):
        return None
    if near.startswith("§") and _REFUSING_LEAD.search(lead):
        return "declines"
    before, _, after = near.partition("§")
    # In "remove the cache (D-01: no longer needed)", the bracket gives the reason for the work.
    is_reason = before.count("(") > before.count(")") and bool(re.match(r"[:,]| [—–-]", after))
    if any(not _denied(match, reach=20) for match in _GIVEN_UP.all_in(near)):
        return "doubtful" if is_reason else "declines"
    if any(not _denied(match, reach=20) for match in _DISCARDED.all_in(near)):
        # "Empty rows (D-01) are dropped" may be just what the product should do.
        is_subject = not before.endswith("(") or _names(before, own, language)
        return "declines" if is_subject and not is_reason else "doubtful"
    return None


def _loose_verdict(use: Use, near: str, own: str, language: str) -> Verdict:
    whole = f"{near} {plain(use.following[:REACH])}"
    about = " ; ".join(_clauses_about(use, near, own, language))
    for_now, put_off = _signs(_FOR_NOW, about, own, reach=5), _signs(_PUT_OFF, whole, own)
    makeshift = _signs(_MAKESHIFT, about, own)
    testing = _TESTING.search(whole)
    plainly = (
        (makeshift and (for_now or put_off))
        or (for_now and _signs(_LIMIT, about, own))
        or (_signs(_ENOUGH_ALONE, about, own) and not testing)
    )
    if plainly:
        cites_many = len(use.cited.run.parts) > MOST_IDS or use.cited.run.has_range
        # A decision that itself puts work off is cited as the reason for leaving that work out.
        return "doubtful" if cites_many or _PUTS_OFF.search(own) else "reduces"
    if _signs(_MAKESHIFT, whole, own) and (put_off or _signs(_FOR_NOW, whole, own, reach=5)):
        return "doubtful"
    if not testing and (_signs(_HINT, near, own) or _signs(_ENOUGH_ALONE, near, own)):
        return "doubtful"
    return "delivers"


def _clauses_about(use: Use, near: str, own: str, language: str) -> list[str]:
    """The clause that cites the decision, and those beside it that name its subject or have none."""
    if use.cited != use.sentence.cites[-1] and "§)" in near:
        near = near.partition("§)")[0] + "§)"  # what follows leads up to the next citation
    elif len(use.sentence.cites) == 1:
        near = f"{near} ; {plain(use.following[:REACH])}"
    clauses = near.split("; ")
    citing = next(clause for clause in clauses if "§" in clause)
    if len(use.sentence.cites) > 1:
        return [citing]
    is_bare = len(terms(citing, language)) <= 1  # "Implement D-01."
    subject = set(terms(own, language))
    about = []
    for clause in clauses:
        named = set(terms(" ".join(_FOR_NOW.split(" ".join(_MAKESHIFT.split(clause)))), language))
        if clause is citing or is_bare or len(named) <= 1 or named & subject:
            about.append(clause)
    return about


def _names(text: str, decision: str, language: str) -> bool:
    """Whether a few words are a name for the decision."""
    name = text.rpartition(":")[2]
    said = set(terms(name, language))
    return len(name.split()) <= 4 and 2 * len(said.intersection(terms(decision, language))) >= len(said)


def _signs(phrase: Phrase, text: str, own: str, reach: int = 80) -> list[str]:
    """The matches that are neither denied nor the decision's own words."""
    found = [match[0].replace("§", "").strip() for match in phrase.all_in(text) if not _denied(match, reach)]
    return [sign for sign in found if (sign if " " in sign else sign[:5]) not in own]


def _denied(match: re.Match[str], reach: int) -> bool:
    """Whether the words before a phrase turn it round: "no stub", "do not skip" and "if D-01 is cut"."""
    before = match.string[max(0, match.start() - reach) : match.start()]
    if match[0].startswith("§"):
        return bool(_CONDITION.search(before))
    clause = before.rpartition(",")[2] if reach < 80 else _TURN.split(before)[-1]
    return bool(_DENIAL.search(clause))
