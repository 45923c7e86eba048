"""A YAML file of settings, one of which holds Markdown."""

import yaml

from sdd.core.knowledge import table
from sdd.core.yamlio import YamlError, yaml_nodes
from sdd.read.formats.scanner import Scanner

_KEY = table("formats")["settings"]["prose_key"]


def translate(out: Scanner) -> None:
    text, first = "\n".join(out.lines), out.document.body_line
    try:
        root = yaml_nodes(text, "", first)
    except YamlError as error:
        out.problem(f"it is not valid YAML: {error.cause}", error.line)
        return
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if key.value == _KEY and isinstance(value, yaml.ScalarNode):
            # Only the literal style keeps its line breaks, so any other is cited by its first line.
            said = value.value.split("\n") if value.style == "|" else [" ".join(value.value.split())]
            for number, line in enumerate(said, first + value.start_mark.line + (value.style in ("|", ">"))):
                out.write(line, number=number)
