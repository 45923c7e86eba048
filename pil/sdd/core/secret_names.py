"""Values given to secret-like names, in code, configuration, Markdown and prose."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from sdd.core.knowledge import table, tables
from sdd.core.secret_values import any_word, compiled, is_secret, words

_NAMES = words("password", "token", "key")
# A search for "pass" also finds "password".
_KEYWORDS = [
    name.encode("latin-1", "replace")
    for name in _NAMES
    if not any(name != other and name.startswith(other) for other in _NAMES)
]

_PASSWORD = any_word("password")
_OTHER = any_word("token", "key")
_WHOLE_WORD = rf"(?i:{_PASSWORD}|{_OTHER})(?![a-z])"
_NAME = (
    rf"(?i:(?P<password>{_PASSWORD})|(?P<other>{_OTHER}))"
    r"(?P<suffix>(?>(?:\\?[_-][A-Za-z0-9]{1,20}+|[A-Z][a-z]{1,20}+|\d{1,3}+){0,4})"
    rf"(?i: {any_word('of')}(?: [\w-]{{1,20}}+){{1,3}}?| {any_word('adjective')})?)"
)
# YAML and AsciiDoc let a value stand alone on the next line. A word that ends in a colon is a key.
_VALUE_BELOW = r"(?: [|>][+-]?)? {0,20}\r?\n(?=[ \t]{1,60}+\S{1,200}+(?<!:) {0,20}\r?(?:\n|$))"
_ASSIGNMENT = (
    rf"{_NAME}(?:(?P<close>[\\\"'`*_\]]{{0,4}}+)(?: \([^()\n]{{1,30}}\))?(?:"
    r"(?:: ?(?:str|[sS]tring|&str|SecretStr))?(?P<equals>[ \t]{0,20}(?::=|=>|\?=|=(?!=)))"
    rf"|(?P<colon>[\"']?\r?\n[ \t+-]{{1,20}}value:|::?{_VALUE_BELOW}|::(?=[ \t])| ?[:：](?!:))"
    r"|(?P<cell>[ \t]{0,60}\|)"
    r"|(?P<tag>>)"
    rf"|(?P<prose> {any_word('is')}(?= ):?)"
    r")(?:\*\*|__|[*_](?= ))?|(?P<space> ))[ \t]{0,60}+(?:\*\*(?=\w)|:[a-z]{1,20}:(?=`))?"
    r"(?!(?!``[^\s`,.;:)])[\"'`][,.;:)/]*[\s\"'`])"  # a quote that closes the span which the name is in
    r"(?:[bf]?(?P<quote>``|\\?[\"'`]|“)(?P<quoted>(?!\s)(?:\\.|[^\n\\]){1,2000}?)(?:(?P=quote)|”)"
    r"|[\"']?(?P<bare>[^\s\"'`]))"
)
_ABOUT = rf"(?i)(?:^|[_ -]|(?-i:(?=[A-Z]))){any_word('about')}s?$"
_OPEN_KEYS = tuple(table("secrets")["open"]["keys"])
_LEADS_NAME = tuple(spelled for word in words("leads_name") for spelled in (word, word.upper()))
_CODE_SPAN = ("`", "``")
_LONGEST_WORD = 120
_RULE_ROW = r"[ \t]*+\|?[ :]*+-{2,}+[ :]*+\|[ :|-]*+\r?(?:\n|$)"


def named_secrets(text: str, lowered: bytes) -> Iterator[tuple[int, int]]:
    """The place of each secret that belongs to a name. `lowered` is `text`, one byte a character."""
    for keyword in _KEYWORDS:
        at = lowered.find(keyword)
        while at >= 0:
            resume = at + 1
            if compiled(_WHOLE_WORD).match(text, at):  # most hits are inside words such as "passed"
                yield from _in_column(text, at)
                for start, resume in _assigned(text, at):
                    yield start, resume
            at = lowered.find(keyword, resume)


def _assigned(text: str, at: int) -> Iterator[tuple[int, int]]:
    """The secrets given to the name whose keyword starts at `at`."""
    if not (match := compiled(_ASSIGNMENT).match(text, at)):
        return
    before = text[max(0, at - 60) : at].rpartition("\n")[2]
    if match["space"] and not compiled(r"(?:^|[\s`])--[a-z-]{0,60}$").search(before):
        return
    if not (kind := _kind(match, before)):
        return
    start, end = match.span("quoted") if match["quote"] else _bare_span(match, before)
    if not match["quote"] and end - start > _LONGEST_WORD:
        yield start, end  # no word or name is this long, and taking it whole keeps a run of names linear
        return
    stop = match.end() if match["quote"] else end
    value, after = text[start:end], text[stop : stop + 80]
    if match["cell"] and not re.match(r"[*\s]*\|", after):  # a value must fill its cell, or its tags
        return
    if match["tag"] and not after.startswith("</"):
        return
    if " " in value and (kind == "token" or match["quote"] in _CODE_SPAN):
        return
    if kind != "random" and _literal(match, before, kind, after):
        kind = "literal"
    if is_secret(value, kind):
        yield start, end


def _in_column(text: str, at: int) -> Iterator[tuple[int, int]]:
    """The secrets under a table's heading whose keyword starts at `at`."""
    match = compiled(rf"{_NAME}[*` ]{{0,60}}\|[^\n]{{0,400}}\n(?={_RULE_ROW})[^\n]*").match(text, at)
    before = text[max(0, at - 400) : at].rpartition("\n")[2] if match else ""
    if not match or not (kind := _kind(match, before)):
        return
    cell = rf"(?:[^|\n]*+\|){{{before.count('|')}}}[ *`]*+(?P<s>[^\s|`]+?)[*`]{{0,3}} *\|"
    end = match.end()
    while row := compiled(rf"\n(?!{_RULE_ROW})(?=[^\n]*\|)[^\n]*").match(text, end):
        end = row.end()
        if (found := re.compile(cell).match(text, row.start() + 1, end)) and is_secret(found["s"], kind):
            yield found.span("s")


