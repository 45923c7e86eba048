"""A passage is plain text under its source's own heading, and never says the opposite of its source."""

import pytest

from documents import adr
from sdd.read.reader import read

ADR = "docs/adr/0001-x.md"


def found(project, words):
    return project.run("search", words, code=0).out


def passage_with(word, text, kind="adr"):
    [passage] = [each for each in read(ADR, kind, f"# Zoo\n\n{text}\n").passages if word in each.text]
    return passage


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        (
            "Pick a table, because\n\n- it is atomic\n- it needs no zebra",
            "because: it is atomic; it needs no zebra",
        ),
        (
            "| Job | Owner |\n|---|---|\n| Feed the zebra | Night shift |",
            "Job: Feed the zebra; Owner: Night shift",
        ),
        ('Chosen option: "Zebra", because\n\n- it is fast', 'Chosen option: "Zebra", because: it is fast'),
        ("> Quoted, the zebra\n> runs on.", "Quoted, the zebra runs on."),
        ("- [x] The zebra <!-- hidden --> is fed.", "The zebra is fed."),
        (
            "The zebra is fed at dawn, as\nADR-0031 says of horses.",
            "is fed at dawn, as ADR-0031 says of horses.",
        ),
        (
            "Never do these:\n\n"
            + "".join(f"- Item {n} {'is long ' * 20}.\n" for n in range(5))
            + "- Ride a zebra.",
            "Never do these: Ride a zebra.",
        ),
    ],
)
def test_a_quote_carries_what_it_needs(project, written, quoted):
    project.write("docs/notes.md", f"# Notes\n\n{written}\n")
    assert quoted in found(project, "zebra")


@pytest.mark.parametrize(
    "written",
    [
        '## <a name="food"></a>Food\n\nThe zebra eats hay.',
        "## Food {#food}\n\nThe zebra eats hay.[^1]",
        "## 2.1 **Food**\n\nThe <b>zebra</b> eats [hay](h.md).",
        "## Food [![CI](ci.svg)](ci.html)\n\n> [!NOTE]\n> The zebra eats hay\\.",
        "## Food\n\n{: .note }\nThe zebra {{< icon >}} eats hay.",
        "## Food:\n\n1. **[ ] The zebra** eats hay.\n   |---|---|",
    ],
)
def test_no_markup_is_quoted(written):
    assert passage_with("zebra", written, "document").quote == "Food: The zebra eats hay."


def test_italics_around_code_are_dropped():
    assert passage_with("zebra", "_Feed the `zebra_1` well_ today.").text == "Feed the `zebra_1` well today."


def test_a_lead_in_to_a_long_list_is_quoted_with_its_first_items():
    items = "".join(f"- Phase {n} {'takes long ' * 12}.\n" for n in range(6))
    lead, *listed = read(
        ADR, "adr", f"## Decision\n\nWe split the resources into several states:\n\n{items}"
    ).passages
    assert lead.text.startswith("We split the resources into several states: Phase 0") and lead.end == 3
    assert [each.lead for each in listed] == ["Decision > We split the resources into several states"] * 6


def test_code_and_a_placeholder_in_angle_brackets_stay():
    text = "The zebra is `<b>{#id}\\_</b>` at <host>, in `grid[row][col]`."
    assert passage_with("zebra", text, "document").quote == text


@pytest.mark.parametrize(
    ("written", "lead"),
    [
        ("## Decision\n\nA zebra.", "Decision"),
        ("## Decision\n\n### Animals\n\nA zebra.", "Animals"),
        ("## Animals\n\n### Cons\n\nA zebra.", "Animals > Cons"),
        ("## Rejected options\n\n### Savanna\n\n#### Pros\n\nA zebra.", "Rejected options > Savanna > Pros"),
        (
            "## Pros and cons of the options\n\n### Savanna\n\nA zebra.",
            "Pros and cons of the options > Savanna",
        ),
        ("## Out of scope\n\n### Animals\n\n- A zebra.", "Out of scope > Animals"),
        ("## Decision (v1, superseded)\n\n### Animals\n\nA zebra.", "Decision (v1, superseded) > Animals"),
    ],
)
def test_the_lead_keeps_each_heading_that_changes_what_the_text_means(written, lead):
    assert passage_with("zebra", f"## Choice\n\nWe keep horses.\n\n{written}").lead == lead


