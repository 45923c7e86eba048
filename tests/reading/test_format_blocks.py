"""Every format gives the blocks that Markdown would, on the right lines."""

from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sdd.read.hyperlinks import links, repoint
from sdd.read.parsing import parse

SAMPLES = {
    "a.md": """
        # Ferries

        ## Decision

        We sell **one** ticket, in `tickets.py`, as [the study](study.md) advises.

        - Bicycles
          - pay half
        - [x] Dogs ride free

        ### Fares

        | Rider | Fare |
        |---|---|
        | Child | none |

        ```python
        sell()
        ```

        > Boats wait for no one.
        """,
    "a.mdx": """
        import { Card } from "./card";

        export const meta = {
          draft: false,
        };

        # Ferries

        ## Decision

        {/* Not a word
        of this. */}

            We sell **one** ticket, in `tickets.py`, as [the study](study.md) advises.

        <Chart
          values={[1, 2].map((n) => n)}
        />

        - Bicycles
          - pay half
        - [x] Dogs ride free

        ### Fares

        | Rider | Fare |
        |---|---|
        | Child | none |

        ```python
        sell()
        ```

        > Boats wait for no one.
        """,
    "a.rst": """
        .. _ferries:

        =======
        Ferries
        =======

        .. contents:: On this page

        Decision
        --------

        .. Not a word
           of this.

        .. important::
           :class: wide

           We sell **one** ticket, in ``tickets.py``, as `the study <study.md>`_ advises.

        * Bicycles

          * pay half

        * [x] Dogs ride free

        Fares
        ~~~~~

        +-------+------+
        | Rider | Fare |
        +=======+======+
        | Child | none |
        +-------+------+

        .. code-block:: python

           sell()

        ..

           Boats wait for no one.
        """,
    "a.adoc": """
        = Ferries
        :file: tickets.py

        [#decision]
        == Decision

        ////
        Not a word of this.
        ////

        [IMPORTANT]
        ====
        We sell *one* ticket, in `{file}`, as link:study.md[the study] advises.
        ====

        * Bicycles
        ** pay half
        * [*] Dogs ride free

        === Fares

        [cols="1,2"]
        |===
        |Rider
        |Fare

        |Child
        a|none
        |===

        [source,python]
        ----
        sell()
        ----

        ____
        Boats wait for no one.
        ____
        """,
}


def read(path, text):
    return parse(dedent(text).lstrip("\n"), path=path)


def shape(document):
    return [
        (b.kind, b.text, b.scope, b.level, b.parent, b.checkbox, b.header, b.info) for b in document.blocks
    ]


@pytest.mark.parametrize("path", ["a.mdx", "a.rst", "a.adoc"])
def test_a_format_gives_the_blocks_of_markdown(path):
    document = read(path, SAMPLES[path])
    assert shape(document) == shape(read("a.md", SAMPLES["a.md"]))
    assert not document.problems
    lines = document.text.split("\n")
    for block in document.blocks:
        first_word = block.info or block.text.split()[0]
        assert first_word in lines[block.line - 1] + lines[block.line - 2] * (block.kind == "code")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "Ferries\n=======\n\n:Status: Accepted\n:Date: 2025-03-04\n\nWe sail.\n"),
        ("a.rst", "Title: Ferries\nStatus: Accepted\nDate: 2025-03-04\n\nWe sail.\n"),
        ("a.adoc", "Ferries\n=======\n:status: Accepted\n:date: 2025-03-04\n\nWe sail.\n"),
        ("a.adoc", "= Ferries\n:page-status: Accepted\n:revdate: 2025-03-04\n\nWe sail.\n"),
        ("a.adoc", "---\ntitle: Ferries\nstatus: Accepted\ndate: 2025-03-04\n---\nWe sail.\n"),
    ],
)
def test_a_header_is_read_as_frontmatter(path, text):
    document = parse(text, path=path)
    assert document.title == "Ferries"
    assert (document.front["status"], document.front["date"]) == ("Accepted", "2025-03-04")
    assert (document.blocks[-1].text, document.blocks[-1].line) == ("We sail.", text.count("\n"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "===== ====\nRider Fare\n===== ====\nChild none\n===== ====\n"),
        ("a.adoc", "|===\n^|Rider |Fare\n\n|Child\n|none\n|===\n"),
    ],
)
def test_kinds_of_table(path, text):
    [row] = parse(text, path=path).blocks
    assert (row.header, row.cells) == (("Rider", "Fare"), ("Child", "none"))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", ".. list-table::\n\n   * - Rider\n     - Fare\n   * - Child\n     - none\n"),
        ("a.rst", ".. csv-table::\n   :header: Rider, Fare\n\n   Child, none\n"),
        ("a.adoc", "|===\n|Fare |Rider\n.2+|none |Child\n|Dog\n|===\n"),
        ("a.adoc", ",===\nRider, Fare\nChild, none\n,===\n"),
    ],
)
def test_any_other_table_keeps_its_text_and_claims_no_columns(path, text):
    blocks = parse(text, path=path).blocks
    said = " ".join(block.text for block in blocks)
    assert "Child" in said and "none" in said and not any(block.header for block in blocks)


