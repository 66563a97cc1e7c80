"""The tabs of the model card."""
