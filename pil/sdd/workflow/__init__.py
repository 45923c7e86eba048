"""Taking a feature from idea to memory."""
