"""Text, files, config and errors: what every other layer stands on."""
