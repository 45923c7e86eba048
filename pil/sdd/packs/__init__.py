"""Choosing, fitting and writing a Context Pack."""
