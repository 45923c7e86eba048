"""The screen, the Markdown report and the exit code."""

import pytest

from sdd.core.templates import words_of
from sdd.read.model.finding import all_rules


@pytest.mark.parametrize(
    ("gate", "code"),
    [
        ("error", 0),
        ("warning", 1),
        ("missing_memory", 1),
        ("stale_source,Missing-Memory", 1),
        ("missing_adr", 0),
    ],
)
def test_fail_on(shop, project, gate, code):
    shop.feature("billing", until="review")
    project.run("intelligence", "health", code=0)
    assert (
        project.json("intelligence", "health", "--fail-on", gate, code=code)["failed"]
        == ["missing_memory"] * code
    )


def test_an_unknown_gate_is_refused(project):
    assert "missing_memory" in project.run("intelligence", "health", "--fail-on", "memory", code=2).err


@pytest.mark.parametrize(
    ("file", "content"), [("07-review.md", b"\0\1\2\0\0\7"), ("traceability-map.yaml", b"a: [")]
)
def test_no_gate_passes_on_what_it_cannot_read(shop, project, file, content):
    shop.feature("billing")
    project.write(f"docs/billing/{file}", content)
    assert project.json("intelligence", "health", "--fail-on", "missing_adr", code=1)["failed"] == [
        "unread_source"
    ]
    assert list(shop.signals()) == ["unread_source"]


def test_the_config_sets_severities(timeouts, project):
    timeouts.feature("tax", until="review")
    project.write("sdd.config.yaml", "rules: {missing_memory: error, repeated_finding: off}\n")
    assert list(timeouts.signals()) == ["missing_memory"]
    project.run("intelligence", "health", "--fail-on", "error", code=1)


def test_the_screen_is_short_and_worst_first_and_the_report_is_whole(timeouts, project):
    for number in range(30):
        timeouts.feature(f"f{number}", until="review", without=["tasks"])
    screen = project.run("intelligence", "health").out
    assert len(screen.splitlines()) < 40
    assert (
        screen.index("missing_artifact") < screen.index("repeated_finding") < screen.index("missing_memory")
    )
    report = project.run("intelligence", "health", "--markdown").out
    assert all(f"--name f{number} --stage memory" in report for number in range(30))
    assert all(f"`docs/{slug}/07-review.md:9`" in report for slug in ("billing", "checkout", "refunds"))


def test_portuguese(timeouts, project):
    project.write("sdd.config.yaml", "language: pt-BR\n")
    assert "Parecido em reviews de 3" in project.run("intelligence", "health").out
    assert "sem dados" in project.run("intelligence", "metrics").out


def test_every_signal_has_its_words():
    assert words_of("health", "en")["signals"].keys() == {
        rule.id for rule in all_rules().values() if rule.health
    }
