"""Each shortcut that the cold-learn benchmark needs gives what the plain path gives."""

import re

import pytest

from sdd.core.yamlio import YamlError, load_yaml
from sdd.read.terms import terms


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
