"""Projects inside the project. Each has its own config and ledger, so its files are checked there."""

import shlex
from dataclasses import replace

from sdd.core.globs import matches
from sdd.core.project import find_root
from sdd.index.index import Index
from sdd.read.model.finding import Finding


def nested_paths(index: Index, named: list[str], changed: list[str]) -> dict[str, list[str]]:
    """For each nested project that `changed` reaches, the paths as seen from its root.

    A checkout with no config, or a project in an ignored folder, counts only if a path in it was `named`.
    """
    project = index.project
    roots = {find_root(project.root / path) for path in named}
    folders = {root.relative_to(project.root).as_posix() for root in roots if project.root in root.parents}
    folders.update(index.nested)
    reached: dict[str, list[str]] = {}
    for folder in sorted(folders):
        excluded = any(matches(glob, folder) for glob in project.config["sources"]["exclude"])
        if excluded or any(is_inside(folder, outer) for outer in reached):
            continue
        if any(path == folder or is_inside(folder, path) for path in changed):
            reached[folder] = ["."]
        elif inner := [path.removeprefix(f"{folder}/") for path in changed if is_inside(path, folder)]:
            reached[folder] = inner
    return reached


def is_inside(path: str, folder: str) -> bool:
    return folder == "." or path.startswith(f"{folder}/")


def from_outside(finding: Finding, folder: str) -> Finding:
    """A nested project's finding, with a path and commands that work from the outer root."""
    fix = finding.fix.replace("`sdd ", f"`sdd -C {shlex.quote(folder)} ")
    return replace(finding, path=f"{folder}/{finding.path}", fix=fix)
