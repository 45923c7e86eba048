"""What is in force, for which files, and which source is believed when two disagree."""
