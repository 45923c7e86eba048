"""The formats of documents. Each is a row of `knowledge/formats.toml`, and a module here with its name.

The module's `translate` rewrites the document's lines as Markdown, which is the only syntax that is parsed.
"""
