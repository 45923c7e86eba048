"""Turning recurring lessons into rules."""