def test_an_asciidoc_term_is_a_labelled_item():
    blocks = parse("Fare:: none\n+\nOn Sundays too.\n", path="a.adoc").blocks
    assert [block.text for block in blocks] == ["**Fare:** none", "On Sundays too."]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", ".. include:: {}\n"),
        ("a.rst", ".. literalinclude:: {}\n"),
        ("a.rst", ".. raw:: html\n   :file: {}\n"),
        ("a.rst", ".. raw:: html\n\n   <p>hidden</p>\n"),
        ("a.rst", ".. csv-table::\n   :file: {}\n"),
        ("a.rst", ".. |word| include:: {}\n\n|word|\n"),
        ("a.adoc", "include::{}[]\n"),
        ("a.adoc", "++++\n<p>hidden</p>\n++++\n"),
    ],
)
def test_no_other_file_and_no_raw_content_is_read(tmp_path, path, text):
    other = tmp_path / "other.txt"
    other.write_text("hidden\nhidden\n")
    assert "hidden" not in repr(parse(text.format(other), path=path).blocks)


@pytest.mark.parametrize(
    ("path", "text", "line", "cause"),
    [
        ("a.rst", "We sail.\n\nA\n=\n\nB\n-\n\n.. include:: b.rst\n", 9, "includes from another file"),
        ("a.adoc", "We sail.\n\n== B\ninclude::b.adoc[]\n", 4, "includes from another file"),
        ("a.adoc", "We sail.\n\n----\ncode\n", 3, "the fence ---- is never closed"),
    ],
)
def test_what_cannot_be_read_is_named_and_the_rest_stands(path, text, line, cause):
    document = parse(text, path=path)
    assert document.blocks[0].text == "We sail."
    [(at, problem)] = document.problems
    assert cause in problem and abs(at - line) <= 1


def test_a_file_that_is_only_an_include_is_named():
    assert "only includes" in parse(".. include:: ../b.rst\n", path="a.rst").problems[0][1]


def test_nesting_too_deep_is_named():
    assert "nests deeper" in parse("- " * 2000 + "a", path="a.rst").problems[0][1]


PIECES = [
    *["\n", "\n", "\n\n", " ", "   ", "a", "a b", "\f", "\u2028", "* ", "** ", "- ", "1. ", "+"],
    *["====", "----", "____", "--", "|===", ",===", "|", "2+|", ".2+|", "== ", ".A", "[cols=2]"],
    *["::", ":a: ", "[a]", "`", '"'],
    *[".. ", "note::", "a::", "list-table::", "+-+", "= =", "<A ", ">", "</A>", "import ", "!!! a", ":::"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(list(SAMPLES)))
def test_any_text_gives_blocks_within_its_lines(text, path):
    assert all(1 <= b.line <= b.end <= text.count("\n") + 1 for b in parse(text, path=path).blocks)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("d/a.rst", "See `it <b.rst#top>`_.", "See `it <../e/c.rst#top>`_."),
        ("d/a.rst", "See :doc:`b` or :doc:`it <b>`.", "See :doc:`../e/c` or :doc:`it <../e/c>`."),
        ("d/a.rst", ".. _it: b.rst", ".. _it: ../e/c.rst"),
        ("d/a.adoc", "link:b.adoc[It], xref:b.adoc#top[]", "link:../e/c.adoc[It], xref:../e/c.adoc#top[]"),
        ("d/a.adoc", "See <<b.adoc#top,it>>.", "See <<../e/c.adoc#top,it>>."),
    ],
)
def test_a_link_is_repaired_in_its_own_syntax(path, before, after):
    suffix = path.rpartition(".")[2]
    assert repoint(before, path, lambda link: {f"d/b.{suffix}": f"e/c.{suffix}"}[link.target]) == after


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "Write ``:doc:`` so::\n\n  `it <b.rst>`_\n\n`Web <https://example.com/b.rst>`_"),
        ("a.adoc", "Write `link:b.adoc[]` so:\n\n----\nlink:b.adoc[]\n----\n\nlink:{site}/b.adoc[]"),
        ("modules/ROOT/pages/d/a.adoc", "xref:d/b.adoc[]"),
    ],
)
def test_what_is_no_link_to_a_file(path, text):
    assert links(text, path) == []


def test_a_component_alone_on_its_line_is_no_text():
    document = parse('<Chart data={{ a: 1 > 0 }} title="Holds" />\n\nHolds expire.\n', path="a.mdx")
    assert [block.text for block in document.blocks] == ["Holds expire."]
