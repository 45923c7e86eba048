"""Where a document's links lead, as markdown-it reads them and not as the engine does."""

import posixpath
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from sdd.core.text import decode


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
