"""Reading what `decisions capture` is given: YAML or JSON, as people and their editors save it."""

import json
import re
from typing import Any

import yaml

from sdd.core.errors import SddError
from sdd.core.schemas import validate
from sdd.core.text import normalise, words
from sdd.core.yamlio import YamlError, load_yaml

LISTS = ("decisions", "discretion", "references", "specifics", "deferred", "reviewed_todos")
CODE_LISTS = ("assets", "patterns", "integration_points")
_ALIASES = {
    "canonical_refs": "references",
    "reusable_assets": "assets",
    "established_patterns": "patterns",
}
_ENTRY_KEYS = {"id", "text", "category", "tag", "path", "description", "topic"}
# Text pasted from a page has no-break spaces where YAML needs plain ones.
_MARGIN = re.compile(r"^[ \xa0-]*+(?:\w{1,30}+:\xa0)?", re.M)
_SLASHES = re.compile(r"^[ \t]*+//.*", re.M)
_FENCED = re.compile(r"\A\s*+```\w*+\n(.*)\n```\s*+\Z", re.S)


def read_record(text: str, shown: str) -> dict[str, Any]:
    """The discussion's record, checked against its schema."""
    text = _FENCED.sub(r"\n\1", text.rstrip("\x1a\ufffd"))  # Ctrl-Z, as each encoding reads it
    text = _MARGIN.sub(lambda margin: margin[0].replace("\xa0", " "), text)
    uncommented = _SLASHES.sub("", text)
    if not text.strip():
        hint = "Give a YAML or JSON file, --from-prd or --from-adr; --help shows the keys."
        raise SddError("empty_input", f"{shown} is empty", hint)
    data = _json(uncommented, shown) if uncommented.lstrip().startswith("{") else _yaml(text, shown)
    if isinstance(data, dict) and "id" in data:  # one decision to change, with nothing around it
        data = {"decisions": [data]}
    data = _tidy(data, shown)
    if isinstance(data, dict):
        _as_lists(data, LISTS)
        if isinstance(data.get("code_context"), dict):
            _as_lists(data["code_context"], CODE_LISTS)
        if isinstance(data.get("decisions"), list):
            data["decisions"] = [_decision(entry) for entry in data["decisions"]]
        if data.get("version") in ("1", "1.0"):
            data["version"] = 1
    validate(data, "decisions-input", shown)
    checked: dict[str, Any] = data
    return checked


def _json(text: str, shown: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: dict[str, Any] = {}
        for name, value in pairs:
            if seen.setdefault(name, value) is not value:
                raise SddError("bad_json", f"{shown}: the key {name!r} appears twice", "Join the two.")
        return seen

    try:
        return json.loads(text, object_pairs_hook=unique, parse_int=str, parse_float=str, strict=False)
    except json.JSONDecodeError as error:
        try:  # YAML forgives a trailing comma and single quotes
            if "“" not in text and "//" not in text.replace("://", ""):
                return _yaml(text, shown)
        except YamlError:
            pass
        message = f"{shown}:{error.lineno}: invalid JSON: {error.msg}"
        raise SddError(
            "bad_json", message, "Fix that line: JSON takes straight double quotes and no comments."
        ) from error
    except RecursionError as error:
        raise SddError("bad_json", f"{shown} nests too deeply", "Give the keys that --help lists.") from error


def _yaml(text: str, shown: str) -> Any:
    """YAML drops a repeated key, and text after ` #`, in silence. Here either would lose a human's words."""
    data = load_yaml(text, shown)
    lines = re.split("[\n\x85\u2028\u2029]", text)
    nodes = [yaml.compose(text, yaml.BaseLoader)]
    while nodes:
        node = nodes.pop()
        if isinstance(node, yaml.MappingNode):
            seen = set()
            for name, value in node.value:
                if name.value in seen:
                    raise YamlError(shown, name.start_mark.line + 1, f"the key {name.value!r} appears twice")
                seen.add(name.value)
                nodes.append(value)
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        elif isinstance(node, yaml.ScalarNode) and not node.style:
            rest = lines[node.end_mark.line][node.end_mark.column :]
            if re.match(r" #\S", rest):
                message = (
                    f"{shown}:{node.end_mark.line + 1}: YAML would drop {rest.strip()[:40]!r} as a comment"
                )
                raise SddError(
                    "bad_yaml", message, "Put the text in quotes, or a space after the # of a comment."
                )
    return data


def _tidy(value: Any, shown: str, depth: int = 0) -> Any:
    """Keys in any case, and no empty values."""
    if isinstance(value, str):
        value = normalise(value.encode(errors="replace").decode()).strip()
        return None if value in ("", "~", "null") else value
    if isinstance(value, list) and depth < 5:
        return [item for raw in value if (item := _tidy(raw, shown, depth + 1)) is not None]
    if not isinstance(value, dict) or depth >= 5:
        return value
    tidied = {}
    for written, raw in value.items():
        name = "_".join(words(written))
        name = _ALIASES.get(name, name)
        if depth > 1 and len(value) == 1 and name not in _ENTRY_KEYS and isinstance(raw, str):
            return f"{written}: {raw}".strip()  # a sentence with a colon, left unquoted
        if name in tidied:
            raise SddError(
                "bad_decisions_input", f"{shown}: the key {written!r} appears twice", "Join the two."
            )
        # In `{text: Cards, not lists}` the comma makes a key of the last words: let the schema refuse it.
        if (item := _tidy(raw, shown, depth + 1)) is not None or (depth > 1 and name not in _ENTRY_KEYS):
            tidied[name] = item
    return tidied


def _as_lists(data: dict[str, Any], names: tuple[str, ...]) -> None:
    for name in names:
        if isinstance(data.get(name), str):
            data[name] = [data[name]]


def _decision(entry: Any) -> Any:
    if isinstance(entry, str):
        numbered = re.fullmatch(r"(D-\d{1,4}): (.+)", entry, re.S)
        return {"id": numbered[1], "text": numbered[2]} if numbered else {"text": entry}
    if isinstance(entry, dict) and isinstance(entry.get("tag"), str):
        entry["tag"] = entry["tag"].lower()
    return entry
