"""A cohort in tables of figures: Table 1, its blanks, and how its features relate to each other and the outcome."""

import numpy as np
import pandas as pd

from lungrisk.explain.collinearity import inflation_factors
from lungrisk.learning.metrics import logistic_fits
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.schema import Feature

#: With fewer cases than this for each parameter, a model is likely to overfit.
FEWEST_EVENTS = 10
#: What is stored or shared has no figure of a smaller group.
FEWEST_SHOWN = 10
#: A regression or a correlation is of a sample of about this many cells.
_MOST_CELLS = 10_000_000


def _summary(feature: Feature, values: np.ndarray, fewest: int) -> dict[str, str]:
    known = values[~np.isnan(values)]
    if feature.is_continuous:
        text = ""
        if len(known) >= fewest:
            low, median, high = (float(f"{value:.4g}") for value in np.percentile(known, [25, 50, 75]))
            text = f"{median:,.10g} ({low:,.10g} to {high:,.10g})"
        return {f"{feature.label}, median (IQR)": text}
    levels = list(enumerate(feature.choices, int(feature.limits[0])))[feature.kind in ("yes_no", "sex") :]
    counts = {f"{feature.label}: {word}": int((known == level).sum()) for level, word in levels}
    return {
        label: f"under {fewest}" if 0 < count < fewest else f"{count:,} ({count / max(len(known), 1):.1%})"
        for label, count in counts.items()
    }


def table_one(cohort: Cohort, fewest: int = 1) -> pd.DataFrame:
    """A share is of those who answered. No figure is of fewer than `fewest` rows."""
    columns = {}
    for name, rows in {"all": cohort.y >= 0, "no_cancer": cohort.y == 0, "cancer": cohort.y == 1}.items():
        columns[name] = {"Rows": f"{rows.sum():,}"}
        for feature, values in zip(cohort.features, cohort.X.T, strict=True):
            columns[name] |= _summary(feature, values[rows], fewest)
    table, outcomes = pd.DataFrame(columns), ["no_cancer", "cancer"]
    # Either outcome's count would give the other's, by subtraction from all.
    is_small = table[outcomes] == f"under {fewest}"
    table[outcomes] = table[outcomes].mask(is_small.to_numpy()[:, ::-1] & ~is_small, "not shown")
    return table.reset_index(names="feature")


def missing(cohort: Cohort) -> pd.DataFrame:
    blank = np.isnan(cohort.X)
    shares = {
        f"share_{name}": blank[cohort.y == y].sum(axis=0) / max((cohort.y == y).sum(), 1)
        for y, name in enumerate(["no_cancer", "cancer"])
    }
    return pd.DataFrame(
        {"field": cohort.names, "blank": blank.sum(axis=0), "share": blank.mean(axis=0)} | shares
    )


def events_per_feature(cohort: Cohort) -> float:
    """The patients with the rarer outcome, for each parameter that a regression would need."""
    parameters = sum(len(f.levels) - 1 if f.kind == "category" else 1 for f in cohort.features)
    rarer = cohort.y == int(cohort.y.mean() <= 0.5)
    return len(np.unique(cohort.groups[rarer])) / parameters


def events_note(cohort: Cohort) -> str:
    events = events_per_feature(cohort)
    warning = (
        f" Below {FEWEST_EVENTS}, expect overfitting: use fewer features." if events < FEWEST_EVENTS else ""
    )
    return f"There are {events:.1f} events for each feature or level.{warning}"


def _design(cohort: Cohort, rows: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Each term's `field` and `term`, and the terms' values. A blank is the median, or the commonest level."""
    terms, columns = [], []
    for feature, values in zip(cohort.features, cohort.X.T, strict=True):
        if feature.kind == "category":
            for level, word in list(enumerate(feature.levels))[1:]:
                terms.append((feature.name, f"{feature.label}: {word}, against {feature.levels[0]}"))
                columns.append(values[rows] == level)
            continue
        known = values[~np.isnan(values)]
        low, middle, high = np.percentile(known, [25, 50, 75], method="lower")
        step = (high - low or known.std()) if feature.kind == "number" else 1
        step = float(f"{step:.2g}")
        terms.append(
            (
                feature.name,
                f"{feature.label}, per {step:g}" if feature.kind == "number" else feature.labelled(1),
            )
        )
        columns.append((np.nan_to_num(values[rows], nan=middle) - middle) / step)
    return pd.DataFrame(terms, columns=["field", "term"]), np.column_stack(columns).astype(float)


def _sample(cohort: Cohort, rates: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).random(len(cohort)) < rates[cohort.y]


def collinearity(cohort: Cohort) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each term's variance inflation factor, and the terms' correlations."""
    terms, design = _design(cohort, _sample(cohort, np.full(2, _MOST_CELLS / cohort.X.size)))
    correlations = pd.DataFrame(design, columns=terms["term"].tolist()).corr()
    return terms.assign(vif=inflation_factors(design - design.mean(axis=0))), correlations.reset_index(
        names="term"
    )


def odds_ratios(cohort: Cohort) -> pd.DataFrame:
    """From one logistic regression on all the features, with 95% intervals that allow for repeated patients.

    Sampling by outcome changes only its intercept.
    """
    rows = _sample(
        cohort, _MOST_CELLS / 2 / len(cohort.features) / np.bincount(cohort.y, minlength=2).clip(1)
    )
    (terms, design), y = _design(cohort, rows), cohort.y[rows]
    design = np.column_stack([np.ones(len(y)), design])
    # The slight penalty keeps a level with no cases finite.
    ridge = 1e-3
    coefficients = logistic_fits(design, y, np.ones((1, len(y))), ridge)[0]
    fitted = np.exp(-np.logaddexp(0, -design @ coefficients))
    bread = np.linalg.inv((design.T * (fitted * (1 - fitted))) @ design + ridge * np.eye(design.shape[1]))
    scores = pd.DataFrame(design * (y - fitted)[:, None]).groupby(cohort.groups[rows]).sum().to_numpy()
    # With few cases in a level the robust variance collapses, so the usual one is its floor.
    errors = np.sqrt(np.maximum(np.diag(bread @ scores.T @ scores @ bread), np.diag(bread)))
    ends = {
        name: (coefficients + z * errors)[1:] for name, z in (("value", 0), ("low", -1.96), ("high", 1.96))
    }
    return terms.assign(**{name: np.exp(logarithms.clip(-20, 20)) for name, logarithms in ends.items()})
