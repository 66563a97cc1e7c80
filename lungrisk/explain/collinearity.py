"""How far a model's inputs repeat each other."""

import numpy as np
import pandas as pd

from lungrisk.patients.cohort import Cohort


def inflation_factors(X: np.ndarray) -> np.ndarray:
    """For each column, its sum of squares over what is left after regressing it on the others.

    A column that the others determine gets about 10 to the 12th, and one of zeros NaN.
    """
    products = X.T @ X
    lengths = np.sqrt(np.diag(products))
    scale = np.where(lengths > 0, lengths, 1)
    factors = np.diag(np.linalg.inv(products / np.outer(scale, scale) + 1e-12 * np.eye(len(scale))))
    return np.where(lengths > 0, factors, np.nan)


def vif(cohort: Cohort) -> pd.DataFrame:
    """The standard VIF, and the stacking paper's: no intercept, answers coded 1 and 2, and male 1."""
    X, as_published = cohort.X, cohort.X + [feature.kind == "yes_no" for feature in cohort.features]
    factors = {"vif": inflation_factors(X - X.mean(axis=0)), "vif_uncentred": inflation_factors(as_published)}
    return pd.DataFrame({"field": cohort.names} | factors)


def correlations(cohort: Cohort) -> pd.DataFrame:
    return pd.DataFrame(cohort.X, columns=cohort.names).corr()
