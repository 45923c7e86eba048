"""What a heading, tag, label or column name says about the text under it, in English and Portuguese."""

import re
from functools import lru_cache
from typing import NamedTuple

from sdd.core.text import words


class Meaning(NamedTuple):
    type: str  # a learning's type, or one of the three below
    role: str = ""


SKIP = Meaning("skip")  # background; a heading inside it may still mean something
IGNORE = Meaning("ignore")  # copies and boilerplate, whatever is inside
REMEDY = Meaning("remedy")  # belongs to the risk or finding before it

# Each pattern matches a whole name: lower case, no accents, no numbering, no punctuation, no parenthesis.
_ANY = r"(?:\w+ ){0,3}"
_MORE = r"(?: .*)?"
TABLE = (
    (
        IGNORE,
        rf"user constraints{_MORE}|project constraints{_MORE}|phase requirements|constitution check{_MORE}|self check{_MORE}"
        rf"|execution context|read first|table of contents|indice|sumario|change ?log|revision history|sources|metadata"
        rf"|pros and cons{_MORE}|pros e contras{_MORE}|task commits|performance|user setup required|sign off|{_ANY}audit trail"
        rf"|review acceptance checklist|execution (?:flow|status)|reviewed todos{_MORE}|format{_MORE}|path conventions|output",
    ),
    (
        REMEDY,
        rf"mitigation{_MORE}|mitigacao{_MORE}|mitigacoes|how to avoid|do this instead|fix approach|prevention|fix|remedy|correcao|resposta",
    ),
    (Meaning("decision", "discretion"), rf"{_ANY}discretion|{_ANY}discricao{_MORE}|a criterio d{_MORE}.*"),
    (
        Meaning("rejected_option", "deferred"),
        rf"deferred{_MORE}|{_ANY}adiad[oa]s?|{_ANY}diferid[oa]s|future (?:work|considerations|enhancements|requirements)"
        r"|trabalhos? futuros?|v2 requirements",
    ),
    (
        Meaning("rejected_option", "out_of_scope"),
        rf"(?:explicitly )?out of (?:scope|boundary){_MORE}|non goals?|not in scope|fora d[eo] escopo{_MORE}|nao objetivos"
        r"|nao escopo|nao inclui|what we re not doing",
    ),
    (
        Meaning("rejected_option", "considered"),
        r"(?:considered|evaluated) options|options(?: considered| evaluated)?|opcoes(?: consideradas| avaliadas)?",
    ),
    (
        Meaning("rejected_option"),
        rf"{_ANY}alternatives?(?: considered| rejected| and why.*)?(?: and rejected)?|rejected{_MORE}|considered alternatives"
        rf"|alternativas?{_MORE}|{_ANY}(?:rejeitad|descartad)[oa]s?",
    ),
    (
        Meaning("constraint", "prohibition"),
        rf"anti ?patterns?(?! found| scan){_MORE}|anti ?padroes|prohibitions|proibicoes|forbidden|proibido|don ts?|do not|never|nunca",
    ),
    (
        Meaning("constraint", "reference"),
        r"canonical ref(?:erence)?s|referencias canonicas|canonical pointers|ponteiros canonicos",
    ),
    (Meaning("constraint", "spec_lock"), r"spec lock"),
    (Meaning("requirement", "specific"), r"specifics|specific ideas|ideias especificas"),
    (
        Meaning("pending", "question"),
        rf"(?:open|unresolved|outstanding) (?:questions?|decisions|issues){_MORE}|(?:questoes|perguntas|duvidas|pontos)"
        r" (?:em aberto|abert[oa]s)|decisoes pendentes",
    ),
    (
        Meaning("pending"),
        rf"pending{_MORE}|pendencias?{_MORE}|follow ?ups?{_MORE}|(?:known )?tech(?:nical)? debt|divida tecnica|debitos? tecnicos?"
        r"|known (?:gaps|limitations|issues)|remaining work|left for later|open items|todos?",
    ),
    (Meaning("decision", "amendment"), rf"{_ANY}(?:amendments?|addendum|emendas?|adendo){_MORE}"),
    (
        SKIP,
        rf"decision drivers|drivers{_MORE}|context(?:o)?(?: (?:and|e|do) .*)?|background|rationale|justificativa|why it happens"
        rf"|positiv[eao]s?{_MORE}|neutr(?:al|[ao]s){_MORE}|consequenc\w+ positivas|pros|benefits|beneficios|references?|referencias?"
        rf"|related{_MORE}|links|more information|mais informacoes|status|date|data|{_ANY}examples?|exemplos?|notes?|notas?"
        r"|warning signs|when to use|why this priority|independent test|scenario|cenario|sources?|deciders|decisores"
        r"|confidence|found during|committed in|files modified|supersedes|superseded by|last updated|version"
        r"|effort|file|truth|verified|reviewed|anti patterns (?:found|scan)|don t hand roll|source code|research summary|technical context|total deviations|impact on plan|trust boundaries|strengths|weaknesses|reviewers|authors?|reversibility",
    ),
    (Meaning("evidence", "completed"), r"completed tasks|tasks completed|tarefas concluidas"),
    (Meaning("finding", "deviation"), rf"deviations?{_MORE}|desvios?{_MORE}|auto fixed issues"),
    (
        Meaning("decision"),
        rf"{_ANY}decisions?(?: (?:made|outcome|log|summary|record|taken|and .*))?|(?:resultado da |principais )?(?:decisao|decisoes){_MORE}"
        r"|choice|chosen(?: options?| approach)?|selected approach|(?:opcao )?escolhida|clarifications|esclarecimentos|folded todos"
        r"|(?:technical |proposed )?(?:approach|solution)|abordagem|solucao(?: proposta)?|primary recommendation",
    ),
    (
        Meaning("risk", "consequence"),
        r"negativ[eao]s?(?: consequences| trade ?offs)?|consequencias negativas|cons|drawbacks|bad|trade ?offs?",
    ),
    (
        Meaning("risk"),
        rf"{_ANY}(?:risks?|pitfalls?|gotchas)(?: (?:and |e )?(?:mitigations?|trade ?offs|assessment|register|analysis|open .*))?"
        rf"|{_ANY}riscos?{_MORE}|armadilhas?{_MORE}|{_ANY}threat (?:register|model)|threats?|ameacas?|concerns|what goes wrong",
    ),
    (
        Meaning("finding"),
        rf"{_ANY}findings?|achados?{_MORE}|critical issues|warnings|blockers|issues (?:encountered|found)|gaps(?: found)?"
        rf"|problemas encontrados|apontamentos|lessons?{_MORE}|licoes{_MORE}|aprendizados?{_MORE}|learnings|surprises",
    ),
    (
        Meaning("criterion", "done_when"),
        r"definition of done|dod|done(?: when)?|definicao de pronto|pronto quando",
    ),
    (
        Meaning("metric"),
        rf"{_ANY}(?:metrics?|kpis?)|metricas?{_MORE}|measurable outcomes|indicadores{_MORE}|success signals|sinais de sucesso",
    ),
    (
        Meaning("criterion"),
        rf"(?:acceptance|success) (?:criteria|scenarios?){_MORE}|criteria|criterios?(?: de (?:aceite|aceitacao|sucesso))?|must haves",
    ),
    (
        Meaning("user"),
        rf"(?:target |primary )?(?:users?|personas?|audience)(?: and .*)?|user stor(?:y|ies)|usuarios?{_MORE}|publico alvo"
        r"|historias? d[eo] usuarios?",
    ),
    (
        Meaning("requirement"),
        rf"{_ANY}requirements?|requisitos?{_MORE}|in scope|scope|escopo|what changes|(?:core|key) features|edge cases"
        rf"|(?:principais )?funcionalidades{_MORE}|regras de negocio|business rules|this spec owns",
    ),
    (
        Meaning("goal"),
        r"(?:\w+ )?goals?(?: non goals| and .*)?|objectives?|objetivos?(?: .*)?|purpose|proposito|problem(?: statement)?|problema|why|por que"
        r"|overview|visao(?: geral)?|(?:executive )?summary|resumo(?: executivo)?|introduction|introducao|motivation|motivacao"
        r"|input|domain|phase boundary|limite da fase|what this is|core value|vision|desired outcome|idei?a|opportunity|oportunidade",
    ),
    (
        Meaning("constraint"),
        rf"{_ANY}(?:constraints?|invariants?|principles|rules|guardrails|assumptions)|(?:restricoes|invariantes|principios|regras|premissas){_MORE}"
        r"|non negotiables?",
    ),
    (
        Meaning("contract"),
        rf"{_ANY}(?:contracts?|endpoints|interfaces)|contratos?{_MORE}|apis?(?: design)?|data models?|modelos? de dados|key entities"
        r"|integration points|pontos de integracao",
    ),
    (
        Meaning("code_area"),
        r"code (?:context|areas?|locations|anchors)|existing code insights|codigo existente|reusable assets|(?:relevant|key|affected|likely|modified|new) files"
        r"|files(?: created modified| changed| to \w+)?|file structure plan|impact|affected (?:code|areas)|areas? d[eo] codigo"
        rf"|arquivos{_MORE}|components|componentes",
    ),
    (
        Meaning("pattern"),
        rf"{_ANY}(?:patterns?|conventions?)(?: established| to follow)?|(?:padrao|padroes|convencoes){_MORE}|architecture|arquitetura",
    ),
    (
        Meaning("evidence"),
        rf"evidence{_MORE}|evidencias?{_MORE}|accomplishments|observable truths|(?:test|verification|validation) results|verdict|veredito"
        r"|what was (?:done|built)|o que foi feito|resultados?|results?|outcome",
    ),
    (
        Meaning("command"),
        rf"{_ANY}commands?|comandos?{_MORE}|verif(?:y|ication)|verificacao|validation|validacao|automated",
    ),
    (Meaning("consequences"), r"consequences|consequencias"),
)
_PATTERNS = [(meaning, re.compile(pattern)) for meaning, pattern in TABLE]
_NUMBERING = re.compile(r"\d\w*|[ivx]{1,4}|[a-z]\d+")


@lru_cache(maxsize=20_000)
def meaning_of(name: str) -> Meaning | None:
    """The meaning of a bare name, such as `## 3. Decisões (finais)` or `<code_context>`."""
    parts = words(re.sub(r"\([^()]*\)", "", name[:120]))
    key = " ".join(part for part in parts if not _NUMBERING.fullmatch(part))
    if len(parts) > 1 and re.match(r"\W*[A-Za-z][.)] ", name):
        key = key.partition(" ")[2]
    return next((meaning for meaning, pattern in _PATTERNS if pattern.fullmatch(key)), None)


@lru_cache(maxsize=20_000)
def read_heading(heading: str) -> tuple[Meaning | None, str]:
    """A heading's meaning, and the title that it carries: `Risk 2: Lost webhooks` is a risk called so."""
    label, *title = re.split(r"\*{0,2}:\*{0,2} | [—–-] ", heading[:400], maxsplit=1)
    if title and (meaning := meaning_of(label)):
        return meaning, title[0]
    meaning = None if title else meaning_of(heading)
    return meaning, "" if meaning else heading
