"""What a heading, tag, label or column name says about the text under it, in English and Portuguese."""

import re
from functools import lru_cache
from typing import NamedTuple

from sdd.core.text import words


class Meaning(NamedTuple):
    type: str  # a learning's type, or one of the four below
    role: str = ""


SKIP = Meaning("skip")  # background; a heading inside it may still mean something
IGNORE = Meaning("ignore")  # copies and boilerplate, whatever is inside
REMEDY = Meaning("remedy")  # belongs to the risk or finding before it
CONSEQUENCES = Meaning("consequences")  # good and bad together

# Names are compared without case, accents, numbering, punctuation, parentheses or a word's final "s".
# A star stands for more words: any number after, up to three before. An exact name wins, then the first row.
TABLE = {
    IGNORE: """user constraints *, project constraints *, phase requirements, constitution check *,
        self check *, execution context, read first, table of contents, changelog, change log, sources,
        revision history, metadata, pros and cons *, task commits, performance, user setup required, sign off,
        * audit trail, review acceptance checklist, execution flow, execution status, reviewed todos *,
        format, path conventions, output, indice, sumario, pros e contras *""",
    REMEDY: """mitigation *, how to avoid, do this instead, prevention, fix, fix approach, remedy,
        mitigacao *, mitigacoes, correcao, resposta""",
    Meaning("decision", "discretion"): "* discretion, discricao *, * discricao, a criterio *",
    Meaning("rejected_option", "deferred"): """deferred *, future work, future considerations,
        future enhancements, future requirements, * adiados, * adiadas, * diferidos, trabalhos futuros""",
    Meaning("rejected_option", "out_of_scope"): """out of scope *, * out of scope, out of boundary, non goals,
        not in scope, what we re not doing, fora de escopo *, fora do escopo *, nao objetivos, nao escopo,
        nao inclui""",
    Meaning("rejected_option", "considered"): """options, considered options, options considered,
        evaluated options, options evaluated, opcoes, opcoes consideradas, opcoes avaliadas""",
    Meaning("rejected_option"): """* alternatives, alternatives *, * alternatives considered, rejected *,
        alternativas *, * rejeitadas, * rejeitados, * descartadas, * descartados""",
    Meaning("constraint", "prohibition"): """anti patterns *, antipatterns *, prohibitions, forbidden, don t,
        don ts, do not, never, anti padroes, proibicoes, proibido, nunca""",
    Meaning("constraint", "reference"): """canonical refs, canonical references, canonical pointers,
        referencias canonicas, ponteiros canonicos""",
    Meaning("constraint", "spec_lock"): "spec lock",
    Meaning("requirement", "specific"): "specifics, specific ideas, ideias especificas",
    Meaning("pending", "question"): """open questions *, open decisions, open issues, unresolved questions,
        outstanding questions, * em aberto, questoes abertas, perguntas abertas, decisoes pendentes""",
    Meaning("pending"): """pending *, follow ups *, followups, * tech debt, * technical debt, known gaps,
        known limitations, known issues, remaining work, left for later, open items, todo, pendencias *,
        divida tecnica, debitos tecnicos""",
    Meaning("decision", "amendment"): "* amendment, amendment *, addendum *, emenda *, adendo *",
    SKIP: """decision drivers, drivers *, context, context and *, technical context, background, rationale,
        positive *, neutral *, pros, benefits, strengths, weaknesses, references, related *, links,
        more information, status, date, * examples, notes, why it happens, warning signs, when to use,
        why this priority, independent test, scenario, deciders, reviewers, authors, confidence, effort,
        reversibility, found during, committed in, files modified, supersedes, superseded by, version,
        last updated, verified, reviewed, truth, total deviations, impact on plan, trust boundaries,
        anti patterns found, anti patterns scan, don t hand roll, source code, research summary,
        contexto, contexto e *, contexto do *, justificativa, positivas *, positivos *, neutras *,
        consequencias positivas, beneficios, referencias, mais informacoes, data, exemplos, notas, cenario,
        decisores""",
    Meaning("evidence", "completed"): "completed tasks, tasks completed, tarefas concluidas",
    Meaning("finding", "deviation"): "deviations *, auto fixed issues, desvios *",
    Meaning("decision"): """* decisions, * decisions made, decision outcome, decision log, * decision summary,
        decision record, decisions taken, decisions and *, choice, chosen, chosen options, chosen approach,
        selected approach, clarifications, folded todos, approach, technical approach, solution,
        proposed approach, proposed solution, primary recommendation, decisao *, decisoes *, * decisoes,
        resultado da decisao, escolhida, opcao escolhida, esclarecimentos, abordagem, solucao,
        solucao proposta""",
    Meaning("risk", "consequence"): """negative, negative consequences, negative trade offs, cons, drawbacks,
        bad, trade offs, tradeoffs, negativas, negativos, consequencias negativas""",
    Meaning("risk"): """* risks, risks and *, * risks mitigations, * risks and mitigations, risks trade offs,
        risk assessment, risk register, risk analysis, risks open *, * pitfalls, * gotchas, * threat register,
        * threat model, threats, concerns, what goes wrong, riscos *, * riscos, armadilhas *, ameacas""",
    Meaning("finding"): """* findings, critical issues, warnings, blockers, issues encountered, issues found,
        gaps, gaps found, lessons *, learnings, surprises, achados *, problemas encontrados, apontamentos,
        licoes *, aprendizados *""",
    Meaning("criterion", "done_when"): """definition of done, dod, done, done when, definicao de pronto,
        pronto quando""",
    Meaning("metric"): """* metrics, * kpis, measurable outcomes, success signals, metricas *, indicadores *,
        sinais de sucesso""",
    Meaning("criterion"): """acceptance criteria *, success criteria *, acceptance scenarios, criteria,
        must haves, criterios, criterios de aceite, criterios de aceitacao, criterios de sucesso""",
    Meaning("user"): """users, users and *, target users, primary users, * personas, * audience, user story,
        user stories, usuarios *, publico alvo, historias de usuario, historias do usuario""",
    Meaning("requirement"): """* requirements, in scope, scope, what changes, core features, key features,
        edge cases, business rules, this spec owns, requisitos *, escopo, funcionalidades *,
        principais funcionalidades, regras de negocio""",
    Meaning("goal"): """* goals, goals and *, goals non goals, objectives, purpose, problem, why, overview,
        problem statement, summary, executive summary, introduction, motivation, input, domain, idea,
        phase boundary, what this is, core value, vision, desired outcome, opportunity, objetivos *,
        proposito, problema, por que, visao, visao geral, resumo, resumo executivo, introducao, motivacao,
        limite da fase, ideia, oportunidade""",
    Meaning("constraint"): """* constraints, * invariants, * principles, * rules, * guardrails, * assumptions,
        non negotiables, restricoes *, invariantes *, principios *, regras *, premissas *""",
    Meaning("contract"): """* contracts, * endpoints, * interfaces, api, api design, data models,
        key entities, integration points, contratos *, modelos de dados, pontos de integracao""",
    Meaning("code_area"): """code context, code areas, code locations, code anchors, existing code insights,
        reusable assets, relevant files, key files, affected files, likely files, modified files, new files,
        files, files created modified, files changed, files to *, file structure plan,
        impact, affected code, affected areas, components, codigo existente, areas de codigo, areas do codigo,
        arquivos *, componentes""",
    Meaning("pattern"): """* patterns, * conventions, patterns established, patterns to follow, architecture,
        padrao *, padroes *, convencoes *, arquitetura""",
    Meaning("evidence"): """evidence *, accomplishments, observable truths, results, test results, outcome,
        verification results, validation results, verdict, what was done, what was built, evidencias *,
        veredito, o que foi feito, resultados""",
    Meaning("command"): """* commands, verify, verification, validation, automated, comandos *, verificacao,
        validacao""",
    CONSEQUENCES: "consequences, consequencias",
}
_NUMBERING = re.compile(r"\d\w*|[ivx]{1,4}|[a-z]\d+")
_NAMES = {
    tuple(word.removesuffix("s") for word in name.split()): (row, meaning)
    for row, (meaning, names) in reversed(list(enumerate(TABLE.items())))
    for name in names.split(",")
}


@lru_cache(maxsize=20_000)
def meaning_of(name: str) -> Meaning | None:
    """The meaning of a bare name, such as `## 3. Decisões (finais)` or `<code_context>`."""
    bare = re.sub(r"^\W*[A-Za-z][.)] |\([^()]*\)", "", name[:120])
    key = tuple(word.removesuffix("s") for word in words(bare) if not _NUMBERING.fullmatch(word))
    if key in _NAMES:
        return _NAMES[key][1]
    starred = [(*key[:end], "*") for end in range(1, len(key) + 1)]
    starred += [("*", *key[start:]) for start in range(min(4, len(key)))]
    return min((_NAMES[each] for each in starred if each in _NAMES), default=(0, None))[1]


@lru_cache(maxsize=20_000)
def read_heading(heading: str) -> tuple[Meaning | None, str]:
    """A heading's meaning, and the title that it carries: `Risk 2: Lost webhooks` is a risk called so."""
    label, *title = re.split(r"\*{0,2}:\*{0,2} | [—–-] ", heading[:400], maxsplit=1)
    if title and (meaning := meaning_of(label)):
        return meaning, title[0]
    meaning = None if title else meaning_of(heading)
    return meaning, "" if meaning else heading
