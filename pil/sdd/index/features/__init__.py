"""Features: finding one, and the state of its stages, tasks and requirements."""
