"""Telling when two short statements say the same thing, without comparing every pair."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sdd.core.text import words
from sdd.model.identity import frozen_stems as terms

Gist = frozenset[str]

MAX_TERMS = 24  # a statement makes its point early; the rest is detail
SAME = 0.55  # the cosine at which two statements say the same thing
NEARLY_ALL = 0.8  # what it takes when they share fewer than two telling words
RELATED = 0.35  # how near a newcomer must also be to a group's first statement, so that groups do not drift
PROBES, POSTINGS, FINALISTS = 10, 40, 6  # these bound the work done for each statement
# Words that reviews swap freely. Each row counts as its first word.
_SYNONYMS = """
lack lacks lacking missing absent omits omitted no not never without doesn don isn cannot sem nao nunca falta
  faltam faltando ausente ausentes ausencia nenhum nenhuma
error errors exception exceptions failure failures erro erros excecao excecoes falha falhas
swallow swallows swallowed ignore ignores ignored discards discarded engole engolido ignora ignorado
request requests call calls called calling chamada chamadas chama requisicao requisicoes
endpoint endpoints route routes handler handlers rota rotas
duplicate duplicates duplicated twice repeated duplicado duplicados duplicada duplicadas duplicidade
outdated stale obsolete desatualizado desatualizada obsoleto obsoleta
slow slowly slowness latency lento lenta lentidao latencia
unavailable offline outage outages downtime indisponivel indisponibilidade
secret secrets credential credentials segredo segredos credencial credenciais
test tests tested testing teste testes testado testada
build builds built building
write writes wrote written
timeout timeouts deadline deadlines
""".replace("\n  ", " ")
_CANONICAL = {word: row.split()[0] for row in _SYNONYMS.strip().split("\n") for word in row.split()}
_CANONICAL |= {
    f"un{word}": f"lack {_CANONICAL.get(word, word)}"
    for word in ("tested", "validated", "checked", "handled", "documented", "bounded", "sanitized", "used")
}
_CANONICAL |= {"di": "dependency injection", "db": "database", "config": "configuration"}
(NEGATION,) = terms("lack")
# Sharing only these says little: every second risk is a "breaking change" or a "performance impact".
_WEAK = frozenset(
    terms(
        "lack api breaking change impact performance complexity version size limit issue problem new "
        "existing file code plan still mudança impacto desempenho versão limite problema novo arquivo código"
    )
)


def gist(text: str, ignored: Gist = frozenset()) -> Gist:
    """The stems that carry a statement's point."""
    stems = terms(" ".join(_CANONICAL.get(word, word) for word in words(text[:400])))
    whole = frozenset(list(dict.fromkeys(stems))[:MAX_TERMS])
    return whole - ignored if len(whole - ignored) > 2 else whole


def weights(frequency: Mapping[str, int], total: int, stems: Iterable[str]) -> dict[str, float]:
    """Squared rarity. The prior keeps a young project from taking the words that recur for common ones."""
    weight = {stem: math.log((total + 1000) / (frequency.get(stem, 0) + 10)) ** 2 for stem in stems}
    return weight | {NEGATION: math.log(20) ** 2}


class Match(NamedTuple):
    score: float
    gist: Gist


class Finder:
    """Finds the nearest of the gists added so far, at a cost that does not grow with their number."""

    def __init__(self, weight: Mapping[str, float]) -> None:
        self.weight = weight
        self.sizes: dict[Gist, float] = {}
        self.postings: dict[str, deque[Gist]] = defaultdict(lambda: deque(maxlen=POSTINGS))

    def add(self, new: Gist) -> None:
        if new not in self.sizes:
            self.sizes[new] = self._size(new)
            for stem in new:
                self.postings[stem].append(new)

    def nearest(self, wanted: Gist) -> Match:
        if wanted in self.sizes:
            return Match(1.0, wanted)
        votes: Counter[Gist] = Counter()
        for stem in sorted(wanted, key=lambda stem: (-self.weight[stem], stem))[:PROBES]:
            votes.update(self.postings.get(stem, ()))
        matches = (Match(self.similarity(wanted, seen), seen) for seen, _ in votes.most_common(FINALISTS))
        return max(matches, key=lambda match: match.score, default=Match(0.0, wanted))

    def similarity(self, one: Gist, other: Gist) -> float:
        shared = one & other
        sizes = (self.sizes.get(one) or self._size(one)) * (self.sizes.get(other) or self._size(other))
        cosine = self._size(shared) / math.sqrt(sizes)
        needed = NEARLY_ALL if len(shared - _WEAK) < 2 else SAME if len(shared) == 2 else 0.0
        return cosine if cosine >= needed else 0.0

    def _size(self, stems: Gist) -> float:
        return math.fsum(map(self.weight.__getitem__, stems))


def groups(gists: Iterable[Gist], weight: Mapping[str, float], same: float = SAME) -> dict[Gist, Gist]:
    """For each gist, the first gist of the group that says the same."""
    finder = Finder(weight)
    first: dict[Gist, Gist] = {}
    for new in dict.fromkeys(gists):
        score, near = finder.nearest(new)
        joins = score >= same and finder.similarity(new, first[near]) >= RELATED
        first[new] = first[near] if joins else new
        finder.add(new)
    return first
