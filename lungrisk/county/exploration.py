"""Spatial statistics of the rate and the factors."""

import warnings

import esda
import numpy as np
import pandas as pd
from libpysal import weights

from lungrisk.county.geography import neighbours
from lungrisk.county.table import COLUMNS, FACTORS

#: The z-scores of 90%, 95% and 99% confidence.
_CONFIDENCE = (1.645, 1.960, 2.576)
_PERMUTATIONS = 999


def table_one(table: pd.DataFrame) -> pd.DataFrame:
    """Each number's median and quartiles, and each category's counts."""
    rows = {"Counties": f"{len(table):,}"}
    for name in ("rate", *FACTORS):
        column, values = COLUMNS[name], table[name]
        if not column.levels:
            rows[f"{column.label}, median (IQR)"] = "{:.4g} ({:.4g} to {:.4g})".format(
                *values.quantile([0.5, 0.25, 0.75])
            )
        for code, level in enumerate(column.levels):
            rows[f"{column.label}: {level}"] = f"{(values == code).sum():,} ({(values == code).mean():.1%})"
    return pd.DataFrame({"feature": list(rows), "all": list(rows.values())})


def hot_spots(table: pd.DataFrame) -> pd.DataFrame:
    """Getis-Ord Gi* over the shortest distance band that gives every county a neighbour. `bin` is -3 to 3."""
    points = table[["x", "y"]].to_numpy()
    band = weights.DistanceBand(
        points, 1.0001 * weights.min_threshold_distance(points), silence_warnings=True
    )
    with warnings.catch_warnings(action="ignore"):
        z = esda.G_Local(table["rate"].to_numpy(), band, transform="B", star=True, permutations=0).Zs
    return pd.DataFrame(
        {"z": z, "bin": (np.sign(z) * np.searchsorted(_CONFIDENCE, abs(z))).astype(int)}, table.index
    )


def q_statistic(rate: pd.Series, factor: pd.Series) -> float:
    """The share of the rate's variance that lies between the factor's deciles, or its categories."""
    strata = factor if factor.nunique() <= 10 else pd.qcut(factor, 10, duplicates="drop")
    return rate.groupby(strata).transform("mean").var() / rate.var()


def associations(table: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each factor: its correlation, q and bivariate Moran's I; and each county's local Moran cluster.

    A cluster sets a county's rate beside its neighbours' factor: 1 high-high, 2 low-high, 3 low-low,
    4 high-low, and 0 where it is not significant at 0.05.
    """
    touching = weights.W(neighbours(table.index), id_order=list(table.index), silence_warnings=True)
    rate, rows, clusters = table["rate"].to_numpy(), [], {}
    has_neighbour = ~table.index.isin(touching.islands)
    for name in FACTORS:
        factor = table[name].to_numpy()
        with warnings.catch_warnings(action="ignore"):
            np.random.seed(seed)  # noqa: NPY002 - the global statistic draws from NumPy's global generator.
            overall = esda.Moran_BV(rate, factor, touching, permutations=_PERMUTATIONS)
            local = esda.Moran_Local_BV(
                rate, factor, touching, permutations=_PERMUTATIONS, seed=seed, keep_simulations=False
            )
        clusters[name] = local.q * (local.p_sim < 0.05) * has_neighbour
        rows.append(
            {
                "factor": name,
                "correlation": table["rate"].corr(table[name]),
                "q_statistic": q_statistic(table["rate"], table[name]),
                "moran_i": overall.I,
                "moran_p": overall.p_sim,
            }
        )
    return pd.DataFrame(rows).sort_values("q_statistic", ascending=False), pd.DataFrame(clusters, table.index)
