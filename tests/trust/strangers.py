"""What the trust tests share."""

import os
import shutil
import stat

from conftest import Sandbox

ADR = "docs/adr/0001-queue.md"


def write_adr(project, status="Accepted", decision="Parcels wait in the heron queue.", path=ADR):
    project.write(path, f"# Queue\n\nStatus: {status}\n\n## Decision\n\n{decision}\n")


def link(project, path, target):
    place = project.root / path
    place.parent.mkdir(parents=True, exist_ok=True)
    place.symlink_to(os.path.relpath(project.root / target, place.parent))


def delivered(project, how="copy"):
    """The same files, `.sdd/` included, as another person receives them."""
    there = project.root.with_name(f"{project.root.name}-{how}")
    if how == "git":
        project.git("add", "-Af")
        project.commit()
        project.git("clone", "-q", ".", str(there))
    else:
        shutil.copytree(project.root, there, symlinks=True)
    return Sandbox(there)


def snapshot(folder, but):
    """The mode and content of everything below `folder`, with no link followed."""
    found = {}
    for path in (path for path in folder.iterdir() if path != but):
        mode = path.lstat().st_mode
        if stat.S_ISDIR(mode):
            found |= {path: mode, **snapshot(path, but)}
        elif stat.S_ISLNK(mode):
            found[path] = os.readlink(path)
        else:
            found[path] = (mode, path.read_bytes() if stat.S_ISREG(mode) else None)
    return found
