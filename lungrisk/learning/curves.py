"""ROC and precision-recall curves, without importing scikit-learn into the dashboard."""

import numpy as np
import pandas as pd

_MOST_POINTS = 400


def threshold_curve(y: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    """A row for each distinct threshold, or for some of very many, from the highest down, after a row for calling nobody positive."""
    thresholds, position = np.unique(-scores, return_inverse=True)
    if len(thresholds) > _MOST_POINTS:
        # They are closer among the highest scores, where a rare outcome's curve rises.
        ends = np.unique((np.linspace(0, 1, _MOST_POINTS) ** 2 * (len(thresholds) - 1)).astype(int))
        thresholds, position = thresholds[ends], np.searchsorted(ends, position)
    true, false = (np.r_[0, np.bincount(position, y == outcome).cumsum()] for outcome in (1, 0))
    return pd.DataFrame(
        {
            "threshold": np.r_[np.nan, -thresholds],
            "false_positive_rate": false / max(false[-1], 1),
            "recall": true / max(true[-1], 1),
            "precision": np.r_[1, true[1:] / (true + false)[1:]],
        }
    )
