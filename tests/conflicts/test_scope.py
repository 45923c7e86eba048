"""Nested rules, rules with globs and a package's ADRs govern only their own files."""

import pytest

TABS, NO_TABS = "Source files must be indented with tabs.", "Source files must never be indented with tabs."


def rule(project, path, text, front=""):
    project.write(path, (f"---\n{front}\n---\n" if front else "") + f"# Rules\n\n- {text}\n")


def adr(project, path, text):
    project.write(path, f"# Holds\n\nStatus: Accepted\n\n## Decision\n\n{text}\n")


def listed(project):
    return project.json("conflicts", "list")["conflicts"]


def test_sibling_folders_may_disagree(project):
    rule(project, "packages/api/AGENTS.md", TABS)
    rule(project, "packages/web/AGENTS.md", NO_TABS)
    assert listed(project) == []


def test_the_narrower_rule_holds_for_its_files_and_hides_nothing(project):
    rule(project, "AGENTS.md", TABS)
    rule(project, "packages/web/AGENTS.md", NO_TABS)
    [conflict] = listed(project)
    assert (conflict["winner"], conflict["blocking"]) == ("packages/web/AGENTS.md", False)
    assert {record["status"] for record in project.learned("--all")} == {"active"}


@pytest.mark.parametrize(
    ("one", "other", "blocking"),
    [
        ("globs: *.go", "globs: *.py", []),
        ('globs: "src/**/*.{go,mod}"', "globs: [src/**/*.py]", []),
        ("globs: *.go, *.py", "globs: *.py, *.rb", [True]),
        ("globs: *.go\nalwaysApply: true", "alwaysApply: true", [True]),
    ],
)
def test_rules_meet_only_where_their_globs_do(project, one, other, blocking):
    rule(project, ".cursor/rules/one.mdc", TABS, one)
    rule(project, ".cursor/rules/other.mdc", NO_TABS, other)
    assert [conflict["blocking"] for conflict in listed(project)] == blocking


@pytest.mark.parametrize(("file", "count"), [("packages/api/holds.py", 1), ("packages/cli/holds.py", 0)])
def test_a_packages_adr_binds_the_features_that_touch_it(project, file, count):
    adr(project, "packages/api/docs/adr/0001-holds.md", "Room holds are stored in PostgreSQL.")
    adr(project, "packages/web/docs/adr/0001-holds.md", "Room holds are stored in IndexedDB.")
    project.write(
        "docs/holds/03-techspec.md",
        f"# Holds\n\n## Decisions\n\n- Room holds are stored in Redis.\n\n## Code areas\n\n- `{file}`\n",
    )
    assert [each["winner"] for each in listed(project)] == ["packages/api/docs/adr/0001-holds.md"] * count


def test_a_tasks_pack_leaves_out_the_rules_of_other_files(project):
    rule(project, "packages/api/AGENTS.md", "Room holds must be expired inside a transaction.")
    rule(project, "packages/web/AGENTS.md", "Room holds must be expired by a browser timer.")
    project.write("packages/api/holds.py", "")
    project.write(
        "docs/holds/04-tasks.md", "# Tasks\n\n- [ ] T001 Expire room holds in `packages/api/holds.py`\n"
    )
    pack, _ = project.pack("holds", "execution")
    assert "inside a transaction" in pack and "browser timer" not in pack
