"""Each shortcut that the cold-learn benchmark needs gives what the plain path gives."""

import re

import pytest

from sdd.core.yamlio import YamlError, load_yaml
from sdd.read.parsing import parse
from sdd.read.text.terms import terms


@pytest.mark.parametrize(
    "text", ["Plan B: retry_count is 3x (a/b)", f"hash {'ab' * 32} {'c' * 41} {'d' * 40}"]
)
def test_ascii_text_has_the_terms_that_it_has_beside_other_letters(text):
    assert terms(text, "en") == terms(f"{text} →", "en") != []


@pytest.mark.parametrize(
    "text",
    ["[" * 60 + "]" * 60, "- " * 60 + "a", "? " * 60 + "a", "".join(f"{' ' * n}a:\n" for n in range(60))],
)
def test_small_yaml_that_nests_deeply_is_refused(text):
    with pytest.raises(YamlError, match=re.escape("nests deeper")):
        load_yaml(text, "file")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Title\n===\nText\n- item", "heading paragraph item"),
        ("> Title\n> ---", "paragraph"),
        ("Name | Age\n---|---\nAda | 36", "row"),
        ("Text\nName | Age\n---|---\nAda | 36", "paragraph row"),
        ("    code\n\n``x``\n```sh\nmake\n```", "code paragraph code"),
    ],
)
def test_a_line_that_opens_with_a_word_may_still_be_no_paragraph(text, kinds):
    assert [block.kind for block in parse(text).blocks] == kinds.split()
