"""The command line. Modules here parse arguments and print; the work happens below."""
