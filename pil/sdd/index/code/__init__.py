"""The files beyond the documents, and the rules, scopes and citations that tie them to decisions."""
