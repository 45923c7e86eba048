"""The one redactor. Derived text passes through it before it is stored or printed."""

import re
from typing import Any, NamedTuple

MARK = "[REDACTED]"


class Secret(NamedTuple):
    name: str
    keywords: tuple[str, ...]  # lower case; the pattern runs only on text that holds one
    pattern: str  # the group `s`, or else the whole match, is the secret


_NAMES = r"passw(?:or)?d|passphrase|pwd|secret|token|api[_ -]?key|(?:access|private)[_-]?key|senha|segredo"
SECRETS = (
    Secret(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z)",
    ),
    Secret("JWT", ("eyj",), r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    Secret("AWS", ("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    Secret("GitHub", ("ghp_", "gho_", "ghs_", "github_pat_"), r"\b(?:gh[pos]|github_pat)_\w{20,}"),
    Secret("URL", ("://",), r"://[^\s:/@]{0,200}:(?P<s>(?![$<{*])[^\s/@]{1,200})@"),
    Secret(
        "assignment",
        ("passw", "passphrase", "pwd", "secret", "token", "key", "senha", "segredo"),
        rf"(?i:{_NAMES})[\"']? ?[:=] ?[\"']?(?P<s>(?=[^\s\"'`]{{0,200}}\d)(?![$<{{\[])[^\s\"'`]{{6,}})",
    ),
)


def redact(text: str) -> str:
    """Replace each secret with a mark. Line numbers do not move."""
    lowered = text.lower()
    for secret in SECRETS:
        if any(keyword in lowered for keyword in secret.keywords):
            text = re.sub(secret.pattern, _mask, text)
    return text


def redact_all(value: Any) -> Any:
    """Redact every string in a JSON-like value."""
    if isinstance(value, dict):
        return {key: redact_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_all(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _mask(match: re.Match[str]) -> str:
    start, end = match.span("s" if "s" in match.re.groupindex else 0)
    text = match.string
    return text[match.start() : start] + MARK + "\n" * text.count("\n", start, end) + text[end : match.end()]
