"""What the stack credits, over all counties and in each."""

import itertools

import numpy as np
import pandas as pd

from lungrisk.county.table import FACTORS
from lungrisk.explain.breakdown import break_down, effects_alone
from lungrisk.explain.permutation import permuted_predictions
from lungrisk.explain.profiles import Predict, profiles, surface
from lungrisk.learning import metrics
from lungrisk.learning.parallel import in_parallel
from lungrisk.progress import Progress, part, silent

_BACKGROUND = 50
_PROFILE_ROWS = 600
_CONTOURED = 6
_BATCH = 130


def background_for(predict: Predict, X: np.ndarray) -> np.ndarray:
    """Counties evenly spaced through the ranking of predictions, so that their mean is the country's."""
    return X[np.argsort(predict(X))[((np.arange(_BACKGROUND) + 0.5) * len(X) / _BACKGROUND).astype(int)]]


def contributions(
    predict: Predict, background: np.ndarray, X: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """Every county's break-down, of shape (counties, factors)."""
    doing = "Breaking down every county"
    columns = [(predict, background, column, values) for column, values in enumerate(X.T)]
    alone = np.column_stack(list(in_parallel(effects_alone, columns, part(progress, 0, 0.25), doing)))
    batches = [
        (predict, background, X[at : at + _BATCH], alone[at : at + _BATCH]) for at in range(0, len(X), _BATCH)
    ]
    return np.vstack(list(in_parallel(break_down, batches, part(progress, 0.25, 1), doing)))


def _grid(values: np.ndarray, low: float, points: int) -> np.ndarray:
    return np.unique(np.quantile(values, np.linspace(low, 1 - low, points), method="nearest"))


def _importance(
    predict: Predict, X: np.ndarray, y: np.ndarray, tested: np.ndarray, seed: int
) -> pd.DataFrame:
    y = y[tested]
    weights = metrics.bootstrap_weights(np.arange(len(y)), seed)
    intact = metrics.regression(y, predict(X[tested]), weights)["rmse"]
    return pd.DataFrame(
        {"factor": name}
        | metrics.interval(
            np.mean([metrics.regression(y, p, weights)["rmse"] for p in repeats], axis=0) / intact
        )
        for name, repeats in zip(FACTORS, permuted_predictions(predict, X, tested, 10, seed), strict=True)
    ).sort_values("value", ascending=False)


def explain(
    models: dict[str, Predict], table: pd.DataFrame, tested: np.ndarray, seed: int, progress: Progress
) -> dict[str, pd.DataFrame]:
    """Every explanation of the model named `stacking`, and the importance of the factors to the others too."""
    X, names, predict = table[list(FACTORS)].to_numpy(), list(FACTORS), models["stacking"]
    shuffles = [(model, X, table["rate"].to_numpy(), tested, seed) for model in models.values()]
    by_model = dict(
        zip(
            models,
            in_parallel(_importance, shuffles, part(progress, 0, 0.02), "Shuffling each factor"),
            strict=True,
        )
    )
    importance = by_model["stacking"]

    sample, background = (
        np.random.default_rng(seed).permutation(X)[:_PROFILE_ROWS],
        background_for(predict, X),
    )
    calls = [(predict, sample, column, _grid(sample[:, column], 0, 21)) for column in range(len(names))]
    lines = in_parallel(profiles, calls, part(progress, 0.02, 0.1), "Drawing profiles")
    tables = {
        "importance": pd.concat(rows.assign(model=name) for name, rows in by_model.items()),
        "profiles": pd.concat(line.assign(factor=n) for n, line in zip(names, lines, strict=True)),
    }

    leading = [names.index(name) for name in importance["factor"] if not FACTORS[name].levels][:_CONTOURED]
    pairs = [
        (list(pair), [_grid(X[:, column], 0.02, 12) for column in pair])
        for pair in itertools.combinations(leading, 2)
    ]
    surfaces = in_parallel(
        surface,
        [(predict, background, *pair) for pair in pairs],
        part(progress, 0.1, 0.15),
        "Drawing contours",
    )
    tables["contours"] = pd.concat(
        pd.DataFrame(values, *grids)
        .stack()
        .rename_axis(["value", "other_value"])
        .reset_index(name="prediction")
        .assign(factor=names[i], other=names[j])
        for ((i, j), grids), values in zip(pairs, surfaces, strict=True)
    )

    steps = pd.DataFrame(contributions(predict, background, X, part(progress, 0.15, 1)), table.index, names)
    tables["contributions"] = (
        steps.assign(base=predict(background).mean(), prediction=predict(X)).round(5).reset_index()
    )
    return tables
