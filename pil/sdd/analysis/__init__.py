"""Ranking, precedence and other questions asked of the index."""