@lru_cache(1024)
def is_secret_name(name: str) -> bool:
    return bool(re.fullmatch(rf"(?i)[a-z_-]{{0,40}}(?:{_PASSWORD}|{_OTHER})", name))


def _kind(match: re.Match[str], before: str) -> str:
    """What the name calls for: a kind of value, or nothing if it only speaks about a secret."""
    word, suffix = match["password"] or match["other"], match["suffix"]
    if (suffix and re.search(_ABOUT, suffix)) or before.endswith("existing"):
        return ""
    qualifier = _qualifiers().get(word.lower())
    if not qualifier or compiled(qualifier).search(f"{before[-20:]}\0{word}{suffix}"):
        return "password" if match["password"] else "token"
    if word == "KEY" and before.endswith("_") and not before.endswith(_OPEN_KEYS):
        return "random"  # any other VENDOR_KEY is a secret's name only if its value says so
    return ""


@cache
def _qualifiers() -> dict[str, str]:
    """What makes a weak word a secret's name: `api_key` and `DB_PASS`, but not `cache_key` or `bypass`.

    Each pattern is matched against the name with a NUL before that word.
    """
    patterns = dict(table("secrets")["qualified"])
    for language in tables("languages"):
        before, after = any_word("before_key", language=language), any_word("after_key", language=language)
        for key in words("key", language=language):
            patterns[key] = rf"(?i){before}\\?[_ .-]?\0|\0{re.escape(key)}.{{0,4}}{after}"
    return patterns


def _bare_span(match: re.Match[str], before: str) -> tuple[int, int]:
    """An unquoted value, less the punctuation and the next parameter after it."""
    text, start = match.string, match.start("bare")
    pipe = "|" if match["cell"] or before.lstrip().startswith("|") else ""
    whole = compiled(rf"(?>(?:(?![&;,][\w.-]{{1,40}}=|</|\\n)[^\s\"'`{pipe}])*)").match(text, start)
    value = whole[0] if whole else ""
    return start, start + len(value if len(value) > _LONGEST_WORD else value.rstrip(".,;:)]}*\\") or value)


def _literal(match: re.Match[str], before: str, kind: str, after: str) -> bool:
    """Whether even a plain word would be the secret itself here, and not prose or a variable."""
    if match["cell"] or match["prose"] or (match["suffix"] and not match[0].startswith(_LEADS_NAME)):
        return False
    if match["quote"]:
        return kind == "password" or match["quote"] not in _CODE_SPAN
    if match["equals"] == "=" and match.end("equals") == match.start("bare"):
        return match[0][:3].isupper() or bool(re.search(r"[;?&]$|--[a-z-]{0,60}$", before))
    ends_line = re.match(r"[`* \t\r]*(?:\n|$)", after)
    return kind == "password" and bool(match["tag"] or (match["colon"] and ends_line))
