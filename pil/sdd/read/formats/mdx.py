"""MDX: Markdown without its imports, exports and components' props. Indentation never makes code."""

import re

from sdd.read.formats import markdown
from sdd.read.formats.scanner import Scanner

_FENCE_OR_SCRIPT = re.compile(
    r"(?P<fence>^ *+```(?s:.*?)(?:^ *+```|\Z))"
    r"|^(?:import|export) .*+(?>(?:\n.++|\n(?=\n ))*)"  # up to a blank line that no indented one follows
    r"|^ *+<[A-Za-z][\w.]*+(?: [^>\n]*+)?\n(?:.++\n){0,50}?.*>$"  # an opening tag that spans lines
    r"|^ *+<[A-Z][\w.]*+ .*(?:/>|[\"'}]>)$",
    re.M,
)


def translate(out: Scanner) -> None:
    text = "\n".join(out.lines).replace("{/*", "<!--").replace("*/}", "-->")
    text = _FENCE_OR_SCRIPT.sub(lambda match: match["fence"] or "\n" * match[0].count("\n"), text)
    out.lines = text.split("\n")
    markdown.translate(out)
    out.indents_code = False
