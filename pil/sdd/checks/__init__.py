"""The rule table and the checks behind it."""
