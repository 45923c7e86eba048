import pytest

from memory.links import broken_links, targets
from sdd.core.schemas import validate

LOG = "memory/EXECUTION-MEMORY.md"
ORIGINAL = "memory/archive/original/EXECUTION-MEMORY.md"


def rules(project):
    status = project.json("memory", "status")
    validate(status, "memory-status", "output")
    return [finding["rule"] for finding in status["findings"]]


def entries(days):
    return "".join(
        f"## 2026-03-{day:02} Day {day}\n\n" + f"- Work of day {day}.\n" * 6 + "\n" for day in days
    )


def test_healthy_memory_is_never_pruned(project):
    project.write(LOG, "line\n" * 199)
    for number in range(10):
        project.write(f"memory/sessions/s-{number}.md", "# Session\n")
    project.write("memory/sessions/README.md", "# Not an item\n")
    assert rules(project) == [] and project.json("memory", "status")["plan"] == []
    assert project.json("memory", "archive")["proposal"] is None
    assert project.json("memory", "distill", LOG)["proposal"] is None


def test_two_hundred_lines_alert_and_get_a_plan(project):
    project.write(LOG, "line\n" * 200)
    assert rules(project) == ["memory-alert"]
    assert f"sdd memory distill {LOG}" in project.run("memory", "status", code=0).out
    project.run("check", code=0)


def test_the_legacy_limits_do_not_lift_the_ceiling(project):
    project.write("sdd.config.yaml", "memory: {max_kb: 75, alert_kb: 75, alert_lines: 300}\n")
    project.write(LOG, "x" * 50 * 1024)
    project.run("check", code=0)
    project.write(LOG, "x" * (50 * 1024 + 1))
    assert "memory-ceiling" in project.run("check", code=1).out
    assert rules(project) == ["memory-ceiling", "memory-policy"]


def test_what_is_past_the_window_is_archived_oldest_first(project):
    project.write("sdd.config.yaml", "paths: {memory: notes}\nmemory: {window: 2, windows: {reports: 3}}\n")
    for folder in ("sessions", "reports", "decisions", "raw/active"):
        for number in (9, 10, 11):
            project.write(f"notes/{folder}/item-{number}.md", "# Item\n")
    assert rules(project) == ["memory-window"] * 3
    project.approved("memory", "archive")
    archived = sorted(path for path in project.files() if "/original/" in path)
    assert archived == [f"notes/{folder}/archive/original/item-9.md" for folder in ("raw", "sessions")]
    assert rules(project) == ["memory-window"]  # a decision stays in force until a person archives it


@pytest.mark.parametrize("days", [range(1, 29), range(28, 0, -1)])
def test_distilling_keeps_the_newest_and_the_open_and_can_be_undone(project, days):
    text = f"---\nowner: billing\n---\n# Log\n\nRead this first.\n\n{entries(days)}"
    saved = (
        text.replace("- Work of day 14.", "- [ ] Rotate the keys", 1).replace("\n", "\r\n").encode("utf-16")
    )
    project.write(LOG, saved)
    project.write(
        "README.md", f"[old]({LOG}#2026-03-13-day-13) [new]({LOG}#2026-03-28-day-28) [all]({LOG})\n"
    )
    project.run("memory", "init", code=0)
    before = project.files()
    project.approved("memory", "distill", LOG)
    short = project.files()[LOG].decode("utf-16")
    assert short.startswith("---\r\nowner: billing\r\n---\r\n# Log\r\n\r\nRead this first.")
    assert (
        short.count("Work of day 28") == 6 and "Rotate the keys" in short and "Work of day 13." not in short
    )
    assert project.files()[ORIGINAL] == saved and rules(project) == []
    assert targets(project, "README.md") == [ORIGINAL, LOG, LOG] and broken_links(project) == set()
    project.approved("memory", "restore", LOG)
    assert project.outside_ledger() == before


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("".join(f"- Step {n}\n" for n in range(400)), "- Step 399\n"),
        (
            "# T\n\n| a | b |\n|---|---|\n" + "".join(f"| {n} | {'x' * 200} |\n" for n in range(300)),
            "|---|---|\n| ",
        ),
        ("# T\n\n" + "- See [it][doc].\n" * 300 + "\n[doc]: ../README.md\n", "[doc]: ../README.md"),
        ("# T\n\n```\n" + "log line\n" * 300 + "```\n", "This file was distilled"),
        ("word " * 20_000, "This file was distilled"),
    ],
    ids=["list", "table", "references", "code", "paragraph"],
)
def test_any_shape_of_file_distils_to_a_healthy_one(project, text, kept):
    project.write(LOG, text)
    project.approved("memory", "distill", LOG)
    assert kept in project.read(LOG) and rules(project) == []


def test_what_was_written_after_distilling_survives_a_restore_and_a_second_round(project):
    project.write(LOG, first := entries(range(1, 29)))
    project.approved("memory", "distill", LOG, "--summary", "-", stdin="# Log\n\nAll went well.\n")
    project.write(LOG, project.read(LOG) + "\n" + entries(range(1, 29)).replace("-03-", "-04-"))
    project.approved("memory", "distill", LOG)
    assert project.read(LOG).count("sdd:record:start") == 1
    project.write(LOG, newer := project.read(LOG) + "\nA newer line.\n")
    project.approved("memory", "restore", ORIGINAL)
    assert (project.read(LOG), project.read("memory/EXECUTION-MEMORY-restored.md")) == (newer, first)


def test_a_summary_that_is_itself_too_large_is_refused(project):
    project.write(LOG, "line\n" * 300)
    refused = project.json("memory", "distill", LOG, "--summary", "-", stdin="line\n" * 250, code=2)
    assert refused["error"]["code"] == "still_too_large"


def test_memory_that_cannot_be_read_is_not_healthy(project):
    project.write(LOG, b"\0\1\2\0" * 9)
    assert not project.json("memory", "status")["healthy"]
