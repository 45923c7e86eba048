"""Inline Markdown as plain sentences."""

import re
from collections.abc import Callable

from sdd.core.knowledge.words import Words
from sdd.core.text import one_line

LIMIT = 360  # characters of a summary
GAP = "[…]"
TYPED_BULLETS = "•◦▪‣●○■\uf0a7\uf0b7"  # as in a list pasted from a word processor; the last two are Word's
_LINK = r"!?\[([^\[\]\n]{0,300})\]\(([^()\s]{0,500})[^()\n]{0,100}\)"
_SHORT_LINK = r"(?<![\w\]])\[([^\[\]\n]{1,300})\]\[\]"
_ITALICS = r"(?<![\w*/].)(?=\w)([^*_`]{1,200})[*_](?![\w/])"
# Each choice opens with a plain character, which lets a search skip all others. Code is matched to keep it.
_EMPHASIS = rf"`[^`]{{1,500}}`|\*\*(?:(?![/.*])|(?<![/*]..))|<br ?/?>|\*{_ITALICS}|_{_ITALICS}"
_OPENING_UNDERSCORE = re.compile(r"_(?<!\w_)")
_ENTITY = r"&(?:amp|lt|gt|quot|nbsp|#\d{2,3});"
_NO_ABBREVIATION = "".join(rf"(?<!\b{re.escape(short)})" for short in Words("wording.abbreviations").phrases)
# The look ahead at its start spares every other character the looks behind.
_SENTENCE_END = re.compile(rf"(?=[.!?]){_NO_ABBREVIATION}(?<!\b\d).[\"”)]?(?= [^a-z])|。")
_LABEL = re.compile(
    r"[^\w*`\[\"(]{0,4}(?:(?:\*\*|__)([^*\n]{1,90}?)(?:[:：](?:\*\*|__)|(?:\*\*|__) ?(?:[:：]|$)|\.\*\*)"
    r"|_?([^\W\d_][\w /'’-]{0,40})(?::(?=\s|$)|：))\s*"
)


def plain(text: str) -> str:
    """One line, without emphasis or link targets. Code spans stay as written."""
    text = one_line(text)
    if "[VERIFIED" in text or "[CITED" in text:
        text = re.sub(r" ?\[(?:VERIFIED|CITED):[^\[\]]{0,500}\]", "", text)
    if "](" in text:
        text = re.sub(_LINK, r"\1", text)
    if "][]" in text:
        text = re.sub(_SHORT_LINK, r"\1", text)
    if "*" in text or "<br" in text or _OPENING_UNDERSCORE.search(text):
        text = re.sub(_EMPHASIS, _unemphasised, text)
    return one_line(unescape(text)) if "&" in text else text.strip()


def _unemphasised(match: re.Match[str]) -> str:
    if match[0].startswith("`"):
        return match[0]
    return " " if match[0].startswith("<") else match[1] or match[2] or ""


def unescape(text: str) -> str:
    if "&" not in text:
        return text
    import html

    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), text)


def sentences(text: str) -> list[str]:
    found, start, counted, ticks = [], 0, 0, 0
    for end in _SENTENCE_END.finditer(text):
        ticks, counted = ticks + text.count("`", counted, end.start()), end.start()
        if ticks % 2 == 0:
            found.append(text[start : end.end()].strip())
            start = end.end()
    return [*found, text[start:].strip()] if text[start:].strip() else found


def clip(text: str, limit: int = LIMIT) -> str:
    """Whole sentences up to the limit. One long sentence may run over; past twice the limit it is cut."""
    if len(text) <= limit:
        return text
    kept = ""
    for sentence in sentences(text):
        if len(kept) + len(sentence) > limit and len(kept) > limit // 4:
            break
        kept = f"{kept} {sentence}".lstrip()
    if len(kept) <= 2 * limit:
        return kept
    kept = kept[: limit + limit // 2]
    pause = max(kept.rfind("; "), kept.rfind(" — "))
    kept = kept[:pause] if pause > limit // 2 else kept.rpartition(" ")[0] or kept
    return kept + "`" * (kept.count("`") % 2) + " …"


def excerpt(text: str, limit: int, worth: Callable[[str], float]) -> str:
    """Whole sentences: the first, which names the subject, then those worth most. Gaps are marked."""
    if len(text) <= limit:
        return text
    said = [clip(part, limit) for sentence in sentences(text) for part in _clauses(sentence, limit)]
    kept, room = {0}, limit - len(said[0])
    for position in sorted(range(1, len(said)), key=lambda position: -worth(said[position])):
        if len(said[position]) <= room or len(kept) == 1:
            kept.add(position)
            room -= len(said[position])
    pieces = []
    for position, sentence in enumerate(said):
        if position in kept:
            pieces.append(sentence)
        elif position - 1 in kept:
            pieces.append(GAP)
    return " ".join(pieces)


def _clauses(sentence: str, limit: int) -> list[str]:
    """A list that runs on as one sentence can be cut between its items."""
    return re.split(r"(?<=;) ", sentence) if len(sentence) > limit else [sentence]


def split_label(text: str) -> tuple[str, str]:
    """`**Decision:** use X` as ("Decision", "use X"). The label is empty if there is none."""
    match = _LABEL.match(text)
    return (match[1] or match[2], text[match.end() :]) if match else ("", text)


def join(lead: str, rest: str) -> str:
    """A lead-in or title and what follows it."""
    if not lead or not rest:
        return lead or rest
    return f"{lead} {rest}" if lead[-1] in ".:!?。：" else f"{lead}: {rest}"
