"""Computing a tree stack's global explanations. They are stored in its bundle, so no table has a row for a patient."""

import numpy as np
import pandas as pd

from lungrisk.cohorts import describing
from lungrisk.cohorts.describing import FEWEST_SHOWN
from lungrisk.learning.models import Model
from lungrisk.learning.validation import Validation
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.schema import Feature
from lungrisk.research.importance import permutation
from lungrisk.research.tree_tables import TreeExplanations
from lungrisk.scoring.trees.model import TreeStack

_MOST_EXPLAINED = 5000
_SWARM_POINTS = 400
_DEPENDENCE_BINS = 12


def _swarm(feature: Feature, values: np.ndarray, shap: np.ndarray) -> pd.DataFrame:
    shades = np.full(len(values), np.nan)
    if feature.kind != "category" and not np.isnan(values).all():
        low, high = np.nanpercentile(values, [5, 95] if feature.is_continuous else [0, 100])
        shades = np.rint(4 * ((values - low) / (high - low or 1)).clip(0, 1)) / 4
    return pd.DataFrame({"field": feature.name, "shap": shap.round(3), "shade": shades}).sort_values("shap")


def _dependence(feature: Feature, values: np.ndarray, shap: np.ndarray) -> pd.DataFrame:
    groups = values
    if feature.is_continuous and len(np.unique(values)) > _DEPENDENCE_BINS:
        edges = np.nanquantile(values, [0.02, *np.linspace(0, 1, _DEPENDENCE_BINS - 1)[1:-1], 0.98])
        groups = np.where(np.isnan(values), np.nan, np.searchsorted(edges, values))
    grouped = pd.DataFrame({"at": values, "shap": shap}).groupby(groups, dropna=False)
    table = pd.DataFrame(
        {
            "field": feature.name,
            "at": grouped["at"].mean(),
            "rows": grouped.size(),
            "value": grouped["shap"].mean(),
            "low": grouped["shap"].quantile(0.1),
            "high": grouped["shap"].quantile(0.9),
        }
    )
    return table[table["rows"] >= FEWEST_SHOWN]


def explain(
    stack: TreeStack, cohort: Cohort, validation: Validation, model: Model, rng: np.random.Generator
) -> TreeExplanations:
    X = cohort.inputs[rng.permutation(len(cohort))[:_MOST_EXPLAINED]]
    shap = stack.shapley(X)
    columns = list(zip(stack.inputs, X.T, shap.T, strict=True))
    sizes = pd.Series(abs(shap).mean(axis=0), [feature.name for feature in stack.inputs], name="shap")
    lost = permutation(validation, model, cohort).set_index("field")
    importance = pd.concat(
        [sizes, lost.set_axis(["permutation", "permutation_low", "permutation_high"], axis=1)], axis=1
    )
    return TreeExplanations(
        pd.concat(
            _swarm(feature, values[:_SWARM_POINTS], own[:_SWARM_POINTS]) for feature, values, own in columns
        ),
        importance.sort_values("shap", ascending=False).reset_index(names="field"),
        pd.concat(_dependence(*column) for column in columns),
        *describing.collinearity(cohort),
        describing.odds_ratios(cohort),
        describing.table_one(cohort, FEWEST_SHOWN),
        describing.missing(cohort),
    )
