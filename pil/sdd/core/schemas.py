"""The JSON Schemas in `sdd/schemas`, one for each stored or printed format."""

import json
from pathlib import Path
from typing import Any

from sdd.core.errors import SddError

FOLDER = Path(__file__).parent.parent / "schemas"


def schema(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads((FOLDER / f"{name}.schema.json").read_bytes())
    return loaded


def fits(data: object, name: str) -> bool:
    """A quick answer for what every command reads: importing `validate`'s library is slow."""
    import fastjsonschema

    try:
        fastjsonschema.validate(schema(name), data, use_default=False)
    except (fastjsonschema.JsonSchemaException, TypeError):
        return False
    return True


def validate(data: object, name: str, shown: str) -> None:
    """Raise an error that names the file, the key and what belongs there."""
    import jsonschema

    from sdd.core.redact import redact

    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema(name)).iter_errors(data))
    if error is None:
        return
    key = ".".join(map(str, error.absolute_path)) or "the top level"
    wanted = error.schema.get("description") if isinstance(error.schema, dict) else None
    hint = f"{key}: {wanted}" if wanted else f"Correct {key}."
    # For these two the library's message quotes the schema's regular expression.
    cause = f"{error.instance!r} is not allowed" if error.validator in ("not", "pattern") else error.message
    raise SddError(f"bad_{name.replace('-', '_')}", f"{shown}: {key}: {redact(cause)[:200]}", hint)
