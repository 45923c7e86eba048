"""A YAML file of settings, one of which holds Markdown."""

import yaml

from sdd.core.knowledge import table
from sdd.core.yamlio import YamlError, load_yaml
from sdd.read.formats import markdown
from sdd.read.formats.builder import Builder

_KEY = table("formats")["settings"]["prose_key"]


def parse(lines: list[str], out: Builder) -> None:
    text = "\n".join(lines)
    try:
        load_yaml(text, "", first_line=out.first_line)  # for its limits, and its errors
    except YamlError as error:
        out.problem(error.line, f"it is not valid YAML: {error.cause}")
        return
    root = yaml.compose(text, yaml.BaseLoader)
    for key, value in root.value if isinstance(root, yaml.MappingNode) else ():
        if key.value == _KEY and isinstance(value, yaml.ScalarNode):
            above = [""] * (value.start_mark.line + (value.style in ("|", ">")))
            # Only the literal style keeps its line breaks, so any other is cited by its first line.
            said = value.value.split("\n") if value.style == "|" else [" ".join(value.value.split())]
            markdown.parse(above + said, out)
