"""Evaluating the county models under the two protocols."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from lungrisk.county.geography import counties
from lungrisk.county.models import Settings, study_models
from lungrisk.county.table import FACTORS
from lungrisk.learning import metrics
from lungrisk.learning.fits import Fit, Fits, Problem
from lungrisk.learning.folds import FINAL, HELD_OUT, Folds, assign_folds
from lungrisk.learning.validation import Validation, prepare
from lungrisk.progress import Progress, part

_STATE_FOLDS = 5
_RESAMPLED_SHARE = 0.8


class Evaluated(NamedTuple):
    tables: dict[str, pd.DataFrame]
    #: The paper protocol's first split, whose stack is the one that is explained, and its test counties.
    first: Validation
    tested: np.ndarray


def _paper_split(strata: np.ndarray, settings: Settings, seed: int) -> tuple[Folds, dict[str, np.ndarray]]:
    # A hot-spot bin with too few counties to split joins the commonest.
    strata = strata - strata.min()
    strata = np.where(np.bincount(strata)[strata] < 20, np.bincount(strata).argmax(), strata)
    folds = assign_folds(strata, settings.folds, seed, held_out=0.3)
    held_out = np.flatnonzero(folds.of_row == HELD_OUT)
    test = np.isin(
        np.arange(len(strata)),
        train_test_split(held_out, test_size=0.5, stratify=strata[held_out], random_state=seed)[1],
    )
    return folds, {
        "training": folds.training(FINAL),
        "validation": folds.testing(FINAL) & ~test,
        "test": test,
    }


def evaluate(table: pd.DataFrame, strata: np.ndarray, settings: Settings, progress: Progress) -> Evaluated:
    X, y = table[[*FACTORS, "x", "y"]].to_numpy(), table["rate"].to_numpy()
    models, candidates = study_models(settings)
    fits, states = Fits(), counties()["state"][table.index].to_numpy()

    def validation(folds: Folds, outers: list) -> Validation:
        return Validation(
            Problem(X, y, folds, seed=settings.seed), models, outers, fits, lambda m: candidates.get(m, [m])
        )

    splits = [_paper_split(strata, settings, settings.seed + split) for split in range(settings.splits)]
    paper = [validation(folds, [FINAL]) for folds, _ in splits]
    by_state = assign_folds(np.zeros(len(y), int), _STATE_FOLDS, settings.seed, states)
    honest = validation(by_state, by_state.outer)
    prepare([*paper, honest], part(progress, 0, 0.9))

    # Both protocols resample whole states for their intervals, because neighbouring counties err together.
    weights = metrics.bootstrap_weights(states, settings.seed)
    scored: dict[tuple[str, str], dict] = defaultdict(dict)
    predictions, choices = [], []
    for model in models:
        recipes = [v.recipe(model, FINAL) for v in paper]
        predicted = [v.predictions(recipe, FINAL) for v, recipe in zip(paper, recipes, strict=True)]
        for name in ("training", "validation", "test"):
            each = [
                metrics.regression(y, p, weights * rows[name])
                for p, (_, rows) in zip(predicted, splits, strict=True)
            ]
            scored["paper", name][model.name] = {
                m: np.mean([split[m] for split in each], axis=0) for m in each[0]
            }
        unseen = honest.cross_validated(model)
        scored["honest", "test"][model.name] = metrics.regression(y, unseen, weights)
        first_test = np.where(splits[0][1]["test"], predicted[0], np.nan)
        predictions.append(
            pd.DataFrame(
                {"model": model.name, "fips": table.index, "honest": unseen, "paper": first_test}
            ).round(2)
        )
        choices += [
            {"model": model.name, "member": member.name, "tuned": member.tuned_values, "weight": weight}
            for member, weight in zip(recipes[0].members, recipes[0].blend.weights, strict=True)
        ]
    parts = pd.concat(
        metrics.with_intervals(values).assign(protocol=p, part=name) for (p, name), values in scored.items()
    )
    parts = parts.assign(variant="actual")[[*metrics.COLUMNS, "part"]]
    tables = {
        "metrics": parts[parts["part"] == "test"].drop(columns="part"),
        "metrics_by_part": parts,
        "predictions": pd.concat(predictions),
        "choices": pd.DataFrame(choices),
        "bias_variance": _bias_and_variance(paper[0], splits[0][1]["test"], settings, part(progress, 0.9, 1)),
    }
    return Evaluated(tables, paper[0], splits[0][1]["test"])


def _bias_and_variance(
    first: Validation, test: np.ndarray, settings: Settings, progress: Progress
) -> pd.DataFrame:
    """Refit each model's members on random parts of the training counties, keeping its tuning and weights."""
    rng, y = np.random.default_rng(settings.seed), first.problem.y
    problems = [
        replace(first.problem, usable=rng.random(len(y)) < _RESAMPLED_SHARE)
        for _ in range(settings.resamples)
    ]
    recipes = {model.name: first.recipe(model, FINAL).pruned() for model in first.models}
    first.fits.compute(
        (Fit(p, m, FINAL) for p in problems for r in recipes.values() for m in r.members), progress
    )
    resampled = [replace(first, problem=problem) for problem in problems]
    rows = []
    for name, recipe in recipes.items():
        predicted = np.array([validation.predictions(recipe, FINAL)[test] for validation in resampled])
        bias = ((predicted.mean(axis=0) - y[test]) ** 2).mean()
        rows.append({"model": name, "squared_bias": bias, "variance": predicted.var(axis=0).mean()})
    return pd.DataFrame(rows)
