"""What a CONTEXT.md refers to: the files that it names, and the SPEC.md that it locks."""

import glob
import html
import os
import posixpath
import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from sdd.core.errors import SddError
from sdd.core.knowledge.words import Phrase, as_written
from sdd.core.project import Project
from sdd.read.context.blocks import heading_words
from sdd.read.model.document import Block, Document
from sdd.read.model.feature import Feature
from sdd.read.model.ids import ANY_ID
from sdd.read.parsing import parse
from sdd.read.text.terms import terms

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
# A UI-SPEC or an AI-SPEC is a design contract; it locks no requirements.
_SPEC_FILE = re.compile(r"(?:^|[/-])(?<!\bUI-)(?<!\bAI-)SPEC\.md$")
_REQUIREMENTS = Phrase(r"(?:\w+ ){0,2}{requirements_heading}(?: \w+){0,2}")
_NUMBERED = re.compile(rf"\W{{0,4}}(?:{ANY_ID}|{as_written('requirement')}\b|\d{{1,3}}[.)] )")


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


class Spec(NamedTuple):
    path: str
    language: str
    requirements: list[Block]

    def repeated_by(self, text: str) -> Block | None:
        """The requirement that has the very words of this text, with or without its title."""
        said = set(terms(text, self.language))
        for requirement in self.requirements:
            wordings = requirement.text, requirement.text.partition(":")[2]
            if said and said in (set(terms(wording, self.language)) for wording in wordings):
                return requirement
        return None


def spec_of(project: Project, feature: Feature) -> Spec | None:
    for source in feature.sources:
        if _SPEC_FILE.search(source.path):
            document = parse(project.read(source.path), path=source.path)
            return Spec(source.path, source.language, _requirements(document))
    return None


def _requirements(document: Document) -> list[Block]:
    """Numbered headings; failing those, whatever else is numbered; failing that, every item and row."""
    listed, title = [], document.title
    for block in document.blocks:
        is_under = any(_REQUIREMENTS.fullmatch(heading_words(name)) for name in set(block.scope) - {title})
        if is_under and block.parent < 0 and block.kind != "code":
            listed.append(block)
    numbered = [block for block in listed if block.info or _NUMBERED.match(block.text)]
    headings = [block for block in numbered if block.kind == "heading"]
    return headings or numbered or [block for block in listed if block.kind in ("item", "row")]
