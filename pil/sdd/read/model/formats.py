"""The formats of documents: which one a file has, and how it writes a heading or a comment."""

import re

from sdd.core.knowledge import table

MARKDOWN = "markdown"
_BY_SUFFIX = {suffix: name for name, row in table("formats").items() for suffix in row["suffixes"]}
_BY_NAME = {file: name for name, row in table("formats").items() for file in row.get("names", ())}
NAMES = tuple(_BY_NAME)
SUFFIXES = tuple(_BY_SUFFIX)
# Records may be kept in these too, which sdd names and does not read.
OTHER_PROSE = tuple(table("files")["records"]["other_suffixes"])
DATA = tuple(table("files")["records"]["data_suffixes"])
SUFFIX_PATTERN = rf"\.(?:{'|'.join(suffix[1:] for suffix in sorted(SUFFIXES, key=len, reverse=True))})"


def is_document(path: str) -> bool:
    return path.lower().endswith(SUFFIXES)


def format_name(path: str) -> str:
    """A file of any other suffix, such as a client's rule, is read as Markdown."""
    name = path.rpartition("/")[2].lower()
    return _BY_NAME.get(name) or _BY_SUFFIX.get(f".{name.rpartition('.')[2]}", MARKDOWN)


def is_markdown(path: str) -> bool:
    """Whether Markdown can be written into the file."""
    return format_name(path) in (MARKDOWN, "mdx")


def syntax_of(path: str, key: str) -> list[re.Pattern[str]]:
    """The patterns for `links` or `code_spans` in the file's format; none where they are Markdown's."""
    return [re.compile(pattern, re.M) for pattern in table("formats")[format_name(path)].get(key, ())]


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
