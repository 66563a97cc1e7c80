"""How a model's prediction depends on one input, or on two."""

from collections.abc import Callable

import numpy as np
import pandas as pd

Predict = Callable[[np.ndarray], np.ndarray]
#: The width of the local-dependence kernel, in standard deviations of the input.
_SPAN = 0.25


def with_values(predict: Predict, X: np.ndarray, columns: list[int], settings: np.ndarray) -> np.ndarray:
    """Predictions (settings, rows) with `columns` set to each row of `settings` in turn."""
    changed = np.repeat(X[None], len(settings), axis=0)
    changed[:, :, columns] = settings[:, None, :]
    return predict(changed.reshape(-1, X.shape[1])).reshape(len(settings), len(X))


def profiles(predict: Predict, X: np.ndarray, column: int, grid: np.ndarray) -> pd.DataFrame:
    """Three profiles along a rising `grid` that spans the column.

    `partial` averages over all rows, and `local` over the rows near each value. `accumulated` adds up the
    change across each step of the grid among the rows in that step, and is centred on the mean prediction.
    """
    predictions, x = with_values(predict, X, [column], grid[:, None]), X[:, column]
    closeness = -0.5 * ((x - grid[:, None]) / (_SPAN * x.std() or 1)) ** 2
    near = np.exp(closeness - closeness.max(axis=1, keepdims=True))
    if len(grid) <= 2:
        near = (x == grid[:, None]).astype(float)

    step = np.searchsorted(grid, x).clip(1, None) if len(grid) > 1 else np.zeros(len(x), int)
    rows = np.arange(len(x))
    changes = predictions[step, rows] - predictions[step - 1, rows]
    accumulated = np.cumsum(
        np.bincount(step, changes, len(grid)) / np.bincount(step, minlength=len(grid)).clip(1)
    )
    return pd.DataFrame(
        {
            "value": grid,
            "partial": predictions.mean(axis=1),
            "local": (near * predictions).sum(axis=1) / near.sum(axis=1),
            "accumulated": accumulated - np.interp(x, grid, accumulated).mean() + predict(X).mean(),
        }
    )


def surface(predict: Predict, X: np.ndarray, columns: list[int], grids: list[np.ndarray]) -> np.ndarray:
    """Partial dependence on two columns, of shape (first grid, second grid)."""
    settings = np.stack(np.meshgrid(*grids, indexing="ij"), axis=-1).reshape(-1, 2)
    return with_values(predict, X, columns, settings).mean(axis=1).reshape(len(grids[0]), len(grids[1]))
