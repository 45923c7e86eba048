"""Records in any format are sources: they are quoted, linked, checked and accepted."""

import pytest

RECORDS = {
    "rst": """
        2. Queue
        ########

        :Status: {status}
        :Date: 2025-03-04

        Context
        *******

        This decision supersedes :doc:`the first <0001-cron>`.

        Decision
        ********

        Refunds wait in one ``refunds`` queue.
        """,
    "adoc": """
        = 2. Queue
        :status: {status}
        :revdate: 2025-03-04

        == Context

        This decision supersedes xref:0001-cron.adoc[the first].

        == Decision

        Refunds wait in one `refunds` queue.
        """,
    "mdx": """
        ---
        status: {status}
        date: 2025-03-04
        ---
        import Tabs from "@theme/Tabs";

        # 2. Queue

        This decision supersedes [the first](./0001-cron.mdx).

        ## Decision

        <Tabs>
            Refunds wait in one `refunds` queue.
        </Tabs>
        """,
}
FIRST = {
    "rst": "Cron\n====\n\nStatus\n------\n\n{status}\n\nDecision\n--------\n\nRefunds are sent by cron.\n",
    "adoc": "= Cron\n\n== Status\n\n{status}\n\n== Decision\n\nRefunds are sent by cron.\n",
    "mdx": "# Cron\n\nStatus: {status}\n\n## Decision\n\nRefunds are sent by cron.\n",
}
each_format = pytest.mark.parametrize("suffix", RECORDS)


@each_format
def test_a_record_is_quoted_from_its_line_and_retires_the_one_it_names(project, suffix):
    path = f"docs/adr/0002-queue.{suffix}"
    project.write(f"docs/adr/0001-cron.{suffix}", FIRST[suffix].format(status="Accepted"))
    project.write(path, RECORDS[suffix].format(status="Accepted"))
    line = next(n for n, text in enumerate(project.read(path).split("\n"), 1) if "Refunds wait" in text)

    brief = project.run("brief", "Send refunds", code=0).out
    [quote] = [text for text in brief.split("\n") if "Refunds wait in one `refunds` queue." in text]
    assert "accepted" in quote and quote.endswith(f"`{path}:{line}`")
    assert "sent by cron" not in brief
    assert project.json("check")["findings"] == []


@each_format
@pytest.mark.parametrize("forms", [RECORDS, FIRST], ids=["in the header", "in the body"])
def test_accepting_changes_only_the_status(project, suffix, forms):
    path = f"docs/adr/0002-queue.{suffix}"
    project.write(path, forms[suffix].format(status="Proposed"))
    before = project.read(path)
    project.approved("adr", "accept", "2")
    assert project.read(path) == before.replace("Proposed", "Accepted")


def test_a_status_is_added_below_the_header_in_another_format(project):
    path = "docs/adr/0001-cron.adoc"
    project.write(path, "= Cron\n:toc:\n\n== Decision\n\nRefunds are sent by cron.\n")
    project.approved("adr", "accept", "1")
    assert project.read(path).startswith("= Cron\n:toc:\n\nStatus: Accepted\n\n== Decision\n")


def test_an_empty_decision_is_not_accepted(project):
    project.write("docs/adr/0001-cron.adoc", "= Cron\n:status: Proposed\n\n== Decision\n// To write\n")
    assert 'nothing under "Decision"' in project.run("adr", "accept", "1", code=1).err


def test_a_part_that_cannot_be_parsed_is_named_and_the_rest_is_read(project):
    text = FIRST["rst"].format(status="Accepted") + "\nNotes\n-----\n\n.. include:: notes.rst\n"
    project.write("docs/adr/0001-cron.rst", text)
    assert project.said("decision") == ["Refunds are sent by cron."]
    assert "includes from another file" in project.run("check").out


def test_archiving_repairs_the_links_of_other_formats(project):
    project.write("memory/sessions/trial.md", "# Trial\n\n## Decisions\n\n- Invoices are queued in Redis.\n")
    project.write("guide.rst", "See `the trial <memory/sessions/trial.md>`_.\n")
    project.write("guide.adoc", "See link:memory/sessions/trial.md[the trial].\n")
    project.run("memory", "init", code=0)
    project.approved("memory", "archive", "memory/sessions/trial.md")
    assert project.read("guide.rst") == "See `the trial <memory/sessions/archive/compacted/trial.md>`_.\n"
    assert project.read("guide.adoc") == "See link:memory/sessions/archive/compacted/trial.md[the trial].\n"


def test_a_note_in_another_format_is_archived_whole(project):
    text = "Trial\n=====\n\nInvoices are queued in Redis.\n"
    project.write("memory/sessions/trial.rst", text)
    project.write("guide.rst", "See :doc:`memory/sessions/trial`.\n")
    project.run("memory", "init", code=0)
    project.approved("memory", "archive", "memory/sessions/trial.rst")
    assert project.read("memory/sessions/archive/original/trial.rst") == text
    assert project.read("guide.rst") == "See :doc:`memory/sessions/archive/original/trial`.\n"
