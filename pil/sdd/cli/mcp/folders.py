"""Which folder a tool call is about. Clients start a server in the project, or wherever they happen to be."""

from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from mcp.server.mcpserver import Context, ListRoots
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult

from sdd.core.errors import SddError
from sdd.core.project import Project, marked_root
from sdd.read.inventory import take_inventory


def client_roots(context: Context) -> ListRoots | ListRootsResult:
    """A request for the folders that the client has open, if it can tell."""
    capabilities = context.client_capabilities
    if capabilities and capabilities.roots is not None:
        return ListRoots()
    return ListRootsResult(roots=[])


def project_folder(listed: ListRootsResult) -> Path:
    """The server's own folder if the client has it open or names none, else the client's first."""
    here = Path.cwd().resolve()
    named = (Path(url2pathname(urlsplit(str(root.uri)).path)) for root in listed.roots)
    roots = [root.resolve() for root in named if root.is_dir()]
    folder = roots[0] if roots and not any(map(here.is_relative_to, roots)) else here
    if not marked_root(folder) and not _has_documents(folder):
        raise ToolError(f"{folder} is not a project. Start the server as `sdd -C DIR mcp`.")
    return folder


def _has_documents(folder: Path) -> bool:
    try:
        return bool(take_inventory(Project(folder), lambda _folder, _samples: True).sources)
    except SddError as error:
        raise ToolError(error.message) from error
