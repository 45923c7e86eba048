"""Caches what the project's files say, ranks it, and says what holds.

Start at `index.Index`, which every command opens. Each part below imports only those before it:
`cache`, `index`, `authority`, `features`, `code`, `search` and `conflicts`.
"""
