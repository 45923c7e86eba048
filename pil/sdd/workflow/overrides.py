"""The project's overrides of the built-in templates."""

import os
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import jinja2

from sdd.changes.diff import hunks
from sdd.changes.edits import ABSENT, Write
from sdd.changes.proposals import commit
from sdd.core.errors import SddError
from sdd.core.files import bundled, read_text
from sdd.core.project import Project
from sdd.core.templates import OVERRIDES, read_override
from sdd.read.model.stages import ALIASES


class Template(NamedTuple):
    name: str
    # override: the project's copy wins. extra: the project's file has no built-in of its name.
    source: str
    path: str | None
    error: str | None


def templates(project: Project) -> list[Template]:
    built_in, own = _names(bundled("templates"), "*.j2"), _names(project.path(OVERRIDES), "*")
    found = {name: Template(name, "builtin", None, None) for name in built_in}
    for name in own:
        source = "override" if name in built_in else "extra"
        found[name] = Template(name, source, f"{OVERRIDES}/{name}", _error(project, name))
    return sorted(found.values())


def resolve(typed: str) -> str:
    """A built-in's name from any end of it, such as `packs/prd`. A bare stage is that stage's artifact."""
    names = {name.partition(".")[0]: name for name in sorted(_names(bundled("templates"), "*.j2"))}
    key = typed.replace("\\", "/").removeprefix(f"{OVERRIDES}/").lower().partition(".")[0]
    area, _, stem = key.rpartition("/")
    stem = ALIASES.get(stem, stem)
    if name := names.get(f"{area or 'artifacts'}/{stem}"):
        return name
    near = [names[k] for k in names if k.endswith(f"/{stem}")] or get_close_matches(key, names, 3, 0.4)
    hint = f"Did you mean {' or '.join(near)}?" if near else "`sdd template list` names them all."
    raise SddError("unknown_template", f"There is no template called {typed!r}", hint)


def eject(project: Project, name: str) -> bool:
    """Copy a built-in to where it can be edited. False if an override is there already."""
    with project.lock():
        if os.path.lexists(project.root / OVERRIDES / name):
            return False
        return bool(commit(project, [Write(f"{OVERRIDES}/{name}", _built_in(name), ABSENT)]))


def diff(project: Project, name: str) -> str:
    path = f"{OVERRIDES}/{name}"
    if not os.path.lexists(project.root / path):
        raise SddError("no_override", f"{path} does not exist", f"Make it with `sdd template eject {name}`.")
    changes = hunks(_built_in(name).encode(), read_override(project, path).encode())
    return changes and f"--- builtin/{name}\n+++ {path}\n{changes}"


def _built_in(name: str) -> str:
    return read_text(bundled("templates") / name, name)


def _names(folder: Path, pattern: str) -> set[str]:
    files = (path for path in folder.rglob(pattern) if not path.is_dir() and not path.name.startswith("."))
    return {path.relative_to(folder).as_posix() for path in files}


def _error(project: Project, name: str) -> str | None:
    path = f"{OVERRIDES}/{name}"
    try:
        jinja2.Environment().parse(read_override(project, path))
    except jinja2.TemplateSyntaxError as error:
        return f"{path}:{error.lineno}: {error.message}"
    except RecursionError:
        return f"{path}: it nests too deeply"
    except SddError as error:
        return error.message
    return None
