"""The kits' files that no folder gives away: features without one, and files with common names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress

from sdd.core.errors import SddError
from sdd.core.project import Project
from sdd.read import layouts
from sdd.read.kits import KITS, Kit
from sdd.read.model.source import Source
from sdd.read.model.stages import ORDER

SAMPLES = 7  # files whose frontmatter is looked into


def file_features(paths: list[str]) -> Iterator[Source]:
    """Such a feature's path is that of its earliest document."""
    features = defaultdict(list)
    for path in paths:
        if found := layouts.file_feature(path):
            source = Source(path, found.kind, layouts.stage_of(found.kind), found.kit)
            features[found.kit, found.above, found.name].append(source)
    for sources in features.values():
        first = min(sources, key=lambda source: (ORDER[source.stage], source.path))
        for source in sources:
            source.feature = first.path
            yield source


def common_files(project: Project, paths: list[str], with_features: Collection[Kit]) -> Iterator[Source]:
    for kit in KITS.values():
        if not kit.common_files:
            continue
        in_use = kit in with_features or _has_own_folder(project, kit)
        if in_use or kit.front_keys:
            sources = [Source(path, kind) for path in paths if (kind := layouts.common_file(path, kit))]
            samples = sources[:: len(sources) // SAMPLES + 1]
            if in_use or any(_has_front_key(project, source.path, kit) for source in samples):
                yield from sources


def _has_own_folder(project: Project, kit: Kit) -> bool:
    folders = filter(None, (kit.marker or kit.home, *kit.installed))
    return any((project.root / folder).is_dir() for folder in folders)


def _has_front_key(project: Project, path: str, kit: Kit) -> bool:
    with suppress(SddError):
        before, _, rest = project.read(path).partition("---\n")
        keys = re.findall(r"^(\w+):", rest.partition("\n---")[0], re.M)
        return not before and any(key in kit.front_keys for key in keys)
    return False
