"""Reads a feature's documents and memory notes for the checks and the workflow."""
