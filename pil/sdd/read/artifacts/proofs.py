"""The files and tests that a piece of evidence points to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sdd.core.knowledge.words import Words
from sdd.core.text import fold
from sdd.read.artifacts.entries import Entry, entries
from sdd.read.model.ids import named_paths
from sdd.read.text.headings import meaning_of

_WORD = re.compile(r"[^\s`'\"(),;=|]+")
_TEST = re.compile(r"test_\w{2,200}")
# In prose, these could be a product's name.
_TEST_IN_CODE = re.compile(
    r"(?:\w{1,80}(?:\.|::)){0,8}?(?:tests?::(\w{3,200})|(test_\w{2,200}|[Tt]est[A-Z_]\w{2,200}))"
)
_TEST_FILE = re.compile(r"^test_|(?:[_.](?:test|spec)|[a-z]Tests?)\.\w+$")
_NOT_A_NAME = re.compile(r"^[/~$]|\.\.|[*?<>{}]|://")
_REMOVAL, _ABSENT = Words("wording.removal"), Words("artifacts.absent")
_NEAR = 4  # words


class Proof(NamedTuple):
    file: str  # as written: from any folder; empty for a test that is given by its name alone
    test: str
    filtered: bool = False  # it stands in a command, where part of a test's name will do

    def __str__(self) -> str:
        return "::".join(filter(None, (self.file, self.test)))


def evidence_in(path: str, text: str, criteria: set[str]) -> Iterator[Entry]:
    """What stands under a heading for evidence, and what answers one of these criteria by its ID."""
    for entry in entries(path, text):
        meanings = [meaning for heading in entry.headings if (meaning := meaning_of(heading))]
        if entry.id in criteria or (meanings and meanings[-1].type == "evidence"):
            yield entry


def proofs_in(text: str) -> list[Proof]:
    """Left out is what the text itself says is gone or absent."""
    found = []
    pieces = text.split("`")
    for at, piece in enumerate(pieces):
        in_code = at % 2 == 1
        for word in _WORD.finditer(piece):
            proof = _proof(word[0].rstrip(".:"), in_code, filtered=in_code and " " in piece)
            if not proof:
                continue
            if in_code:
                before, after = pieces[at - 1], "".join(pieces[at + 1 : at + 2])
            else:
                before, after = piece[: word.start()], piece[word.end() :]
            if not _is_said_to_be_gone(before, after):
                found.append(proof)
    return list(dict.fromkeys(found))


def _proof(word: str, in_code: bool, filtered: bool) -> Proof | None:
    file, _, test = word.partition("::")
    if _NOT_A_NAME.search(file):
        return None
    if paths := named_paths(f"`{file}`"):
        *folders, last = paths[0].split("/")
        if not _is_file_name(last) or any(map(_is_file_name, folders)):  # `release/v1.2`, `a.md/b.md`
            return None
        # A bare name, such as `out.json` or Node.js, is as often something else.
        if folders or _TEST_FILE.search(last) or re.search(r":\d", file):
            return Proof(paths[0], test.partition("[")[0].rpartition("::")[2])
        return None
    name = word.partition("[")[0]
    if in_code and (match := _TEST_IN_CODE.fullmatch(name)):
        return Proof("", match[1] or match[2], filtered)
    return Proof("", name) if _TEST.fullmatch(name) else None


def _is_file_name(name: str) -> bool:
    return bool(named_paths(f"`{name}`"))


def _is_said_to_be_gone(before: str, after: str) -> bool:
    near = fold(" ".join([*before[-200:].split()[-_NEAR:], "|", *after[:200].split()[:_NEAR]]))
    return bool(_REMOVAL.search(near) or _ABSENT.search(near))
