"""The files that a CONTEXT.md or a roadmap refers to."""

import glob
import html
import os
import posixpath
import re
from contextlib import suppress
from urllib.parse import unquote

from sdd.core.errors import SddError
from sdd.core.project import Project

_CODE_LINK_OR_WORD = re.compile(
    r"`([^`\n]{1,400})`|\]\(<?([^()<>\n]{1,400}?)>?\)|(?<![^\s*(@])([\w.-][\w./\\-]{0,400})"
)
_PLACE_IN_FILE = re.compile(r"(?s:#.*|:L?\d[\d,:L–-]{0,100}+$|::.*| §.*)")
_NOT_A_PATH = r"(?![~$]|www\.|.*(?:://|[<>{}…]))"
_SUFFIX = r"\w\.[A-Za-z]\w{0,7}"
# In backticks or a link, a folder will do, and a file's name may hold spaces. Prose needs a surer sign.
_MARKED = re.compile(rf"{_NOT_A_PATH}(?:(?=\S*/)(?:\S*|.*{_SUFFIX})|\S*{_SUFFIX})")
_BARE = re.compile(rf"{_NOT_A_PATH}(?:(?=.*/).*{_SUFFIX}|.*\w\.md)")
_UP_TO_DESCRIPTION = re.compile(r"(?:`[^`\n]{1,400}`)?.*?(?=\s[—–-]\s|: | \| |\Z)", re.S)


def paths_in(text: str) -> list[str]:
    """The files that a text names in backticks, in links or bare, without line numbers and anchors."""
    found = []
    for code, link, word in _CODE_LINK_OR_WORD.findall(html.unescape(text)):
        path = _PLACE_IN_FILE.sub("", code + unquote(link) + word.rstrip(".")).replace("\\", "/").strip()
        if (_BARE if word else _MARKED).fullmatch(path):
            found.append(path.removeprefix("@").removeprefix("./"))
    return list(dict.fromkeys(found))


def listed_paths(entry: str) -> list[str]:
    """The paths that a reference lists, as against those that its description mentions."""
    listed = paths_in(_UP_TO_DESCRIPTION.findall(entry)[0])
    return listed or [path for path in paths_in(entry)[:1] if "/" in path]


def locate(project: Project, path: str, *folders: str) -> str:
    """The project path of something that exists, sought from the root and then from `folders`; or empty."""
    for folder in ("", *folders):
        full = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
        with suppress(SddError, ValueError):  # outside the project, or no possible name
            if os.path.exists(project.path(full)) or any(glob.iglob(full, root_dir=project.root)):
                return full
    return ""
