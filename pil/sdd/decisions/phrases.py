"""The English and Portuguese phrases by which a plan declines, reduces or builds something.

They read text from `plain`, in which `§` stands for the citation being judged.
"""

import re

from sdd.core.text import fold

# A pattern names one of these as {name}.
WORDS = {
    "not": r"not|never|cannot|no longer|no need to|\w+n't|without|nao|nunca|nem|sem",
    "deliver": r"(?:implement|build|built|deliver|appl[yi]|follow|address|honou?r|cover|includ|support|tackl"
    r"|do\b|doing|done|satisf|respect|handl|ship|plan|wir[ei]|entreg|aplic|segui|sig|faz|faca|feit|atend"
    r"|cob[re]|inclu|cumpr|constru)\w*",
    "drop": r"skip(?:s|ping|ped)?|ignor\w+|drop(?:s|ping|ped)?|omit\w*|defer(?:s|ring|red)?|postpon\w+"
    r"|abandon\w*|descop\w+|declin\w+|disregard\w*|overrid\w+|exclud\w+|punt(?:ing)?(?: on)?|shelv\w+"
    r"|pul(?:ar|e|amos)|adi(?:ar|e|amos|ad[oa]s?)|descart\w+|posterg\w+",
    "dropped": r"deferred|skipped|dropped|postponed|omitted|descoped|declined|ignored|abandoned|excluded"
    r"|cancell?ed|shelved|cut|left out|on hold|unimplemented|won't do|wontfix|n/a|tbd|todo|can wait"
    r"|not (?:now|yet)|(?:adiad|descartad|ignorad|pulad|postergad|cancelad)[oa]s?|de fora|para depois",
    "out": r"out[ -]of[ -](?:the )?scope|not in scope|fora d[eo] escopo",
    "the": r"(?:(?:the|a|o|as) )?(?:locked )?(?:(?:decisions?|decisao|decisoes) )?",
    "be": r"(?:is|are|was|were|be|been|being|has|have|will|gets?|remains?|stays?|going to|yet|now|fully"
    r"|deliberately|intentionally|explicitly|actually|e|esta|foi|ser|sera|serao|vai|vamos|iremos|ficam?) ",
    "later": r"(?:an? |the |uma )?(?:(?:later|future|next|another|subsequent|follow-up) "
    r"(?:phase|release|milestone|version|iteration|sprint)s?(?!')|follow-up(?! \w)|v2(?![\w/-]|\.\d)"
    r"|(?:proxima|outra) (?:fase|versao)|(?:fase|versao) (?:futura|seguinte|posterior))",
    "end": r"(?= ?(?:$|[.,;:()|—–-])| (?:for|until|in|by|because|since|due|as|and|here|entirely|this|from"
    r"|para|por|ate|[nd]est\w+|e|to (?:an?|the|phase|plan|task|later|next|v\d))\b)",
    "stand_in": r"stub(?:s|bed|bing)?|placeholders?|hard-? ?cod\w+|mock(?:s|ed)?|faked?|dummy|no-?op"
    r"|simplified|partial(?:ly)?|parcial(?:mente)?|(?:simplificad|provisori|mockad|chumbad)[oa]s?",
    "lesser": r"basic|minimal|simpler|reduced|static|limited|subset|skeleton|only|just|v1|mvp|fixed"
    r"|workaround|(?:basic|minim|reduzid|estatic|fix)[oa]s?|apenas|somente|so",
    "for_now": r"for now|for the (?:moment|time being)|future enhancement|por enquanto|por ora|por agora"
    r"|melhoria futura",
    "part": r"(?:an? |the first |uma )?(?:part|half|some|subset|portion|parte|metade) (?:of|d[eao])",
}


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{WORDS[name[1]]})", "|".join(patterns)))


_AFTER = r"§(?: \([^()]{0,60}\))?\)?(?:[:,]| [—–-])? \(?"  # up to the first word said of the citation

