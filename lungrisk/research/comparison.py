"""Running a model comparison."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from lungrisk.archive import Archive, pack, versions
from lungrisk.cohorts import describing
from lungrisk.errors import LungRiskError
from lungrisk.learning import metrics
from lungrisk.learning.bootstrap import Bootstrap
from lungrisk.learning.fits import Fit, FitFailed, Fits, Problem
from lungrisk.learning.folds import FINAL
from lungrisk.learning.learners import EPOCHS_A_STAGE
from lungrisk.learning.models import Model, model_named, published_models
from lungrisk.learning.requirements import require_neighbours
from lungrisk.learning.resampling import resample
from lungrisk.learning.validation import Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress, part, silent
from lungrisk.research import contrasts
from lungrisk.research.evaluation import Evaluation
from lungrisk.research.protocols import groups_for, problem_for, validation_for
from lungrisk.research.run import KIND, Run, stored_fits
from lungrisk.research.settings import Settings

_CURVE_SHARES = (0.4, 0.6, 0.8, 1.0)
Rows = dict[str, list[dict[str, Any]]]


def compare(settings: Settings, cohort: Cohort, reuse: Run | None = None, progress: Progress = silent) -> Run:
    """Evaluate every model on every variant. Fits that `reuse` has made already are not made again."""
    fits = Fits(reuse.reusable_fits if reuse else None)
    models = [model_named(name) for name in settings.models]
    # A published model is no fair baseline on rows that lack its inputs.
    complete = [name for name, log_odds in cohort.published.items() if np.isfinite(log_odds).all()]
    validations = {
        (protocol, variant): validation_for(
            problem := problem_for(cohort, protocol, variant, settings),
            [*models, *(model for model in published_models(problem) if model.name in complete)],
            settings,
            fits,
        )
        for protocol in settings.protocols
        for variant in settings.variants
    }
    curves = [
        (variant, validation_for(thinned, [model_named(name) for name in settings.curves], settings, fits))
        for variant in settings.variants
        for thinned in _thinned(validations[settings.protocols[0], variant].problem)
    ]
    prepare([*validations.values(), *(validation for _, validation in curves)], part(progress, 0, 0.97))

    arrays = {"outcome": cohort.y} | ({"answers": cohort.X} if cohort.is_survey else {})
    rows: Rows = defaultdict(list)
    evaluated, honest = {}, {}
    for done, ((protocol, variant), validation) in enumerate(validations.items()):
        progress(0.97 + 0.03 * done / len(validations), "Building the ensembles and intervals")
        where, problem = {"protocol": protocol, "variant": variant}, validation.problem
        scores = {}
        for model in validation.models:
            try:
                scores[model.name] = _evaluate(validation, model, where | {"model": model.name}, rows)
            except FitFailed as error:
                rows["failures"].append(where | {"model": model.name, "reason": str(error)})
        if not scores:
            raise LungRiskError(f"No model could be fitted. {rows['failures'][0]['reason']}")
        thresholds = {
            m.name: _thresholds(validation, m, settings) for m in validation.models if m.name in scores
        }
        evaluation = Evaluation(problem.y, problem.folds.of_row, scores, thresholds)
        values = _resampled(evaluation, groups_for(cohort, protocol, len(problem.y)), settings.seed)
        rows["metrics"] += [where | row for row in metrics.with_intervals(values).to_dict("records")]
        if protocol == "honest":
            honest[variant] = values
        if (protocol, variant) == ("honest", "actual"):
            rows["gains"] = contrasts.gains(cohort, scores, settings.seed).to_dict("records")
        name = f"{protocol}.{variant}"
        evaluated[name] = list(scores)
        arrays |= {f"{name}.y": problem.y, f"{name}.fold": evaluation.fold}
        arrays[f"{name}.scores"] = np.array(list(scores.values()))
        arrays[f"{name}.thresholds"] = np.array(list(thresholds.values()))
    rows["smote"] = contrasts.smote_effects(honest).to_dict("records")
    for variant, validation in curves:
        where = {"protocol": settings.protocols[0], "variant": variant}
        rows["learning_curves"] += [where | point for point in _curve_points(validation)]

    fit_index, fit_arrays = stored_fits(fits.used)
    meta = {
        "settings": asdict(settings),
        "versions": versions("torch"),
        "data_sha256": cohort.fingerprint,
        "labels": {
            m.name: m.label for v in [*validations.values(), *(v for _, v in curves)] for m in v.models
        },
        "evaluated": evaluated,
        "patients": len(np.unique(cohort.groups)),
        "fits_made": fits.computed,
        "fits": fit_index,
    }
    tables = {name: pd.DataFrame(table) for name, table in rows.items() if table}
    return Run(Archive(KIND, meta, arrays | fit_arrays, pack(tables | _describe(cohort, settings)), format=2))


def _thresholds(validation: Validation, model: Model, settings: Settings) -> np.ndarray:
    if settings.threshold is None and validation.problem.by_log_loss:
        return validation.thresholds(model)
    return np.full(len(validation.problem.y), settings.threshold or 0.5)


def _resampled(evaluation: Evaluation, groups: np.ndarray, seed: int) -> dict[str, dict[str, np.ndarray]]:
    def statistic(y: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, weights: np.ndarray) -> dict:
        return metrics.classification(y, scores, weights, thresholds)

    rows = evaluation.tested
    bootstrap = Bootstrap(evaluation.y[rows], groups[rows], seed)
    return {
        model: bootstrap.of(statistic, evaluation.y[rows], scores[rows], evaluation.threshold(model)[rows])
        for model, scores in evaluation.scores.items()
    }


def _evaluate(validation: Validation, model: Model, where: dict[str, str], rows: Rows) -> np.ndarray:
    """The model's predictions. What it chose in each fold, and how long that took, go into `rows`."""
    problem, seconds, choices = validation.problem, [], []
    scores = np.empty(len(problem.y))
    for outer in validation.outers:
        recipe, tested = validation.recipe(model, outer), problem.folds.testing(outer)
        scores[tested] = validation.predictions(recipe, outer)[tested]
        seconds.append(sum(validation.fits[Fit(problem, member, outer)].seconds for member in recipe.members))
        fold = str(outer[0] + 1) if outer != FINAL else "test"
        choices += [
            where | {"fold": fold, "member": member.name, "weight": weight, "tuned": member.tuned_values}
            for member, weight in zip(recipe.members, recipe.blend.weights, strict=True)
        ]
    rows["choices"] += choices
    if len(model.members) == 1:
        # Every outer fold's fit has the same epochs, so their losses can be averaged.
        losses = np.mean(
            [
                validation.fits[Fit(problem, validation.tuned(model.members[0], outer), outer)].losses
                for outer in problem.folds.outer
            ],
            axis=0,
        )
        rows["loss_curves"] += [
            where | {"epoch": stage * EPOCHS_A_STAGE, "training": training, "validation": held_out}
            for stage, (training, held_out) in enumerate(losses.reshape(-1, 2), 1)
        ]
    rows["fit_times"].append(where | {"seconds": np.mean(seconds)})
    return scores


