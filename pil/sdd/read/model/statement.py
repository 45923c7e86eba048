"""The old name of Passage, until its importers have moved."""

from sdd.read.model.passage import TYPES, Passage

Statement = Passage
__all__ = ["TYPES", "Statement"]
