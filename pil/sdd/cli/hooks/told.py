"""What an agent has already been told, so that it hears each thing once."""

import json
import time
from collections.abc import Iterable
from contextlib import suppress

from sdd.core.project import Project
from sdd.core.text import digest

KEEP_SECONDS = 7 * 24 * 3600


class Told:
    """The paths, places and marks that one listener has heard. Where nothing is kept, it hears again."""

    def __init__(self, project: Project, listener: str) -> None:
        self._state = project.state
        self._name = f"session-{digest(listener)[:16]}"
        self.names: list[str] = []
        with suppress(OSError):
            records = self._state.records(self._state.own(self._name))
            self.names = [str(record.get("name")) for record in records]

    def unheard(self, names: Iterable[str]) -> list[str]:
        heard = set(self.names)
        return [name for name in names if name not in heard]

    def add(self, names: list[str]) -> None:
        self.names += names
        lines = "".join(json.dumps({"name": name}) + "\n" for name in names)
        with suppress(OSError):
            self._state.append(self._state.own(self._name), lines)

    def forget(self) -> None:
        """The listener has lost its context. Records of old sessions go too."""
        self.names = []
        with suppress(OSError):
            self._state.delete(self._state.own(self._name))
            for name in self._state.own_names("session-*"):
                if (info := self._state.info(name)) and info.st_mtime < time.time() - KEEP_SECONDS:
                    self._state.delete(name)
