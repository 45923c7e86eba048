"""Reading another project's decision records and rules. Nothing of it is checked out or run."""

import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sdd.core.config import CONFIG_FILE
from sdd.core.errors import SddError
from sdd.core.files import may_hold_secrets
from sdd.core.git import from_batch, git, git_line
from sdd.core.knowledge import table
from sdd.core.project import Project
from sdd.core.redact import redact
from sdd.core.text import digest, one_line
from sdd.index.authority.scope import Scopes, home_of
from sdd.index.index import Index
from sdd.read.model.code import CodeRule
from sdd.read.model.formats import SUFFIXES
from sdd.read.model.record_names import is_numbered, series_folder
from sdd.read.model.shared import KINDS, Copied, Pin
from sdd.read.model.source import Source
from sdd.read.records.code_rules import rules_in
from sdd.read.records.places import is_adr_folder

WAIT_SECONDS = 120
MAX_FILES = 20_000
MAX_BYTES = 200 * 1024 * 1024
_ENDINGS = (*SUFFIXES, ".mdc", "rules", CONFIG_FILE, table("files")["records"]["pointer"])
# Any other transport, such as `ext::`, starts a program that the URL names.
_GIT_SETTINGS = {"GIT_ALLOW_PROTOCOL": "file:https:http:ssh:git", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
_SET_IN_A_GIT_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class Document(NamedTuple):
    kind: str
    text: str  # redacted, so that a secret is not spread to other repositories


def read_upstream(project: Project, entry: dict[str, str]) -> tuple[Pin, dict[str, str]]:
    """The pin for one of the config's `shared` sources, and the text of each file that it lists."""
    url = entry.get("git") or entry["path"]
    source = without_credentials(url)
    with tempfile.TemporaryDirectory(prefix="sdd-shared-") as scratch:
        try:
            if "git" in entry:
                commit, files = _from_git(project, url, entry.get("ref", "HEAD"), scratch)
            else:
                commit, files = _from_folder(project.root / os.path.expanduser(url))
            documents = _records_and_rules(Path(scratch, "as-it-is"), "", files)
            # The source may be the ADR folder itself.
            if not any(document.kind == "adr" for document in documents.values()):
                numbered = {path: data for path, data in files.items() if is_numbered(path)}
                documents = _records_and_rules(Path(scratch, "as-adrs"), "adr/", numbered) | documents
        except (OSError, subprocess.TimeoutExpired, SddError) as error:
            message = f"Shared source {entry['name']} ({source}) cannot be read: {_cause(url, error)}"
            hint = f"Check its entry in {CONFIG_FILE}, and your access. A copy already pinned still applies."
            raise SddError("shared_unreachable", message, hint) from error
    if not documents:
        message = f"Shared source {entry['name']} ({source}) holds no decision record or rules file"
        raise SddError("shared_empty", message, f"Nothing changed. Check its path or ref in {CONFIG_FILE}.")
    pinned = {path: Copied(each.kind, digest(each.text)) for path, each in documents.items()}
    texts = {path: each.text for path, each in documents.items()}
    return Pin(source, entry.get("ref", ""), commit, pinned), texts


def without_credentials(url: str) -> str:
    """The URL without its password. Over HTTP the user's name goes too, since it may be a token."""
    scheme, _, rest = url.partition("://")
    login = _login(url)
    if not login:
        return url
    host = rest.removeprefix(f"{login}@")
    if scheme.lower().startswith("http"):
        return f"{scheme}://{host}"
    return f"{scheme}://{login.partition(':')[0]}@{host}"


def _login(url: str) -> str:
    """What stands between `://` and the host. A password may hold `/` and `@`, unescaped."""
    login = url.partition("://")[2].rpartition("@")[0]
    is_host_and_path = re.match(r"[^:/@]*(?::\d+)?/", login)
    return "" if is_host_and_path else login


def _cause(url: str, error: Exception) -> str:
    """What went wrong, without the URL's password."""
    if isinstance(error, subprocess.TimeoutExpired):
        return f"git gave no answer in {WAIT_SECONDS} seconds"
    cause = one_line(getattr(error, "strerror", None) or str(error))
    # Git repeats a URL that it cannot parse in pieces, so each piece of the login is taken out.
    secret = _login(url) if url.lower().startswith("http") else _login(url).partition(":")[2]
    for piece in sorted(re.findall(r"[^:/@?#]{3,}", secret), key=len, reverse=True):
        cause = cause.replace(piece, "***").replace(unquote(piece), "***")
    return cause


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
    found = {path: folder / path for path in _paths_in(folder) if _is_wanted(path)}
    found = {path: file for path, file in found.items() if file.is_file() and not file.is_symlink()}
    _require_modest([file.stat().st_size for file in found.values()])
    commit = git_line(folder, "rev-parse", "--verify", "--quiet", "HEAD")
    return commit, {path: file.read_bytes() for path, file in found.items()}


def _paths_in(folder: Path) -> list[str]:
    """The files of a folder, without those that git ignores there."""
    if listed := git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"):
        return listed.split("\0")
    if (folder / ".git").exists() and listed is None:
        raise OSError("git cannot open it, so what it ignores is not known")

    def refuse(error: OSError) -> None:
        raise OSError(f"{error.filename}: {error.strerror}")

    paths = []
    for above, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if name not in table("files")["skipped_folders"]]
        paths += [Path(above, name).relative_to(folder).as_posix() for name in names]
    return paths


