"""Text stays text, as a Markdown parser sees it."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sdd.core.escaping import markdown_cell, markdown_code, markdown_line, markdown_text

PIECES = [
    "<b>",
    "<!--",
    "[a]",
    "(b)",
    "!",
    ": x",
    "`",
    "``",
    "\\",
    "|",
    "# ",
    "- ",
    "1. ",
    "> ",
    "\n",
    "word",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda pieces: "".join(pieces) + "end")
PARSER = MarkdownIt("commonmark").enable("table")


@given(texts)
@settings(max_examples=500)
def test_a_line_is_one_paragraph_of_text_and_code(text):
    opening, inline, _ = PARSER.parse(markdown_line(text))
    assert opening.type == "paragraph_open"
    assert {child.type for child in inline.children} <= {"text", "code_inline"}


@given(texts)
@settings(max_examples=500)
def test_a_cell_stays_one_cell(text):
    page = PARSER.render(f"| a | b |\n|-|-|\n| {markdown_cell(text)} | last |\n")
    assert "<td>last</td>" in page
    assert "<b>" not in page


@given(texts)
def test_a_code_span_holds_all_its_text(text):
    (span,) = PARSER.parseInline(markdown_code(text))[0].children
    assert span.content == " ".join(text.split())


def test_ordinary_text_is_left_alone():
    text = "Use `List<T>` when a < b, **always** [sic]; ask @ops about #12."
    assert markdown_text(text) == text
    assert markdown_text(text, mentions=False).endswith("@\u200bops about #\u200b12.")
