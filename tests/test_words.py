"""Every table of words is whole in both languages. It is read raw, since `words_of` fills gaps."""

import tomllib

import pytest

from conftest import REPO

ENGLISH_ONLY = {"mcp"}  # read by models
AREAS = sorted({path.parent.name for path in REPO.glob("templates/*/words.toml")} - ENGLISH_ONLY)


def keys(table, above=""):
    for key, value in table.items():
        yield above + key
        if isinstance(value, dict):
            yield from keys(value, f"{above}{key}.")


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_have_every_word(area):
    words = tomllib.loads((REPO / "templates" / area / "words.toml").read_text("utf-8"))
    english, portuguese = (set(keys(words[language], f"{area}.")) for language in ("en", "pt-BR"))
    assert english - portuguese == set()
    # In English, a kind of source with no label goes by its own name.
    assert {key for key in portuguese - english if not key.startswith("packs.kinds.")} == set()
