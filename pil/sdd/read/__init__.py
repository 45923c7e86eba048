"""Finding a project's files, and reading each into records. Only this package knows a format's syntax."""
