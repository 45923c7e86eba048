"""The commands that a brief gives for checking the work."""

import json

import pytest


def commands(project, *args):
    return project.json("brief", "Add a button", *args)["commands"]


def scripts(project, path="package.json", **given):
    project.write(path, json.dumps({"scripts": given}))


def test_the_instructions_give_one_command_for_each_purpose(project):
    listed = [
        "pytest tests/test_one.py",
        "uv run pytest -k NAME",
        "uv run pytest",
        "uv run ruff check .",
        "make build",
    ]
    project.write("AGENTS.md", "# Working here\n\n```sh\n" + "\n".join(listed) + "\n```\n")
    project.write("Makefile", "test:\n\ttrue\n")
    assert commands(project) == ["uv run pytest", "uv run ruff check ."]


def test_a_manifest_gives_the_lint_that_the_instructions_leave_out(project):
    project.write("AGENTS.md", "Run `npm test` before a commit.\n")
    scripts(
        project, **{"test": "jest", "lint:fix": "eslint --fix .", "lint": "eslint .", "test:types": "tsc"}
    )
    assert commands(project) == ["npm test", "npm run lint"]


@pytest.mark.parametrize(
    ("lockfile", "manager"), [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("package-lock.json", "npm")]
)
def test_scripts_run_with_the_package_manager_of_the_lockfile(project, lockfile, manager):
    scripts(project, "web/package.json", test="jest", lint="eslint .")
    project.write(lockfile, "")
    assert commands(project) == []
    assert commands(project, "--path", "web/a.js") == [
        f"cd web && {manager} run {each}" for each in ("test", "lint")
    ]


@pytest.mark.parametrize(
    ("given", "offered"),
    [
        ({"test": "jest --watch", "test:ci": "jest"}, ["npm run test:ci"]),
        ({"test:w": "vitest"}, []),
        ({"test": "vitest"}, ["CI=true npm run test"]),
        ({"test": "vitest run"}, ["npm run test"]),
    ],
)
def test_a_watcher_is_never_offered(project, given, offered):
    project.write("AGENTS.md", "While you work, keep `npm run test -- --watch` open.\n")
    scripts(project, **given)
    assert commands(project) == offered


def test_a_watcher_is_not_offered_because_the_instructions_name_its_script(project):
    project.write("AGENTS.md", "Before you commit, run `npm run lint` and `npm test`.\n")
    scripts(project, **{"test": "jest --watchAll", "test:ci": "jest", "lint": "eslint ."})
    assert commands(project) == ["npm run lint", "npm run test:ci"]
