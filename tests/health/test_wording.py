"""Whether two findings are the same. The pairs are model-written and model-labelled."""

import pytest

from sdd.health.recurrence import wording

SAME = [
    ("Missing input validation on the refund endpoint.", "The checkout route does not validate its input."),
    ("Errors are swallowed in the retry loop.", "The retry loop silently ignores exceptions."),
    (
        "SQL is built by string concatenation.",
        "Search builds its SQL with string concatenation, open to injection.",
    ),
    ("N+1 query when listing orders.", "The order list runs one query per row (N+1)."),
    ("The error path is untested.", "No test covers the error path of the importer."),
    ("Secrets are written to the logs.", "The logger prints credentials in the logs."),
    ("Migration has no rollback.", "Missing rollback script for the database migration."),
    ("Falta validação de entrada no endpoint.", "A rota de boletos não valida a entrada."),
    ("Chamada ao gateway sem timeout.", "Timeout ausente nas chamadas ao gateway de pagamento."),
    ("Logs expõem o CPF do cliente.", "O CPF do cliente aparece nos logs de erro."),
]
DIFFERENT = [
    ("Missing index on the orders table.", "Missing tests for the orders page."),
    ("The gateway call has no timeout.", "The gateway call logs card numbers."),
    ("Typo in `src/shop/pay/gateway.py`.", "Dead code in `src/shop/pay/gateway.py`."),
    ("Breaking change in the export API.", "Breaking change in the login API."),
    ("The endpoint has no rate limit.", "The endpoint has no documentation."),
    ("Falta índice na tabela de pedidos.", "Falta teste na tela de pedidos."),
]


@pytest.mark.parametrize(
    ("pair", "same"), [*((p, True) for p in SAME), *((p, False) for p in DIFFERENT)], ids=str
)
def test_pairs(shop, pair, same):
    shop.saying("review", "Findings", *pair)
    assert ("repeated_finding" in shop.signals()) == same


def test_comparisons_grow_with_the_statements_not_with_their_pairs(monkeypatch):
    compared = []
    similarity = wording.Finder.similarity
    monkeypatch.setattr(wording.Finder, "similarity", lambda *args: compared.append(1) or similarity(*args))
    gists = [frozenset(("gateway", "timeout", f"a{number}", f"b{number % 50}")) for number in range(1000)]
    wording.groups(gists, wording.weights({}, 0, set().union(*gists)))
    assert 0 < len(compared) <= (wording.FINALISTS + 1) * len(gists)
