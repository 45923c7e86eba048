"""The engine's patterns mean the same on every supported Python."""

import re

from conftest import REPO

# Python 3.11.0 to 3.11.4 match `(?:ab)*+` wrongly. `(?>(?:ab)*)` means the same, and is right everywhere.
POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_group_has_a_possessive_quantifier():
    assert POSSESSIVE_GROUP.search("(?:ab){0,4}+")
    files = [*REPO.glob("pil/sdd/**/*.py"), *REPO.glob("pil/sdd/**/*.toml")]
    found = [
        f"{file.relative_to(REPO)}:{number}"
        for file in files
        for number, line in enumerate(file.read_text("utf-8").split("\n"), 1)
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []
