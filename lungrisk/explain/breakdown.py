"""Break-down: a prediction as a sum of steps, one input at a time (Staniak and Biecek, 2018).

The inputs are fixed at a row's values in the order of their effect alone, and each is credited with the
move in the background's mean prediction. Whole batches of rows go to the model in one call.
"""

import numpy as np

from lungrisk.explain.profiles import Predict, with_values


def effects_alone(predict: Predict, background: np.ndarray, column: int, values: np.ndarray) -> np.ndarray:
    """How far the mean prediction moves when only this column is fixed. Rows that share a value share the work."""
    distinct, which = np.unique(values, return_inverse=True)
    means = with_values(predict, background, [column], distinct[:, None]).mean(axis=1)
    return means[which] - predict(background).mean()


def break_down(predict: Predict, background: np.ndarray, X: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Contributions (rows, inputs), given `effects_alone` of that shape. They sum to prediction minus mean."""
    order = np.argsort(-abs(alone), axis=1, kind="stable")
    rank, inputs = np.argsort(order, axis=1), X.shape[1]
    base = predict(background).mean()
    # The first step is an effect alone and the last is the prediction, so only those between need the background.
    fixed = rank[:, None, None, :] < np.arange(2, inputs)[:, None, None]
    mixed = np.where(fixed, X[:, None, None, :], background)
    between = predict(mixed.reshape(-1, inputs)).reshape(mixed.shape[:-1]).mean(axis=2)
    levels = np.column_stack([base + np.take_along_axis(alone, order[:, :1], 1), between, predict(X)])
    return np.take_along_axis(np.diff(levels, prepend=base), rank, 1)
