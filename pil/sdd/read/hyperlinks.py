"""Finding the links in a document, and pointing them elsewhere without touching anything around them."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from sdd.read.model.formats import is_markdown, syntax_of
from sdd.read.parsing import parse

_ANGLED = r"<([^<>\n]{1,2000}+)>"
_BARE = r"((?>(?:\\.|[^\s()\\]|\([^\s()]{0,200}+\)){1,2000}))"
_INLINE = re.compile(rf"\]\(\s{{0,20}}+(?:{_ANGLED}|{_BARE})(?=\s{{0,20}}+\)|\s{{1,20}}+[\"'(])")
_DEFINITION = re.compile(
    rf"^[ \t>]{{0,40}}+\[(?!\^)[^\[\]\n]{{1,500}}+\]:\s{{0,20}}+(?:{_ANGLED}|(\S++))(?=[ \t]*+(?:$|[\"'(]))",
    re.M,
)
_HTML = re.compile(r"""\s(?:href|src)=(?:"([^"\n]{1,2000}+)"|'([^'\n]{1,2000}+)')""", re.I)
_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(?:[^\n]|\n(?!\s{0,9}\n)){1,500}?(?<!`)\1(?!`)")
_WHOLE = re.compile(
    r"!?\[([^\[\]]{0,500}+)\](?:\((?>(?:[^()\n]|\([^()\n]{0,200}+\)){0,2000})\)|\[[^\[\]]{0,200}+\])"
)
_SCHEME = re.compile(r"[A-Za-z][\w+.-]{0,30}:|//")


class Link(NamedTuple):
    start: int
    end: int
    written: str  # the destination as written, up to any `#` or `?`
    suffix: str  # from there on
    target: str  # the project path that it names
    enclosed: bool  # between <> or quotes, where a space needs no escape
    implied: str = ""  # the suffix that is left out of `written`

    @property
    def anchor(self) -> str:
        return unquote(self.suffix.partition("#")[2])


def links(text: str, path: str, project_name: str = "") -> list[Link]:
    """The links to project files in the document at `path`. Code is not a link."""
    if not any(_destinations(text, path)):  # so that it need not be parsed
        return []
    found = {}
    for match in _destinations(_without_code(text, path), path):
        start, end = match.span(match.lastindex or 0)
        written = re.split("[#?]", text[start:end])[0]
        implied = posixpath.splitext(path)[1] if match.lastgroup == "page" else ""
        if target := _target(written + implied, path, project_name):
            after = start + len(written)
            enclosed = text[start - 1] in "<\"'" and is_markdown(path)
            found[start] = Link(start, after, written, text[after:end], target, enclosed, implied)
    return sorted(found.values())


def repoint(
    text: str, path: str, new_target: Callable[[Link], str | None], *, at: str = "", project_name: str = ""
) -> str:
    """Give each link the target that `new_target` names, if any. `at` is where the text is going to lie."""
    pieces, done = [], 0
    for link in links(text, path, project_name):
        if link.start >= done and (target := new_target(link)):
            pieces += [text[done : link.start], _spell(link, target, at or path, project_name)]
            done = link.end
    return "".join(pieces) + text[done:]


def href(target: str, path: str) -> str:
    """How the document at `path` links to `target`."""
    return _escape(relative(target, path))


def relative(target: str, path: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{path}"))


def unlinked(text: str) -> str:
    """Inline Markdown with each link reduced to its label, so that it can stand in any folder."""
    return _WHOLE.sub(
        lambda match: match[0] if text[match.start() - 1 : match.start()].isalnum() else match[1], text
    )


def key(path: str) -> str:
    """Text is read composed, while a file's name may be stored decomposed."""
    return unicodedata.normalize("NFC", path)


def _destinations(text: str, path: str) -> Iterator[re.Match[str]]:
    in_antora = "/modules/" in f"/{path}"  # where a cross reference does not start from its file's folder
    for pattern in syntax_of(path, "links") or (_INLINE, _DEFINITION, _HTML):
        if not (in_antora and "cross" in pattern.groupindex):
            yield from pattern.finditer(text)


def _without_code(text: str, path: str) -> str:
    """The same length, with code blanked out. Spans are sought within one block, as Markdown does."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = [], 0
    [code_span] = syntax_of(path, "code_spans") or [_CODE_SPAN]
    for block in parse(text, path=path).blocks:
        start, end = max(done, starts[block.line - 1]), min(len(text), starts[block.end])
        if start < end:
            part = text[start:end]
            blank = code_span.sub(lambda match: "`" * len(match[0]), part)
            pieces += [text[done:start], "\n" * len(part) if block.kind == "code" else blank]
            done = end
    return "".join(pieces) + text[done:]


def _target(written: str, path: str, project_name: str) -> str:
    name = key(unquote(re.sub(r"\\([^\w\s.])|\\(_)", r"\1\2", written))).replace("\\", "/")
    if project_name and name.startswith("file:"):  # an editor's link into the author's own checkout
        return name.rpartition(f"/{project_name}/")[2] if f"/{project_name}/" in written else ""
    if not name or _SCHEME.match(name):
        return ""
    joined = name.lstrip("/") if name.startswith("/") else posixpath.join(key(posixpath.dirname(path)), name)
    target = posixpath.normpath(joined)
    return "" if target.split("/")[0] == ".." else target


def _spell(link: Link, target: str, path: str, project_name: str) -> str:
    """The new destination, in the style of the old one."""
    target = target.removesuffix(link.implied)
    if link.written.startswith("file:"):
        lead, name = "".join(link.written.rpartition(f"/{project_name}/")[:2]), target
    elif link.written.startswith("/"):
        lead, name = "/", target
    else:
        name = relative(target, path)
        lead = "./" if link.written.startswith("./") and not name.startswith("../") else ""
    if "%" in link.written and link.written.isascii():
        return lead + quote(name, errors="surrogateescape")
    return lead + _escape(name, " ()" if link.enclosed else "") + "/" * link.written.endswith("/")


def _escape(name: str, allowed: str = "") -> str:
    return re.sub(
        r"[\s()<>#?%|\"'\\:]", lambda match: match[0] if match[0] in allowed else quote(match[0]), name
    )