DECLINES = _any(
    r"\b{not} {be}{0,3}{deliver} {the}§(?! (?:yet )?(?:by|with|using|as|via|until|before|without|twice)\b)",
    r"(?<!every )(?<!the )(?<!each )\b{drop}:? {the}§(?!'s)",
    r"\b(?:{out}[^:.§]{0,20}|{not} {deliver}|{dropped}): {the}§",
    r"\b(?:except(?: for)?|but not|instead of|contrary to|despite|deviat\w+ from) {the}§(?!'s)",
    r"\b(?:exceto|em vez d[ea]|ao inves d[ea]|apesar d[ea]|contrariando) {the}§",
    r"\b(?:leav|left|deix|push|mov|sav)\w* {the}§ (?:out|de fora|(?:for|to|para) (?:later|depois|{later}))",
    r"\bleav\w+ out {the}§|\b(?:remov|cut|tak|tir|retir)\w* {the}§ (?:from|out of|d[eo]) (?:the )?e?scop",
    r"§ ?(?:→|->|=>) ?(?:later|{later})",
    _AFTER + r"{be}{0,3}(?:{dropped}|{out}){end}",
    _AFTER + r"{be}{0,2}(?:(?:does |do )?not|\w+n't|no longer|nao) {be}{0,2}"
    r"(?:{deliver}|needed|applicable|se aplica|(?:part of|in) this \w+){end}",
    _AFTER + r"{be}{0,3}(?:(?:left|moved?s?|pushed|{deliver}) )?(?:for|to|in|para|na|em) (?:later|{later})",
    _AFTER + r"{be}{1,3}{deliver} (?:later|depois){end}",
)
REDUCES = _any(
    r"\b(?:partial(?:ly)?|partly|parcial(?:mente)?) (?:{deliver} )?(?:of |d[ea] )?{the}§",
    r"\b(?:stub(?:s|bed)?(?: out)?|mock|fake|hard-?code|simplify|simplificar)"
    r"(?: for| of| de| para)? {the}§(?!'s)",
    r"\bplaceholder (?:for|de|para) {the}§",
    r"\b(?:only|just|apenas|so|somente|{deliver}) {part} {the}§",
    r"\ba subset of {the}§|\b(?:v1|mvp) of {the}§",
    _AFTER + r"{be}{0,2}(?:{deliver} )?(?:only |apenas )?(?:(?:as|with|como|com) (?:an? |uma? )?)?(?:v1 )?"
    r"(?:(?:{stand_in}|in part|em parte)(?:{end}| only| {deliver})|v1{end})",
    r"\b(?:{stand_in}|basic|minimal|simpler|reduced|static|(?:cut|stripped|scaled)-down|v1|mvp) "
    r"(?:version|implementation)\b",
    r"\b(?:versao|implementacao) (?:simplificada|basica|minima|reduzida|parcial)",
    r"\bin (?:a )?(?:reduced|simplified|simpler|limited|basic) form\b|\bfirst (?:cut|pass) only\b",
    r"\b(?:temporary|interim) (?:workaround|hack|solution|shim|stand-in)|\bstop-?gap",
    r"\b(?:mvp|v1):? [^.§]{0,40}\bonly\b",
    r"\b(?:the rest|the remainder|the others|(?:full|real|proper|dynamic) \w+|o resto|o restante|wired?"
    r"|wiring)\b[^.§]{0,40}?\b(?:later{end}|is deferred|depois{end}|{later})",
)
MAKESHIFT = _any(r"(?<![\w/.-])(?:{stand_in}|{lesser})(?![\w/-]|\.\w)")
STAND_IN = _any(r"{stand_in}")
A_STAND_IN = _any(
    r"\b(?:an?|uma?) (?:stub|placeholder|mock|no-?op|(?:fake|dummy|hard-?coded|stubbed) \w+)\b(?!-)"
)
TESTING = _any(r"test|fixture|assert|verif|prov[ei]")
FOR_NOW = _any(r"\b{for_now}\b")
PUT_OFF = _any(
    r"\b(?:{for_now}|temporarily|temporariamente|(?:comes?|added|done|follows?|vem) (?:later|depois))\b",
    r"\b(?:in|for|until|na|em|para)(?: a)? {later}\b",
    r"\b(?:at first|to start with|inicialmente)\b|, \w+(?: \w+)? (?:later|depois)(?= ?(?:$|[.;)]))",
)
RULES_OUT = _any(r"\b(?:{drop}|{out})\b")
LIST_OF_DROPPED = _any(
    r"(?:\b{not} {be}{0,2}{deliver}|^{drop}|^{out}|^non[ -]goals?)"
    r"(?: (?:in|for) this \w+| the following| these| here)?: ?$"
)
DENIED = _any(
    r"\b(?:{not}|no|nor|neither|nothing|none|nenhuma?|instead of|rather than|em vez d\w+|fails? if"
    r"|(?:avoid|replac|remov|delet|reject|forbid|substitu|tro[cq]|evit)\w*)\b[^.;:]{0,60}$"
)
ANOTHER_FEATURE = _any(r"\b(?:{later}|future|futur[oa]|this phase|nesta fase)\b")
ANOTHER_TASK = _any(
    r"\b(?:here|yet|aqui|(?:this|nest[ae]) (?:task|plan|tarefa|plano))\b",
    r"\b(?:(?:task|plan|tarefa|plano) t?-?\d|t-?\d)",
)
FINISHES = _any(r"\b(?:replac|complet|finish|substitu|conclu)\w*")

