"""What follows from the links between records: precedence, ranking, tasks, history and `why`."""
