"""Words that mean the same, the opposite, or another part of a system, in English and Portuguese."""

from sdd.conflicts.cues import FILLER
from sdd.conflicts.products import ALIASES, PRODUCTS, TECHNIQUES
from sdd.read.terms import stem

# A comma ends a group. Words after a slash mean the opposite of those before it.
_MEANINGS = """
store stored keep kept persist save retain retention hold held live armazenar armazenamento guardar guarda
guardamos salvar salvamos gravar gravamos persistir manter mantido mantemos reter retido retencao storage,
delete deletion discard drop remove purge erase wipe prune excluir exclusao apagar apagamos remover
remocao expurgo expurgar,
change edit modify update alter mutate mutable overwrite rewrite alterar editar modificar atualizar
atualizacao
sobrescrever / immutable imutavel imutaveis,
verify verification validate validation check checked verificar validar conferir checar,
send sent dispatch deliver enviar envio enviamos disparar, emit emitir broadcast,
run execute rodar roda executar rodamos, create generate criar gerar criamos geramos,
write written wrote escrever escrito escrita, read leitura ler lido lida, call invoke chamar chamada,
show shown display exibir mostrar / hide hidden ocultar oculto, return respond retornar devolver,
encrypt encryption criptografar criptografia cifrar cifrado / plaintext cleartext unencrypted,
require required mandatory compulsory obligatory obrigatorio obrigatoria exigir exige exigido
/ optional opcional opcionais facultativo facultativa voluntary,
sync synchronous synchronously sincrono sincrona / async asynchronous asynchronously assincrono
assincrona, automatic automatically automated auto automatico automaticamente / manual manually manualmente,
public publicly publico publicamente / private privately privado, stateful / stateless,
authenticate authentication auth login signin logon autenticar autenticacao autenticado
/ anonymous anonymously unauthenticated anonimo,
signature signed assinatura assinado / unsigned, pin pinned fixado / unpinned,
include incluir inclui / exclude, share shared compartilhar compartilhado / dedicated dedicado,
mask masked redact mascarar / unmasked unredacted,
approve approval aprovar aprovacao / unapproved unreviewed, review revisao revisar reviewer revisor,
expire expiry expiration ttl lifetime expirar expiracao validade, timeout deadline wait esperar esperamos,
retry retries attempt tentativa retentativa, fail failure falha falhar, error erro,
user usuario, customer client buyer shopper cliente comprador, admin administrator administrador,
account conta, password senha passphrase, session sessao sessoes, key chave,
secret credential segredo credencial,
permission permissao permissoes, role papel perfil, access acesso acessar, certificate cert certificado,
database db banco, table tabela, column coluna, field campo, row record entry registro linha line,
data dado dados, file arquivo, folder directory pasta diretorio, image photo picture imagem imagens foto,
document documento, attachment anexo, report relatorio, message mensagem mensagens, event evento, queue fila,
notification notificacao, email mail, phone telefone, address endereco, name nome, screen tela,
search busca pesquisa buscar, query consulta consultar, index indice, request req requisicao,
response resposta,
service servico microservice microsservico, server servidor, app application aplicativo aplicacao,
browser navegador, device dispositivo aparelho, network rede, container conteiner pod,
instance replica instancia,
job worker tarefa rotina, schedule scheduler scheduled agendar agendamento agendador, batch lote,
deploy deployment release rollout implantacao implantar, build compile compilar, version versao versoes,
repository repo repositorio, dependency dependencia, library lib biblioteca, package pacote, code codigo,
test teste testar, coverage cobertura, log logging logged logar, metric metrica, trace tracing rastreamento,
alert alerta alarm alarme, audit auditoria, backup snapshot, copy copia copiar, schema esquema,
production prod producao produto, staging homologacao, development dev desenvolvimento,
environment env ambiente,
payment pagamento, order pedido, invoice fatura, price preco, amount money monetary valor valores dinheiro,
currency moeda, refund reembolso estorno, charge billing cobranca cobrar, discount desconto,
cart basket carrinho, catalog catalogue catalogo, stock inventory estoque, purchase compra,
shipping shipment frete entrega, supplier vendor fornecedor, partner parceiro, company empresa, team equipe,
size tamanho, date timestamp datetime, timezone fuso, language idioma locale,
text texto textual, translation traducao, id identifier identificador,
config configuration configuracao setting,
page paginate pagina, cache cached caching, upload, lock lockout travar bloquear bloqueio,
model modelo, train training treino treinamento treinar, dimension dim dimensao dimensoes, memory memoria ram,
connection conexao conexoes, transaction transacao, region regiao, internal interno, external externo,
personal pessoal pessoais pii, direct directly straight direto diretamente,
character char caractere caracteres,
ledger razao, balance saldo, transfer transferencia, tax imposto, fee taxa tarifa,
interest juros, wallet carteira, receipt recibo comprovante, contract contrato,
subscription subscriber assinante,
booking reservation reserve reserva reservar, trip ride viagem corrida, driver motorista, vehicle veiculo,
courier entregador, shop loja, seller merchant vendedor lojista, employee staff funcionario colaborador,
patient paciente, doctor medico, student pupil aluno estudante, teacher professor, school escola,
course curso,
player jogador, game jogo, ticket chamado ingresso, form formulario, button botao, comment comentario,
header cabecalho, body payload corpo, endpoint route rota, port porta, domain dominio, cloud nuvem,
disk disco,
machine host node maquina, layer camada, module modulo, component componente, function funcao, rule regra,
migration migracao, tenant inquilino, topic topico, consumer consumidor, producer produtor, sample amostra,
parameter param hyperparameter parametro, prediction inference forecast predicao previsao inferencia,
dataset conjunto, warehouse dwh, pipeline esteira, branch ramo, merge mesclar, flag toggle, rollback reversao,
downtime outage indisponibilidade interromper interrupt, maintenance manutencao, consent consentimento,
location geolocation localizacao gps, country pais, security seguranca, privacy privacidade, owner dono,
allocate allocation malloc heap alocar alocacao, battery bateria, sensor sensores, firmware embarcado,
compress compression comprimir compressao, format formato, round rounding arredondar arredondamento,
calculate compute calcular calculo, load carregar, receive receber, collect coletar coleta,
register cadastrar,
cancel cancelar cancelamento, renew renewal renovar renovacao, invite invitation convite, render renderizar,
integer int inteiro, float flutuante, cent centavo, digit digito, item itens, signup cadastro
"""
# Two statements about different members of one line are about different things.
_CONTRASTS = """production staging development local sandbox preview ci
ios android web desktop
frontend backend
internal external
unit integration e2e end unitario integracao
read write
store show
inbound outbound
upload download
request response
free paid premium enterprise gratuito pago
access refresh
linux windows macos
admin customer"""
# What is done to a thing, or measured of it. Sharing these does not make two statements about one thing.
_GENERIC = """store delete change verify send emit run create write read call show return require include
expire timeout time second minute hour day week month year size limit maximum max minimum min least most never
always every data service system app user request support set default value number work file code test"""