def _thinned(problem: Problem) -> list[Problem]:
    """The problem with nested shares of each outcome's rows left to train on."""
    order = (
        pd.Series(np.random.default_rng(problem.seed).random(len(problem.y)))
        .groupby(problem.y)
        .rank(pct=True)
    )
    problems = []
    for share in _CURVE_SHARES:
        with suppress(LungRiskError):
            require_neighbours(thinned := replace(problem, usable=(order <= share).to_numpy()))
            problems.append(thinned)
    return problems


def _curve_points(validation: Validation) -> list[dict[str, Any]]:
    """Each model's mean accuracy and AUC on the folds' own training rows, and on the rows that they left out."""
    problem, outers = validation.problem, validation.problem.folds.outer
    parts = {
        "training": np.array([problem.training(outer) for outer in outers], dtype=float),
        "validation": np.array([problem.folds.testing(outer) for outer in outers], dtype=float),
    }
    size, points = round(parts["training"].sum(axis=1).mean()), []
    for model in validation.models:
        with suppress(FitFailed):
            scores = [validation.predictions(validation.recipe(model, outer), outer) for outer in outers]
            for name, masks in parts.items():
                folds = [
                    metrics.classification(
                        problem.y, s, m[None], s[own > 0].mean() if problem.by_log_loss else 0.5
                    )
                    for s, m, own in zip(scores, masks, parts["training"], strict=True)
                ]
                means = {
                    metric: np.nanmean([fold[metric] for fold in folds]) for metric in ("accuracy", "auc")
                }
                points.append({"model": model.name, "rows": size, "scored_on": name} | means)
    return points


def _describe(cohort: Cohort, settings: Settings) -> dict[str, pd.DataFrame]:
    """Each variant of the whole cohort, as the paper tabulates it."""
    from lungrisk.learning.encoding import Encoder

    sizes, columns, encoder = [], [], Encoder(cohort.features).fit(cohort.X)
    labels, real = [feature.label for feature in encoder.as_features()], encoder.transform(cohort.X)
    for variant in settings.variants:
        X, y = resample(real, cohort.y, variant, settings.seed)
        counts = {
            "rows": len(y),
            "cancer": y.sum(),
            "no_cancer": (y == 0).sum(),
            "synthetic": len(y) - len(cohort),
        }
        sizes.append({"variant": variant} | counts)
        summary = pd.DataFrame(X, columns=labels).agg(["mean", "std", "min", "max"]).T
        columns += [
            {"variant": variant} | row for row in summary.reset_index(names="question").to_dict("records")
        ]
    return {
        "variants": pd.DataFrame(sizes),
        "variant_columns": pd.DataFrame(columns),
        "table_one": describing.table_one(cohort, describing.FEWEST_SHOWN),
    }
