"""What a sentence says about the decision that it cites: delivers, declines or reduces it."""

import re
from typing import Literal

from sdd.checks.decisions.citations import Citation
from sdd.checks.decisions.plans import Sentence
from sdd.core.text import fold

Verdict = Literal["delivers", "declines", "reduces"]
REACH = 160  # characters on each side of a citation that can be about it

# The patterns read folded text in which the citation is `§`.
_NOT = r"(?:not|never|cannot|no longer|no need to|\w+n't|without|nao|nunca|nem|sem)"
_DELIVER = (
    r"(?:implement|build|built|deliver|apply|applied|follow|address|hono[u]?r|cover|includ|support|tackl|do\b|done"
    r"|satisf|respect|handl|ship|plan|entreg|aplic|segui|sig|faz|faca|atend|cobr|inclu|cumpr|constru)\w*"
)
_DROP = (
    r"(?:skip(?:s|ping|ped)?|ignor\w+|drop(?:s|ping|ped)?|omit\w*|defer(?:s|ring|red)?|postpon\w+|abandon\w*"
    r"|descop\w+|declin\w+|disregard\w*|overrid\w+|exclud\w+|pul(?:ar|e|ad[oa]s?)|adi(?:ar|e|amos|ad[oa]s?)"
    r"|descart\w+|posterg\w+)"
)
_OUT = r"(?:out of (?:the )?scope|not in scope|fora d[eo] escopo)"
_NOUN = r"(?:(?:the |a |o |as )?(?:locked )?(?:decisions?|decisao|decisoes) |a |o )?"
_BE = r"(?:(?:is|are|was|were|be|been|being|has|have|will|gets?|remains?|stays?|e|esta|foi|sera|serao|fica|ficam) )"
_LATER = (
    r"(?:(?:later|future|next|another|subsequent|follow-up) (?:phase|release|milestone|version|iteration|sprint)s?"
    r"|v2|(?:proxima|outra) (?:fase|versao)|(?:fase|versao) (?:futura|seguinte|posterior))"
)
_ENDS = (
    r"(?= ?(?:$|[.,;:)|—–-])| (?:for|to|until|in|by|because|as|and|here|entirely|para|por|ate|nest\w+|e)\b)"
)
_DECLINES = re.compile(
    rf"\b{_NOT} (?:(?:be|to|going|yet|vamos|vai|sera|iremos|actually) ){{0,2}}{_DELIVER} {_NOUN}§"
    rf"|\b{_DROP}:? {_NOUN}§(?!'s)|\b{_OUT}[^:.§]{{0,20}}: {_NOUN}§|\bnot (?:planned|covered|implemented): §"
    rf"|\b(?:except(?: for)?|but not|instead of|contrary to|despite|deviat\w+ from|exceto|em vez de|apesar de) {_NOUN}§(?!'s)"
    rf"|\b(?:leav\w+|left|deix\w+|push\w*|mov\w+) {_NOUN}§ (?:out|unimplemented|for later|de fora|para depois|(?:for|to|para) (?:an? |the |uma )?{_LATER})"
    rf"|§(?: \([^()]{{0,60}}\))?(?:[:,]| [—–-])? \(?{_BE}{{0,3}}(?:(?:deliberately|intentionally|explicitly|now) )?"
    rf"(?:(?:deferred|skipped|dropped|postponed|omitted|descoped|declined|ignored|abandoned|left out|{_OUT}"
    rf"|adiad[oa]s?|descartad[oa]s?|ignorad[oa]s?|de fora|para depois|won't do|wontfix|n/a)"
    rf"|(?:not|\w+n't|nao) {_BE}{{0,2}}(?:{_DELIVER}|needed|applicable|part of this \w+|in this \w+)"
    rf"|(?:left |moved |pushed )?(?:for|to|para) (?:later|(?:an? |the |uma |a )?{_LATER})){_ENDS}"
)
_STAND_IN = (
    r"(?:stub(?:s|bed|bing)?|placeholders?|hard-? ?cod\w+|mock(?:s|ed)?|faked?|dummy|no-?op|simplified|simpler"
    r"|partial(?:ly)?|skeleton|simplificad[oa]s?|parcial(?:mente)?|provisori[oa]s?|mockad[oa]s?|chumbad[oa]s?)"
)
_LESSER = r"(?:basic|minimal|reduced|static|limited|subset|only|just|v1|mvp|fixed|basic[oa]|minim[oa]|estatic[oa]s?|apenas|somente|so|fix[oa]s?)"
_VERSION = (
    r"(?:(?:simplified|simpler|basic|minimal|reduced|partial|stub(?:bed)?|placeholder|static|cut-down|stripped-down|scaled-down|v1|mvp) "
    r"(?:version|implementation|form|variant|take)|versao (?:simplificada|basica|minima|reduzida|parcial))"
)
_FOR_NOW = r"(?:for now|for the (?:moment|time being)|por enquanto|por ora|por agora|future enhancement|melhoria futura)"
_REST = (
    r"(?:(?:the )?(?:rest|remainder|others)|(?:full|real|complete|proper|dynamic) \w+|o resto|o restante|wired?|wiring)"
    rf"[^.§]{{0,40}}?\b(?:later|deferred|depois|{_LATER})"
)
_REDUCES = re.compile(
    rf"\b(?:partial(?:ly)?|partly|parcialmente) (?:{_DELIVER} )?(?:of )?{_NOUN}§|\b{_DELIVER} (?:partially|parcialmente) {_NOUN}§"
    rf"|\b(?:stub(?:s|bed)?(?: out)?|mock|fake|hard-?code|simplify|placeholder)(?: for| of| de| para)? {_NOUN}§(?!'s)"
    rf"|\b(?:(?:only|just|{_DELIVER}) (?:an? |the first )?(?:part|half|some|subset|portion)|a subset|(?:apenas|so|somente|{_DELIVER}) (?:uma )?parte) (?:of|d[eao]) {_NOUN}§"
    rf"|§\)?[:,]? (?:[—–-] )?\(?{_BE}{{0,2}}(?:{_DELIVER} )?(?:only |apenas )?(?:(?:as|with|como|com) (?:an? |um |uma )?)?(?:v1 )?"
    rf"(?:(?:{_STAND_IN}|in part|em parte)(?:{_ENDS}| only| {_DELIVER})|v1{_ENDS})"
    rf"|\b{_VERSION}\b|\b{_REST}\b"
)
_MAKESHIFT = re.compile(rf"(?<![\w/.-])(?:{_STAND_IN}|{_LESSER})(?![\w/-]|\.\w)")
_STRONG = re.compile(rf"\b{_STAND_IN}\b")
_PUT_OFF = re.compile(
    rf"\b(?:{_FOR_NOW}|temporar\w+|(?:comes?|added|done|follows?|vem) (?:later|depois)|(?:in|for|until|to|na|em|para) (?:an? |the |uma |a )?{_LATER})\b"
)
_DENIED = re.compile(
    rf"\b(?:{_NOT}|no|nor|neither|nothing|none|nenhuma?|instead of|rather than|em vez d\w+|avoid\w*|replac\w+|remov\w+"
    r"|delet\w+|reject\w*|forbid\w*|substitu\w+|troc\w+|troque|evit\w+|fails? if)\b[^.;:]{0,60}$"
)
_ELSEWHERE = re.compile(
    r"\b(?:here|yet|aqui|(?:this|nest[ae]) (?:task|plan|tarefa|plano)|(?:task|plan|tarefa|plano) t?\d|t-?\d)"
)
_LIST_OF_DROPPED = re.compile(
    rf"(?:\b{_NOT} (?:be )?{_DELIVER}|^{_DROP}|^{_OUT}|^non-goals?)(?: (?:in|for) this \w+| the following| these| here)?: ?$"
)


