"""The models: the published formulas, and the bundle with its risk table."""
