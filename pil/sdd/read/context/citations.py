"""Whose ID a text cites, by the words beside it: "Phase 7's D-01", or "FR-002 of 001-till"."""

import posixpath
import re
from collections.abc import Set

from sdd.core.knowledge.words import as_written
from sdd.core.text import natural_key
from sdd.read.model.feature import Feature
from sdd.read.model.ids import IdRun

REACH = 100  # characters before an ID that can name its owner
_PHASE = rf"(?:{as_written('units.phase')}[ -]|{as_written('units.feature')} (?=\d{{3}}\b))(\d[\d.]{{0,8}}?)"
_CONTEXT_FILE = r"(?<![\w.])(\d[\d.]{0,8})-CONTEXT(?:\.md)?|([\w.-]{1,60})/CONTEXT\.md"
# A numbered folder or a path. A bare word could be a feature's name only by chance.
_FOLDER = r"(?<![\w./-])(?=\d|[\w.-]{1,60}/)([\w./-]{1,100}+)"
_KIND = "|".join(map(as_written, ("files.context", "locked", "decision", "requirement")))
_UP_TO_ID = rf"[\s`*§→(/:#]{{1,6}}(?:(?:{_KIND})[\s`*]{{1,4}}){{0,2}}$"
_FROM = rf"[*`]{{0,2}} (?:\((?:{as_written('from')} )?|{as_written('from')} )"
_OWNER_BEFORE = re.compile(rf"(?:{_PHASE}|{_CONTEXT_FILE})(?:['’]s)?(?!:){_UP_TO_ID}")
OWNER_AFTER = re.compile(rf"{_FROM}{_PHASE}(?!\.?\d)")
_FOLDER_BEFORE = re.compile(rf"{_FOLDER}(?:`?['’]s)?(?![\s`*]{{0,4}}\(){_UP_TO_ID}")
_FOLDER_AFTER = re.compile(rf"{_FROM}`?{_FOLDER}")


def is_foreign(text: str, run: IdRun, feature: Feature, folders: Set[str]) -> bool:
    """Whether the text says that these IDs are another feature's. `folders` are the features' names."""
    before = text[max(0, run.start - REACH) : run.start]
    folder = _FOLDER_BEFORE.search(before) or _FOLDER_AFTER.match(text, run.end)
    own_folder = posixpath.basename(feature.path)
    if folder and folders & set(folder[1].rstrip(".").split("/")) - {own_folder}:
        return True
    named = _OWNER_BEFORE.search(before) or OWNER_AFTER.match(text, run.end)
    if not named:
        return False
    owner, number = natural_key("".join(named.groups(""))), natural_key(feature.number)
    # In "that is for Phase 6 (D-02)", a phase still to come has no decisions to cite.
    if named.re is _OWNER_BEFORE and "(" in named[0] and () < number < owner:
        return False
    return owner not in (number, natural_key(own_folder))
