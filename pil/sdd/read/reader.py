"""One file's text as rows for the cache. Everything stored is made from redacted text."""

import json
import re
from collections import Counter
from typing import Any

from sdd.core.errors import SddError
from sdd.core.globs import rule_globs
from sdd.core.markers import blanked
from sdd.core.redact import redact, redact_all
from sdd.core.text import TICKED_BOX, approval_digest, digest
from sdd.model.ids import adr_refs, cited_ids, named_paths
from sdd.model.statement import PROFILED
from sdd.read import manifests, status
from sdd.read.document import Document, parse
from sdd.read.draft import Draft
from sdd.read.headings import Meaning, meaning_of
from sdd.read.prose import clip, plain
from sdd.read.relations import relations
from sdd.read.statements.extract import extract, is_read
from sdd.read.terms import terms

PROFILE_TERMS = 1000
HEADER_LINES = 20  # all that is parsed of a file that gives only its title and state
_SOURCE_LINKS = re.compile(r" \((?:\[[^\[\]\n]{1,100}\]\([^()\n]{1,300}\)(?:, )?){1,20}\)$", re.M)
# Nothing is quoted from inside these tags, and they are half of a GSD plan.
_UNQUOTED = {
    "tasks": ("context", "execution_context", "read_first", "action", "behavior", "output"),
    "research": ("user_constraints", "phase_requirements"),
}
REFERENCES = Meaning("constraint", "reference")
_dump = json.JSONEncoder(separators=(",", ":")).encode
Row = tuple[Any, ...]


def rows_for(
    path: str, kind: str, text: str, text_hash: str
) -> tuple[Row, list[Row], list[tuple[str, str, str]], str]:
    """The file's row, its learnings, the paths that they name, and its term counts."""
    safe = redact(text)
    title, profile = "", ""
    facts: dict[str, Any] = {}
    statements: list[Draft] = []
    if kind == "map":
        facts["map"] = _map(path, text)
    elif kind in ("manifest", "events"):
        statements = manifests.read(path, text)
    elif kind != "config":
        body = _SOURCE_LINKS.sub("", safe) if kind in ("promoted", "rules") else safe
        body = blanked(body, "rules", "record", "index")  # what sdd wrote says nothing about the project
        document = parse(body, None if is_read(path, kind) else HEADER_LINES, _UNQUOTED.get(kind, ()))
        title = clip(plain(document.title), 160)
        statements = extract(document, path, kind)
        facts = _facts(document, path, kind)
        if TICKED_BOX.search(text) and (sealed := approval_digest(text)) != text_hash:
            facts["approval_hash"] = sealed
        if kind in PROFILED:
            profile = _dump(dict(Counter(terms(safe)).most_common(PROFILE_TERMS)))
    learnings, named = _learning_rows(path, statements, facts.get("affects", []))
    lines = text.count("\n") + (not text.endswith("\n"))
    return (title, lines, len(text.encode(errors="replace")), _dump(facts)), learnings, named, profile


def _map(path: str, text: str) -> Any:
    from sdd.core.yamlio import load_yaml

    data = load_yaml(text, path) or {}
    if not isinstance(data, dict):
        raise SddError("bad_map", f"{path} holds no keys", "It needs `orchestration:` and `artifacts:`.")
    return redact_all(data)


def _facts(document: Document, path: str, kind: str) -> dict[str, Any]:
    facts = status.declared(document)
    facts["problems"] = document.problems[:10] if is_read(path, kind) else []
    facts["cites"] = Counter(adr_refs(document.text))
    if kind == "context":  # "No external specs" is an answer too
        scopes = (block.scope for block in document.blocks if block.kind != "heading")
        facts["references"] = any(meaning_of(name) == REFERENCES for scope in set(scopes) for name in scope)
    if kind == "adr":
        facts |= relations(document, facts.get("status", ""))
        facts.setdefault("date", status.date_in(path.rpartition("/")[2]))
        affects = document.front.get("affects") or []
        listed = affects.split(",") if isinstance(affects, str) else affects
        facts["affects"] = [glob.strip() for glob in listed if isinstance(glob, str)]
    if kind == "rules":
        facts["globs"] = rule_globs(document.front)
    return {key: value for key, value in facts.items() if value}


def _learning_rows(
    path: str, statements: list[Draft], affects: list[str]
) -> tuple[list[Row], list[tuple[str, str, str]]]:
    rows: dict[str, Row] = {}
    named = []
    # Decoding entities or dropping markup can put a secret back together. One look at all is the quick way.
    derived = "\n".join(f"{found.text}\n{found.section}\n{found.extra or ''}" for found in statements)
    is_clean = redact(derived) == derived
    for found in statements:
        if not is_clean:
            found.text, found.section, found.extra = redact_all([found.text, found.section, found.extra])
        text, extra = found.text, found.extra
        learning_id = "L-" + digest(f"{path}\n{found.ref if found.type == 'task' else ''}{text}")[:12]
        if learning_id in rows:
            continue
        whole = found.whole or text
        governed = affects[:40] if found.type in ("decision", "rejected_option") else []
        extra["paths"] = list(dict.fromkeys([*extra.get("paths", ()), *governed, *named_paths(whole)]))[:40]
        extra["cites"] = [name for name in cited_ids(whole) if name != found.ref][:60]
        extra = {key: value for key, value in extra.items() if value}
        stems = " ".join(terms(f"{text} {extra.get('remedy', '')}"))
        rows[learning_id] = (
            learning_id, path, found.line, found.type, text, found.ref, found.role, found.section, stems,
            _dump(extra) if extra else "",
        )  # fmt: skip
        named += [(target.rstrip("/"), path, learning_id) for target in extra.get("paths", ())]
    return list(rows.values()), named
