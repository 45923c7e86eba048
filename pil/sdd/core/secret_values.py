"""Whether a value is a secret, or only stands where one could: a placeholder, code or prose."""

import re
from functools import cache

MARK = "[REDACTED]"
# Most of the redactor's patterns are never needed, so each waits for its first use.
compiled = cache(re.compile)

_PLACEHOLDER = (
    r"\$[{(]|\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-zA-Z_]+|\d)(?:$|[\\/.:-])"
    r"|[#%]?\{|%\w+%$|%s$|%\(|<|\||\([a-z ]*\)?$|\[[^\]]*\]?$"
    r"|(?i:your|seu|sua|my|minha|meu)[-_ ]\D*$|(?i:.*(?:placeholder|redacted|[-_]here$|[-_]aqui$))"
    r"|(?:[\w-]{1,16}[-_])?(?:[xX*•._-]{3,}|…)$|.{0,24}(?:\.\.\.|…)$"
    r"|(?i:(?:pass(?:word|wd)?|pwd?|secret|token|senha|key|api[-_]?key|change[-_]?me)$)"
)
_CODE = (
    r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$"  # the name of a variable
    # a call, an index or a generic type
    r"|[&*@!]?[A-Za-z_]++(?:\d{0,3}[_.:?!>-]+(?:V\d)?[A-Za-z_]+|(?:64|256)[a-z]*)*+\d{0,3}[(\[<][^#%^@~]*$"
    r"|[&*@]?[A-Za-z_]+\d{0,2}(?:(?:[?!]?\.|::|->)[A-Za-z_]+(?:\d{1,2}[A-Za-z_]*)?)+[?!]?$"  # a.b.c
    r"|[a-z][a-z0-9+]*://|arn:|(?:~|\.{1,2})?/[a-z0-9_./{}-]*$|[\w./-]+\.[a-z]{2,5}(?::[\d-]+)?$"  # a place
    r"|(?:[a-z_.-]+/)+[a-z_.-]*$|--?[a-z-]+$"
)
# Words with digits that prose about secrets is full of.
_TERM = (
    r"(?i:(?:argon|sha|md|aes|rsa|[hrep]s|ed|x|pbkdf|base|utf|oauth|uuid|u?int|[uif]|float|bytes|tls|secp|bip|k)"
    r"-?v?\d{1,5}[a-z]{0,2}\d?(?:-[a-z0-9]{1,8}){0,2}|v?\d+(?:\.\d+)+|\d{4}-\d\d-\d\d\S*"
    r"|[~<>≥≤]?=?\d{1,4}(?:[-–]\d{1,4})?\+?-?(?:[smhdk]|ms|min|bits?|bytes?|chars?|days?|dias?|hours?|digits?))$"
    r"|[A-Z]{1,6}-\d{1,4}[a-z]?$|T\d{3}$|#\d+$"
)
_WORDS = """none null nil undefined true false yes str string text bool boolean int bytes any unknown number
required optional empty blank hidden masked hashed encrypted unset set missing invalid valid unchanged same
random generated bcrypt scrypt plaintext enabled disabled todo tbd varchar secretstr obrigatoria obrigatória
obrigatorio obrigatório opcional vazia vazio nenhuma nenhum sim nao não texto oculta inválida aleatória"""
_PLAIN_WORD = r"[^\W\d]+(?:[-/'’ ][^\W\d]+)*\??$"


def is_secret(value: str, kind: str) -> bool:
    """`kind` says how much the context has shown already.

    any: only a secret stands here.    literal: a word here is a secret too, unless it is code.
    password: it must be more than a word.    token: it must also be too long to be anything else.
    random: it must look made by a machine.
    """
    if not value.replace(MARK, "").strip("\"'`*.,;:)]} ") or re.match(_PLACEHOLDER, value):
        return False
    if kind == "any":
        return True
    if kind == "random":
        return _random(value)
    if value.lower() in _WORDS.split() or re.match(_TERM, value):
        return False
    if re.match(_CODE, value) and not _random(value):
        return False
    if re.match(_PLAIN_WORD, value):
        return len(value) >= 4 if kind == "literal" else _random(value)
    if value.isdigit():
        return len(value) >= (10 if kind == "token" else 4)
    if kind == "token" and not value.isascii():
        return False
    return len(value) >= (6 if kind == "token" else 4) and bool(re.search(r"[A-Za-z0-9]", value))


def _random(value: str) -> bool:
    """Whether it holds a long run of letters that no one would have typed as a name."""
    for run in re.findall(r"[A-Za-z0-9]{16,}", value):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)
        if (
            len(run) < 3 * len(pieces)
            or (len(pieces) == 1 and len(run) >= 24)
            or re.fullmatch("[a-f0-9]+", run)
        ):
            return True
    return False
