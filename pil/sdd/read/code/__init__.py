"""Reads source code, build manifests and the commands in documents."""
