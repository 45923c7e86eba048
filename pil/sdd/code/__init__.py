"""Code and the decisions that govern it: what ties them, and which rules the code breaks."""
