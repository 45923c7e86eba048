"""Giving a record the next free number, as when two branches took the same one."""

import posixpath
import re
from collections.abc import Collection

from sdd.changes.proposals import Proposal
from sdd.checks.code.effects import propose_with_effect
from sdd.core.errors import SddError
from sdd.core.git import fork_point, git, git_line
from sdd.core.templates import words_for
from sdd.index.code.files import Files
from sdd.index.code.versions import Diff
from sdd.index.index import Index
from sdd.read.model.record_names import ADR, own_name
from sdd.read.model.source import Source
from sdd.workflow.adrs.decide import refuse_shared
from sdd.workflow.adrs.new import next_number
from sdd.workflow.memory.relink import renew, repair
from sdd.workflow.memory.tree import Tree

_TRUNKS = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


def propose_renumbering(index: Index, adr: Source, base: str | None) -> Proposal | None:
    """Move the record, and repair every link to it and the citations that its own branch added."""
    refuse_shared(adr)
    if adr.is_entry or not adr.number:
        raise SddError("adr_unnamed", f"{adr.key} is no numbered file", "Give the path of a numbered ADR.")
    change = _Renumbering(adr, str(next_number(index, adr.series)).zfill(len(adr.number)))
    tree = Tree(index)
    has_own_folder = posixpath.dirname(adr.path) != adr.series
    moved = tree.files(posixpath.dirname(adr.path)) if has_own_folder else [adr.path]
    for path in moved:
        tree.move(path, change.path_of(path))
    repairs = repair(tree, {path: change.path_of(path) for path in moved})
    renewed = {row["path"]: row for row in repairs.renewed}
    own_lines = _lines_of_its_branch(index, adr, base)
    for path in sorted({*own_lines, *repairs.files} - {*moved}):
        text = tree.text(path)
        if (cited := change.cited_anew(text, own_lines.get(path, ()))) != text:
            tree.write(path, cited)
            for row in renew(tree, path, text):
                renewed[path] = row | {"was": renewed.get(path, row)["was"]}
    new_path = change.path_of(adr.path)
    tree.write(new_path, change.retitled(tree.text(new_path)))
    said = words_for(index.project, "workflow")["renumber"].format(old=adr.path, new=new_path)
    return propose_with_effect(index, "renumber", said, tree.edits, {"renewed": list(renewed.values())})


class _Renumbering:
    def __init__(self, adr: Source, number: str) -> None:
        self.adr, self.number = adr, number
        self.old_name = own_name(adr.path)
        self.new_name = self.old_name.replace(adr.number, number, 1)
        self._old_number = rf"(?P<digits>0*{int(adr.number)})(?!\w|\.\d|-[a-z\d])"
        citation = rf"(?<![\w:/-]){re.escape(adr.prefix or ADR)}[-_ #]{{0,2}}{self._old_number}"
        self._citation = re.compile(citation, re.I)

    def path_of(self, path: str) -> str:
        series = self.adr.series
        return series + path.removeprefix(series).replace(self.old_name, self.new_name)

    def cited_anew(self, text: str, own_lines: Collection[str]) -> str:
        """Changes these lines, and those that link to the record. A link to another keeps its label."""
        lines = text.split("\n")
        for at, line in enumerate(lines):
            pieces = re.split(r"(\[[^\[\]]{0,300}\]\([^()\s]{0,300}\))", line)
            # The repair of links has changed the line since git saw it.
            is_own = line.replace(self.new_name, self.old_name).strip() in own_lines
            for position, piece in enumerate(pieces):
                if position % 2 and self.new_name in piece:
                    pieces[position] = re.sub(
                        rf"(?<!\w){self._old_number}(?=.{{0,300}}\]\()", self._renumbered, piece, count=1
                    )
                elif position % 2 == 0 and is_own:
                    pieces[position] = self._citation.sub(self._renumbered, self._renamed(piece))
            lines[at] = "".join(pieces)
        return "\n".join(lines)

    def retitled(self, text: str) -> str:
        """The record's own text, whose title may open with the bare number."""
        title = rf"(?m)^(?:[#=] |title: |id: |\A)\W{{0,3}}{self._old_number}"
        text = re.sub(title, self._renumbered, text)
        return self.cited_anew(
            text, set(map(str.strip, text.replace(self.new_name, self.old_name).split("\n")))
        )

    def _renamed(self, text: str) -> str:
        """A name that is only a number could stand for anything."""
        return text if self.old_name.isdecimal() else text.replace(self.old_name, self.new_name)

    def _renumbered(self, match: re.Match[str]) -> str:
        digits = match["digits"]
        return match[0].removesuffix(digits) + self.number.lstrip("0").zfill(len(digits))


def _lines_of_its_branch(index: Index, adr: Source, base: str | None) -> dict[str, set[str]]:
    """By file, the lines that came with the record: on this branch, or in the merge that brought it."""
    root = index.project.root
    trunks = [name for name in _TRUNKS if git_line(root, "rev-parse", "--verify", "--quiet", name)]
    start = fork_point(root, base) if base else git_line(root, "merge-base", "HEAD", *trunks or ["HEAD"])
    if not start:
        return {}
    merge = git_line(
        root, "log", "-1", "--first-parent", "--diff-filter=A", "--format=%H", "-s", start, "--", adr.path
    )
    if git(root, "cat-file", "-e", f"{start}:./{adr.path}") is None:
        before, after, paths = start, "", list(Diff(root, start).working)
    else:
        listed = git(root, "diff", "-z", "--name-only", "--relative", f"{merge}^", merge) or ""
        before, after, paths = f"{merge}^", merge, listed.split("\0")

    def lines(commit: str, path: str) -> set[str]:
        text = git(root, "cat-file", "blob", f"{commit}:./{path}") if commit else files.text(path)
        return set(map(str.strip, (text or "").split("\n")))

    files = Files(index)
    plain = [path for path in set(paths) & set(files.all) if not (root / path).is_symlink()]
    citing = [path for path in plain if adr.number.lstrip("0") in (files.text(path) or "")]
    return {path: lines(after, path) - lines(before, path) for path in citing}
