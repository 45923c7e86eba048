"""What `decisions capture` is given: the record of a discussion, or a PRD or ADR that stands in for one."""

import json
import posixpath
import re
from typing import Any

import yaml

from sdd.core.errors import SddError
from sdd.core.schemas import validate
from sdd.core.text import normalise, words
from sdd.core.yamlio import YamlError, load_yaml
from sdd.index.features.lookup import find_adr
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.passage import Passage
from sdd.read.reader import read

Record = dict[str, Any]
CODE_LISTS = ("assets", "patterns", "integration_points")
LISTS = ("decisions", "discretion", "references", "specifics", "deferred", "reviewed_todos")
_ALIASES = {"canonical_refs": "references", "reusable_assets": "assets", "established_patterns": "patterns"}
_ENTRY_KEYS = ("id", "text", "category", "tag", "path", "description", "topic")
_EMPTY = ("", "~", "null", None)
# Text pasted from a page has no-break spaces where YAML needs plain ones.
_MARGIN = re.compile(r"^[ \xa0-]*+(?:\w{1,30}+:\xa0)?", re.M)
_JSON_COMMENT = re.compile(r"^[ \t]*+//.*", re.M)
_GLUED_COMMENT = re.compile(r" (#\S.{0,40})")
_FENCED = re.compile(r"\A\s*+```\w*+\n(.*)\n```\s*+\Z", re.S)
_PUT_OFF = ("deferred", "out_of_scope")


def read_record(text: str, shown: str) -> Record:
    """The discussion's record, checked against its schema."""
    text = _FENCED.sub(r"\n\1", text.rstrip("\x1a\ufffd"))  # Ctrl-Z, as each encoding reads it
    text = _MARGIN.sub(lambda margin: margin[0].replace("\xa0", " "), text)
    if not text.strip():
        hint = "Give a YAML or JSON file, --from-prd or --from-adr; --help shows the keys."
        raise SddError("empty_input", f"{shown} is empty", hint)
    uncommented = _JSON_COMMENT.sub("", text)
    data = _json(uncommented, shown) if uncommented.lstrip().startswith("{") else _yaml(text, shown)
    if isinstance(data, dict) and "id" in data:  # one decision to change, with nothing around it
        data = {"decisions": [data]}
    record: Record = _tidy(data, "", shown)
    validate(record, "decisions-input", shown)
    return record


def _json(text: str, shown: str) -> Any:
    try:
        return json.loads(
            text, object_pairs_hook=lambda pairs: _unique(pairs, shown), parse_int=str, parse_float=str
        )
    except json.JSONDecodeError as error:
        if "“" not in text and "//" not in text.replace("://", ""):
            return _yaml(text, shown)  # which forgives a trailing comma, and keys without quotes
        hint = "Fix that line: JSON takes straight double quotes and no comments."
        raise SddError("bad_json", f"{shown}:{error.lineno}: invalid JSON: {error.msg}", hint) from error
    except RecursionError as error:
        raise SddError("bad_json", f"{shown} nests too deeply", "Give the keys that --help lists.") from error


def _yaml(text: str, shown: str) -> Any:
    """YAML drops a repeated key, and text after ` #`, in silence. Here either would lose a human's words."""
    data = load_yaml(text, shown)
    nodes = [yaml.compose(text, yaml.BaseLoader)]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            _unique([(name.value, value) for name, value in node.value], shown)
            nodes += dict(node.value).values()
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        elif isinstance(node, yaml.ScalarNode) and not node.style:
            lost = _GLUED_COMMENT.match(text, node.end_mark.index)
            if lost:
                raise YamlError(shown, node.end_mark.line + 1, f"it would drop {lost[1]!r} as a comment")
    return data


def _unique(pairs: list[tuple[str, Any]], shown: str) -> Record:
    seen: Record = {}
    for name, value in pairs:
        if name in seen:
            raise SddError("bad_decisions_input", f"{shown}: the key {name!r} appears twice", "Join the two.")
        seen[name] = value
    return seen