_PREVENTING = """prevent reject refuse deny block detect flag forbid eliminate replacement violation mask
impedir rejeitar recusar negar barrar detectar eliminar violacao"""


def _concepts() -> tuple[dict[str, str], frozenset[str]]:
    concepts: dict[str, str] = {}
    opposites: set[str] = set()
    for group in (*_MEANINGS.split(","), *ALIASES):
        same, _, opposite = (list(filter(None, map(stem, part.split()))) for part in group.partition("/"))
        concepts |= dict.fromkeys(same + opposite, same[0])
        opposites |= set(opposite) - set(same)
    return concepts | dict.fromkeys(map(stem, FILLER.split()), ""), frozenset(opposites)


CONCEPTS, OPPOSITES = _concepts()  # by stem; filler has the empty concept
STEMS: dict[str, list[str]] = {}
for _stem, _concept in CONCEPTS.items():
    STEMS.setdefault(_concept, []).append(_stem)


def concept(word: str) -> str:
    """What a folded word means; empty if it says nothing of the topic."""
    root = stem(word)
    return CONCEPTS.get(root, root)


PREVENTING = frozenset(map(concept, _PREVENTING.split()))
GENERIC = frozenset(map(concept, _GENERIC.split()))
CONTRASTS = [frozenset(map(concept, line.split())) for line in _CONTRASTS.split("\n")]
# A family is named like no word, so that it can stand among a statement's concepts: "+3", or "~3" for
# techniques.
FAMILIES = {
    concept(name.lower()): f"{mark}{number}"
    for mark, table in (("~", TECHNIQUES), ("+", PRODUCTS))
    for number, family in enumerate(table.split(","))
    for name in family.split()
}
NEED_CAPITAL = frozenset(
    concept(name.lower()) for name in PRODUCTS.replace(",", " ").split() if not name.islower()
)
