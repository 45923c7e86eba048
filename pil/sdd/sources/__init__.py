"""Finding a project's files and reading their Markdown."""
