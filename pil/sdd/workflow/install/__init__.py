"""Installing skills and rules into agent clients."""
