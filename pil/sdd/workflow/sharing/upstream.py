"""Reading another project's decision records and rules. Nothing of it is checked out or run."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.files import may_hold_secrets
from sdd.core.git import git_line
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.text import one_line
from sdd.index.index import Index
from sdd.index.scope import home_of
from sdd.read.model.formats import SUFFIXES
from sdd.read.model.record_names import record_name, series_folder
from sdd.read.records.places import is_adr_folder

WAIT_SECONDS = 120
MAX_FILES = 20_000
MAX_BYTES = 200 * 1024 * 1024
_ENDINGS = (*SUFFIXES, ".mdc", "rules", CONFIG_FILE, table("files")["records"]["pointer"])
# Any other transport, such as `ext::`, starts a program that the URL names.
_GIT_SETTINGS = {"GIT_ALLOW_PROTOCOL": "file:https:http:ssh:git", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_OF_THIS_REPOSITORY = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
)  # set in a git hook


class Document(NamedTuple):
    kind: str
    text: str  # redacted, so that a secret is not spread to other repositories


class Upstream(NamedTuple):
    source: str  # without any password
    ref: str
    commit: str
    documents: dict[str, Document]  # by path at the source


def read_upstream(project: Project, entry: dict[str, str]) -> Upstream:
    """`entry` is one of the config's `shared`."""
    source = without_credentials(entry.get("git") or entry["path"])
    with tempfile.TemporaryDirectory(prefix="sdd-shared-") as scratch:
        try:
            if "git" in entry:
                commit, files = _from_git(project, entry["git"], entry.get("ref", "HEAD"), scratch)
            else:
                commit, files = _from_folder(project.root / os.path.expanduser(entry["path"]))
            documents = _records_and_rules(Path(scratch, "as-it-is"), "", files)
            # The source may be the ADR folder itself.
            if not any(document.kind == "adr" for document in documents.values()):
                documents = _records_and_rules(Path(scratch, "as-adrs"), "adr/", _numbered(files)) | documents
        except (OSError, subprocess.TimeoutExpired, SddError) as error:
            raise _unreachable(entry["name"], source, error) from error
    if not documents:
        message = f"Shared source {entry['name']} ({source}) holds no decision record or rules file"
        raise SddError(
            "shared_empty", message, f"Check its path or ref in {CONFIG_FILE}. Nothing was changed."
        )
    return Upstream(source, entry.get("ref", ""), commit, documents)


def without_credentials(url: str) -> str:
    return re.sub(r"(?i)(https?://)[^/\s]*@", r"\1", url)


def _unreachable(name: str, source: str, error: Exception) -> SddError:
    if isinstance(error, subprocess.TimeoutExpired):
        cause = f"git gave no answer in {WAIT_SECONDS} seconds"
    else:
        cause = (
            error.message if isinstance(error, SddError) else getattr(error, "strerror", None) or str(error)
        )
    message = f"Shared source {name} ({source}) cannot be read: {without_credentials(one_line(cause))}"
    hint = f"Check its entry in {CONFIG_FILE}, and your access. A copy already pinned still applies."
    return SddError("shared_unreachable", message, hint)


def _is_wanted(path: str) -> bool:
    *folders, name = path.split("/")
    is_plain = "\\" not in path and path.isprintable() and not {"", ".", ".."}.intersection([*folders, name])
    is_skipped = any(folder.lower() in table("files")["skipped_folders"] for folder in folders)
    return is_plain and not is_skipped and name.lower().endswith(_ENDINGS) and not may_hold_secrets(name)


def _require_modest(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        raise OSError(f"it holds over {MAX_FILES:,} documents or {MAX_BYTES // 1024**2} MB of them")


def _from_folder(folder: Path) -> tuple[str, dict[str, bytes]]:
    if not folder.is_dir():
        raise OSError("there is no such folder")

    def refuse(error: OSError) -> None:
        raise OSError(f"{error.filename}: {error.strerror}")

    found = {}
    for above, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name not in table("files")["skipped_folders"]]
        for file in (Path(above, name) for name in names):
            path = file.relative_to(folder).as_posix()
            if _is_wanted(path) and not file.is_symlink() and file.is_file():
                found[path] = file
    _require_modest([file.stat().st_size for file in found.values()])
    commit = git_line(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    return commit, {path: file.read_bytes() for path, file in found.items()}


def _from_git(project: Project, url: str, ref: str, scratch: str) -> tuple[str, dict[str, bytes]]:
    def git(*args: str, given: bytes = b"") -> bytes:
        environment = {name: value for name, value in os.environ.items() if name not in _OF_THIS_REPOSITORY}
        command = ["git", f"--git-dir={scratch}/fetched.git", *args]
        done = subprocess.run(
            command,
            cwd=project.root,
            input=given,
            capture_output=True,
            timeout=WAIT_SECONDS,
            env=environment | _GIT_SETTINGS,
        )
        if done.returncode:
            raise OSError(
                done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            )
        return done.stdout

    git("init", "--quiet", "--bare", "--template=")
    git("fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--end-of-options", url, ref)
    commit = git("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
    blobs = {}
    for row in filter(None, git("ls-tree", "-r", "-l", "-z", commit).decode(errors="replace").split("\0")):
        about, _, path = row.partition("\t")
        mode, _, blob, size = about.split()
        if mode in ("100644", "100755") and _is_wanted(path):  # not a link or a submodule
            blobs[path] = blob, int(size)
    _require_modest([size for _, size in blobs.values()])
    output = git("cat-file", "--batch", given="".join(f"{blob}\n" for blob, _ in blobs.values()).encode())
    files, at = {}, 0
    for path, (_, length) in blobs.items():
        at = output.index(b"\n", at) + 1
        files[path], at = output[at : at + length], at + length + 1
    return commit, files


def _numbered(files: dict[str, bytes]) -> dict[str, bytes]:
    return {path: data for path, data in files.items() if record_name(path).in_series}


def _records_and_rules(root: Path, under: str, files: dict[str, bytes]) -> dict[str, Document]:
    """Lay the documents out as a project, and read that as any other."""
    (root / ".git").mkdir(parents=True)
    for path, data in files.items():
        (root / under / path).parent.mkdir(parents=True, exist_ok=True)
        (root / under / path).write_bytes(data)
    project = Project(root)
    index = Index(project)
    series = {adr.series for adr in index.adrs.all}
    for path, why in index.unreadable.items():
        if series_folder(path) in series or is_adr_folder(Path(path).parent.name):
            raise OSError(why)  # or its copy would be deleted as if it had been withdrawn
    wanted = [
        source
        for source in index.sources.values()
        if not source.feature and not source.origin
        if source.kind == "adr" or (source.kind == "rules" and not home_of(source.path))
    ]
    return {
        source.path.removeprefix(under): Document(source.kind, redact(project.read(source.path)))
        for source in wanted
    }