def plain(text: str) -> str:
    return " ".join(re.sub(r"[*`]", "", fold(text)).replace("’", "'").split())


def judge(sentence: Sentence, cited: Citation, following: str, decision: str) -> Verdict:
    """`following` is the task's next sentence if it cites nothing; `decision` is the decision's own text."""
    text, own = sentence.text, plain(decision)
    near = plain(
        f"{text[max(0, cited.start - REACH) : cited.start].replace('§', '')}\0{text[cited.end :][:REACH].replace('§', '')}"
    )
    near = near.replace("\0", "§")
    # "The export is deferred (D-04)" is faithful when D-04 itself says so.
    rules_out = re.search(rf"\b(?:{_DROP}|{_OUT})\b", own)
    for match in _DECLINES.finditer(near):
        outright = match[0].endswith("§") and not re.match(_OUT, match[0])
        if not _denied(near, match, 20) and (outright or not rules_out):
            return "declines"
    if near.startswith("§") and _LIST_OF_DROPPED.search(plain(sentence.lead)) and not rules_out:
        return "declines"
    if any(not _denied(near, m) and m[0] not in own for m in _REDUCES.finditer(near)):
        return "reduces"
    wider = f"{near} {plain(following[:REACH])}"
    makeshift = [m[0] for m in _MAKESHIFT.finditer(wider) if not _denied(wider, m) and m[0][:5] not in own]
    put_off = [m for m in _PUT_OFF.finditer(wider) if m[0] not in own]
    for_now = any(
        m.start() < len(near) and re.match(_FOR_NOW, m[0]) and not _denied(wider, m) for m in put_off
    )
    if (
        (makeshift and put_off)
        or for_now
        or (len({w[:4] for w in makeshift if _STRONG.match(w)}) > 1 and "test" not in wider)
    ):
        return "reduces"
    return "delivers"


def leaves_the_feature(text: str) -> bool:
    return bool(re.search(rf"\b(?:{_LATER}|future|futur[oa]|this phase|nesta fase)\b", plain(text)))


def points_elsewhere(text: str) -> bool:
    """It says "not here" or names another task, so another task may hold the rest."""
    return bool(_ELSEWHERE.search(plain(text)))


def _denied(text: str, match: re.Match[str], reach: int = 80) -> bool:
    """ "No stub" and "do not skip D-01" say the opposite of their key word."""
    before = text[max(0, match.start() - reach) : match.start()]
    if match[0].startswith("§"):
        return False
    return bool(
        _DENIED.search(
            before.rpartition(",")[2] if reach < 80 else re.split(r",? (?:but|just|and use|mas) ", before)[-1]
        )
    )
