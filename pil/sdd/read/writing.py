"""A blank Markdown form, such as a new ADR, in the format of the file that it goes to."""

import re

from sdd.core.knowledge import table
from sdd.read.model.formats import format_name


def in_format_of(path: str, markdown: str) -> str:
    """Only headings and comments differ; bullets and bold read the same in every format."""
    syntax = table("formats")[format_name(path)]

    def heading(match: re.Match[str]) -> str:
        forms: list[str] = syntax["headings"]
        form = forms[min(len(match[1]), len(forms)) - 1]
        text, _, rule = form.partition("\n")
        return text.replace("TEXT", match[2]) + (f"\n{rule * len(match[2].encode())}" if rule else "")

    def comment(match: re.Match[str]) -> str:
        return str(syntax["comment"]).replace("TEXT", " ".join(match[1].split()))

    if "headings" in syntax:
        markdown = re.sub(r"(?m)^(#{1,6}) (.*)$", heading, markdown)
    if "comment" in syntax:
        markdown = re.sub(r"(?s)<!--(.{0,5000}?)-->", comment, markdown)
    return markdown
