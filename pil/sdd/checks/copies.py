"""The copies of shared decisions in a project, and the check that they are as they were pinned."""

import os
from collections.abc import Iterator
from pathlib import Path

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.index.index import Index
from sdd.read.model.feature import Feature
from sdd.read.model.finding import Finding, report
from sdd.read.model.formats import is_document
from sdd.read.model.shared import PIN_FILE, copy_names, read_pin, shared_folder

_RULE_ENDINGS = (".mdc", "rules")


def files_in_copy(project: Project, name: str) -> list[str]:
    """The documents that lie there now, by their path below its folder."""
    folder = project.path(f"{shared_folder(project)}/{name}")
    files = (Path(above, file) for above, _, names in os.walk(folder) for file in names)
    paths = (file.relative_to(folder).as_posix() for file in files)
    return sorted(path for path in paths if is_document(path) or path.endswith(_RULE_ENDINGS))


def check(index: Index, features: list[Feature]) -> Iterator[Finding]:
    project = index.project
    copied = copy_names(project)
    refs = {entry["name"]: entry.get("ref", "") for entry in project.config["shared"]}
    for name in dict.fromkeys([*copied, *refs]):
        folder = f"{shared_folder(project)}/{name}"
        if name not in copied and not files_in_copy(project, name):
            yield report("shared-not-synced", CONFIG_FILE, 1, name=name)
            continue
        try:
            pin = read_pin(project, name)
        except SddError:
            how = "damaged" if name in copied else "gone"
            yield report("shared-copy-edited", f"{folder}/{PIN_FILE}", 1, how, name=name)
            continue
        if refs.get(name, pin.ref) != pin.ref:
            yield report("shared-not-synced", CONFIG_FILE, 1, "other_ref", name=name)
        present = files_in_copy(project, name)
        for path in sorted({*present, *pin.files}):
            if path not in pin.files:
                yield report("shared-copy-edited", f"{folder}/{path}", 1, "added", name=name)
            elif path not in present:
                yield report("shared-copy-edited", f"{folder}/{path}", 1, "gone", name=name)
            elif digest(project.text(f"{folder}/{path}")) != pin.files[path].sha256:
                yield report("shared-copy-edited", f"{folder}/{path}", 1, name=name)
