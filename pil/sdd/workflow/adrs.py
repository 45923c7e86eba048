"""Starting an ADR, and proposing that it be accepted."""

import re
import time
from itertools import islice

from sdd.changes.edits import ABSENT, Write, rewrite
from sdd.changes.proposals import Proposal, commit, propose
from sdd.checks.adrs import unfilled
from sdd.checks.inputs import unmerged
from sdd.checks.outline import as_text
from sdd.core.errors import FAILED, SddError
from sdd.core.project import Project
from sdd.core.templates import render, words_for
from sdd.index.index import Index
from sdd.index.lookup import find_adr
from sdd.knowledge.words import Words
from sdd.model.feature import Feature
from sdd.model.formats import is_markdown
from sdd.read.document import Document, parse
from sdd.read.states import state_of
from sdd.read.status import STATUS_NAMES, declared
from sdd.read.writing import in_format_of
from sdd.workflow.adr_series import next_record
from sdd.workflow.start import slug_of

LEDGER_KIND = "accept"
# The word after a status label, whether the label leads a line, fills a cell or is a heading.
_STATUS = re.compile(
    rf"(?:^|[|·])[ \t>*_#=:+\d.-]{{0,10}}+{STATUS_NAMES.as_written}[*_ ]{{0,20}}+[:|\n]"
    r"[^\w#<|]{0,200}+_{0,2}+"
    rf"((?:{Words('artifacts.status_lead').as_written} ){{0,2}}[^\W\d_]++)",
    re.I | re.M,
)


def new_adr(project: Project, title: str, feature: Feature | None) -> str:
    """Write an ADR beside the project's others, numbered and named as they are. Returns its path."""
    slug = slug_of(title)
    with project.lock():
        path, number = next_record(Index(project), feature, slug)
        if project.path(path).exists():
            raise SddError("adr_exists", f"{path} exists already", "Give the new ADR another title.")
        date = time.strftime("%Y-%m-%d")
        text = render(project, "artifacts/adr.md.j2", title=as_text(title), number=number, date=date)
        commit(project, [Write(path, in_format_of(path, text), ABSENT)])
        return path


def propose_acceptance(index: Index, typed: str) -> Proposal | None:
    """None if the ADR is accepted already."""
    project, adr = index.project, find_adr(index.project, index.adrs, typed)
    if adr.state == "approved":
        return None
    if adr.is_retired:
        hint = 'To decide it anew, run `sdd adr new "TITLE"`.'
        raise SddError("adr_retired", f"{adr.path} is {adr.state}", hint)
    for finding in unmerged(index, [adr]):
        raise SddError("adr_unmerged", f"{adr.path}:{finding.line}: {finding.message}", finding.fix, FAILED)
    if empty := unfilled(project.read(adr.path), adr.path):
        names = ", ".join(f'"{heading.text}"' for heading in empty)
        message = f"{adr.path} has nothing under {names}"
        raise SddError("adr_unfilled", message, "Fill it in, then ask again.", FAILED)
    word = words_for(project, "artifacts")["adr"]["accepted"]
    edit = rewrite(project, adr.path, lambda text: _with_status(adr.path, text, word))
    decisions = [each.text for each in index.statements([adr.path], ["decision"])]
    summary = render(project, "workflow/accept.md.j2", path=adr.path, decisions=decisions)
    return propose(project, LEDGER_KIND, summary, [edit], {"path": adr.path})


def _with_status(path: str, text: str, word: str) -> str:
    """Only the status word changes, so a note beside it, such as what the ADR supersedes, stays."""
    document = parse(text, path=path)
    if declared(document).state:
        text = _status_replaced(document, path, word)
    elif is_markdown(path):
        text = _status_added(document, word)
    else:
        hint = "Give it a Status section that says Proposed, and ask again."
        raise SddError("adr_status", f"{path} has no status, and sdd adds one only to Markdown", hint)
    if declared(parse(text, path=path)).state != "approved":
        hint = f"Write it as a line `Status: Proposed` and ask again, or have a human set it to {word}."
        raise SddError("adr_status", f"{path} gives its status in a form that sdd cannot change", hint)
    return text


def _status_added(document: Document, word: str) -> str:
    """Under the title."""
    titles = (block.end for block in document.blocks if block.kind == "heading" and block.level == 1)
    at = next(titles, document.body_line - 1)
    lines = document.text.split("\n")
    added = ["", f"Status: {word}"]
    if any(lines[at : at + 1]):
        added.append("")
    return "\n".join([*lines[:at], *added, *lines[at:]])


def _status_replaced(document: Document, path: str, word: str) -> str:
    """The frontmatter decides; a body that repeats it is kept in step."""
    text = document.text
    prose = {n for b in document.blocks if b.kind != "code" for n in range(b.line, b.end + 1)}
    found = [(text.count("\n", 0, m.end()) + 1, m) for m in islice(_STATUS.finditer(text), 50)]
    header_end = document.body_line
    if not is_markdown(path):  # its header is the fields around its title
        header_end = next((block.line for block in document.blocks if block.scope), text.count("\n") + 2)
    front = [match for line, match in found if line < header_end][:1]
    body = [match for line, match in found if line in prose][:1]
    if front and body and state_of(body[0][1]) != "draft":
        body = []
    for match in body + front:  # the later first, so that the earlier keeps its place
        spelled = word.lower() if match[1].islower() else word
        text = text[: match.start(1)] + spelled + text[match.end(1) :]
    return text
