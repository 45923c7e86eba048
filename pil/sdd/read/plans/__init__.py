"""A plan or a task list: where each task stands, whether it is live, and what its sentences cite."""
