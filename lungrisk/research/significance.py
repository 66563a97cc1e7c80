"""Which differences between models are more than noise. Each takes a table of (folds, models)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05


class Friedman(NamedTuple):
    statistic: float
    p: float
    #: Each model's mean aligned rank; 1 is the highest value.
    ranks: pd.Series
    #: The standard error of a difference between two of them, if the models are alike.
    error: float


def friedman_aligned(values: pd.DataFrame) -> Friedman:
    """Hodges and Lehmann's aligned-ranks test, in the form that allows for ties."""
    aligned = values.sub(values.mean(axis=1), axis=0).round(12)
    ranks = pd.DataFrame(stats.rankdata(-aligned).reshape(values.shape), columns=values.columns)
    within_folds = ranks.sub(ranks.mean(axis=1), axis=0)
    spread, freedom = (within_folds**2).to_numpy().sum(), values.shape[1] - 1
    statistic = freedom * (within_folds.sum() ** 2).sum() / spread if spread else 0.0
    return Friedman(
        statistic,
        stats.chi2.sf(statistic, freedom),
        ranks.mean(),
        np.sqrt(2 * spread / freedom) / len(values),
    )


def holm(p: np.ndarray) -> np.ndarray:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def _corrected_error(differences: np.ndarray) -> np.ndarray:
    return np.sqrt((1 / len(differences) + 1 / (len(differences) - 1)) * differences.var(axis=0, ddof=1))


def corrected_t(differences: np.ndarray) -> float:
    """The two-sided p of Nadeau and Bengio's t-test, which allows for the folds' shared training rows."""
    folds, error = len(differences), _corrected_error(differences)
    return (
        2 * stats.t.sf(abs(differences.mean()) / error, folds - 1) if error else float(not differences.any())
    )


def wilcoxon(differences: np.ndarray) -> float:
    """The exact two-sided p of the signed-rank test, without zeros. SciPy's is slow where ranks tie."""
    differences = differences[differences != 0]
    doubled = (2 * stats.rankdata(abs(differences))).astype(int)
    ways = np.ones(1)
    for rank in doubled:
        ways = np.r_[ways, np.zeros(rank)] + np.r_[np.zeros(rank), ways]
    smaller = min(doubled[differences > 0].sum(), doubled[differences < 0].sum())
    return min(1.0, 2 * ways[: smaller + 1].sum() / ways.sum())


def against(values: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Every other model against `reference`, by three tests, each with Holm's adjustment."""
    differences = values.drop(columns=reference).sub(values[reference], axis=0).round(12)
    friedman = friedman_aligned(values)
    z = (friedman.ranks[differences.columns] - friedman.ranks[reference]) / (friedman.error or 1)
    tests = {
        "corrected_t": np.apply_along_axis(corrected_t, 0, differences),
        "aligned_ranks": 2 * stats.norm.sf(abs(z)),
        "wilcoxon": np.apply_along_axis(wilcoxon, 0, differences),
    }
    table = pd.DataFrame({"model": differences.columns, "difference": differences.mean().to_numpy()})
    margin = stats.t.ppf(1 - ALPHA / 2, len(values) - 1) * _corrected_error(differences.to_numpy())
    table["low"], table["high"] = table["difference"] - margin, table["difference"] + margin
    for name, p in tests.items():
        table[f"p_{name}"], table[f"p_{name}_holm"] = p, holm(p)
    return table


def critical_difference(folds: int, models: int) -> float:
    """Nemenyi's: mean ranks closer than this cannot be told apart."""
    return stats.studentized_range.ppf(1 - ALPHA, models, np.inf) * np.sqrt(
        models * (models + 1) / (12 * folds)
    )


def outcome(difference: float, p: float, higher_is_better: bool) -> str:
    """The words between one model's name and another's."""
    if p >= ALPHA:
        return "cannot be told apart from"
    return "beats" if (difference > 0) == higher_is_better else "is worse than"


def verdict(tests: pd.DataFrame, reference: str, metric: str, higher_is_better: bool) -> str:
    """What the corrected t-test can and cannot tell apart. `tests.model` holds labels."""
    apart = tests[tests["p_corrected_t_holm"] < ALPHA]
    better = (apart["difference"] > 0) == higher_is_better
    clauses = [
        f"{word}: {'; '.join(names) or 'none'}"
        for word, names in (
            ("Better", list(apart["model"][better])),
            ("Worse", list(apart["model"][~better])),
        )
    ]
    return (
        f"On {metric}, {len(tests) - len(apart)} of {len(tests)} other {'model' if len(tests) == 1 else 'models'} cannot be told apart from "
        f"{reference}. {clauses[0]}. {clauses[1]}."
    )
