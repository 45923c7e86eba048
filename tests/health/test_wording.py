"""Whether two findings are the same. The pairs are model-written and model-labelled."""

import pytest

from sdd.checks.health import recurrence
from sdd.read.text.terms import language_of

SAME = [
    ("Missing input validation on the refund endpoint.", "The checkout route does not validate its input."),
    ("Errors are swallowed in the retry loop.", "The retry loop silently swallows exceptions."),
    (
        "SQL is built by string concatenation.",
        "Search builds its SQL with string concatenation, open to injection.",
    ),
    ("N+1 query when listing orders.", "The order list runs one query per row (N+1)."),
    ("The error path has no tests.", "No test covers the error path of the importer."),
    ("Secrets are written to the logs.", "The logger prints secrets in the logs."),
    ("Migration has no rollback.", "Missing rollback script for the database migration."),
    ("Falta validação de entrada no endpoint.", "O endpoint de boletos não valida a entrada."),
    ("Chamada ao gateway sem timeout.", "Timeout ausente nas chamadas ao gateway de pagamento."),
    ("Logs expõem o CPF do cliente.", "O CPF do cliente aparece nos logs de erro."),
]
DIFFERENT = [
    ("Missing index on the orders table.", "Missing tests for the orders page."),
    ("The gateway call has no timeout.", "The gateway call logs card numbers."),
    ("Typo in `src/shop/pay/gateway.py`.", "Dead code in `src/shop/pay/gateway.py`."),
    ("The endpoint has no rate limit.", "The endpoint has no documentation."),
    ("Falta índice na tabela de pedidos.", "Falta teste na tela de pedidos."),
]


@pytest.mark.parametrize(
    ("pair", "same"), [*((p, True) for p in SAME), *((p, False) for p in DIFFERENT)], ids=str
)
def test_pairs(shop, pair, same):
    if language_of(" ".join(pair)) == "pt":  # a document is stemmed in the language of most of its words
        pair = [f"{text}\n\n## Notas\n\nA revisão foi feita com os dados de uma semana." for text in pair]
    shop.saying("review", "Findings", *pair)
    assert ("repeated_finding" in shop.signals()) == same


def test_comparisons_grow_with_the_statements_not_with_their_pairs(shop, monkeypatch):
    compared = []
    compare = recurrence.likeness
    monkeypatch.setattr(recurrence, "likeness", lambda *args: compared.append(1) or compare(*args))
    findings = [f"- Gateway timeout in a{number % 200} and b{number % 7}." for number in range(400)]
    shop.feature("billing", review="## Findings\n\n" + "\n".join(findings))
    assert shop.signals() == {}
    assert 0 < len(compared) <= recurrence.PROBES * recurrence.NEIGHBOURS * len(findings)
