"""Loading YAML that people wrote, within limits."""

import re
from typing import Any

import yaml

from sdd.core.errors import SddError

MAX_DEPTH = 50
MAX_NODES = 100_000
_DEEP_INDENT = re.compile(r"[ \t?:-]{12}")
_TYPED = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PLAIN = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlError(SddError):
    def __init__(self, shown: str, line: int, cause: str) -> None:
        hint = "Fix that line: indent with spaces, and quote text that holds a colon or starts with a symbol."
        super().__init__("bad_yaml", f"{shown}:{line}: invalid YAML: {cause}", hint)
        self.line = line
        self.cause = cause


def load_yaml(text: str, shown: str, *, typed: bool = False, first_line: int = 1) -> Any:
    """Parse YAML. Scalars stay text unless `typed`, so that the ID `05.10` is not the number 5.1."""
    try:
        if _may_be_over_limits(text) and (excess := _over_limits(text)):
            raise YamlError(shown, first_line, excess)
        return yaml.load(text, _TYPED if typed else _PLAIN)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise YamlError(shown, line, error.problem or "it cannot be parsed") from error
    except (yaml.YAMLError, ValueError) as error:
        raise YamlError(shown, first_line, str(error).split("\n")[0]) from error
    except (AttributeError, LookupError, TypeError) as error:  # how PyYAML fails on `!!bool maybe`
        raise YamlError(shown, first_line, "a value does not fit its `!!` tag") from error


def _may_be_over_limits(text: str) -> bool:
    """A shortcut for the cold-learn bar: most frontmatter is too small and too flat to need parsing twice."""
    if len(text) > MAX_NODES // 10 or ("&" in text and "*" in text):
        return True
    # A bracket, or a column of indentation, opens two levels at most.
    return text.count("[") + text.count("{") > 10 or bool(_DEEP_INDENT.search(text))


def _over_limits(text: str) -> str:
    """Measure the document as its aliases would expand it, before anything is built."""
    sizes: dict[str | None, int] = {}
    open_nodes: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, _PLAIN):
        if isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            sizes[event.anchor] = MAX_NODES  # an alias inside its own anchor never ends
            open_nodes.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            sizes[anchor] = total - before
        elif isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        if len(open_nodes) > MAX_DEPTH:
            return f"it nests deeper than {MAX_DEPTH} levels"
        if total > MAX_NODES:
            return f"it expands to more than {MAX_NODES:,} values"
    return ""


def yaml_nodes(text: str, shown: str, first_line: int = 1) -> Any:
    """PyYAML's nodes, which know where and how each value was written."""
    load_yaml(text, shown, first_line=first_line)  # for its limits, and its errors
    return yaml.compose(text, _PLAIN)
