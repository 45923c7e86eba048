"""Answering the hook calls of coding clients.

Most shell commands need no answer. So `entry`, `calls` and `watch` import nothing
slow, not even pathlib, and the engine is loaded only when there may be something to say.
"""
