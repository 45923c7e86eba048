"""The typed records that every document is read into."""
