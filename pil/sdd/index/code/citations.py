"""The ADRs that code cites."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from sdd.core.errors import SddError
from sdd.core.files import change_stamp
from sdd.core.git import git_fields, listed_files
from sdd.index.code.files import Files
from sdd.index.code.history import history
from sdd.index.index import Index
from sdd.read.code.source_code import citations, is_prose
from sdd.read.model.record_names import record_name
from sdd.read.model.source import Source

MAX_BYTES = 1024 * 1024  # a larger file is generated
_MAY_CITE = r"adrs?[-_ #:(/\"']{0,3}[0-9]|[0-9]{3}[-_][^ ]*\.md"

Refs = dict[str, dict[str, int]]  # by file: each ADR as it is written, with its first line


def resolve(index: Index, ref: str, near_path: str) -> list[Source]:
    """Code outlives the name of an ADR's file, so a name that is gone still means its number."""
    meant = index.adrs.resolve(ref, near_path)
    if not meant and "adr" in ref.lower() and (number := record_name(ref).number):
        return index.adrs.resolve(str(int(number)), near_path)
    return meant


def code_text(files: Files, path: str) -> str:
    """Empty for what is not this project's code, or cannot be read."""
    if not is_prose(path) and files.is_own(path):
        with suppress(SddError, OSError, ValueError):
            if os.path.getsize(files.root / path) <= MAX_BYTES:
                return files.text(path) or ""
    return ""


@lru_cache(maxsize=1)
def all_refs(index: Index) -> Refs:
    """What every file cites today. The search is kept for a commit, and edited files are read again.

    Edits are told by size and time: `git diff` hashes every file when its index is stale, as after a copy.
    """
    files = Files(index)
    signatures = _signatures(files)

    def search() -> tuple[Refs, dict[str, str]]:
        may_cite = "|".join([_MAY_CITE, *(f"{prefix}-[0-9]" for prefix in files.prefixes)])
        listed = git_fields(files.root, "grep", "-zliIE", may_cite, "--", ".", ":!*.md")
        untracked = listed_files(files.root) or ()
        likely = signatures.keys() if listed is None else signatures.keys() & {*listed, *untracked}
        return refs_in(files, likely), signatures

    config = index.project.config
    key = repr((history(index).state, files.prefixes, index.nested, config["sources"], config["paths"]))
    saved, signatures_then = index.memo("code-citations", key, search)
    edited = {path for path, signature in signatures.items() if signatures_then.get(path) != signature}
    kept = {path: refs for path, refs in saved.items() if path in signatures and path not in edited}
    return kept | refs_in(files, edited)


def _signatures(files: Files) -> dict[str, str]:
    signatures = {}
    root = f"{files.root}/"
    for path in files.listed:
        if not is_prose(path):
            try:
                info = os.lstat(root + path)
            except OSError:
                continue
            signatures[path] = change_stamp(info)
    return signatures


def citing(index: Index, record: Source) -> dict[str, int]:
    """The files that cite a record, each with its first such line."""
    found: dict[str, int] = {}
    for path, refs in sorted(all_refs(index).items()) if record.traits.is_record else ():
        for ref, line in refs.items():
            if record in resolve(index, ref, path):
                found.setdefault(path, line)
    return found


def refs_in(files: Files, paths: Iterable[str]) -> Refs:
    found: Refs = {}
    for path in sorted(paths):
        for citation in citations(code_text(files, path), files.prefixes):
            found.setdefault(path, {}).setdefault(citation.ref, citation.line)
    return found
