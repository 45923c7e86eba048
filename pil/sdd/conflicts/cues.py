"""The small words that carry negation, time, doubt and structure, in English and Portuguese.

All are written without accents. An underscore joins the words of a phrase.
"""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TABLE = {
    # Denies what follows, to the end of the clause.
    "not": """not never cannot nor neither none nobody nothing no_longer nao nunca jamais nem nenhum nenhuma
        ninguem nada avoid avoids avoiding evitar evite evitamos stop_using stopped descartamos
        recusamos rejeitamos rejected declined deixou_de deixamos_de
        deixa_de deixam_de deixaram_de paramos_de under_no_circumstances""",
    # Denies the phrase that follows, and leaves the rest of the clause alone.
    "without": "without sem bypassing skipping ignoring omitting",
    # Names the option that was not taken.
    "instead": """instead_of rather_than in_place_of as_opposed_to em_vez_de em_vez_do em_vez_da ao_inves_de
        ao_inves_do ao_inves_da no_lugar_de no_lugar_do no_lugar_da em_lugar_de off away_from clear_of
        decided_against opted_out_of said_no_to abrimos_mao ao_contrario_de unlike
        replacing replaced replace replaces swapped
        trocamos substituimos substituindo saimos_do saimos_da""",
    # Denies its subject after "is", and otherwise what follows.
    "ban": """forbidden forbid forbids prohibited prohibit prohibits banned disallowed disallow disabled
        disable disables turned_off switched_off is_out leaves_out leave_out left_out skipped skip
        skips bypass bypasses bypassed
        dropped removed
        ruled_out retired waived omit omits omitted exempt proibido proibida proibidos proibidas
        proibe vedado vedada vedados vedadas desativado desativada desativados desativadas desativamos
        desabilitado desabilitada desabilitados desabilitamos desligado desligada desligados desligamos
        removido removida removidos removidas removemos descartado descartada dispensa
        dispensam dispensado dispensada dispensamos pula pulamos""",
    # Begins a new clause that asserts something.
    "but": """but however whereas while yet then mas porem contudo entretanto enquanto entao""",
    # Begins a reason or an aside, which asserts nothing about the choice.
    "because": """because since which due_to given_that in_order_to thanks_to although though even
    mesmo_que mesmo_em inclusive
        e.g i.e such_as for_example porque pois por_causa ja_que uma_vez_que o_que devido para_que embora
        aproveitando por_exemplo""",
    # What follows limits the claim to some cases.
    "if": """that_is_not that_are_not that_does_not that_do_not that_has_not that_have_not who_has_not
        who_have_not who_does_not who_do_not que_nao quem_nao in_which given dado_que if unless except
        when whenever until where outside other_than apart_from caso salvo exceto
        quando a_menos_que fora_de fora_do fora_da""",
    # After one of these, "from X" and "over X" name what was left behind.
    "move": """migrate migrated move moved switch switched changed raised lowered reduced increased bumped
        extended shortened upgraded downgraded chose chosen choose picked prefer preferred migramos migrado
        migrada migrou mudamos mudou subiu subimos caiu aumentamos aumentou reduzimos reduzido""",
    "only": """only solely exclusively single sole apenas somente exclusivamente unico unica""",
    "all": """all every always any each everything todo toda todos todas sempre qualquer cada""",
    "must": "must shall deve devem devera deverao precisa precisam has_to have_to",
    "be": """é is are was were be been being has have had will would should may might can could does did get
        gets got stays stay remain remains became sao foi foram sera serao ser esta estao fica ficam ficou
        ficaram pode podem tem permanece permanecem passou passa passam passaram""",
    "now": """now currently today nowadays still from_now_on agora hoje atualmente ainda passou_a passamos_a
        passaram_a""",
    "history": """used_to previously formerly originally initially at_first back_when back_in
        in_the_past historically tried trialled trialed evaluated considered experimented abandoned reverted
        gave_up discarded_it before_the_adr before_this_decision before_we before_the_migration
        before_the_switch before_the_move years_ago last_year antigamente anteriormente originalmente
        inicialmente no_inicio no_comeco no_passado na_epoca chegamos_a chegou_a tentamos avaliamos cogitamos
        consideramos experimentamos desistimos revertemos revertido revertida abandonado abandonada
        ano_passado long_gone""",
    # Marks history only together with a past tense.
    "old": """legacy the_old an_old prototype spike trial experiment poc proof_of_concept pilot
        earlier early former leftover
        inherited first_version first_draft first_release original incident postmortem migration antigo antiga
        antigos antigas legado legada prototipo piloto herdado herdada herdados herdadas primeira_versao
        incidente migracao""",
    "open": """tbd to_be_decided undecided open_question question_for nothing_decided not_decided
        not_yet_decided no_decision maybe perhaps whether worth proposal_to proposed proposes suggested
        suggests suggestion idea someday some_day one_day in_the_future revisit reconsider consider
        considering explore investigate asked pending awaiting wondering wonder might could we_may_want
        under_discussion
        talvez perguntou pendente aguardando a_definir a_decidir em_aberto duvida ideia sugestao
        sugeriu propos no_futuro
        para_o_futuro futuramente avaliar considerar investigar estudar discutir reavaliar sera_que poderia
        poderiamos vale_a_pena em_discussao sem_decisao nada_decidido""",
    "max": """< <= ≤ at_most up_to no_more_than not_more_than not_exceed maximum max limit limited
    limits cap capped
        caps ceiling within under below less_than fewer_than no_maximo maximo maxima limite limitado limitada
        limitados limitadas teto ate abaixo_de menos_de""",
    "min": """> >= ≥ at_least no_less_than no_fewer_than minimum min floor or_later or_newer or_more or_higher
        or_above more_than above no_minimo pelo_menos ao_menos minimo minima piso ou_superior ou_mais
        acima_de mais_de""",
}
CUES = {tuple(phrase.split("_")): cue for cue, phrases in _TABLE.items() for phrase in phrases.split()}
LONGEST = {
    first: max(len(phrase) for phrase in CUES if phrase[0] == first)
    for first in {phrase[0] for phrase in CUES if len(phrase) > 1}
}