@pytest.mark.parametrize(
    "options",
    [
        "## Considered options\n\n- Pigeon post\n- Courier post",
        "## Alternatives\n\n| Tool | Cost |\n|---|---|\n| Pigeon | Seed |\n| Courier | Wages |",
        "## Alternatives analysis\n\n**Pigeon**: Cheap. Chosen.\n\n**Courier**: Dear. Rejected.",
    ],
)
def test_no_option_is_called_rejected_on_a_guess(project, options):
    adr(project, "0001-mail", "Adopt the bird.", more=options)
    assert project.said("rejected_option") == []
    assert len(project.said("option")) == 2
    assert "reject" not in found(project, "pigeon").lower()


def test_a_declared_rejection_is_one(project):
    adr(
        project,
        "0001-mail",
        "Adopt the pigeon.\n\n**Rejected:** Drums.",
        more="## Rejected options\n\n- A courier",
    )
    assert project.said("rejected_option") == ["A courier", "Drums."]


def test_an_abandoned_version_of_a_decision_is_not_learned_as_active(project):
    versions = "## Decision (first try, superseded)\n\nSend a pigeon.\n\n## Decision\n\nSend a courier.\n"
    project.write(ADR, f"# Mail\n\nStatus: Accepted\n\n{versions}")
    assert [record["status"] for record in project.learned()] == ["superseded", "active"]


def test_an_options_cons_are_not_the_decisions(project):
    options = "1. A field\n\n  Cons:\n\n  * The zebra may run off\n\n1. A stable\n"
    project.write(ADR, f"# Housing\n\n## Options\n\n{options}\n## Decision\n\nWe build a stable.\n")
    assert project.said("risk") == []
    assert "stable" not in passage_with("zebra", project.read(ADR)).quote


def test_a_templates_gap_is_no_passage_but_a_list_in_brackets_is(project):
    project.write("AGENTS.md", "## Stack\n\n- **Cache:** [e.g., Redis]\n- **Regions:** [eu-west, eu-north]\n")
    out = found(project, "cache regions")
    assert "eu-north" in out and "Redis" not in out


def test_one_sentence_under_two_headings_is_two_passages():
    text = "## Rejected options\n\nUse the queue.\n\n## Decision\n\nUse the queue.\n\nUse the queue.\n"
    passages = read(ADR, "adr", text).passages
    assert [each.type for each in passages] == ["rejected_option", "decision"]
    assert passages[0].id != passages[1].id


def test_a_long_paragraph_keeps_its_first_sentence_and_the_one_that_bears(project):
    filler = " ".join(f"Sentence {n} says nothing of note at all, at some length." for n in range(40))
    project.write("docs/notes.md", f"Stables come first. {filler} The zebra sleeps outside. {filler}\n")
    line = found(project, "zebra")
    assert "Stables come first." in line and "[…] The zebra sleeps outside. […]" in line


@pytest.mark.parametrize("seam", ["", "**", "<span></span>"])
def test_neither_a_quote_nor_the_cache_holds_a_secret(project, seam):
    body = "aB3dE5fG7h" * 3 + "J9kL1m"
    written = f"gh{seam}p_{body}{seam}"
    project.write("docs/notes.md", f"## Key {written}\n\nThe zebra signs in with {written} every morning.\n")
    line = found(project, "zebra")
    assert "every morning" in line and body not in line
    stored = b"".join(path.read_bytes() for path in (project.root / ".sdd").rglob("*") if path.is_file())
    assert body.lower().encode() not in stored.lower()
