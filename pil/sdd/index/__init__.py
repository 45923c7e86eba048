"""The records of today's files, kept in a disposable cache, and the queries on them."""
