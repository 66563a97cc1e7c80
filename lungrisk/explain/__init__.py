"""Explanations of a model, for one patient and for all."""
