"""What holds for any text, and for any run of edits."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from conftest import Sandbox
from sdd.core.text import normalise
from sdd.read import hyperlinks as links
from sdd.read.model import ids
from sdd.read.parsing import parse
from sdd.read.reader import read

PIECES = [
    *["\n", "\n", "\n\n", " ", "  ", "    ", "\t", "\xa0", "\f", "\u2028", "\0", "\\", "`", "**", ":", ". "],
    *["\n# ", "\n## ", "\n### ", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n- [ ] ", "\n- [x] ", "\n===\n"],
    *["\n```", "\n~~~", "---\n", "\n---\n", "|", "\n| Task | Risk |\n|-|-|\n", "<!--", "-->", "\n[a]: "],
    *["<task>", "</task>", "<name>", "</name>", "\n<decisions>\n", "\n</decisions>\n", "<objective>"],
    *["\n## Decisions\n", "\n## Risks\n", "\n## Considered Options\n", "\n## Requirements\n", "Task 1"],
    *["D-01", "RF-02", "T003", "..", "/", "ADR-", "12", "٣", "²", "＠7", "@", "&#00;", "ção", "İ"],
    *["Supersedes ", "Status: ", "accepted", "affects: ", "must_haves: ", "[", "]", "{", "&a ", "*a", '"'],
    *["[a](", "b.md", ")", "%ff", "#", "**Decision:** ", "Mitigation: ", "Depends on ", "We must use it"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=50).map("".join).map(normalise)
KINDS = {
    "adr/1-a.md": "adr",
    "a/CONTEXT.md": "context",
    "a/tasks.md": "tasks",
    "a/01-PLAN.md": "tasks",
    "a/1_task.md": "tasks",
    "a/prd.md": "prd",
    "AGENTS.md": "rules",
    "a/patterns.md": "promoted",
}


def read_every_way(text):
    lines = text.count("\n") + 1
    assert all(1 <= block.line <= block.end <= lines for block in parse(text).blocks)
    for path, kind in KINDS.items():
        reading = read(path, kind, text)
        assert all(1 <= record.line <= lines for record in (*reading.passages, *reading.links))
    assert all(name[0].isupper() and ids.id_key(name) for name in ids.cited_ids(text))
    assert all(path in text for path in ids.named_paths(text))
    assert all(ids.adr_refs(text))
    assert all(text[link.start : link.end] == link.written for link in links.links(text, "a/b.md"))
    assert links.repoint(text, "a/b.md", lambda link: None) == text


@settings(max_examples=150)
@given(TEXTS)
@example("<task>")
def test_any_text_can_be_read(text):
    read_every_way(text)


PATHS = st.sampled_from(
    ["docs/adr/0001-a.md", "docs/adr/0002-b.md", "docs/a/02-prd.md", "docs/b/03-techspec.md", "AGENTS.md"]
)
SENTENCES = [
    "- Orders are stored in PostgreSQL.",
    "- Orders are stored in Redis.",
    "- Orders must never be deleted from `src/orders.py`.",
    "\nStatus: accepted\n",
    "\nSupersedes ADR-0001.\n",
    "\n## Risks\n",
]
BODIES = st.lists(st.sampled_from(SENTENCES), max_size=4).map("\n".join)
EDITS = st.lists(
    st.tuples(st.sampled_from(["write", "write", "move", "delete"]), PATHS, PATHS, BODIES),
    min_size=3,
    max_size=7,
)


def everything(project):
    learned = project.learned_undated()
    commands = [
        ("search", "orders"),
        ("conflicts", "list"),
        ("context", "build", "--name", "x", "--stage", "idea"),
    ]
    return learned, [project.run(*command, code=0).out for command in commands]


@settings(max_examples=12)
@given(EDITS)
def test_an_incremental_index_equals_a_rebuilt_one(edits):
    with tempfile.TemporaryDirectory() as folder:
        project = Sandbox(Path(folder))
        project.write("sdd.config.yaml", "language: en\n")
        for verb, path, other, body in edits:
            file = project.root / path
            if verb == "write" or not file.exists():
                project.write(path, f"# Orders\n\n## Decisions\n\n{body}\n")
            elif verb == "delete":
                file.unlink()
            elif other != path:
                file.replace(project.write(other, ""))
            project.learned()
        incremental = everything(project)
        shutil.rmtree(project.root / ".sdd")
        assert everything(project) == incremental
