"""Try installing, the hooks and the manifests with the real clients and kits, against a scripted model.

    python scripts/try_clients [WORD]...

It runs the trials whose names hold a WORD, or all. The programs must be on PATH; docs/integrations.md
has their versions. The PowerShell trial also needs `pwsh`. A failed trial keeps its folder, with a log.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from model import Model
from scratch import Scratch
from trials import TRIALS
from working import EACH_CLIENT


def main(words: list[str]) -> int:
    model, failed = Model(), False
    for name, trial in (EACH_CLIENT | {trial.__name__: trial for trial in TRIALS}).items():
        if words and not any(word in name for word in words):
            continue
        folder = Path(tempfile.mkdtemp(prefix="sdd-trial-")).resolve()
        results = []
        try:
            for claim, holds in trial(Scratch(folder, model)):
                print(f"{'ok    ' if holds else 'FAILED'} {name}: {claim}", flush=True)
                results.append(holds)
        except (OSError, RuntimeError, subprocess.TimeoutExpired) as error:
            print(f"FAILED {name}: {error}")
            results.append(False)
        if all(results):
            shutil.rmtree(folder, ignore_errors=True)
        else:
            print(f"       see {folder}", flush=True)
            failed = True
    return int(failed)


sys.exit(main(sys.argv[1:]))
