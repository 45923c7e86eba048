"""Where a new ADR goes and what it is called: beside the nearest records, and named as they are."""

import os
import posixpath
import re
import time
from collections import Counter
from typing import NamedTuple

from sdd.core.config import default_config
from sdd.core.git import git
from sdd.index.index import Index
from sdd.index.scope import home_of
from sdd.read.model.artifacts import refuse_without_folder
from sdd.read.model.feature import Feature
from sdd.read.model.formats import is_document
from sdd.read.model.record_names import is_numbered, own_name, record_name, series_folder
from sdd.read.model.source import Source
from sdd.read.records.places import is_proposal_folder

FIRST = "0001"


class NewRecord(NamedTuple):
    path: str
    number: str  # empty in a series that goes by date


def next_record(index: Index, feature: Feature | None, slug: str) -> NewRecord:
    folder = _folder(index, feature)
    files = [adr for adr in index.adrs.all if adr.series == folder and is_numbered(adr.path)]
    number = _next_number(index, folder, feature)
    if not files:
        return NewRecord(posixpath.join(folder, f"{number}-{slug}.md"), number)
    dated = [adr for adr in files if not adr.number]
    if 2 * len(dated) > len(files):
        latest = max(dated, key=lambda adr: own_name(adr.path))
        written = record_name(latest.path).date
        return NewRecord(_named_like(latest, written, _today_like(written), slug), "")
    latest = max((adr for adr in files if adr.number), key=lambda adr: int(adr.number))
    number = str(int(number)).zfill(len(latest.number))
    return NewRecord(_named_like(latest, latest.number, number, slug), number)


def _folder(index: Index, feature: Feature | None) -> str:
    """The package that the command runs in comes first, then the config, then the fullest folder."""
    sizes = _series_sizes(index, feature.path if feature else "")
    if feature:
        refuse_without_folder(feature, "an ADR", "Leave out --name, and it goes with the project's ADRs.")
        usual = f"{feature.path}/adrs"
        return usual if usual in sizes else max(sizes, key=sizes.__getitem__, default=usual)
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
    return Counter(
        adr.series for adr in index.adrs.all if adr.feature == feature and _is_in_main_series(index, adr)
    )


def _is_in_main_series(index: Index, adr: Source) -> bool:
    """Not in a log, among proposals, or in a folder such as `adr/archive`."""
    if adr.is_entry or adr.origin or is_proposal_folder(posixpath.basename(adr.series)):
        return False
    parent = posixpath.dirname(adr.series)
    return not parent or not any(other.series == parent for other in index.adrs.all)


def _next_number(index: Index, folder: str, feature: Feature | None) -> str:
    """Past every number that was given out: archived, in a log, since deleted, or on another branch."""
    location = index.project.path(folder or ".")
    names = os.listdir(location) if location.is_dir() else []
    ever = git(
        index.project.root, "log", "--all", "--format=", "--name-only", "--relative", "--", folder or "."
    )
    paths = [*(ever or "").splitlines(), *(posixpath.join(folder, name) for name in names)]
    taken = [
        record_name(path).number for path in paths if is_document(path) and series_folder(path) == folder
    ]
    for adr in index.adrs.all:
        is_logged_here = (
            adr.is_entry and not adr.origin and not feature and home_of(adr.path) == home_of(f"{folder}/")
        )
        if is_logged_here or (f"{adr.series}/".startswith(f"{folder}/") and not adr.origin):
            taken.append(adr.number)
    return str(max((int(number) for number in taken if number), default=0) + 1).zfill(len(FIRST))


def _today_like(written: str) -> str:
    if separator := re.search(r"\D", written):
        return time.strftime(separator[0].join(["%Y", "%m", "%d"]))
    return time.strftime("%Y%m%d")


def _named_like(model: Source, old: str, new: str, slug: str) -> str:
    """With its prefix, its separator and its suffix, and in a folder of its own if the model is."""
    prefix, _, rest = own_name(model.path).partition(old)
    if not rest:
        name = prefix + new
    elif rest[0] in "-_. ":
        name = f"{prefix}{new}{rest[0]}{slug}"
    else:
        name = f"{prefix}{new}-{slug}"
    file = posixpath.basename(model.path)
    if posixpath.dirname(model.path) != model.series:
        return posixpath.join(model.series, name, file.replace(own_name(model.path), name))
    return posixpath.join(model.series, name + posixpath.splitext(file)[1])
