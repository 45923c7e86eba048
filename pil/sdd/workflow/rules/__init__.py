"""Remembering, forgetting and listing rules."""