BUILDS = _any(
    r"\b(?:build|implement|add|ship|deliver|introduce|create|enable|develop|wire|integrate)(?:s|ing)?(?= )",
    r"(?:^ ?|(?<=and )|(?<=also )|(?<=then ))(?:support|include|set up|provide|allow|write|offer|make)(?= )",
    r"\b(?:(?:implement|adicion|cri|habilit|integr|ger)(?:ar|e)|(?:constru|inclu)(?:ir|a)|entreg(?:ar|ue))\b",
    r"\bdesenvolv(?:er|a)\b",
)
REFUSES = _any(r"\b(?:{not}|no|nor|avoid\w*|instead of|rather than|{out})\b")
STILL_DEFERRED = _any(
    r"\b(?:defer\w*|later|future|{out}|leave \w+ out|non-goals?|backlog|neither|adiad\w+|futur[oa]|depois)\b",
    r"\b(?:{later}|own phase|(?:belongs? to|left to|owned by) phase)\b",
)
# In a deferred idea, what follows one of these says when or why, not what.
REMARK = _any(
    r" [—–-] |[:;(]|\.(?: |$)",
    r",? \b(?:belongs?|remains?|stays?|is|are|was|will|would|can|could|should|because|until|deferred)\b",
    r",? \b(?:later\b|(?:in|for|to) (?:an? |the |its )?(?:later|future|next|own|phase|v\d)|future phase)",
    r",? \b(?:fica\w*|pertence\w*|porque|para (?:depois|outra|uma fase|a fase|a proxima))\b",
)

# What a review says of a criterion.
UNPROVEN = _any(
    r"\[todo|\bno evidence|\bsem evidencia",
    r"\b(?:not|nao) (?:yet |been |foi )?(?:tested|verified|checked|run\b|testad|verificad)",
    r"(?:^|[:|—-] ?)(?:todo|tbd|pending|pendente|untested|unverified) ?(?:$|[.,;|])",
)
NOT_MET = _any(r"❌|✗|(?:^|[:|—-] ?)(?:not met|unmet|fail(?:s|ed)?|nao atendid[oa]|falhou) ?(?:$|[.,;:|(—-])")
NOT_READY = _any(r"\W{0,8}(?:not (?:yet )?ready|(?:ainda )?nao (?:esta )?pront[oa])\b")


def plain(text: str) -> str:
    """Folded, on one line and without emphasis."""
    return " ".join(re.sub(r"[*`]", "", fold(text)).replace("’", "'").split())
