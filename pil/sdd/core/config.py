"""`sdd.config.yaml`. Its schema holds the keys, their defaults and their explanations."""

import posixpath
from typing import Any

from sdd.core.schemas import schema, validate
from sdd.core.text import fold, one_line

CONFIG_FILE = "sdd.config.yaml"
INSTALL_RECORD = ".agents/sdd/installed.json"
Config = dict[str, Any]
_LANGUAGES = {"en": "en", "english": "en", "pt": "pt-BR", "portugues": "pt-BR", "portuguese": "pt-BR"}


def default_config() -> Config:
    return _with_defaults({}, schema("config"), "", [])


def parse_config(text: str) -> tuple[Config, list[str]]:
    """The settings with every default filled in, and warnings about keys that mean nothing."""
    from sdd.core.yamlio import load_yaml

    # Text pasted from a web page has no-break spaces, which YAML does not take for spaces.
    written = load_yaml(text.replace("\xa0", " "), CONFIG_FILE, typed=True)
    if not isinstance(written, dict | None):
        validate(written, "config", CONFIG_FILE)
    warnings: list[str] = []
    shape = schema("config")
    config = _with_defaults(written or {}, shape, "", warnings)
    _tidy(config)
    defaults = _with_defaults({}, shape, "", [])
    if changed := {key: value for key, value in config.items() if value != defaults[key]}:
        validate(changed, "config", CONFIG_FILE)
    return config, warnings


def _with_defaults(written: Config, shape: Config, prefix: str, warnings: list[str]) -> Config:
    known = shape["properties"]
    written = _with_plain_keys(written, known)
    warnings += [_unknown_key(key, known, prefix) for key in sorted(written.keys() - known.keys())]
    config = {}
    for key, inner in known.items():
        value = written.get(key)
        if "properties" in inner and isinstance(value, dict | None):
            config[key] = _with_defaults(value or {}, inner, f"{prefix}{key}.", warnings)
        elif value is not None or "default" in inner:
            config[key] = inner["default"] if value is None else value
    return config


def _with_plain_keys(written: Config, known: Config) -> Config:
    """Whatever their case or dashes. `budget.default: 3000`, as the manual names it, goes into its table."""
    written = {fold(str(key)).strip().replace("-", "_"): value for key, value in written.items()}
    for dotted in [key for key in written if "." in key]:
        outer, _, inner = dotted.partition(".")
        table = written.get(outer) or {}
        if "properties" in known.get(outer, ()) and isinstance(table, dict):
            written[outer] = table | {inner: written.pop(dotted)}
    return written


def _unknown_key(key: str, known: Config, prefix: str) -> str:
    from difflib import get_close_matches

    guess = "".join(f" Did you mean {prefix}{near}?" for near in get_close_matches(key, known, 1))
    return f"{CONFIG_FILE}: unknown key {prefix}{one_line(key)} is ignored.{guess}"


def _tidy(config: Config) -> None:
    """Accept the spellings that people plainly mean."""
    language = fold(str(config["language"])).strip().replace("_", "-").split("-")[0]
    config["language"] = _LANGUAGES.get(language, config["language"])
    if isinstance(config["rules"], dict):  # YAML reads a bare `off` as false
        config["rules"] = {
            str(rule): "off" if level is False else fold(str(level)).strip()
            for rule, level in config["rules"].items()
        }
    if isinstance(config["paths"], dict):
        for key, folder in config["paths"].items():
            if isinstance(folder, str) and folder.strip():
                config["paths"][key] = posixpath.normpath(folder.strip().replace("\\", "/"))
