"""Promoting a raw note to an episode, and a recurring approved rule to a skill or contract."""

import posixpath
from datetime import date
from typing import Any

from sdd.changes.maps import edit_yaml
from sdd.changes.proposals import Proposal, propose
from sdd.core.errors import FAILED, SddError
from sdd.core.knowledge.words import Words
from sdd.core.text import fold, slugify
from sdd.index.index import Index
from sdd.read.hyperlinks import href, key, links, repoint
from sdd.read.memory_tree import FOLDERS
from sdd.read.model.source import Source
from sdd.read.notes import read_note
from sdd.workflow.install.rules import skill_folders
from sdd.workflow.memory import indexes
from sdd.workflow.memory.archive import conclude
from sdd.workflow.memory.notes import folder_named
from sdd.workflow.memory.personal import scrub
from sdd.workflow.memory.records import entry_for
from sdd.workflow.memory.relink import always, repair
from sdd.workflow.memory.selection import require_note
from sdd.workflow.memory.tree import Tree, is_index, is_markdown, join, quoted

RULE_TARGETS = ("skill", "contract")
SAME_RULE = 0.6  # the share of two statements' stems that they must have in common
MOST_COMPARED = 30  # documents, those that share most words with the rule
_AGREED = Words("memory.agreed")


def promote_path(index: Index, path: str, to: str | None = None) -> Proposal | None:
    tree = Tree(index, path)
    source = index.sources.get(require_note(tree, path))
    if not source or not tree.parts(path) or not is_markdown(path):
        message = f"{path} is not a document of the memory tree"
        raise SddError("not_memory", message, "Add it with `sdd memory add`.")
    if source.kind != "raw":
        return _to_rule(tree, source, (to or "skill").lower())
    if to in RULE_TARGETS or FOLDERS[folder := folder_named(tree, to or "reports")] != "episodic":
        episodic = ", ".join(name for name, layer in FOLDERS.items() if layer == "episodic")
        message = f"{path} is a raw note, so it can become an episode but not a rule"
        raise SddError(
            "raw_has_no_authority", message, f"Give --to one of: {episodic}; or use `sdd remember`."
        )
    return _to_episode(tree, path, join(tree.root, folder, posixpath.basename(path)))


def _to_episode(tree: Tree, path: str, to: str) -> Proposal | None:
    if tree.exists(to):
        raise SddError("exists", f"{to} already exists", "Rename the note, or give --to another folder.")
    document = read_note(repoint(tree.text(path), path, lambda link: link.target, at=to))
    front = document.head.strip().split("\n")[1:-1]

    def confirm(data: dict[str, Any]) -> None:
        data.setdefault("date", date.today().isoformat())
        data.update(status="confirmed", promoted_from=path)

    confirmed = edit_yaml("".join(f"{line}\n" for line in front), path, confirm)
    tree.move(path, to)
    tree.write(to, f"---\n{confirmed}---\n{document.body}")
    return conclude(tree, "promote", [], repair(tree, {path: always(to)}), path=path, to=to)


def _to_rule(tree: Tree, source: Source, to: str) -> Proposal | None:
    path, entry = source.path, entry_for(tree, source.path)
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
    for path in filter(is_markdown, index.sources):
        text = tree.text(path)
        if name in text and key(source.path) in [link.target for link in links(text, path)]:
            found.add(path)
    others = (index.sources[path] for path in sorted(found - {source.path}))
    return [other.path for other in others if _is_witness(other)]


def _is_witness(source: Source) -> bool:
    """What has no authority does not count, nor what sdd itself derived from the rule."""
    return bool(source.traits.authority) and source.kind != "promoted" and not is_index(source.path)
