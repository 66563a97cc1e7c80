"""The model bundle and its risk table."""