def _tidy(value: Any, key: str, shown: str, depth: int = 0) -> Any:
    """The value of `key` in the schema's form: keys in any case, lists of one, and nothing empty."""
    if isinstance(value, str):
        return _tidy_text(normalise(value.encode(errors="replace").decode()).strip(), key)
    if isinstance(value, list) and depth < 5:
        items = (_tidy(item, f"in {key}", shown, depth + 1) for item in value)
        return [item for item in items if item not in _EMPTY]
    if not isinstance(value, dict) or depth >= 5:
        return value
    tidied = []
    for written, raw in value.items():
        name = "_".join(words(written))
        name = _ALIASES.get(name, name)
        is_stray = key.startswith("in ") and name not in _ENTRY_KEYS
        if is_stray and len(value) == 1 and isinstance(raw, str):  # a sentence with a colon, left unquoted
            return _tidy(f"{written}: {raw}", key, shown)
        item = _tidy(raw, name, shown, depth + 1)
        # In `{text: Cards, not lists}` the comma makes a key of the last words: let the schema refuse it.
        if is_stray or item not in _EMPTY:
            tidied.append((name, item))
    return _unique(tidied, shown)


def _tidy_text(text: str, key: str) -> Any:
    if text in _EMPTY:
        return None
    if key in LISTS + CODE_LISTS:
        return [_tidy_text(text, f"in {key}")]
    if key == "in decisions":
        numbered = re.fullmatch(r"(D-\d{1,4}): (.+)", text, re.S)
        return {"id": numbered[1], "text": numbered[2]} if numbered else {"text": text}
    if key == "version" and text in ("1", "1.0"):
        return 1
    return text.lower() if key == "tag" else text


def from_prd(index: Index, typed: str) -> Record:
    """Its requirements and decisions are locked, and what it leaves out is deferred."""
    path = index.project.relative(typed)
    source = index.sources.get(path)
    if source and source.is_retired:
        raise SddError("not_in_force", f"{path} is {source.state}", "Give the PRD that is in force.")
    return _record(index, path, "prd", "PRD", ("requirement", "decision", "constraint"))


def from_adr(index: Index, feature: Feature, typed: str) -> Record:
    """`typed` is the ADR's path or number. Only an accepted ADR can lock anything."""
    source = find_adr(index.project, index.adrs, typed, feature)
    path = source.path
    if successor := index.adrs.successor(path):
        raise SddError("not_in_force", f"{path} is superseded", f"Use its successor, {successor.path}.")
    if source.state != "approved":
        hint = "Have the human accept it first, or record the decision in a capture file."
        raise SddError("not_in_force", f"{path} is not accepted (its state is {source.state})", hint)
    return _record(index, path, "adr", "ADRs", ("decision", "constraint"))


def _record(index: Index, path: str, kind: str, topic: str, locked: tuple[str, ...]) -> Record:
    """`locked` are the types of the statements that become decisions."""
    reading = read(path, kind, index.project.read(path))
    statements = [each for each in reading.passages if each.is_statement and each.role != "superseded"]
    title = reading.source.title or posixpath.basename(path)
    decisions = [
        {
            "text": f"{_in_full(found)} (`{path}`)",
            "category": title if kind == "adr" else found.section or title,
            "stated": found.summary,
        }
        for found in statements
        if found.type in locked and found.role not in (*_PUT_OFF, "consequence", "question", "discretion")
    ]
    if not decisions:
        hint = f"Put them under a {locked[0].title()}s heading, or record the decisions in a capture file."
        raise SddError("nothing_to_capture", f"{path} states no {locked[0]}s that sdd can find", hint)
    return {
        "goals": [found.summary for found in statements if found.type == "goal"],
        "decisions": decisions,
        "deferred": [_in_full(found) for found in statements if found.role in _PUT_OFF],
        "references": [{"path": path, "description": title, "topic": topic}],
    }


def _in_full(statement: Passage) -> str:
    """A summary may be cut short; a locked decision may not."""
    at = statement.summary.find(statement.text[:40])
    is_cut = len(statement.text) > len(statement.summary) - at
    return statement.summary[:at] + statement.text if at >= 0 and is_cut else statement.summary
