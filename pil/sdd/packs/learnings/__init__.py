"""The statements as users see them: `learnings.jsonl`, search results and their status."""
