"""`decisions capture`: from the record of a discussion to a CONTEXT.md."""
