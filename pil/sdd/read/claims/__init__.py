"""What statements claim, in the form that the conflict rules compare."""
