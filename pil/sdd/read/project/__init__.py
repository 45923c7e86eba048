"""Finds a project's files and features, and gives each file its kind."""
