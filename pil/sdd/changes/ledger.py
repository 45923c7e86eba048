"""Writing the ledger of human decisions. `sdd.core.ledger` reads it."""

import json
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from sdd.changes.edits import ABSENT, Write
from sdd.core.ledger import folder
from sdd.core.project import Project
from sdd.core.redact import redact_all


class Decision(NamedTuple):
    by: str
    via: str  # terminal or chat
    ref: str | None = ""  # where it was agreed, such as a pull request


def entry_edit(
    project: Project, kind: str, outcome: str, decision: Decision, data: Mapping[str, object], **more: object
) -> Write:
    """A new file, under a name that no other branch or process takes."""
    at = datetime.now(UTC)
    name = f"{at:%Y%m%d}-{kind}-{os.urandom(4).hex()}"
    entry = {
        "version": 1,
        "id": name,
        "kind": kind,
        "outcome": outcome,
        "by": decision.by,
        "at": f"{at:%Y-%m-%dT%H:%M:%S.%fZ}",  # fine enough to order two decisions of one script
        "via": decision.via,
        "ref": decision.ref or "",
        **more,
        "data": dict(data),
    }
    text = json.dumps(redact_all(entry), ensure_ascii=False, indent=2)
    return Write(f"{folder(project)}/{name}.json", text + "\n", ABSENT)
