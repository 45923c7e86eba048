"""The IDs that a sentence cites, and what the words beside them say of whose they are."""

import re
from collections.abc import Iterator

from sdd.core.knowledge.phrases import as_written
from sdd.read.model.ids import id_runs
from sdd.read.model.sentence import Citation
from sdd.read.model.stages import STAGES

REACH = 100  # characters before an ID that can name its owner
_PHASE = rf"(?:{as_written('units.phase')}[ -]|{as_written('units.feature')} (?=\d{{3}}\b))(\d[\d.]{{0,8}}?)"
_CONTEXT = STAGES["discuss"].file.removesuffix(".md")
_FROM = as_written("from")
_KIND = "|".join(map(as_written, ("files.context", "locked", "decision", "requirement")))
_BEFORE_ID = rf"[\s`*§→(/:#]{{1,6}}(?:(?:{_KIND})[\s`*]{{1,4}}){{0,2}}$"
_OWNER_BEFORE = re.compile(
    rf"(?:{_PHASE}(?:['’]s)?|(?<![\w.])(\d[\d.]{{0,8}})-{_CONTEXT}(?:\.md)?(?:['’]s)?"
    rf"|([\w.-]{{1,60}})/{_CONTEXT}\.md)"
    rf"(?!:){_BEFORE_ID}"
)
_OWNER_AFTER = re.compile(rf"[*`]{{0,2}} (?:\((?:{_FROM} )?|{_FROM} ){_PHASE}(?!\.?\d)")
# A numbered folder or a path. A bare word could be a feature's name only by chance.
_FOLDER = r"(?<![\w./-])(?=\d|[\w.-]{1,60}/)([\w./-]{1,100}+)"
_FOLDER_BEFORE = re.compile(rf"{_FOLDER}(?:`?['’]s)?(?![\s`*]{{0,4}}\(){_BEFORE_ID}")
_FOLDER_AFTER = re.compile(rf"[*`]{{0,2}} (?:\((?:{_FROM} )?|{_FROM} )`?{_FOLDER}")


def citations(text: str) -> Iterator[Citation]:
    for run in id_runs(text):
        before = text[max(0, run.start - REACH) : run.start]
        owner_before = _OWNER_BEFORE.search(before)
        owner = owner_before or _OWNER_AFTER.match(text, run.end)
        folder = _FOLDER_BEFORE.search(before) or _FOLDER_AFTER.match(text, run.end)
        yield Citation(
            run,
            owner=next(filter(None, owner.groups())) if owner else "",
            folders=tuple(folder[1].rstrip(".").split("/")) if folder else (),
            bracketed=bool(owner_before and "(" in owner_before[0]),
        )
