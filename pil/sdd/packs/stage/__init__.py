"""The Context Pack for one stage of a feature, and its manifest."""
