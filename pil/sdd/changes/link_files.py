"""Links that git checked out as one-line files, as it does where the system has none."""

import os
import posixpath

from sdd.core.git import git
from sdd.core.project import Project

_LONGEST_PATH = 1024


def link_target(project: Project, path: str) -> str | None:
    """The path that such a file stands for, or None for an ordinary file."""
    file = project.path(path)
    if not file.is_file() or not 0 < file.stat().st_size < _LONGEST_PATH:
        return None
    written = os.fsdecode(project.readable(path).read_bytes())
    if not written.isprintable():  # a link has no line break
        return None
    staged = git(project.root, "--literal-pathspecs", "ls-files", "--stage", "--", path)
    # A download has no git to ask, so there it is enough that the line names something.
    is_link = staged.startswith("120000") if staged else os.path.lexists(file.parent / written)
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), written)) if is_link else None
