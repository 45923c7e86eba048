"""Which project a hook call is about, and whether this hook is the one to answer for it."""

import os
from contextlib import suppress
from pathlib import Path

from sdd.cli.hooks.calls import Call
from sdd.core import ledger
from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.files import read_text
from sdd.core.knowledge import table
from sdd.core.project import Project, find_root, marked_root

INSTALLED = ".agents/sdd/installed.json"


def project_to_answer(call: Call, folder: str | Path) -> Project | None:
    """Where sdd is not used, nothing is written, and only a hook that someone set up there speaks."""
    project = Project(Path(folder))
    signs = (CONFIG_FILE, INSTALLED, ledger.folder(project))
    if project.state.has_folder("") or any((project.root / sign).exists() for sign in signs):
        return None if call.from_plugin and _project_hook_runs(call, project.root) else project
    project.state.is_read_only = True
    return None if call.from_plugin or not Path(call.folder).is_relative_to(project.root) else project


def by_project(call: Call, paths: list[str]) -> list[tuple[Project, dict[str, str]]]:
    """The project that each file lies in, with its path there by the name that the call gives it."""
    groups: dict[Path, dict[str, str]] = {}
    for path in paths:
        real = Path(os.path.realpath(os.path.join(call.folder, path)))
        root = marked_root(real.parent) or Path(call.folder)
        if real.is_relative_to(root) and not real.is_dir():
            groups.setdefault(root, {})[path] = real.relative_to(root).as_posix()
    return [
        (project, inside) for root, inside in groups.items() if (project := project_to_answer(call, root))
    ]


def has_own_hooks(call: Call, folder: Path) -> bool:
    """Whether the project's hooks file for the calling client runs sdd."""
    path = table("clients")[call.client]["hooks"]["path"]
    with suppress(SddError):
        return "sdd hook" in read_text(find_root(folder) / path, path)
    return False


def _project_hook_runs(call: Call, root: Path) -> bool:
    """Claude Code loads a project's hooks only when it is started at the root."""
    started_in = os.environ.get("CLAUDE_PROJECT_DIR") if call.client == "claude" else None
    if started_in and Path(started_in).resolve() != root:
        return False
    return has_own_hooks(call, root)
