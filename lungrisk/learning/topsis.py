"""TOPSIS: ranking alternatives by their closeness to the best value of every criterion."""

import pandas as pd

from lungrisk.learning.metrics import LOWER_IS_BETTER


def topsis(criteria: pd.DataFrame) -> pd.Series:
    """Closeness from 0 to 1 for each row, with vector normalisation and equal weights."""
    scaled = (criteria / (criteria**2).sum() ** 0.5).fillna(0)
    scaled *= [-1 if name in LOWER_IS_BETTER else 1 for name in criteria.columns]
    from_best = ((scaled - scaled.max()) ** 2).sum(axis=1) ** 0.5
    from_worst = ((scaled - scaled.min()) ** 2).sum(axis=1) ** 0.5
    return (from_worst / (from_best + from_worst)).fillna(1.0)
