"""Numbers with their units, in a form that can be compared."""

import re
from typing import NamedTuple

from sdd.conflicts.cues import word_set
from sdd.conflicts.vocabulary import concept

_HOUR, _DAY = 3600, 86400
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ms millisecond milliseconds milissegundos": 0.001,
        "s sec secs second seconds seg segundo segundos": 1,
        "min mins minute minutes minuto minutos": 60,
        "h hr hrs hour hours hora horas": _HOUR,
        "d day days dia dias night noite": _DAY,
        "week weeks semana semanas": 7 * _DAY,
        "month months mes meses": 30 * _DAY,
        "quarter quarters trimestre trimestres": 91 * _DAY,
        "year years ano anos": 365 * _DAY,
    },
    "size": {"byte bytes": 1, "kb kib": 2**10, "mb mib megabytes": 2**20, "gb gib": 2**30, "tb tib": 2**40},
    "percent": {"% percent pct": 1},
    "frequency": {"hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "length": {"mm": 0.001, "cm": 0.01, "meters metres metros": 1, "km": 1000},
    "pixels": {"px pixel pixels": 1},
    "weight": {"g grams gramas": 1, "kg": 1000},
    "rate": {"rps qps tps": 1, "rpm": 1 / 60},
    "dollar": {"$ usd dollar dollars dolares": 1},
    "euro": {"€ eur euro euros": 1},
    "real": {"r$ brl reais": 1},
    "pound": {"£ gbp pounds": 1},
}
UNITS = {
    word: (kind, size)
    for kind, row in _UNITS.items()
    for words, size in row.items()
    for word in words.split()
}
_PERIODS = {
    "hourly": _HOUR,
    "daily nightly diario diaria diarios diarias diariamente": _DAY,
    "weekly semanal semanais semanalmente": 7 * _DAY,
    "monthly mensal mensais mensalmente": 30 * _DAY,
    "quarterly trimestral trimestralmente": 91 * _DAY,
    "yearly annually anual anualmente": 365 * _DAY,
}
PERIODS = {word: size for words, size in _PERIODS.items() for word in words.split()}
_NUMBERS = """1 one once, 2 two twice dois duas, 3 three tres, 4 four quatro, 5 five cinco, 6 six seis,
7 seven sete,
8 eight oito, 9 nine nove, 10 ten dez, 12 twelve doze, 14 fourteen catorze, 15 fifteen quinze,
20 twenty vinte,
30 thirty trinta, 40 forty quarenta, 50 fifty cinquenta, 60 sixty sessenta, 90 ninety noventa,
100 hundred cem"""
NUMBERS = {word: float(row.split()[0]) for row in _NUMBERS.split(",") for word in row.split()[1:]}
_SCALES = {"k": 1e3, "mil": 1e3, "thousand": 1e3, "million": 1e6, "milhao": 1e6, "milhoes": 1e6}
_ARTICLES = ("a", "an", "um", "uma")
_EVERY = ("every", "each", "cada", "per", "por", "todo", "toda")
# A number after one of these names a thing; it does not measure it.
_LABELS = word_set(
    """phase fase step passo etapa task tarefa plan plano section secao adr rfc issue pr wave epic story
    line linha table figure item option opcao milestone sprint tier level layer stage iso criterion rule"""
)
_SETTINGS = word_set("port porta version versao status http code cost factor fator size ratio")
_SET_TO = ("to", "is", "at", "of", "para", "em", "de", "é")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")


class Quantity(NamedTuple):
    kind: str  # a unit's kind, "period", "rate", "count of X" (X may be empty) or "version of X"
    value: float | str  # a version stays text
    bound: str  # max, min or empty
    shown: str
    relative: bool = False  # it counts from an event: "2 days before"
    aside: bool = False  # it stands in a reason or a list, so it is not the claim

    def equals(self, other: "Quantity") -> bool:
        if isinstance(self.value, str) or isinstance(other.value, str):
            one, two = f"{self.value}.", f"{other.value}."
            return one.startswith(two) or two.startswith(one)
        # Twelve months are a year, and 1 GB is 1,000 MB, though the tables disagree a little.
        slack = 0.025 if self.kind in ("time", "period", "size") else 1e-9
        return abs(self.value - other.value) <= slack * max(self.value, other.value)

    def allows(self, other: "Quantity") -> bool:
        """Whether this is a bound that the other, not being the same kind of bound, stays inside."""
        if not self.bound or self.bound == other.bound:
            return False
        return (other.size() <= self.size()) == (self.bound == "max")

    def size(self) -> tuple[float, ...]:
        if isinstance(self.value, str):
            return tuple(float(part) for part in re.findall(r"\d+", self.value))
        return (self.value,)


def quantity_at(words: list[str], typed: list[str], at: int) -> tuple[Quantity, int] | None:
    """The quantity that begins at a word, and the position after it. `words` is `typed`, folded."""
    word, before = words[at], words[at - 1] if at else ""
    if word in PERIODS:
        return Quantity("period", PERIODS[word], "", typed[at]), at + 1
    ahead = [*words[at + 1 : at + 6], "", "", "", "", ""]
    if word in _ARTICLES or word in _EVERY:
        if len(ahead[0]) < 3 or UNITS.get(ahead[0], ("",))[0] != "time" or ahead[0] in ("second", "segundo"):
            return None
        kind = "period" if word in _EVERY or before in ("once", "vez") else "time"
        return Quantity(kind, UNITS[ahead[0]][1], "", " ".join(typed[at : at + 2])), at + 2
    value = _number(word)
    if value is None or before.removesuffix("s") in _LABELS or word == "once":
        return None
    used = 0
    if ahead[0] in _SCALES:
        value, used = value * _SCALES[ahead[0]], 1
    kind, start = "", at
    if before in ("$", "r$", "€", "£", "usd", "eur", "brl"):
        kind, start = UNITS[before][0], at - 1
    elif ahead[used] in UNITS:
        kind, size = UNITS[ahead[used]]
        kind = "period" if kind == "time" and before in _EVERY[:3] else kind
        value, used = value * size, used + 1
    elif word[0].isdigit() and (before in _SETTINGS or _is_name(typed, at - 1)):
        shown = " ".join(typed[at - 1 : at + 1])
        return Quantity(f"version of {concept(before) or before}", word, "", shown), at + 1
    elif ahead[used] in ("times", "vezes", "x"):
        kind, used = "count of ", used + 1
    elif ahead[used].isalpha() and concept(ahead[used]) and word != "one":
        kind, used = f"count of {concept(ahead[used])}", used + 1
    elif word[0].isdigit() and before in _SET_TO:
        kind = "count of "
    else:
        return None
    per = UNITS.get(ahead[used + 1], ("", 1.0))
    if ahead[used] in ("/", "per", "por", "a", "an") and per[0] == "time":
        kind, value, used = "rate" if "count" in kind else f"{kind} rate", value / per[1], used + 2
    return Quantity(kind, value, "", " ".join(typed[start : at + used + 1])), at + used + 1


def _is_name(typed: list[str], at: int) -> bool:
    return at >= 0 and typed[at].isalpha() and not typed[at][at == 0 :].islower() and len(typed[at]) > 1


def _number(word: str) -> float | None:
    if not word[0].isdecimal() or not word.isascii():
        return NUMBERS.get(word)
    if _THOUSANDS.fullmatch(word):
        return float(re.sub("[.,]", "", word))
    whole, *rest = re.split("[.,]", word)
    return float(f"{whole}.{rest[0] if rest else 0}") if "".join([whole, *rest]).isdecimal() else None
