"""The pack, `next` and the gate agree on which decisions are locked and which tasks are live."""

import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

FEATURE = "docs/shop"
SUBJECTS = ["walnut", "copper", "linen", "marble"]
DECISION_FORMS = [
    "- **{label}:** {text}",
    "{label}: {text}",
    "#### {label} — {text}",
    "| Topic | ID | Choice |\n|-|-|-|\n| Stock | {label} | {text} |",
]
# Each is a heading, a tag, and whether a decision with both is locked.
STANDINGS = [
    ("Layout", "", True),
    ("Threat model", "", True),
    ("Cashier's discretion", "", True),
    ("Claude's Discretion", "", False),
    ("Deferred", "", False),
    ("Layout", " [superseded]", False),
    ("Layout", " [informativa]", False),
    ("Layout", " [folded]", False),
]
TASK_FORMS = [
    "- [ ] **T-0{n}:** {title}",
    "- [ ] {n}. {title}",
    "- T00{n} {title}",
    "{n}. {title}",
    "### Task {n}: {title}",
    "### Passo {n}: {title}",
    "**Task {n}:** {title}",
    "<task>\n<name>{title}</name>\n</task>",
]
MARKS = ["{}", "{}", "{} (cancelled)", "ADIADA: {}", "~~{}~~"]


@st.composite
def decisions(draw):
    """A CONTEXT.md, and the IDs that it locks."""
    parts, locked = [], set()
    for number, subject in enumerate(SUBJECTS, 1):
        name = draw(st.sampled_from([f"D-0{number}", f"D-{subject.upper()}"]))
        heading, tag, is_locked = draw(st.sampled_from(STANDINGS))
        form = draw(st.sampled_from(DECISION_FORMS[:3] if tag else DECISION_FORMS))
        if heading == "Deferred":
            form = DECISION_FORMS[0]
        parts += [
            f"### {heading}",
            form.format(label=name + tag, text=f"The shop sells {subject} by weight."),
        ]
        if is_locked:
            locked.add(name)
    return "<decisions>\n\n" + "\n\n".join(parts) + "\n\n</decisions>\n", locked


def examples(count):
    checks = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
    return settings(max_examples=count, deadline=None, suppress_health_check=checks, database=None)


def start(project, context):
    shutil.rmtree(project.root / "docs", ignore_errors=True)
    project.write("sdd.config.yaml", "")
    project.write(f"{FEATURE}/CONTEXT.md", context)


def gate_rows(project):
    return project.run("decisions", "coverage", "--name", "shop", "--json").json["decisions"]


def pack(project, stage):
    return project.run("context", "build", "--name", "shop", "--stage", stage).out


def section(text, heading):
    return text.partition(f"\n## {heading}")[2].partition("\n## ")[0]


@examples(25)
@given(decisions())
def test_the_pack_locks_what_the_gate_tracks(project, drawn):
    context, locked = drawn
    start(project, context)
    quoted = section(pack(project, "tasks"), "Locked")
    assert {row["id"] for row in gate_rows(project) if row["status"] != "exempt"} == locked
    assert set(re.findall(r"\bD-\w+", quoted)) == locked


@examples(25)
@given(st.sampled_from(TASK_FORMS), st.lists(st.sampled_from(MARKS), min_size=3, max_size=3))
def test_next_and_the_pack_offer_the_tasks_that_cover(project, form, marks):
    phase = ".kiro/specs/shop"
    titles = {n: f"Weigh the {SUBJECTS[n]} (D-0{n})" for n in (1, 2, 3)}
    live = [n for n, mark in zip(titles, marks, strict=True) if mark == "{}"]
    tasks = [form.format(n=n, title=mark.format(titles[n])) for n, mark in zip(titles, marks, strict=True)]
    project.write(f"{phase}/requirements.md", "# Requirements\n")
    project.write(f"{phase}/design.md", "# Design\n")
    project.write(
        f"{phase}/CONTEXT.md", "## Decisions\n\n" + "".join(f"- D-0{n}: Scale {n}\n" for n in titles)
    )
    project.write(f"{phase}/tasks.md", "# Shop\n\n## Tasks\n\n" + "\n\n".join(tasks) + "\n")

    assert [row["id"] for row in gate_rows(project) if row["status"] == "covered"] == [
        f"D-0{n}" for n in live
    ]
    standing = project.json("next", "--name", "shop")
    assert standing["tasks"]["total"] == len(live)
    assert (standing["task"] or {}).get("title") == (titles[live[0]] if live else None)
    offered = section(pack(project, "execution"), "Task")
    assert [n for n in titles if titles[n] in offered] == live[:1]


@pytest.mark.parametrize(
    "first",
    [
        "---\nstatus: cancelled\n---\n<task><name>Weigh walnuts (D-01)</name></task>",
        "---\nsuperseded_by: 01-02\n---\n<task><name>Weigh walnuts (D-01)</name></task>",
        '<task status="dropped">\n<action>\nWeigh walnuts (D-01)\n</action>\n</task>',
    ],
)
def test_a_cancelled_plan_is_passed_over(project, first):
    phase = ".planning/phases/01-shop"
    project.write(f"{phase}/01-CONTEXT.md", "<decisions>\n- D-01: Sell by weight\n</decisions>\n")
    project.write(f"{phase}/01-01-PLAN.md", first)
    project.write(f"{phase}/01-02-PLAN.md", "---\ndepends_on: [01-01]\n---\n<task><name>Paint</name></task>")
    assert project.json("next", "--name", "shop")["task"]["id"] == "01-02"
    assert [row["status"] for row in gate_rows(project)] == ["uncovered"]


@pytest.mark.parametrize(
    "files",
    [
        {"tasks.md": "- [ ] 1.0 Weigh (D-01)\n- [ ] 2.0 Paint", "1_task.md": "# Weigh\n\nStatus: cancelled"},
        {"tasks.md": "- [ ] 1.0 Weigh (dropped)\n- [ ] 2.0 Paint", "1_task.md": "# Weigh\n\n- [ ] Use D-01"},
        {"tasks.md": "## Task 1: Weigh\n\nStatus: cancelled\n\nD-01\n\n## Task 2: Paint"},
        {"tasks.md": "| ID | Status |\n|-|-|\n| T1 | dropped |\n\n## T1: Weigh (D-01)\n\n## T2: Paint"},
        {"tasks.md": "- [ ] T2 Paint", "tasks (1).md": "- [ ] T1 Weigh (D-01)"},
    ],
)
def test_a_task_cancelled_in_one_place_is_cancelled_in_all(project, files):
    for name, text in {
        "prd.md": "# Shop",
        "CONTEXT.md": "## Decisions\n\n- D-01: By weight",
        **files,
    }.items():
        project.write(f"tasks/prd-shop/{name}", text + "\n")
    assert project.json("next", "--name", "shop")["tasks"]["total"] == 1
    assert [row["status"] for row in gate_rows(project)] == ["uncovered"]
    assert "Paint" in pack(project, "execution")
