"""What a human confirms: a raw note as an episode, a rule as a skill, or an outdated statement as true."""

import posixpath
from datetime import date
from typing import Any

from sdd.changes.maps import edit_yaml
from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import FAILED, SddError
from sdd.core.knowledge.words import Words
from sdd.core.templates import render
from sdd.core.text import fold, slugify
from sdd.index.code.outdated import LEDGER_KIND, outdated, vanished_references
from sdd.index.index import Index
from sdd.read.artifacts.notes import read_note
from sdd.read.hyperlinks import href, key, links, repoint
from sdd.read.model.source import Source
from sdd.read.project.memory_tree import FOLDERS
from sdd.workflow.install.rules import skill_folders
from sdd.workflow.memory import indexes
from sdd.workflow.memory.archive import conclude
from sdd.workflow.memory.notes import folder_named
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.relink import repair
from sdd.workflow.memory.selection import require_note
from sdd.workflow.memory.tree import Tree, is_index, is_markdown, join, quoted

RULE_TARGETS = ("skill", "contract")
SAME_RULE = 0.6  # the share of two statements' stems that they must have in common
MOST_COMPARED = 30  # documents, those that share most words with the rule
_AGREED = Words("memory.agreed")


def promote_path(index: Index, path: str, to: str = "") -> Proposal | None:
    tree = Tree(index, path)
    source = index.sources.get(require_note(tree, path))
    if not source or not tree.parts(path) or not is_markdown(path):
        message = f"{path} is not a document of the memory tree"
        raise SddError("not_memory", message, "Add it with `sdd memory add`.")
    if source.kind == "raw":
        return _to_episode(tree, path, to or "reports")
    return _to_rule(tree, source, to or "skill")


def _to_episode(tree: Tree, path: str, folder: str) -> Proposal | None:
    if folder in RULE_TARGETS or FOLDERS[folder := folder_named(tree, folder)] != "episodic":
        message = f"{path} is a raw note, so it can become an episode but not a rule"
        hint = "Give --to an episodic folder, such as sessions; or use `sdd remember`."
        raise SddError("raw_has_no_authority", message, hint)
    to = join(tree.root, folder, posixpath.basename(path))
    note = read_note(repoint(tree.text(path), path, lambda link: link.target, at=to))
    front = "\n".join([*note.head.strip().split("\n")[1:-1], ""])

    def mark(data: dict[str, Any]) -> None:
        data.setdefault("date", date.today().isoformat())
        data.update(status="confirmed", promoted_from=path)

    tree.move(path, to)
    tree.write(to, f"---\n{edit_yaml(front, path, mark)}---\n{note.body}")
    return conclude(tree, "promote", [], repair(tree, {path: to}), path=path, to=to)


def _to_rule(tree: Tree, source: Source, to: str) -> Proposal | None:
    path, entry = source.path, tree.entry(source.path)
    if to not in RULE_TARGETS:
        raise SddError("unknown_target", f"{path} cannot become {to!r}", "Give --to skill or --to contract.")
    if source.state != "approved" and not _AGREED.opens(fold(entry.status)):
        hint = "A human first sets `status: approved` in it."
        raise SddError("not_approved", f"{path} is not approved, so it cannot become a {to}", hint, FAILED)
    name = slugify(entry.title) or slugify(entry.id)
    if to == "contract":
        places = [join(tree.root, f"contract-{name}.md")]
    else:
        places = [f"{folder}/{name}/SKILL.md" for folder in skill_folders(tree.project)]
    if all(tree.head(place).front.get("metadata") == {"source": path} for place in places):
        return None
    if taken := next(filter(tree.exists, places), None):
        raise SddError("exists", f"{taken} already exists", f"Edit it, or give {path} another title.")
    witnesses, needed = _witnesses(tree, source), tree.project.config["promotion"]["min_features"]
    if 1 + len(witnesses) < needed:
        message = f"{path} does not recur: {len(witnesses)} other documents link to it or repeat it"
        hint = f"Promote it once {needed - 1} or more do. Raw notes do not count."
        raise SddError("not_recurring", message, hint, FAILED)
    body = scrub(tree.note(path).body.strip())[0]
    front = {"name": name, "title": entry.title, "source": path, "about": f"{entry.title}. {entry.summary}"}
    for place in places:
        text = tree.render(
            to,
            front=quoted(front),
            body=repoint(body, path, lambda link: link.target, at=place),
            today=date.today().isoformat(),
            seen={other: href(other, place) for other in (path, *witnesses[:5])},
        )
        tree.write(place, text)
    if to == "contract":
        indexes.refresh(tree, places)
    summary = tree.render("promoted", path=path, to=to, witnesses=witnesses)
    return propose(tree.project, "promote", summary, tree.edits)


def _witnesses(tree: Tree, source: Source) -> list[str]:
    """The other documents that link to the rule, or state it again."""
    index, found = tree.index, set()
    stated = [each.stems for each in index.statements([source.path]) if len(each.stems) > 2]
    scores = index.corpus().scores(index.corpus().rarities(set().union(*stated)))
    for other in index.statements(sorted(scores, key=scores.__getitem__)[-MOST_COMPARED:]):
        if any(len(stems & other.stems) >= SAME_RULE * len(stems | other.stems) for stems in stated):
            found.add(other.path)
    name = posixpath.basename(href(source.path, source.path))
    witnesses = []
    for path, other_source in sorted(index.sources.items()):
        # What has no authority does not count, nor what sdd itself derived from the rule.
        if other_source.traits.authority and other_source.kind != "promoted" and not is_index(path):
            text = tree.text(path)
            linked = [link.target for link in links(text, path)] if name in text else []
            if path != source.path and (path in found or key(source.path) in linked):
                witnesses.append(path)
    return witnesses


def confirm(index: Index, id: str) -> Proposal | None:
    """None if the statement is not marked as outdated. Editing it gives it a new ID, which ends the word."""
    learning = index.statement(id.strip())
    if learning is None:
        hint = "`sdd memory status` lists the outdated ones."
        raise SddError("unknown_learning", f"No statement has the ID {id!r}", hint)
    if not (gone := outdated(index, [learning])):
        return None
    summary = render(index.project, "memory/confirm.md.j2", learning=learning, gone=gone[learning.id])
    data = {
        "learning": learning.id,
        "path": learning.path,
        "text": learning.summary,
        "references": sorted(vanished_references(index, learning)),
    }
    return propose(index.project, LEDGER_KIND, summary, [], data)
