"""What needs a lead's attention, whether the workflow pays off, and what is worth promoting."""
