"""Checks on a feature's stages: their order, what their artifacts say, and the evidence cited."""
