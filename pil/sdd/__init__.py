"""The Project Intelligence Layer. The command line and its JSON are the public interface."""

__version__ = "0.3.0"
