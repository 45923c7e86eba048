"""Files past a limit are named, and shapes that invite quadratic time or a crash are read."""

import pytest

from sdd.core.text import fold, normalise
from sdd.read.formats import builder
from sdd.read.formats.builder import MAX_NAME
from sdd.read.model.ids import MAX_EXPANDED, cited_ids
from sdd.read.parsing import parse
from sdd.read.reader import MOST_PATHS, read

PRD = "docs/waitlist/02-prd.md"
LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
YAML = {
    "expands to more than 100,000 values": LAUGHS,
    "expands to more than": "a: &a [*a]",
    "nests deeper than 50 levels": "a: " + "[" * 60 + "]" * 60,
    "nest": "a: " + "[" * 100_000,
}


@pytest.mark.parametrize("cause", YAML)
def test_yaml_past_a_limit_is_refused_wherever_it_stands(toolshed, cause):
    assert cause in parse(f"---\n{YAML[cause]}\n---\n").problems[0][1]
    toolshed.write("docs/waitlist/traceability-map.yaml", YAML[cause])
    assert cause in toolshed.run("check", code=1).out
    toolshed.write("sdd.config.yaml", YAML[cause])
    assert cause in toolshed.run("check", code=2).err


def test_an_oversized_file_is_skipped_by_packs_and_fails_the_check(toolshed):
    toolshed.write(PRD, b"word " * 500_000)
    toolshed.run("context", "build", "--name", "lending", "--stage", "prd", code=0)
    assert "over the limit of 2,048 KB" in toolshed.run("check", code=1).out


@pytest.mark.parametrize("command", [("context", "build"), ("artifact", "new")])
def test_a_pack_names_the_source_that_it_could_not_read(project, command):
    project.write("docs/adr/0001-queue.md", b"# Queue\0\1\0\n\nStatus: Accepted\n")
    said = project.run(*command, "--name", "Refunds", "--stage", "idea", code=0).err
    assert "docs/adr/0001-queue.md cannot be read: it is binary" in said
    assert "No documents" not in said


def test_a_pack_names_only_the_first_of_many_unread_sources(project):
    for number in range(1, 13):
        project.write(f"docs/adr/{number:04}-queue.md", b"# Queue\0\1\0\n")
    said = project.run("context", "build", "--name", "Refunds", "--stage", "idea", code=0).err
    assert said.count("cannot be read") == 3
    assert "9 more; `sdd intelligence status --all` lists them all" in said
    assert "0012-queue.md" in project.run("intelligence", "status", "--json").out


def test_deep_nesting_is_named(toolshed):
    toolshed.write(PRD, "".join("  " * depth + "- deeper\n" for depth in range(200)))
    assert "nests deeper than 29 levels" in toolshed.run("check").out


@pytest.mark.parametrize(
    "text",
    ["> # a\nb\n" * 700, "|a" * 2000 + "|\n" + "|-" * 2000 + "|\n" + "b\n" * 2000, "- a\n" * 5000],
    ids=["lines that are reread", "a padded table", "a long list"],
)
def test_a_document_too_intricate_to_read_keeps_its_start_and_says_so(text, monkeypatch):
    monkeypatch.setattr(builder, "MAX_STEPS", 10_000)
    document = parse(f"# Title\n\n{text}")
    assert document.title == "Title"
    assert "too many blocks" in document.problems[0][1]


def test_a_huge_heading_is_not_carried_by_every_block():
    assert len(parse("# " + "a" * 9999 + "\n\ntext").blocks[1].scope[0]) == MAX_NAME


def test_ranges_stop_expanding():
    cited = cited_ids(" ".join(f"A{number}-1..200" for number in range(1000)))
    assert len(cited) < 2 * MAX_EXPANDED
    assert cited[-2:] == ["A999-1", "A999-200"]


def test_a_long_run_of_accents_leaves_the_text_around_it_composed():
    text = normalise("e\u0301 " * 400 + "\u0301\u0316" * 100_000 + " a\u0303")
    assert text.startswith("é é") and text.endswith(" ã")
    assert fold(text).endswith(" a")


@pytest.mark.parametrize("line", ["Supersedes ＠7.", "Supersedes ADR-1²."])
def test_a_character_that_folds_into_a_reference(toolshed, line):
    toolshed.write("docs/adr/0009-x.md", f"# Nine\n\n{line}\n\n## Decision\n\nTools are kept indoors.\n")
    assert "Tools are kept indoors." in toolshed.said("decision")


def test_one_id_on_many_decisions_fails_the_gate(toolshed):
    toolshed.write(
        "docs/waitlist/CONTEXT.md", "## Decisions\n\n" + "- **D-01:** Members queue in order.\n" * 12
    )
    toolshed.write("docs/waitlist/04-tasks.md", "- [ ] T-01: Build the queue (D-01)\n")
    printed = toolshed.json("decisions", "coverage", "--name", "waitlist", code=1)
    assert [finding["rule"] for finding in printed["findings"]] == ["decision-duplicate"] * 11


@pytest.mark.parametrize("command", ["memory add -", "decisions capture --name waitlist"])
def test_standard_input_has_the_limit_of_a_file(toolshed, command):
    assert toolshed.json(*command.split(), stdin="word " * 500_000, code=2)["error"]["code"] == "too_large"


def test_each_entry_of_a_log_governs_the_first_of_its_own_files():
    def entry(number):
        files = "".join(f"- part{number}/{each}.py\n" for each in range(100))
        return f"## ADR-{number} Queue\n\n### Decision\n\nUse queue {number}.\n\n### Applies to\n\n{files}\n"

    statements = read("DECISIONS.md", "adr", entry(1) + entry(2)).passages
    assert [each.paths for each in statements if each.type == "decision"] == [
        tuple(f"part{number}/{each}.py" for each in range(MOST_PATHS)) for number in (1, 2)
    ]
