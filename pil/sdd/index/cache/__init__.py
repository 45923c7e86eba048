"""The disposable SQLite cache of what the files say, redacted. No output depends on its state."""
