"""The four-layer memory tree and its archives."""
