"""The exhibits of a model comparison."""
