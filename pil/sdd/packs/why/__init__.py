"""Finding the decisions that govern a file."""
