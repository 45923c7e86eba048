"""Taking a feature from idea to memory: starting, saving and approving each stage."""
