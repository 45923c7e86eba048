"""Whether the index opens at once, for a caller that must not wait."""

import sqlite3
import sys
from contextlib import closing, suppress

from sdd.core.project import Project
from sdd.index.cache.database import connect, is_current
from sdd.index.cache.refresh import MUCH_TO_READ
from sdd.read.project.inventory import take_inventory

PATIENCE_MS = 500  # long enough for another process's small write


def make_ready(project: Project) -> bool:
    """True if it is ready, or there is little to read. If not, it is being filled in the background."""
    can_keep = True
    try:
        with closing(connect(project)) as connection:
            connection.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
            connection.execute("BEGIN IMMEDIATE")
            if is_current(connection) and connection.execute("SELECT 1 FROM files").fetchone():
                return True
    except OSError:
        can_keep = False
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
    inventory = take_inventory(project, lambda _folder, _samples: True)
    if sum(inventory.stats[path].st_size for path in inventory.sources) <= MUCH_TO_READ:
        return True
    if can_keep:
        _fill_in_background(project)
    return False


def _fill_in_background(project: Project) -> None:
    from subprocess import DEVNULL, Popen

    # -P keeps a folder of the project from being imported as a module.
    command = [sys.executable, "-P", "-m", "sdd", "-C", str(project.root), "intelligence", "status"]
    with suppress(OSError):
        Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