def _from_git(project: Project, url: str, ref: str, scratch: str) -> tuple[str, dict[str, bytes]]:
    environment = {name: value for name, value in os.environ.items() if name not in _SET_IN_A_GIT_HOOK}
    environment |= _GIT_SETTINGS

    def ask(*args: str, given: bytes = b"") -> bytes:
        command = ["git", f"--git-dir={scratch}/fetched.git", *args]
        done = subprocess.run(
            command, cwd=project.root, input=given, capture_output=True, timeout=WAIT_SECONDS, env=environment
        )
        if done.returncode:
            first_line = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise OSError(first_line.removeprefix("fatal: "))
        return done.stdout

    ask("init", "--quiet", "--bare", "--template=")
    ask("fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--end-of-options", url, ref)
    commit = ask("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
    names, sizes = {}, []
    for row in filter(None, ask("ls-tree", "-r", "-l", "-z", commit).decode(errors="replace").split("\0")):
        about, _, path = row.partition("\t")
        mode, _, blob, size = about.split()
        if mode in ("100644", "100755") and _is_wanted(path):  # not a link or a submodule
            names[path] = blob
            sizes.append(int(size))
    _require_modest(sizes)
    return commit, from_batch(names, ask("cat-file", "--batch", given="\n".join(names.values()).encode()))


def _records_and_rules(root: Path, under: str, files: dict[str, bytes]) -> dict[str, Document]:
    """Lay the documents out as a project, and read that as any other."""
    (root / ".git").mkdir(parents=True)
    for path, data in files.items():
        (root / under / path).parent.mkdir(parents=True, exist_ok=True)
        (root / under / path).write_bytes(data)
    index = Index(Project(root))
    series = {adr.series for adr in index.adrs.all}
    for path, why in index.unreadable.items():
        if series_folder(path) in series or is_adr_folder(Path(path).parent.name):
            raise OSError(why)  # or its copy would be deleted as if it had been withdrawn
    wanted = [source for source in index.sources.values() if _is_shared(index, source)]
    return {each.path.removeprefix(under): Document(each.kind, _copy_of(index, each.path)) for each in wanted}


def _is_shared(index: Index, source: Source) -> bool:
    """Instructions for one folder of the source mean nothing here."""
    if source.feature or source.origin or source.kind not in KINDS:
        return False
    if source.loaded_by:  # its copy would not have its importers' scope
        return not Scopes(index).of(source.path)
    return source.kind != "rules" or not home_of(source.path)


def _copy_of(index: Index, path: str) -> str:
    """A document's text, redacted but for its rules: a pattern against secrets often looks like one."""
    text = index.project.read(path)
    original, lines = text.split("\n"), redact(text).split("\n")
    if lines != original and (rules := _checks(path, original)):
        for at, line in enumerate(original):
            if line != lines[at] and _checks(path, [*original[:at], lines[at], *original[at + 1 :]]) != rules:
                lines[at] = line
    return "\n".join(lines)


def _checks(path: str, lines: list[str]) -> list[CodeRule]:
    """The rules of a text, without their messages, which are prose and get redacted."""
    return [rule._replace(message="") for rule in rules_in(path, "\n".join(lines)).rules]
