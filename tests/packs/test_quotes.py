"""A quote stands alone, and never says the opposite of its source."""

import pytest

from documents import adr


def found(project, words):
    return project.run("search", words, code=0).out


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
        ("> Quoted, the zebra\n> runs on.", "Quoted, the zebra runs on."),
        ("- [x] The zebra <!-- hidden --> is fed.", "The zebra is fed."),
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


def test_a_long_paragraph_keeps_its_first_sentence_and_the_one_that_bears(project):
    filler = " ".join(f"Sentence {n} says nothing of note at all, at some length." for n in range(40))
    project.write("docs/notes.md", f"Stables come first. {filler} The zebra sleeps outside. {filler}\n")
    line = found(project, "zebra")
    assert line.startswith("- Stables come first.") and "[…] The zebra sleeps outside. […]" in line


def test_an_abandoned_version_of_a_decision_does_not_bind(project):
    project.write(
        "docs/adr/0001-mail.md",
        "# Mail\n\nStatus: Accepted\n\n## Decision (first try, superseded)\n\nMail goes by pigeon.\n\n"
        "## Decision (current)\n\nMail goes by courier.\n",
    )
    text = project.run("brief", "How mail goes", code=0).out
    assert "courier" in text and "pigeon" not in text
    assert found(project, "pigeon").startswith("- Superseded: ")


def test_the_winner_of_a_comparison_is_not_rejected(project):
    table = "| Tool | Cost |\n|---|---|\n| Pigeon | Seed |\n| Courier | Wages |"
    adr(project, "0001-mail", "Adopt the pigeon, not the courier.", more=f"## Alternatives\n\n{table}")
    assert "Rejected" not in found(project, "seed")
    assert found(project, "wages").startswith("- Rejected: Courier")


def test_the_column_of_what_was_kept_is_not_rejected(project):
    table = "| Instead of | Could use | Why not |\n|---|---|---|\n| Pigeon | Courier | Wages |"
    project.write("specs/001-mail/spec.md", f"# Mail\n\n## Alternatives considered\n\n{table}\n")
    assert found(project, "pigeon").startswith("- Rejected: Courier (Instead of: Pigeon)")


def test_the_index_holds_no_prose_and_a_quote_no_secret(project):
    token = "ghp_" + "aB3dE5fG7h" * 3 + "J9kL1m"
    project.write("docs/notes.md", f"The zebra signs in with {token} every single morning.\n")
    line = found(project, "zebra")
    assert "every single morning" in line and token not in line
    stored = b"".join(path.read_bytes() for path in (project.root / ".sdd").rglob("*") if path.is_file())
    assert b"every single morning" not in stored and token[4:].lower().encode() not in stored.lower()


def test_an_option_that_the_decision_repeats_is_not_rejected(project):
    chosen = "Lend ladders one request at a time"
    options = f"- Never lend a ladder\n- {chosen}\n  - A request may be rejected by the keeper."
    adr(project, "0001-ladders", f"(2) {chosen}", more=f"## Considered options\n\n{options}")
    assert "Rejected" not in found(project, "keeper")


def test_a_sentence_goes_on_past_a_line_that_starts_with_an_id(project):
    project.write("docs/notes.md", "# Notes\n\nThe zebra is fed at dawn, as\nADR-0031 says of the horses.\n")
    assert "The zebra is fed at dawn, as ADR-0031 says of the horses." in found(project, "zebra")


def test_an_option_s_cons_are_not_the_decision_s_nor_hold_the_next_option(project):
    options = "1. A field\n\n  Cons:\n\n  * The zebra may run off\n\n1. A stable\n"
    text = f"# Housing\n\nStatus: Accepted\n\n## Context\n\n{options}\n## Decision\n\nWe build a stable.\n"
    project.write("docs/adr/0001-housing.md", text)
    brief = project.run("brief", "Keep the zebra from running off", "--terms", "zebra run off", code=0).out
    (line,) = [line for line in brief.splitlines() if "may run off" in line]
    assert "Drawback" not in line
    assert "stable" not in line
