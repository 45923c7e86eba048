"""Finding the feature or the ADR that a user means."""

import json
import posixpath
import re
import shlex
from collections.abc import Callable
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.git import git_line
from sdd.core.knowledge.words import Words
from sdd.core.project import Project
from sdd.core.templates import words_for
from sdd.core.text import fold, natural_key, one_line, slugify
from sdd.index.index import Index
from sdd.read.model.adrs import Adrs
from sdd.read.model.feature import Feature
from sdd.read.model.kits import KITS
from sdd.read.model.source import Source

FEATURE_FOLDERS = ", ".join(["docs/<feature>/", *(kit.shown for kit in KITS.values() if kit.shown)])
OTHER_PLACES = "any series or log of decision records, a memory tree, AGENTS.md, CLAUDE.md"
_PHASE = Words("units.phase")
MOST_HINTS = 5
_ADD_SOME = (
    "Start a feature with `sdd new NAME`, or name your own folders under sources.features and "
    "sources.include in sdd.config.yaml."
)
NOTHING_FOUND = f"sdd looked in {FEATURE_FOLDERS}, {OTHER_PLACES}. {_ADD_SOME}"


def find_feature(project: Project, features: list[Feature], name: str | None) -> Feature:
    """By title, slug, number or folder; with no name, by the current folder, the branch or a kit's file."""
    if name is None:
        return _current(project, features)
    found = _named(project, features, name)
    active = [feature for feature in found if not feature.archived]
    if len(found) == 1 or len(active) == 1:
        return (active or found)[0]
    shown = one_line(name)
    if found:
        paths = ", ".join(feature.path for feature in found[:8])
        raise SddError(
            "ambiguous_feature", f"Several features are called {shown!r}", f"Give the folder: {paths}."
        )
    raise SddError("unknown_feature", f"No feature is called {shown!r}", _suggest(features, name))


def unread_hints(index: Index) -> list[str]:
    """A sentence for each folder that looks like decisions or designs and was not read as such."""
    t = words_for(index.project, "intelligence")
    hints = []
    for unread in index.unread[:MOST_HINTS]:
        line = "sources: " + json.dumps(
            {"include": {"adr": [f"{unread.folder}/*{unread.suffix}"]}}, ensure_ascii=False
        )
        sentence = t["unread"] if unread.is_readable else t["unread_format"]
        hints.append(one_line(sentence.format(line=line, **unread._asdict())))
    return hints


def find_adr(project: Project, adrs: Adrs, typed: str, near: Feature | None = None) -> Source:
    """By number, path or file name. Of several with one number, that of the feature `near` is meant."""
    path = project.relative(typed)
    if not (found := [adr for adr in adrs.all if path in (adr.path, adr.key)]):
        ref = typed.strip().replace("\\", "/")
        found = adrs.resolve(ref, f"{near.path}/") if near else adrs.named(ref)
    if len(found) == 1:
        return found[0]
    if found:
        hint = f"Give the path: {', '.join(adr.key for adr in found[:8])}."
        raise SddError("ambiguous_adr", f"Several ADRs are called {typed!r}", hint)
    if project.path(path).is_file():
        hint = "Keep it in an ADR folder, or name its folder under sources.include.adr in sdd.config.yaml."
        raise SddError("unknown_adr", f"{path} is not one of the project's ADRs", hint)
    raise SddError("unknown_adr", f"There is no ADR {typed!r}", "Give its number or its path.")


def name_argument(features: list[Feature], feature: Feature) -> str:
    """What to type after --name, quoted for a shell: its slug, or its folder where that is not enough."""
    shared = any(other.slug == feature.slug and other.path != feature.path for other in features)
    return shlex.quote(feature.path if shared else feature.slug)


def _named(project: Project, features: list[Feature], name: str) -> list[Feature]:
    typed = fold(name.strip().replace("\\", "/"))
    here = project.cwd.relative_to(project.root).as_posix()
    paths = {posixpath.normpath(posixpath.join(base, typed)) for base in ("", fold(here))}
    paths.add(typed.removeprefix(fold(f"{project.root.as_posix()}/")).rstrip("/"))
    slug = slugify(name)
    number = natural_key(re.sub(f"^{_PHASE.pattern}", "", typed).strip())
    tests: tuple[Callable[[Feature], bool], ...] = (
        lambda f: fold(f.path) in paths,
        lambda f: typed in (fold(f.slug), fold(posixpath.basename(f.path))),
        lambda f: bool(f.number) and natural_key(f.number) == number,
        lambda f: typed == fold(f.name),
        lambda f: bool(slug) and slug in map(slugify, (f.slug, f.name, f.slug.removeprefix(f.number))),
    )
    return next((found for test in tests if (found := list(filter(test, features)))), [])


def _current(project: Project, features: list[Feature]) -> Feature:
    for feature in features:
        if project.cwd.is_relative_to(project.root / feature.path):
            return feature
    branch = git_line(project.root, "branch", "--show-current").rpartition("/")[2]
    first, _, rest = branch.partition("-")
    number = first if first.isdecimal() else ""  # several branches may work on one numbered feature
    for name in (branch, re.sub(f"^{_PHASE.pattern}-", "", branch), rest, number):
        if name and len(found := _named(project, features, name)) == 1:
            return found[0]
    for kit in KITS.values():
        name = _pointed_at(project, *kit.current) if kit.current else ""
        if name and len(found := _named(project, features, name)) == 1:
            return found[0]
    if len(features) == 1:
        return features[0]
    raise SddError(
        "no_feature", "Neither the branch nor the current folder names a feature", _suggest(features, "")
    )


def _pointed_at(project: Project, path: str, key: str) -> str:
    """The feature that a kit's own file says is in hand; empty if it says none."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(project.text(path))[key])
    return ""


def _suggest(features: list[Feature], name: str) -> str:
    from difflib import get_close_matches

    if not features:
        return f"No feature was found in {FEATURE_FOLDERS}. {_ADD_SOME}"
    slugs = [feature.slug for feature in features]
    slug = slugify(name)
    close = [known for known in slugs if slug and slug in slugify(known)] + get_close_matches(
        slug, slugs, 3, 0.5
    )
    if close:
        return f"Did you mean {', '.join(list(dict.fromkeys(close))[:5])}? To start one, run `sdd new NAME`."
    return f"Give --name one of the latest ({', '.join(slugs[-5:])}); `sdd intelligence status` lists all."
