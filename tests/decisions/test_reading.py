"""The gate reads decisions in any spelling, and blocks when it cannot."""

import pytest

CONTEXT = ".planning/phases/03-feed/03-CONTEXT.md"


def states(result):
    return {row["id"]: row["reason"] or row["status"] for row in result["decisions"]}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("+ __D-02__: Page by cursor", "D-02"),
        ("- `D-02` Page by cursor", "D-02"),
        ("- [D-02] Page by cursor", "D-02"),
        ("- [x] ✅ **D-02.** Page by cursor", "D-02"),
        ("- **D‑02:** Page by cursor", "D-02"),
        ("- **D–02:** Page by cursor", "D-02"),
        ("- d-02: Page by cursor", "d-02"),
        ("- **D02:** Page by cursor", "D02"),
        ("- **D2:** Page by cursor", "D2"),
        ("- **AD-02:** Page by cursor", "AD-02"),
        ("- **D-paging-02:** Page by cursor", "D-paging-02"),
        ("- **D-07-02:** Page by cursor", "D-07-02"),
        ("- **Decision D-02:** Page by cursor", "D-02"),
        ("- **Paging (D-02):** by cursor", "D-02"),
        ("- Page by cursor (D-02)", "D-02"),
        ("> **D-02:** Page by cursor", "D-02"),
        ("**D-02:** Page by cursor", "D-02"),
        ("D-02: Page by cursor", "D-02"),
        ("  and also **D-02:** page by cursor", "D-02"),
        ("\n#### 2. D-02 — Page by cursor\n\n- Twenty at a time", "D-02"),
        ("\n| Topic | ID | Choice |\n|-|-|-|\n| Paging | **D-02** | By cursor |", "D-02"),
        ("\n### Manager's discretion\n- **D-02:** Managers may refund", "D-02"),
        ("\n### Discretionary limits\n- **D-02:** 50 a day", "D-02"),
        ("\n### Claude's Discretion\n- Colours\n### Paging\n- **D-02:** By cursor", "D-02"),
        ("- **D-02:** [deferred loading] for images", "D-02"),
        ("- **D-02 [not deferred]:** Page by cursor", "D-02"),
        ("- **D-02:** [Deferred](docs/jobs.md) jobs send the mail", "D-02"),
        ("</decisions>\n\n- **D-02:** Page by cursor\n\n<decisions>", "D-02"),
    ],
)
def test_no_spelling_hides_a_decision(gate, written, name):
    context = f"<decisions>\n- **D-01:** Show cards\n{written}\n</decisions>\n"
    assert states(gate(context, "<task>D-01</task>")) == {"D-01": "covered", name: "uncovered"}
    assert gate(context, f"<task>D-01 and {name}</task>")["passed"]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("- **D-02 (superseded by D-01):** A list", "superseded"),
        ("- ~~**D-02:** A list~~", "superseded"),
        ("- **D-02: A list. [folded]**", "folded"),
        ("- **D-02 [ADIADA]:** Uma lista", "deferred"),
        ("### Deferred\n- **D-02:** A list", "deferred"),
        ("### 🤖 Agent Discretion (not locked)\n- **D-02:** Colours", "discretion"),
        ("\n**Claude's Discretion:**\n\n- **D-02:** Colours", "discretion"),
    ],
)
def test_exempt_decisions_are_listed_with_the_reason(gate, written, reason):
    result = gate(f"- **D-01:** Show cards\n{written}", "<task>D-01</task>")
    assert (states(result), result["rules"]) == ({"D-01": "covered", "D-02": reason}, [])


@pytest.mark.parametrize(
    ("context", "rule"),
    [
        ("We will show cards.", "decisions-without-ids"),
        ("**Cards, not a list**", "decisions-without-ids"),
        ("- Nenhum dado sai do país", "decisions-without-ids"),
        ("| Topic | Choice |\n|-|-|\n| Layout | Cards |", "decisions-without-ids"),
        ("```\n- **D-01:** Cards\n```", "decisions-without-ids"),
        ("- Cards\n### Claude's Discretion\n- **D-01:** Colours", "decisions-without-ids"),
        (
            "<decisions>\n- D-01: Cards\n</decisions>\n<decisions>\n- Cursor\n</decisions>",
            "decisions-without-ids",
        ),
        ("- **D-01:** Cards\n- **D-cursor:** Page by cursor", "decisions-unreadable"),
        ("- **D-01:** Cards\n- **D 02:** Page by cursor", "decisions-unreadable"),
        ("- **D-01:** Cards\n\n```\n- **D-02:** Cursor", "decisions-unreadable"),
        ("<decisions>\n- **D-01:** Cards\n", "decisions-unreadable"),
        (
            "<decisions>\n<<<<<<< HEAD\n- D-01: Cards\n=======\n>>>>>>> b\n</decisions>",
            "decisions-unreadable",
        ),
        ("# Phase 3: Record decisions - Context\n\n## Notes\n\nCards.", "decisions-unreadable"),
        ("- **D-01:** Cards\n- **D-1:** Cursor", "decision-duplicate"),
    ],
)
def test_it_fails_closed(gate, context, rule):
    result = gate(context, "<task>D-01</task>")
    assert not result["passed"]
    assert rule in result["rules"]
    assert all(finding["line"] and finding["fix"] for finding in result["findings"])


@pytest.mark.parametrize(
    "more",
    [
        "  - D-01: holds on phones too",
        "- **D-01's** limit is twenty",
        "- D-07 from Phase 2 still holds",
        "- D-Bus is not involved",
        "- **RF-03:** is met by this",
        "- The rest follows Phase 2 (D-09 there)",
        "<!-- - **D-02:** an old idea -->",
        "- **D-01 [superseded]:** A list",
    ],
)
def test_a_mention_is_not_a_decision(gate, more):
    result = gate(f"<decisions>\n- **D-01:** Cards\n{more}\n</decisions>", "<task>D-01</task>")
    assert result["passed"]
    assert [row["id"] for row in result["decisions"] if row["status"] != "exempt"] == ["D-01"]


def test_a_plain_bullet_beside_ids_only_warns(gate):
    result = gate("- **D-01:** Cards\n- Page by cursor", "<task>D-01</task>")
    assert (result["passed"], result["rules"]) == (True, ["decision-without-id"])


def test_a_block_that_only_delegates_passes_and_lists_the_areas(gate):
    result = gate("### Claude's Discretion\n- Colours")
    assert (result["passed"], [area["text"] for area in result["discretion"]]) == (True, ["Colours"])


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_was_saved_changes_nothing(project, gate, codec):
    text = "## Decisões\n\n- **D-01:** Cartões\n- **D-02:** Paginação\n"
    clean = gate(text, "<task>D-01</task>")
    project.write(CONTEXT, text.replace("\n", "\r\n").encode(codec))
    assert project.json("decisions", "coverage", code=1)["decisions"] == clean["decisions"]


@pytest.mark.parametrize("path", [CONTEXT, ".planning/phases/03-feed/03-02-PLAN.md"])
def test_a_file_that_cannot_be_read_blocks(project, gate, path):
    assert gate("- **D-01:** Cards", "<task>D-01</task>")["passed"]
    project.write(path, b"\x00\x01\x02\x00\x00\xff" * 20)
    findings = project.json("decisions", "coverage", code=1)["findings"]
    assert [(finding["rule"], finding["path"]) for finding in findings] == [("decisions-unreadable", path)]
