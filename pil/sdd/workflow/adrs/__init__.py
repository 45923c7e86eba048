"""Changes to decision records: starting, accepting, superseding and renumbering one."""
