"""Editing a traceability map, which people also write: comments, unknown keys and spellings all stay."""

import re
from collections.abc import Callable
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter

from sdd.changes.edits import Write, rewrite
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.yamlio import YamlError, load_yaml
from sdd.read.model.feature import MAP_FILE

_NESTED = re.compile(r"^[^\s#-][^\n:]*+:[ \t]*+(?:#.*)?\n( +)[^\s#-]", re.M)
_LISTED = re.compile(r"^( *+)[^\s#-][^\n:]*+:[ \t]*+(?:#.*)?\n\1( *)- ", re.M)


class _Spelled(str):
    """A number, date or boolean, kept as the text that its author wrote."""

    tag = ""


class _Constructor(RoundTripConstructor):
    def spelled(self, node: Any) -> _Spelled:
        value = _Spelled(node.value)
        value.tag = str(node.tag)
        return value


class _Representer(RoundTripRepresenter):
    """A class of our own, since representers are registered on the class."""


for _type in ("int", "float", "bool", "timestamp"):
    _Constructor.add_constructor(f"tag:yaml.org,2002:{_type}", _Constructor.spelled)
_Representer.add_representer(_Spelled, lambda self, value: self.represent_scalar(value.tag, str(value)))


def edit_map(project: Project, feature_path: str, change: Callable[[dict[str, Any]], None]) -> Write:
    """`change` edits the map in place; it sees scalars as text, and an empty map if there is no file."""
    path = f"{feature_path}/{MAP_FILE}"
    return rewrite(project, path, lambda text: edit_yaml(text, path, change))


def edit_yaml(text: str, shown: str, change: Callable[[dict[str, Any]], None]) -> str:
    load_yaml(text, shown)  # within the limits, and with the usual message if it is broken
    yaml = _in_the_style_of(text)
    try:
        loaded = yaml.load(text)
    except YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise YamlError(shown, line, str(getattr(error, "problem", error))) from error
    data = CommentedMap() if loaded is None else loaded
    if not isinstance(data, dict):
        raise SddError("bad_map", f"{shown} does not hold keys and values", "Restore it from git.")
    empty = [value for value in (data, *data.values()) if isinstance(value, CommentedMap) and not value]
    before = _dump(yaml, data)
    change(data)
    for filled in filter(None, empty):  # `artifacts: {}` grows by lines, which git can merge
        filled.fa.set_block_style()
    if (after := _dump(yaml, data)) == before:
        return text
    if loaded is None:
        return "".join(f"{line}\n" for line in text.split("\n") if line.lstrip().startswith("#")) + after
    above = re.match(r"(?>(?:[ \t]*+(?:#.*)?\n)*)---[ \t]*\n", text)  # ruamel drops what stands above `---`
    return above[0] + after if above else after


def _in_the_style_of(text: str) -> YAML:
    yaml = YAML()
    yaml.Constructor, yaml.Representer = _Constructor, _Representer
    yaml.preserve_quotes, yaml.width = True, 100_000
    nested, listed = _NESTED.search(text), _LISTED.search(text)
    offset = len(listed[2]) if listed else 2
    yaml.indent(mapping=len(nested[1]) if nested else 2, sequence=offset + 2, offset=offset)
    null = re.search(r": (null|~)$", text, re.M)
    _Representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", null[1] if null else "")
    )
    return yaml


def _dump(yaml: YAML, data: object) -> str:
    yaml.dump(data, stream := StringIO())
    return stream.getvalue()
