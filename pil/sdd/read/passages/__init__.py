"""Turns the blocks of a document into passages, in one walk of its outline."""
