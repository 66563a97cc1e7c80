"""Predictions with one input shuffled, from which permutation importance is the loss in any metric."""

import numpy as np

from lungrisk.explain.profiles import Predict


def permuted_predictions(
    predict: Predict, X: np.ndarray, rows: np.ndarray, repeats: int, seed: int
) -> np.ndarray:
    """For the chosen `rows`: (columns, repeats, rows). One seed gives every choice of rows the same shuffles."""
    rng = np.random.default_rng(seed)
    donors = np.array([rng.permutation(len(X))[rows] for _ in range(repeats)])
    changed = np.tile(X[rows], (X.shape[1], repeats, 1, 1))
    for column in range(X.shape[1]):
        changed[column, :, :, column] = X[donors, column]
    return predict(changed.reshape(-1, X.shape[1])).reshape(changed.shape[:-1])
