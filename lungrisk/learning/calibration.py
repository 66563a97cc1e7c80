"""A smooth calibration curve: logistic regression on a natural cubic spline of the predicted log-odds."""

import numpy as np

from lungrisk.learning.metrics import log_odds, logistic_fits


def _spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """(rows, knots). It is straight beyond the outer knots."""
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, (bends[:, :-1] - bends[:, -1:]) / np.ptp(knots)])


def smooth_curve(
    knots: np.ndarray, grid: np.ndarray, y: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The share with the outcome at each prediction in `grid`: (grid, weightings). `scores` is (repeats, rows)."""
    at = _spline(log_odds(grid), knots)
    logits = [at @ logistic_fits(_spline(log_odds(repeat), knots), y, weights, 1e-6).T for repeat in scores]
    return np.exp(-np.logaddexp(0, -np.array(logits))).mean(axis=0)
