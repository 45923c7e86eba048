"""Works out every change to a project: stages, ADRs, rules, memory, sharing and install."""
