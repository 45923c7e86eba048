"""The signal for architectural decisions that no ADR records."""

import re
from collections.abc import Iterator

from sdd.core.text import fold
from sdd.health.problem import Problem
from sdd.index.index import Index
from sdd.model.feature import Feature
from sdd.model.identity import frozen_stems as terms
from sdd.model.stages import ORDER
from sdd.model.statement import Statement
from sdd.read.prose import sentences

_DECIDED_IN = ("techspec", "context", "research", "memory")
_CHOOSES = re.compile(
    r"\b(?:us(?:e|es|ar|a|amos|aremos)|adopt\w*|adot\w+|introduc\w+|introduz\w+|migra(?:te|r|mos)|mov(?:e|er)|switch\w*"
    r"|replac\w+|substitu\w+|troca\w*|split|separar|extra(?:ct|ir)|stor(?:e|ed)|keep|armazen\w+|guard\w+|persist\w*"
    r"|cho(?:ose|se|sen)|escolh\w+|instead of|em vez de|via|through|new|nov[oa])\b"
)
# What binds more than one feature: a store, a transport, a framework, a platform or a boundary.
_ARCHITECTURE = re.compile(
    r"\b(?:database|datastore|banco de dados|message (?:queue|broker|bus)|event (?:bus|store|sourcing)"
    r"|fila de mensagens|mensageria|cqrs|micro-?servi\w+|microsservi\w+|monolit\w+|bounded context"
    r"|(?:separate|new|own) service|novo servico|architecture|arquitetura|framework|orm|sharding"
    r"|multi-?tenan\w+|outbox|postgres(?:ql)?|mysql|mariadb|sqlite|mongodb|dynamodb|cassandra|firestore"
    r"|redis|elasticsearch|opensearch|clickhouse|kafka|rabbitmq|sqs|nats|grpc|graphql|websockets?"
    r"|kubernetes|serverless|terraform|keycloak)\b"
)
_NOTHING_NEW = re.compile(
    r"\b(?:existing|existentes?|already|established|reus\w+|follow\w*|seguindo|ja|no new|sem nov[oa])\b"
)


def problems(index: Index) -> Iterator[Problem]:
    adrs = [adr.path for adr in index.adrs.all]
    # Another kit is held to ADRs only in a project that keeps them.
    features = [
        f for f in index.features if (adrs or f.is_own) and _has_decided(f) and not _has_adr(index, f)
    ]
    if not features:
        return
    recorded = {stem for adr in index.statements(adrs, ["decision"]) for stem in terms(adr.text)}
    recorded.update(stem for adr in index.adrs.all for stem in terms(adr.title))
    for feature in features:
        paths = [source.path for source in feature.of_kind(*_DECIDED_IN)]
        found = [d for d in index.statements(paths, ["decision"]) if _is_architectural(d, recorded)]
        if found:
            yield Problem("missing_adr", "missing_adr", found[0].path, found[0].line, {"text": found[0].text})


def _has_decided(feature: Feature) -> bool:
    """Its design is approved or built upon, so it is no longer work in progress."""
    if feature.archived or feature.is_quick:
        return False
    approved = any(source.state == "approved" for source in feature.of_kind("techspec"))
    return approved or feature.reached > ORDER["techspec"]


def _has_adr(index: Index, feature: Feature) -> bool:
    return any(source.kind == "adr" or index.adrs.cited_by(source) for source in feature.sources)


def _is_architectural(decision: Statement, recorded: set[str]) -> bool:
    """It chooses a part of the architecture that no ADR's title or decision names."""
    text = fold(" ".join(sentences(decision.text)[:1]))
    if decision.role not in ("", "locked") or _NOTHING_NEW.search(text) or not _CHOOSES.search(text):
        return False
    return any(not recorded.issuperset(terms(part)) for part in _ARCHITECTURE.findall(text))
