"""Ranking passages for a piece of work, and quoting them with their sources' kind and status."""
