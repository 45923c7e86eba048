"""Starting an ADR: beside the nearest records, and numbered and named as they are."""

import os
import posixpath
import time
from collections import Counter
from glob import glob

from sdd.changes.edits import ABSENT, Write
from sdd.changes.proposals import commit
from sdd.checks.stages.artifacts import as_text
from sdd.core.config import default_config
from sdd.core.errors import SddError
from sdd.core.git import git
from sdd.core.project import Project
from sdd.core.templates import render
from sdd.index.authority.scope import home_of
from sdd.index.index import Index
from sdd.read.model.feature import Feature, refuse_without_folder
from sdd.read.model.formats import DATA, OTHER_PROSE, SUFFIXES, in_format_of
from sdd.read.model.record_names import own_name, record_name, series_folder
from sdd.read.model.source import Source
from sdd.read.reader import read
from sdd.read.records.places import is_proposal_folder
from sdd.workflow.stages.start import slug_of

DIGITS = 4  # of the first number in a folder
_RECORD_SUFFIXES = SUFFIXES + OTHER_PROSE + DATA  # the `figure-12.png` beside them takes no number


def new_adr(project: Project, title: str, feature: Feature | None) -> str:
    """Write a proposed ADR, and return its path."""
    slug = slug_of(title)
    with project.lock():
        path, number = _next_record(Index(project), feature, slug)
        if project.path(path).exists():
            raise SddError("adr_exists", f"{path} exists already", "Give the new ADR another title.")
        date = time.strftime("%Y-%m-%d")
        text = render(project, "artifacts/adr.md.j2", title=as_text(title), number=number, date=date)
        text = in_format_of(path, text)
        if read(path, "adr", text).source.declared != "draft":  # no human has seen it, so it must not bind
            hint = "Leave any status out of the title, and keep `Status: Proposed` in the template."
            raise SddError("adr_status", f"{path} would not be read as proposed", hint)
        commit(project, [Write(path, text, ABSENT)])
        return path


def _next_record(index: Index, feature: Feature | None, slug: str) -> tuple[str, str]:
    """The path and the number of the next record. A series that goes by date or title has no numbers."""
    folder = _feature_folder(index, feature) if feature else _project_folder(index)
    files = [adr for adr in index.adrs.all if adr.series == folder]
    numbered = [adr for adr in files if adr.number]
    dated = [adr for adr in files if record_name(adr.path).date]
    if 2 * len(numbered + dated) < len(files):
        return posixpath.join(folder, f"{slug}.md"), ""
    if len(dated) > len(numbered):
        written = record_name(dated[-1].path).date
        today = time.strftime(written.strip("0123456789")[:1].join(["%Y", "%m", "%d"]))
        return _named_like(dated[-1], written, today, slug), ""
    number = str(next_number(index, folder)).zfill(len(numbered[-1].number) if numbered else DIGITS)
    if numbered:
        return _named_like(numbered[-1], numbered[-1].number, number, slug), number
    return posixpath.join(folder, f"{number}-{slug}.md"), number


def next_number(index: Index, folder: str) -> int:
    """Past every number that was given out: archived, in a log, unread, deleted, or on another branch."""
    root = index.project.root
    ever = git(root, "log", "--all", "--format=", "--name-only", "--relative", "--", folder or ".") or ""
    today = [posixpath.join(folder, name) for name in glob("*.*", root_dir=os.path.join(root, folder))]
    taken = [
        record_name(path).number
        for path in {*ever.splitlines(), *today}
        if series_folder(path) == folder and path.lower().endswith(_RECORD_SUFFIXES)
    ]
    is_features = index.feature_at(folder)
    for adr in index.adrs.all:
        is_logged_here = adr.is_entry and not is_features and home_of(adr.path) == home_of(f"{folder}/")
        if not adr.origin and (is_logged_here or f"{adr.series}/".startswith(f"{folder}/")):
            taken.append(adr.number)
    return max(map(int, filter(None, taken)), default=0) + 1


def _feature_folder(index: Index, feature: Feature) -> str:
    refuse_without_folder(feature, "an ADR", "Leave out --name, and it goes with the project's ADRs.")
    usual, sizes = f"{feature.path}/adrs", _series_sizes(index, feature.path)
    return usual if usual in sizes else max(sizes, key=sizes.__getitem__, default=usual)


def _project_folder(index: Index) -> str:
    """The package that the command runs in comes first, then the config, then the fullest folder."""
    sizes = _series_sizes(index, "")
    sizes.update(dict.fromkeys(index.adr_dirs, 0))
    here = f"{index.project.cwd.relative_to(index.project.root).as_posix()}/"
    homes = {folder: home_of(f"{folder}/") for folder in sizes}
    if around := [folder for folder, home in homes.items() if home and here.startswith(f"{home}/")]:
        return max(around, key=lambda folder: (len(homes[folder]), sizes[folder]))
    usual = str(index.project.config["paths"]["adrs"])
    if usual in sizes or usual != default_config()["paths"]["adrs"]:
        return usual
    # A project's only ADRs are the project's, wherever they lie.
    project_wide = [folder for folder in sizes if len(sizes) == 1 or not homes[folder]]
    return max(project_wide, key=sizes.__getitem__, default=usual)


def _series_sizes(index: Index, feature: str) -> Counter[str]:
    """How many records each folder has. Logs, proposals and folders such as `adr/archive` are left out."""
    own = [adr for adr in index.adrs.all if adr.feature == feature and not adr.is_entry and not adr.origin]
    sizes = Counter(adr.series for adr in own)
    folders = set(sizes) - {""}
    for folder in folders:
        if is_proposal_folder(posixpath.basename(folder)) or posixpath.dirname(folder) in folders:
            del sizes[folder]
    return sizes


def _named_like(model: Source, old: str, new: str, slug: str) -> str:
    """With the model's prefix, separator and suffix, and in a folder of its own if the model is."""
    prefix, _, rest = own_name(model.path).partition(old)
    separator = rest[:1] if rest.startswith(tuple("_. ")) else "-"
    name = prefix + new + separator + slug if rest else prefix + new
    inner = posixpath.relpath(model.path, model.series or ".")
    return posixpath.join(model.series, inner.replace(own_name(model.path), name))
