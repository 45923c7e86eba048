"""Checking code against the explicit rules in force."""
