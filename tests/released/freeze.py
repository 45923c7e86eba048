"""Freeze a project that this version's commands write: `PYTHONPATH=tests python tests/released/freeze.py`.

Run it once for each release. The project is kept as one JSON file, so that git, ruff and sdd itself leave
its line ends, its `.sdd/` folder and its documents alone. A released folder is never edited.
"""

import json
import re
import tempfile
from pathlib import Path

from conftest import Sandbox
from sdd import __version__
from workflow.flow import Flow

DELETED = "src/tax.py"  # git's history must show it going, for the confirmation to have a subject
DOCUMENTS = {
    "docs/adr/0001-vouchers.md": "Gift vouchers are stored in PostgreSQL.",
    "docs/adr/0002-cards.md": "Gift vouchers are stored in Redis.",
    "docs/adr/0003-region.md": "Customer data stays in the EU.",
    "docs/adr/0004-backups.md": "Nightly backups are copied to Virginia.",
}
OVERRIDE = (
    '{% extends "builtin/packs/prd.md.j2" %}\n{% block aim %}House rule for {{ title }}.\n{% endblock %}\n'
)


def write_project(project):
    def propose(*args):
        return project.json(*args, code=3)["proposal"]["id"]

    def approve(*args):
        project.run("approve", propose(*args), "--yes", code=0)

    project.git("init", "-q")
    project.git("config", "user.name", "Tester")
    project.git("config", "user.email", "tester@example.com")
    project.run("init", code=0)
    approve("install", "--client", "claude")
    project.write(".agents/sdd/templates/packs/prd.md.j2", OVERRIDE)
    Flow(project).finish("idea", "prd", "discuss", "techspec", "tasks")
    returns = Flow(project, "Returns")
    returns.write("idea")
    returns.on("artifact save", "idea")
    returns.on("reject", "idea", "--reason", "Too broad")

    for path, decision in DOCUMENTS.items():
        project.write(path, f"# {Path(path).stem}\n\nStatus: accepted\n\n## Decision\n\n{decision}\n")
    ruled = re.search(r"C-\w+", project.run("conflicts", "list", "--confirmed").out)[0]
    approve("conflicts", "resolve", ruled, "--winner", "docs/adr/0001-vouchers.md", "--why", "They are money")
    sides = ("docs/adr/0003-region.md:7", "docs/adr/0004-backups.md:7")
    project.run("conflicts", "report", *sides, "--why", "Virginia is outside the EU")

    approve("adr", "supersede", "4", "--by", "3", "--part", "where copies are kept")
    organisation = Sandbox(project.root.parent / "org")
    organisation.write(
        "docs/adr/0001-logs.md", "# Logs\n\nStatus: accepted\n\n## Decision\n\nLogs are JSON lines.\n"
    )
    project.write(
        "sdd.config.yaml", project.read("sdd.config.yaml") + "shared: [{name: org, path: ../org}]\n"
    )
    approve("shared", "sync")
    approve("promote", "--all")
    approve("remember", "Never print in the tax code.", "--in", "src/**", "--forbid-pattern", r"print\(")
    approve(
        "remember", "Name each branch after its ticket.", "--why", "The release notes are made from them."
    )
    approve("forget", "name-each-branch-after-its-ticket", "--why", "The notes are written by hand now.")

    project.run("memory", "init", code=0)
    project.write("memory/sessions/launch.md", b"# Launch\r\n\r\nThe launch moved to a Monday.\r\n")
    project.write("memory/sessions/tax.md", f"# Tax\n\n## Decisions\n\n- Tax is rounded in `{DELETED}`.\n")
    project.write(DELETED, "RATE = 1\n")
    project.commit()
    project.git("rm", "-q", DELETED)
    project.commit()
    approve("memory", "confirm", re.search(r"confirm (L-\w+)", project.run("memory", "status").out)[1])
    approve("memory", "archive", "memory/sessions/launch.md")
    note = project.json("memory", "add", "Retries doubled after the deploy.", "--origin", "CI")["path"]
    project.run("reject", propose("memory", "archive", "memory/sessions/tax.md"), code=0)
    propose("memory", "archive", note)
    project.run("intelligence", "learn", code=0)


def freeze(target):
    with tempfile.TemporaryDirectory() as folder:
        project = Sandbox(Path(folder) / "project")
        write_project(project)
        paths = (
            path.relative_to(project.root).as_posix() for path in project.root.rglob("*") if path.is_file()
        )
        files = {
            path: (project.root / path).read_bytes().decode().splitlines(keepends=True)
            for path in sorted(paths)
            if not path.startswith((".git/", ".sdd/cache/", ".sdd/lock"))
        }
    target.parent.mkdir(exist_ok=True)
    with open(target, "x", encoding="utf-8", newline="\n") as file:
        print(json.dumps({"deleted": [DELETED], "files": files}, indent=1), file=file)


if __name__ == "__main__":
    freeze(Path(__file__).parent / __version__ / "project.json")
