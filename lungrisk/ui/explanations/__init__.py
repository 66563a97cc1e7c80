"""The tabs of the global explanations page."""
