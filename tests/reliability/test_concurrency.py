"""Many processes at once in one project lose nothing. Each test races for other files."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

from sdd.changes.edits import Write
from sdd.changes.proposals import pending, propose
from sdd.core.ledger import entries
from sdd.core.project import Project
from workflow.flow import Flow

LEARNINGS = ".sdd/memory/learnings.jsonl"


def at_once(project, commands):
    with ThreadPoolExecutor(len(commands)) as pool:
        return list(pool.map(lambda command: project.spawn(*command), commands))


def all_succeed(project, commands):
    results = at_once(project, commands)
    assert [result.code for result in results] == [0] * len(commands), results


def test_rival_and_repeated_proposals_are_each_decided_once(project):
    home = Project(project.root)
    own = [propose(home, "own", "A file", [Write(f"f{n}.md", f"{n}\n")]) for n in range(12)]
    rivals = [propose(home, "rival", "One file", [Write("same.md", f"{n}\n")]) for n in range(2)]
    ids = [p.id for p in (*own, *rivals, own[0], own[1])]
    codes = [result.code for result in at_once(project, [("approve", "--yes", id) for id in ids])]
    assert sorted(codes) == [0] * 13 + [1, 2, 2]  # one rival is void, and two were already decided
    assert [project.read(f"f{n}.md") for n in range(12)] == [f"{n}\n" for n in range(12)]
    assert project.read("same.md") == f"{codes[12:14].index(0)}\n"
    assert len({entry["proposal"] for entry in entries(home)}) == len(entries(home)) == 13
    assert pending(home) == []


def test_saves_and_approvals_share_a_map(project):
    shared = Flow(project).finish("idea", "prd", "techspec")
    commands = []
    for stage in ("discuss", "tasks", "execution", "review"):  # four that write one map
        shared.write(stage)
        commands.append(("artifact", "save", "--name", "refunds", "--stage", stage))
    flows = [Flow(project, f"Feature {number}") for number in range(4)]
    for flow in flows:
        flow.write("idea")
        place = ("--name", flow.folder, "--stage", "idea")
        commands += [("artifact", "save", *place), *[("approve", *place, "--yes")] * 2]
    all_succeed(project, commands)

    assert sum(entry["state"] == "saved" for entry in shared.map["artifacts"].values()) == 4
    assert [flow.next()["stage"] for flow in flows] == ["prd"] * 4
    assert len(entries(Project(project.root))) == 3 + 4
    learned = project.read(LEARNINGS)
    assert all(f"{flow.folder}/01-idea.md" in learned for flow in flows) and "07-review.md" in learned


def test_each_learn_stores_its_feature(project):
    names = [f"f{number}" for number in range(8)]
    for name in names:
        project.write(f"docs/{name}/02-prd.md", f"## Goal\n\nShip {name} this year.\n")
    all_succeed(project, [("intelligence", "learn", "--name", name) for name in names])

    lines = project.read(LEARNINGS).splitlines()
    assert [json.loads(line)["orchestration"] for line in lines] == names


def test_mixed_commands_share_a_cold_cache_the_log_and_a_memory_index(toolshed):
    def idea(number):
        return "--name", f"part-{number}", "--stage", "idea"

    for number in range(6):
        Flow(toolshed, f"Part {number}").write("idea")
        if number < 3:
            toolshed.run("artifact", "save", *idea(number), code=0)
    shutil.rmtree(toolshed.root / ".sdd/cache")
    commands = [
        *[("approve", *idea(number), "--yes") for number in range(3)],
        *[("artifact", "save", *idea(number)) for number in range(3, 6)],
        *[("intelligence", "learn", "--name", name) for name in ("lending", "reminders", "waitlist")],
        *[("memory", "add", f"Shelf {number} is loose.", "--to", "reports") for number in range(4)],
        *[("context", "build", "--name", "waitlist", "--stage", "techspec")] * 3,
    ]
    logged = len(toolshed.read(".sdd/events.jsonl").splitlines())
    all_succeed(toolshed, commands)

    assert len([json.loads(line) for line in toolshed.read(".sdd/events.jsonl").splitlines()]) == logged + 16
    maps = [toolshed.read(f"docs/part-{number}/traceability-map.yaml") for number in range(6)]
    assert ["state: approved" in text for text in maps] == [True] * 3 + [False] * 3
    assert all("validation_status: passed" in text for text in maps)
    assert len(list(toolshed.root.glob("docs/_project-intelligence/ledger/*.json"))) == 3
    assert all(f"Shelf {number}" in toolshed.read("memory/reports/index.md") for number in range(4))
    learned = {json.loads(line)["orchestration"] for line in toolshed.read(LEARNINGS).splitlines()}
    assert learned >= {"lending", "reminders", "waitlist"}
    shared = toolshed.learned_undated()
    shutil.rmtree(toolshed.root / ".sdd/cache")
    assert toolshed.learned_undated() == shared
