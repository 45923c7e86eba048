"""Nested rules, rules with globs and a package's ADRs govern only their own files."""

import pytest

from conftest import Sandbox
from sdd.core.globs import covers
from sdd.core.project import Project
from sdd.index.authority.scope import Scopes
from sdd.index.index import Index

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


def test_a_design_s_pack_has_the_rules_of_the_files_that_the_feature_names(project):
    rule(project, "apps/books/AGENTS.md", "Request timeouts must be 30 seconds.")
    rule(project, "apps/kiosk/AGENTS.md", "Request timeouts must be 5 seconds.")
    requirement = "- **FR-001**: The page MUST show request timeouts, in `apps/kiosk/wait.ts`."
    project.write("specs/001-wait/spec.md", f"# Timeouts\n\n## Requirements\n\n{requirement}\n")
    pack, _ = project.pack("001", "techspec")
    assert "5 seconds" in pack and "30 seconds" not in pack


def test_a_tasks_pack_leaves_out_the_rules_of_other_files(project):
    rule(project, "packages/api/AGENTS.md", "Room holds must be expired inside a transaction.")
    rule(project, "packages/web/AGENTS.md", "Room holds must be expired by a browser timer.")
    project.write("packages/api/holds.py", "")
    project.write(
        "docs/holds/04-tasks.md", "# Tasks\n\n- [ ] T001 Expire room holds in `packages/api/holds.py`\n"
    )
    pack, _ = project.pack("holds", "execution")
    assert "inside a transaction" in pack and "browser timer" not in pack


@pytest.mark.parametrize(
    ("globs", "path", "is_covered"),
    [
        (["src/**/*.ts", "!**/*.test.ts"], "src/a/b.ts", True),
        (["src/**/*.ts", "!**/*.test.ts"], "src/b.test.ts", False),
        (["!vendor"], "src/a.py", True),
        (["app/[id]/**"], "app/[id]/page.js", True),
        (["app/[ab].js"], "app/a.js", True),
        (["*.{sql,ddl}"], "db/one/a.ddl", True),
        (["src"], "lib/src/a.py", False),
        (["src/pay/*.py"], "src", True),
    ],
)
def test_one_matcher_reads_every_form_of_glob(globs, path, is_covered):
    assert covers(globs, path) == is_covered


@pytest.mark.parametrize(("beside", "package"), [("notes.md", ""), ("main.tf", "engineering")])
def test_a_folder_of_documents_is_no_package(project, beside, package):
    adr(project, "engineering/decisions/0001-holds.md", "Room holds are stored in PostgreSQL.")
    adr(project, "packages/web/docs/adr/0001-web.md", "The site is static.")
    project.write(f"engineering/{beside}", "x\n")
    scopes = Scopes(Index(Project(project.root)))
    assert scopes.package("engineering/decisions/0001-holds.md") == package
    assert scopes.package("packages/web/docs/adr/0001-web.md") == "packages/web"


def test_a_shared_record_keeps_the_scope_that_it_has_at_its_source(project, tmp_path):
    organisation = Sandbox(tmp_path / "org")
    adr(organisation, "docs/adr/0001-holds.md", "Room holds are stored in PostgreSQL.")
    adr(organisation, "packages/web/docs/adr/0001-web.md", "The site is static.")
    project.write("sdd.config.yaml", "shared: [{name: org, path: ../org}]\n")
    project.approved("shared", "sync")
    index = Index(Project(project.root))
    assert sorted(Scopes(index).package(record.path) for record in index.adrs.all) == ["", "packages/web"]


def test_a_branch_s_number_picks_the_feature(project):
    for name in ("004-vaults", "005-tips"):
        project.write(f"specs/{name}/spec.md", "# Spec\n\n## Requirements\n\n- **FR-001**: It works.\n")
    project.git("checkout", "-qb", "004-second-try")
    assert (
        project.json("context", "build", "--stage", "techspec")["next_artifact"] == "specs/004-vaults/plan.md"
    )
