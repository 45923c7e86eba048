"""Proposals, the one door through which a project's files change."""
