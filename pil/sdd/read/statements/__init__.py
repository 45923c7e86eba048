"""A document's sections as typed statements."""
