"""The kits whose files sdd reads. Each is a file in `knowledge/kits/`, with the keys of `Kit`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from sdd.core.knowledge import tables


@dataclass(eq=False, repr=False)
class Kit:
    """A tool's way to lay out and name its documents."""

    name: str  # of its file, and the `layout` in JSON output
    title: str = ""  # as its makers write it

    # Where its files are.
    home: str = ""  # a folder that it alone makes; all of it is read, even if hidden or ignored by git
    old_homes: Collection[str] = ()  # what that folder is called by other releases
    installed: Collection[str] = ()  # folders of the kit's own prompts and forms, which are never entered
    marker: str = ""  # a narrower sign of a project that uses it, if users' home folders have `home` too
    entered: Collection[str] = ()  # other folders' names that are entered even if ignored by git
    features: str = ""  # a regular expression for the end of a feature folder's path
    sign: str = ""  # a regular expression; if set, one of that folder's files must match it
    nests: bool = False  # a folder with folders, and none of a feature's files, only groups features
    shown: str = ""  # where its features are, for messages
    archive: str = "archive"  # the folder that finished features are moved into
    placeholders: Collection[str] = ()  # regular expressions for what those leave in square brackets
    prompts: Collection[str] = ()  # regular expressions for the lines in italics that they leave
    deltas: str = ""  # a feature's folder of changes to the living specs, merged when it is archived
    current: tuple[str, str] | None = None  # the JSON file, and its key, that name the feature in hand
    roadmap: str = ""  # the file that lists its features, with their goals, before they have folders
    planned_in: str = ""  # where such a feature's folder then goes
    # By kind of source: a regular expression for a path below the feature's folder. Others go by their words.
    feature_files: dict[str, str] = field(default_factory=dict)
    # By kind of source: regular expressions for the end of a path outside the features.
    project_files: dict[str, list[str]] = field(default_factory=dict)
    # The same, for paths that any project may have. They count only where the kit is seen to be in use.
    common_files: dict[str, list[str]] = field(default_factory=dict)
    front_keys: Collection[str] = ()  # one of these in such a file's frontmatter shows that it is
    # The same, for features that have no folder. Files with one `name` group are one feature.
    file_features: dict[str, list[str]] = field(default_factory=dict)
    # By kind of source: tags whose content is a copy of other documents or a script, and gives no statement.
    unquoted_tags: dict[str, list[str]] = field(default_factory=dict)
    # By kind of source: headings that have a meaning of their own there, with its key in [headings].
    headings: dict[str, dict[str, str]] = field(default_factory=dict)
    # The tags of its plans, by what they hold.
    tags: dict[str, list[str]] = field(default_factory=dict)

    # How it names a feature.
    unit: str = "feature"  # what it calls one: a key of the language files' [units]
    folder_prefix: str = ""  # opens every folder's name, and is no part of the feature's
    folder_name: str = ""  # a regular expression with `rest`, and `date` or `number`, for an unusual name
    stamped: str = ""  # a folder whose features open with a date as YYMMDD, not with a number
    named_by_folder: bool = False  # its documents' titles do not name the feature

    # How it works.
    # Each stage's file; {n} is the feature's number. One without a folder has those with {name}, beside it.
    writes: dict[str, str] = field(default_factory=dict)
    required: Collection[str] = ("tasks",)  # the stages that it cannot do without
    discusses: bool = False  # it locks decisions in a CONTEXT.md
    designs_in: str = "techspec"  # the stage that follows that discussion
    plan_optional: bool = False  # a feature may be reviewed with no plan
    plan_files: str = ""  # a regular expression for the name of a plan that is one task as a whole
    plan_and_summary: tuple[str, str] | None = None  # the words that tell the names of those two files apart
    suffixes: dict[str, str] = field(default_factory=dict)  # by kind: the ending that settles a file's kind
    may_not_tick: bool = False  # its plans are often carried out with no task marked as done
    lists_tasks_apart: bool = False  # beside a plan's Tasks section, boxes are a reviewer's checklist
    numbers_requirements: bool = False  # "Requirement 2", cited by tasks as `Requirements: 2.1`

    @property
    def homes(self) -> list[str]:
        return [self.home, *self.old_homes] if self.home else []


KITS = {name: Kit(name, **keys) for name, keys in tables("kits").items()}
OWN = KITS["sdd"]
CUSTOM = Kit("custom")  # a folder that the config names as a feature
NONE = Kit("")


def kit_named(name: str) -> Kit:
    return KITS.get(name) or (CUSTOM if name else NONE)


def kit_of(folder: str, files: Collection[str]) -> Kit | None:
    """The kit that this folder is a feature of."""
    for kit in KITS.values():
        is_placed = kit.features and re.search(f"/(?:{kit.features})$", f"/{folder}")
        if is_placed and (not kit.sign or any(re.fullmatch(kit.sign, name, re.I) for name in files)):
            return kit
    return None


def kit_at(path: str) -> Kit:
    """The kit whose home or feature a file lies in, as far as its path tells."""
    folder, _, name = path.rpartition("/")
    by_home = (kit for kit in KITS.values() if not set(kit.homes).isdisjoint(folder.split("/")))
    return kit_of(folder, [name]) or next(by_home, NONE)


def homes() -> list[str]:
    return [home for kit in KITS.values() for home in kit.homes]


@cache
def archives() -> set[str]:
    return {kit.archive for kit in KITS.values()}


@cache
def tags(holding: str) -> frozenset[str]:
    """Of any kit, as they stand in a block's scope."""
    return frozenset(f"<{name}>" for name in tag_names(holding))


@cache
def tag_names(holding: str) -> frozenset[str]:
    return frozenset(name for kit in KITS.values() for name in kit.tags.get(holding, ()))


def suffixes(kind: str) -> tuple[str, ...]:
    return tuple(kit.suffixes[kind] for kit in KITS.values() if kind in kit.suffixes)


@cache
def headings(kind: str) -> dict[str, str]:
    return {name: key for kit in KITS.values() for name, key in kit.headings.get(kind, {}).items()}


@cache
def unquoted_tags(kind: str) -> tuple[str, ...]:
    """Of any kit, since its documents may lie in a folder that only the config names."""
    return tuple(tag for kit in KITS.values() for tag in kit.unquoted_tags.get(kind, ()))
