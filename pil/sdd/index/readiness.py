"""Whether the index opens at once, for a caller that must not wait."""

import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

from sdd.core.project import Project
from sdd.index import cache
from sdd.index.refresh import MUCH_TO_READ
from sdd.read.inventory import take_inventory

PATIENCE_SECONDS = 0.5  # long enough for another process's small write


def make_ready(project: Project) -> bool:
    """True if it is ready, or there is little to read. If not, it is being filled in the background."""
    can_keep = True
    try:
        location = project.state.writable(project.state.own(cache.FILE))
        if _is_filled(location):
            return True
    except OSError:
        can_keep = False
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY and (can_keep := cache.can_lock(location.parent)):
            return False
    inventory = take_inventory(project, lambda _folder, _samples: True)
    if sum(inventory.stats[path].st_size for path in inventory.sources) <= MUCH_TO_READ:
        return True
    if can_keep:
        _fill_in_background(project)
    return False


def _is_filled(location: Path) -> bool:
    with closing(sqlite3.connect(location, timeout=PATIENCE_SECONDS, isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        return not cache.is_outdated(database) and bool(database.execute("SELECT 1 FROM files").fetchone())


def _fill_in_background(project: Project) -> None:
    # -P keeps a folder of the project from being imported as a module.
    command = [sys.executable, "-P", "-m", "sdd", "-C", str(project.root), "intelligence", "status"]
    nothing = subprocess.DEVNULL
    with suppress(OSError):
        subprocess.Popen(command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True)
