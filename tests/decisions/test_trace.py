"""The matrix of `sdd trace`, and what `check` says of its gaps."""

import jsonschema
import pytest

from decisions.findings import found
from sdd.core.schemas import schema


@pytest.fixture
def feature(project):
    project.write("tests/test_order.py", "")
    project.write(
        "docs/feed/02-prd.md",
        """
        # PRD: Feed

        ## Requirements

        - **RF-01:** Lists posts | newest first.
        - **RF-02:** Loads twenty posts at a time.
        - **RF-03:** Says so when it is empty.
        - **RF-04:** Works with no network.

        ## Acceptance criteria

        - **AC-01:** A new post is on top (RF-01).
        - **AC-02:** The 21st post loads on scroll (RF-02).
        - **AC-03:** An empty feed shows a hint (RF-03).
        - **AC-04:** Cached posts show in flight mode (RF-04).
        - **AC-05:** A blocked author is hidden.
        """,
    )
    return project


TASKS = """
# Tasks: Feed

Covers RF-01..RF-04.

## Tasks

- [ ] **T-01:** List and page
  - Covers: RF-01..RF-02, AC-01
- [ ] **T-02:** Tidy up. RF-03 is out of scope.
"""
REVIEW = """
# Review: Feed

## Evidence

- **AC-01:** Met
  - `pytest tests/test_order.py` passes
- **AC-02:** Met.
- **AC-03:** Not tested, since the fixture for an empty account is missing.
- **AC-04:** Not met: `tests/test_offline.py` fails.

## Findings

- **F-01:** AC-05 has no test in `tests/test_block.py`.
"""


def test_check_reports_gaps_only_in_the_stages_reached(feature):
    assert found(feature) == []
    feature.write("docs/feed/04-tasks.md", TASKS)
    feature.write("docs/feed/07-review.md", REVIEW)
    assert [(f["rule"], f["line"]) for f in found(feature)] == [
        *(("requirement-without-task", line) for line in (7, 8)),
        *(("criterion-without-evidence", line) for line in (13, 14)),
        ("review-not-ready", 15),
        ("criterion-without-evidence", 16),
    ]


def test_the_matrix(feature):
    feature.write("docs/feed/04-tasks.md", TASKS)
    feature.write("docs/feed/07-review.md", REVIEW)
    matrix = feature.json("trace", "--name", "feed")
    jsonschema.validate(matrix, schema("trace"))
    assert [[task["task"] for task in row["tasks"]] for row in matrix["requirements"]] == [
        ["T-01"],
        ["T-01"],
        [],
        [],
    ]
    assert [row["status"] for row in matrix["criteria"]] == [
        *("evidenced", "no_evidence", "no_evidence", "failed", "no_evidence")
    ]
    row = "| RF-01 | Lists posts \\| newest first. | 02-prd.md:5 | T-01 (04-tasks.md:8) | AC-01 | planned |"
    assert row in feature.run("trace", code=0).out


def test_criteria_without_ids_are_matched_by_their_words(project):
    project.write("tests/test_order.py", "")
    criteria = "- [ ] A new post appears on top\n- [ ] An empty feed shows a hint\n"
    project.write("docs/feed/02-prd.md", f"# PRD: Feed\n\n## Acceptance criteria\n\n{criteria}")
    project.write("docs/feed/07-review.md", "# Review\n\n- New posts appear on top: `tests/test_order.py`\n")
    assert [row["status"] for row in project.json("trace")["criteria"]] == ["evidenced", "no_evidence"]


def test_a_phase_takes_its_requirements_from_the_roadmap(project):
    project.write(
        ".planning/ROADMAP.md", "### Phase 1: Feed\n**Goal**: Read\n**Requirements**: FEED-01, FEED-02\n"
    )
    project.write(
        ".planning/phases/01-feed/01-01-PLAN.md", "---\nrequirements: [FEED-01]\n---\n<task>Go</task>\n"
    )
    assert [finding["message"] for finding in found(project)] == ["no task cites FEED-02"]


def test_kiro_cites_requirements_by_number(project):
    stories = "".join(f"### Requirement {n}: Part\n\nThe system shall do part {n} well.\n\n" for n in (1, 2))
    project.write(
        ".kiro/specs/feed/requirements.md", f"# Requirements Document\n\n## Requirements\n\n{stories}"
    )
    project.write(".kiro/specs/feed/tasks.md", "# Plan\n\n- [ ] 1. Draw it\n  - _Requirements: 1.2, 12.1_\n")
    assert [row["status"] for row in project.json("trace")["requirements"]] == ["planned", "no_task"]
