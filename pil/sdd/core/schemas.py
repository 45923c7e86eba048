"""The JSON Schemas in `sdd/schemas`, one for each stored or printed format."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from sdd.core.errors import SddError
from sdd.core.redact import redact

FOLDER = Path(__file__).parent.parent / "schemas"
# For these keywords, the library's message quotes a regular expression or speaks of the schema's insides.
_UNEXPLAINED = ("not", "pattern", "oneOf", "anyOf", "propertyNames")


def schema(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads((FOLDER / f"{name}.schema.json").read_bytes())
    return loaded


def fits(data: object, name: str) -> bool:
    try:
        validate(data, name, "")
    except SddError:
        return False
    return True


def validate(data: object, name: str, shown: str) -> None:
    """Raise an error that names the file, the key and what belongs there."""
    from fastjsonschema import JsonSchemaValueException

    try:
        _validator(name, frozenset(data if isinstance(data, dict) else ()))(data)
    except JsonSchemaValueException as error:
        key = ".".join(error.path[1:]) or "the top level"
        cause = _cause(error.rule, error.message.removeprefix(f"{error.name} "))
        if not isinstance(error.value, dict | list):
            cause = f"{redact(repr(error.value))[:100]} {cause}"
        wanted = error.definition.get("description", "Correct it.")
        code = f"bad_{name.replace('-', '_')}"
        raise SddError(code, f"{shown}: {key}: {cause}", f"{key}: {wanted}") from error


def _cause(keyword: str | None, message: str) -> str:
    """The library's message in plainer words."""
    keys = ", ".join(sorted(re.findall(r"'[^']*'", message)))
    if keyword == "required":
        return f"it lacks the key {keys}"
    if keyword == "additionalProperties":
        return f"the key {keys} is not known"
    return "is not allowed" if keyword in _UNEXPLAINED else message


@cache
def _validator(name: str, keys: frozenset[object]) -> Callable[[object], object]:
    """Only the part of the schema for these keys is compiled, since every command pays for the config's."""
    import fastjsonschema

    shape = schema(name)
    shape["properties"] = {key: inner for key, inner in shape.get("properties", {}).items() if key in keys}
    validator: Callable[[object], object] = fastjsonschema.compile(shape, use_default=False)
    return validator
