"""An organisation's decisions, copied into a project by a proposal."""
