"""A tree stack's global explanations, as its bundle stores them. Reading them imports no training library."""

from dataclasses import dataclass

import pandas as pd

from lungrisk.research.stored_tables import StoredTables


@dataclass(frozen=True, eq=False)
class TreeExplanations(StoredTables):
    #: `field`, `shap` and `shade`: 0 to 1 for low to high, and NaN for a blank or a category. Each field is sorted
    #: by itself, so that its points cannot be joined into patients.
    beeswarm: pd.DataFrame
    #: `field`, the mean absolute `shap`, and the AUC lost by `permutation`, with its interval.
    importance: pd.DataFrame
    #: For groups of one field's values: the mean SHAP `value`, and its 10th and 90th percentiles.
    dependence: pd.DataFrame
    vif: pd.DataFrame
    correlations: pd.DataFrame
    odds_ratios: pd.DataFrame
    table_one: pd.DataFrame
    missing: pd.DataFrame
