"""A pack keeps to its budget, and says what it left out."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import Sandbox
from sdd.read.model.stages import STAGES


def crowd(project):
    topics = [f"{a}{b}" for a in ("ledger", "parcel", "ticket", "garden") for b in "bcdfghjklm"]
    decisions = "".join(
        f"- **D-{n:02}:** Keep the {t} sorted. {'It is read by hand often. ' * 14}\n"
        for n, t in enumerate(topics, 1)
    )
    project.write("docs/x/CONTEXT.md", f"<decisions>\n{decisions}</decisions>\n")
    project.write(
        "docs/x/02-prd.md", "## Goal\nFollow ADR-1, ADR-2 and ADR-3 to the letter.\n" + "filler " * 9000
    )
    project.write("docs/x/04-tasks.md", "- [ ] T-01: Sort everything (D-01..D-40)\n")
    for n in (1, 2, 3):
        project.write(
            f"docs/adr/000{n}-x.md", f"Status: accepted\n## Decision\n{f'Ação {topics[n]} é única. ' * 12}\n"
        )
    return project


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    project = Sandbox(tmp_path_factory.mktemp("crowded"))
    project.git("init", "-q")
    return crowd(project)


@given(
    budget=st.integers(500, 4000),
    stage=st.sampled_from(list(STAGES)),
    language=st.sampled_from(["en", "pt-BR"]),
)
def test_a_pack_never_passes_its_budget(crowded, budget, stage, language):
    crowded.write("sdd.config.yaml", f"language: {language}")
    pack, manifest = crowded.pack("x", stage, "--budget", budget)
    assert len(pack.encode()) <= 4 * budget
    assert all(row["path"] in pack for row in manifest["included"])


def test_a_locked_decision_that_does_not_fit_is_named(project):
    pack, manifest = crowd(project).pack("x", "techspec", "--budget", 1100)
    named = pack.split("Among them: ")[1].split("\n")[0]
    shown = [n for n in range(1, 41) if f"- D-{n:02}:" in pack]
    assert 0 < len(shown) < 40
    assert f"D-{len(shown) + 1:02}" in named
    assert manifest["budget"]["limit"] == 1100


def test_locked_decisions_are_shortened_before_any_is_dropped_and_leave_room_for_adrs(project):
    pack, _ = crowd(project).pack("x", "techspec")
    assert all(f"- D-{n:02}: Keep the" in pack for n in range(1, 41))
    assert "[…]" in pack
    assert pack.count("[ADR, accepted]") == 3


def test_a_huge_document_is_never_to_be_read_whole(project):
    assert "too long to read whole" in crowd(project).pack("x", "techspec")[0]


def test_the_budget_comes_from_the_config_and_has_a_floor(project):
    crowd(project).write("sdd.config.yaml", "budget:\n  default: 900\n  review: 700\n")
    assert project.pack("x", "tasks")[1]["budget"]["limit"] == 900
    assert project.pack("x", "review")[1]["budget"]["limit"] == 700
    assert (
        "500 or more"
        in project.run("context", "build", "--name", "x", "--stage", "prd", "--budget", 499, code=2).err
    )
