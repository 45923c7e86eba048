"""What the memory tests share. The link checker is markdown-it's own, not the engine's."""

import posixpath
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from sdd.core.schemas import validate
from sdd.core.text import decode


def approved(project, *args, stdin=""):
    """Run a command that proposes, see that it changed nothing, and approve."""
    before = project.files()
    offer = project.json(*args, code=3, stdin=stdin)
    validate(offer, "proposal-offer", "output")
    assert project.files() == before
    project.run("approve", offer["proposal"]["id"], "--yes", code=0)
    return offer["proposal"]


def targets(project, path):
    tokens = MarkdownIt().enable("table").parse(decode((project.root / path).read_bytes()))
    inline = (child for token in tokens for child in token.children or ())
    urls = (urlsplit(child.attrs.get("href") or child.attrs.get("src") or "") for child in inline)
    paths = (unquote(url.path) for url in urls if url.path and not url.scheme)
    return [posixpath.normpath(posixpath.join(posixpath.dirname(path), name)).lstrip("/") for name in paths]


def broken_links(project):
    """Those in archived originals are left out: their bytes may not change."""
    documents = (
        path for path in project.files() if path.endswith(".md") and "/archive/original/" not in path
    )
    return {(p, to) for p in documents for to in targets(project, p) if not (project.root / to).exists()}


def outside_ledger(project):
    return {path: data for path, data in project.files().items() if "/ledger/" not in path}
