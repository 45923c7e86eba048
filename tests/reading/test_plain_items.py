"""The shortcut for plain bullets reads what the library's list rule reads."""

import re
from unittest import mock

from hypothesis import example, given, settings
from hypothesis import strategies as st

from sdd.read.document import parse
from sdd.read.formats import markdown_rules as block_rules
from sdd.read.formats.markdown_lines import scan

LEADS = ["- ", "- ", "- ", "* ", "+ ", "1. ", "-  ", " - ", "  - ", "  ", "  ", "   ", "    ", "> ", "", ""]
TEXTS = [
    *["a", "é b", "**a**", "`a`", "[x] a", "[ ] ", "a ", "a\f", "a | b", "a <!-- b", "b -->", "", "", ""],
    *["-|-", "---", "===", "* *", "```", "# a", "[a]: b", "<a_b>", "</a_b>", "</a_b> c", "1. a"],
]
LINES = st.lists(st.tuples(st.sampled_from(LEADS), st.sampled_from(TEXTS)).map("".join), max_size=8)


def test_the_shortcut_takes_wrapped_bullets_and_leaves_nested_ones():
    tokens, _, _ = scan(["- one", "  more", "- [x] two", "", "- three", "  - inner"], 1)
    assert [token.content for token in tokens if token.type == "plain_item"] == ["one\nmore", "[x] two"]


@settings(max_examples=500)
@given(LINES)
@example(["- a", "- b | c", "-|-"])
@example(["- a", "", "  b"])
@example(["- a", "lazy"])
@example(["- a", "  ==="])
def test_the_shortcut_changes_no_block(lines):
    text = "\n".join(lines)
    with mock.patch.object(block_rules, "_PLAIN_ITEM", re.compile("(?!)")):
        by_library = parse(text)
    assert parse(text) == by_library
