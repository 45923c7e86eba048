"""Answering the hook calls of coding clients."""
