import pytest
from hypothesis import given
from hypothesis import strategies as st

from sdd.changes.blocks import block_of, with_block, without_block
from sdd.changes.edits import like
from sdd.changes.maps import edit_yaml
from sdd.core.errors import SddError
from sdd.core.text import decode

START, END = "<!-- sdd:rules:start -->", "<!-- sdd:rules:end -->"
MAP = """\
# Kept by hand
---
orchestration:
    name: "Frete"   # the title
    phase: 05.10
    adr: 0010
    urgent: True
    owner: null
    created_at: 2026-01-02T03:04:05Z
trackers:
- JIRA-1
artifacts: {}
"""


@given(
    st.lists(st.sampled_from([b"# T", b"\n", b"\r\n", b"e\xcc\x81", b"- x", b" ", b"\xc3\xa7"])).map(b"".join)
)
def test_adding_a_block_and_removing_it_gives_the_bytes_back(original):
    added = like(original, with_block(decode(original), "rules", "Read the pack."))
    assert block_of(decode(added), "rules") == "Read the pack."
    assert like(added, without_block(decode(added), "rules")) == original


@pytest.mark.parametrize(
    "original",
    [
        "ação é\r\n".encode() + b"stray \xff\nlast\r\n",
        "ação é\n".encode("utf-8-sig") + b"stray \x81\nlast\n",
        "заказы\nlast\n".encode("cp1251"),
        b"a NUL \0\nlast\n",
    ],
)
def test_untouched_lines_keep_odd_bytes(original):
    assert like(original, decode(original).replace("last", "new")) == original.replace(b"last", b"new")


def test_big_endian_stays_big_endian():
    assert like("\ufeffa\n".encode("utf-16-be"), "a\nç\n") == "\ufeffa\nç\n".encode("utf-16-be")


def test_a_character_that_the_encoding_lacks_is_not_lost():
    assert like("ação\n".encode("cp1252"), "ação → fim\n") == "ação &#8594; fim\n".encode("cp1252")


def test_a_block_is_replaced_where_it_stands():
    assert with_block(f"a\n{START}\nold\n{END}\nb\n", "rules", "new") == f"a\n{START}\nnew\n{END}\nb\n"


@pytest.mark.parametrize(
    "text", [f"We use `{START}` here.\n", f"~~~\n{START}\n~~~\n", f"Say:\n\n    {START}\n"]
)
def test_a_quoted_marker_is_only_text(text):
    assert with_block(text, "rules", "new") == f"{text}\n{START}\nnew\n{END}\n"


@pytest.mark.parametrize(
    "text", [f"{START}\nmine\n", f"{END}\n{START}\n", f"{START}\n{END}\n" * 2, "```\nopen\n"]
)
def test_a_file_where_the_block_has_no_clear_place_is_refused(text):
    with pytest.raises(SddError, match=r"AGENTS\.md"):
        with_block(text, "rules", "new", "AGENTS.md")


def test_editing_a_map_changes_only_what_was_asked():
    edited = edit_yaml(MAP, "map", lambda data: data["artifacts"].update(prd={"sha256": "1234", "tries": 2}))
    assert edited == MAP.replace(" {}", "\n    prd:\n        sha256: '1234'\n        tries: 2")


@pytest.mark.parametrize("text", ["a: [", "- a list\n", "a: 1\na: 2\n"])
def test_a_broken_map_is_refused_by_name(text):
    with pytest.raises(SddError, match="the-map"):
        edit_yaml(text, "the-map", lambda data: data.update(b="1"))


def test_a_map_of_comments_alone_keeps_them():
    assert edit_yaml("# mine\n", "map", lambda data: data.update(a="b")) == "# mine\na: b\n"
