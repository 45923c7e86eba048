"""Check that the real Gemini CLI, Codex and OpenCode each list every installed skill once.

    python scripts/check_discovery.py FOLDER

FOLDER holds the three programs, such as node_modules/.bin; docs/clients.md has the versions.
It installs sdd for all clients in a scratch project and uses a scratch home. Each client only
lists what it finds on disk: there is no login and no call to a model.
"""

import json
import os
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sdd.install.contents import skill_names

GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "tools": {"useRipgrep": False},
}
# Codex wants a provider even to print its prompt. It gets a port of ours, which must stay unused.
CODEX_CONFIG = """\
check_for_update_on_startup = false
model_provider = "local"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false }
model_providers.local = { name = "local", base_url = "http://127.0.0.1:PORT/v1", wire_api = "responses" }
"""
OFFLINE = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "npm_config_offline": "true"} | {
    f"OPENCODE_DISABLE_{what}": "1"
    for what in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
}
# Each client's listing command, and where a skill's name stands in its output.
LISTINGS = {
    "gemini": (["skills", "list"], r"(?m)^([a-z0-9-]+) \[Enabled\]"),
    "codex": (["debug", "prompt-input", "hi"], r"- ([a-z0-9-]+): \(file: "),
    "opencode": (["debug", "skill", "--pure"], r'"name": "([a-z0-9-]+)"'),
}


def main(programs: Path, scratch: Path, provider: socket.socket) -> int:
    home, project = scratch / "home", scratch / "project"
    for folder in (home / ".gemini", home / ".codex", project):
        folder.mkdir(parents=True)
    (home / ".gemini/settings.json").write_text(json.dumps(GEMINI_SETTINGS))
    (home / ".codex/config.toml").write_text(CODEX_CONFIG.replace("PORT", str(provider.getsockname()[1])))
    # Nothing else is inherited, so that no client finds a key or a user's own skills.
    env = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    env |= {"HOME": str(home), "USERPROFILE": str(home), **OFFLINE}

    def run(*command: str, expect: int = 0) -> str:
        # A file, as some of the clients exit before they have flushed a pipe.
        with tempfile.TemporaryFile() as out:
            done = subprocess.run(
                command, cwd=project, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE
            )
            if done.returncode != expect:
                sys.exit(f"{' '.join(command)} exited {done.returncode}:\n{done.stderr.decode()}")
            out.seek(0)
            return out.read().decode()

    sdd = (sys.executable, "-m", "sdd")
    run("git", "init", "-q")
    proposal = json.loads(run(*sdd, "install", "--client", "all", "--json", expect=3))["proposal"]
    run(*sdd, "approve", proposal["id"], "--yes", "--by", "check_discovery")

    skills, failed = skill_names(companion=False), False
    for client, (arguments, pattern) in LISTINGS.items():
        program = shutil.which(client, path=programs) or sys.exit(f"{programs} has no {client}.")
        listed = Counter(re.findall(pattern, run(program, *arguments)))
        wrong = [f"{skill} {listed[skill]} times" for skill in skills if listed[skill] != 1]
        result = f"lists {', '.join(wrong)}" if wrong else f"lists each of the {len(skills)} skills once"
        print(f"{client} {run(program, '--version').split()[-1]}: {result}")
        failed |= bool(wrong)
    if select.select([provider], [], [], 0)[0]:
        sys.exit("codex tried to call a model.")
    return int(failed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as server:
        sys.exit(main(Path(sys.argv[1]).resolve(), Path(folder), server))
