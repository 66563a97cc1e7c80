"""How far the model's inputs repeat each other."""

import numpy as np
import pandas as pd

from lungrisk.patients.questions import SURVEY


def _inflation(X: np.ndarray) -> np.ndarray:
    """For each column, its sum of squares over what is left after regressing it on the others."""
    left = []
    for column, target in enumerate(X.T):
        others = np.delete(X, column, axis=1)
        left.append(((target - others @ np.linalg.lstsq(others, target)[0]) ** 2).sum())
    with np.errstate(divide="ignore", invalid="ignore"):
        return (X**2).sum(axis=0) / left


def vif(X: np.ndarray) -> pd.DataFrame:
    """The standard VIF, and the stacking paper's: no intercept, answers coded 1 and 2, and male 1."""
    as_published = X + [name not in ("sex", "age") for name in SURVEY]
    return pd.DataFrame(
        {"field": SURVEY, "vif": _inflation(X - X.mean(axis=0)), "vif_uncentred": _inflation(as_published)}
    )


def correlations(X: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X, columns=SURVEY).corr()
