"""Turning sources into short statements, and indexing them."""