# In English, and in Portuguese, where "no" is "in the" and "só" is "only".
BY_LANGUAGE = {"no": ("not", ""), "so": ("because", "only")}
BEFORE_PASSIVE = word_set("is are be been only not never")
LEFT_BEHIND = word_set("from over de do da")
IN_FAVOUR = word_set("with by to for por pelo pela para")
OF = word_set("of de do da")
UNTIL = word_set("until before ate antes")
RELATIVE = word_set("before after antes depois apos")
LOOK_OPPOSITE = word_set("option options opcao opcoes")  # they share a stem with "optional"
PAST = word_set("was were had did ran took kept foi foram era eram tinha tinham havia")
PREPOSITIONS = word_set(
    """of for in on at to from with by via through over into as per inside behind between across de do da
    dos das para em no na nas nos com por pelo pela pelos pelas ao aos num numa entre sobre"""
)
ENGLISH = word_set("the and of to is are with for that in on we be must not it by an at from use uses")
PORTUGUESE = word_set(
    """de que para com nao uma um em da dos das os o por sao na nas ao pelo pela deve e se sem fica ficam
    usa usar usamos é devem ser foi foram ou nunca cada todo toda pode podem mais"""
)
# Verbs that end a sentence's subject, besides the forms of "be".
VERBS = word_set(
    """use uses run runs store stores keep keeps live lives go goes send sends take takes need needs require
    requires return returns write writes read reads call calls expire expires last lasts support supports
    accept accepts allow allows hold holds emit emits share shares talk talks retry retries create creates
    serve serves publish publishes expose exposes rely relies connect connects communicate communicates usa
    usam utiliza utilizam roda rodam guarda guardam grava gravam envia enviam exige exigem expira expiram
    dura duram aceita aceitam retorna retornam exibe exibem chama chamam publica publicam armazena armazenam
    vai vao sai saem"""
)
# Words that say nothing of the topic.
FILLER = """use used using allow allowed permit permitted enable enabled turned new also even itself own
    instead rather already simply make made put went go goes take need let decision decided chosen
    choose chose
    adopt adopted adr because now get like well way thing ensure add added implement implemented
    usamos utilizar utiliza utilizamos permitido permitida permitir habilitado ativado novo nova decisao
    decidimos adotar adotamos escolhida fazer feito feita"""
