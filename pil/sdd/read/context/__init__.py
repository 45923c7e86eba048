"""A CONTEXT.md: its blocks, and the decisions that it locks."""
