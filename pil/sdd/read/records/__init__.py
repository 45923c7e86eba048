"""Knowing a decision record by what it is, wherever and however it is kept."""
