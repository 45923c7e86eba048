"""The edits from what is installed to what is wanted: install, upgrade and uninstall are one job."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from sdd.changes.blocks import block_of, with_block, without_block
from sdd.changes.edits import Delete, Write, link_target, rewrite
from sdd.core.config import INSTALL_RECORD
from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.core.text import digest
from sdd.workflow.install.contents import Contents, contents_for
from sdd.workflow.install.merge import UNSAFE, merge, recorded
from sdd.workflow.install.record import Choice, Record, real_path
from sdd.workflow.install.rules import BLOCK

_Decide = Callable[[str, str | None], str | None]  # a file's new text, from its path and its text
_UNTOUCHABLE = ("outside_project", "unreadable", "too_large")


class Note(NamedTuple):
    """Something that the user should know. `id` is its key in templates/install/words.toml."""

    id: str
    path: str = ""
    detail: str = ""


class Plan:
    """A `choice` of None removes everything."""

    def __init__(self, project: Project, installed: Record | None, choice: Choice | None) -> None:
        self.project = project
        self.old = installed or Record(Choice())
        self.new = Record(choice or Choice())
        self.wanted = contents_for(project, choice) if choice else Contents()
        self.edits: list[Write | Delete] = []
        self.by_effect: dict[str, list[str]] = {"added": [], "changed": [], "removed": []}
        self.texts: dict[str, str | None] = {}  # each file as it will be
        self.missing: set[str] = set()  # where an edit puts back what was installed and has gone
        self.notes: list[Note] = []
        self._visit("files", self.wanted.files, self._file)
        self._visit("blocks", self.wanted.rule_files, self._block)
        self._visit("settings", self.wanted.settings, self._settings)
        path = real_path(project, INSTALL_RECORD)
        self._change(path, self._read(path), self.new.text() if choice else None)

    def _visit(self, table: str, wanted: Iterable[str], decide: _Decide) -> None:
        """Decide the text of each file that is wanted, or that one table of the record lists."""
        rows = getattr(self.old, table)
        for path in sorted({*wanted, *rows}):
            try:
                text = self._read(path)
            except SddError as error:
                if error.code not in _UNTOUCHABLE:
                    raise
                self.notes.append(Note("skipped", path, error.message))
                if path in rows:
                    getattr(self.new, table)[path] = rows[path]
            else:
                self._change(path, text, decide(path, text))

    def _read(self, path: str) -> str | None:
        real = self.project.path(path)
        if target := link_target(self.project, path):  # one that `real_path` could not follow
            raise SddError("unreadable", f"{path} stands for a link to {target}", "Make it a file.")
        if os.path.lexists(real):
            return self.project.read(path)
        if not (folder := next(parent for parent in real.parents if os.path.lexists(parent))).is_dir():
            shown = folder.relative_to(self.project.root).as_posix()
            raise SddError("unreadable", f"{shown} is not a folder", "Move it out of the way.")
        return None

    def _change(self, path: str, before: str | None, after: str | None) -> None:
        self.texts[path] = after
        if after == before:
            return
        if after is None:
            self.by_effect["removed"].append(path)
            self.edits.append(Delete(path))
        else:
            self.by_effect["added" if before is None else "changed"].append(path)
            self.edits.append(rewrite(self.project, path, lambda _: after))

    def _file(self, path: str, text: str | None) -> str | None:
        wanted, sha = self.wanted.files.get(path), self.old.files.get(path, "")
        if text is None and sha:
            self.missing.add(path)
        is_ours = text is None or (sha and (digest(text) == sha or text == wanted))
        if wanted is not None and (is_ours or sha):
            self.new.files[path] = digest(wanted) if is_ours else sha
        if is_ours or text == wanted:
            return wanted
        edited = "left" if wanted is None else "edited"
        self.notes.append(Note(edited if sha else "own", path))
        return text

    def _block(self, path: str, text: str | None) -> str | None:
        row, start = self.old.blocks.get(path), self.wanted.rule_files.get(path)
        body = block_of(text or "", BLOCK, path)
        sha = _block_hash(self.wanted.rules)
        if body is not None and _block_hash(body) not in (sha, row and row["sha256"]):
            self.notes.append(Note("left_block" if start is None else "edited_block", path))
            if row and start is not None:
                self.new.blocks[path] = row
            return text
        if body is None and row:
            self.missing.add(path)
        began = row["began_as"] if row else None  # the text of a file that sdd made, before its block
        if text is None:
            began = start
        if start is None:
            rest = text if text is None else without_block(text, BLOCK)
            return None if rest == began else rest
        self.new.blocks[path] = {"sha256": sha, "began_as": began}
        return with_block(start if text is None else text, BLOCK, self.wanted.rules, path)

    def _settings(self, path: str, text: str | None) -> str | None:
        row, wanted = self.old.settings.get(path), self.wanted.settings.get(path, [])
        ours = recorded(path, row)
        if wanted == ours:  # nothing is new, so an edit can only put an entry back
            self.missing.add(path)
        try:
            text, row, clashes = merge(path, text, row, wanted)
            self.notes += [Note("own_setting", path, entry.shown()) for entry in clashes]
        except UNSAFE as error:
            self.notes.append(Note("unsafe", path, str(error)))
            for what, these, but in (("add_by_hand", wanted, ours), ("remove_by_hand", ours, wanted)):
                if shown := " ".join(entry.shown() for entry in these if entry not in but):
                    self.notes.append(Note(what, path, shown))
        if row:
            self.new.settings[path] = row
        return text


def _block_hash(body: str) -> str:
    """Formatters add and drop blank lines around a block's text; that is no edit."""
    return digest("\n".join(line.rstrip() for line in body.split("\n") if line.strip()))
