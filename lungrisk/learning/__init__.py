"""Learners, resampling, folds, ensembles and metrics."""
