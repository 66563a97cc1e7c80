"""Fitting and evaluating the survey's monotone stack, and turning it into a table bundle."""

from typing import NamedTuple

import numpy as np

from lungrisk.archive import Archive, versions
from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import FitFailed, Fits, Problem
from lungrisk.learning.folds import FINAL, assign_folds
from lungrisk.learning.models import MODELS
from lungrisk.learning.requirements import require_cases
from lungrisk.learning.validation import Predictor, Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress, part, silent
from lungrisk.scoring.bundle import KIND, TableBundle, band_cuts
from lungrisk.scoring.table.model import STEPS_A_POINT
from lungrisk.scoring.table.risk_table import RiskTable

STACK = MODELS["monotone"]
BASELINES = ("lr", "stacking", "always_cancer")
FOLDS = 10
REPEATS = 5


class Trained(NamedTuple):
    bundle: TableBundle
    stack: Predictor
    #: The first repeat of the cross-validation.
    validation: Validation


def train_stack(
    cohort: Cohort, seed: int = 0, repeats: int = REPEATS, progress: Progress = silent
) -> Trained:
    require_cases(cohort, FOLDS, "Add more patients.")
    models = [MODELS[name] for name in (STACK.name, *(m.name for m in STACK.members), *BASELINES)]
    fits, validations = Fits(), []
    fold_seeds = list(range(seed, seed + repeats))
    for fold_seed in fold_seeds:
        folds = assign_folds(cohort.y, FOLDS, fold_seed, cohort.groups)
        validations.append(
            Validation(
                Problem(cohort.X, cohort.y, folds, seed=seed, features=cohort.features),
                models,
                folds.outer,
                fits,
            )
        )
    prepare(validations, part(progress, 0, 0.8))
    try:
        out_of_fold = np.array([[v.cross_validated(model) for v in validations] for model in models])
    except FitFailed as error:
        raise LungRiskError(str(error)) from None

    progress(0.8, "Scoring every possible patient")
    recipe = validations[0].recipe(STACK, FINAL)
    stack = recipe.train(validations[0].problem, FINAL)
    table = RiskTable.build(stack, cohort.X)
    meta = {
        "fields": cohort.names,
        "data_sha256": cohort.fingerprint,
        "seed": seed,
        "fold_seeds": fold_seeds,
        "folds": FOLDS,
        "versions": versions(),
        "members": {member.name: member.parameters for member in STACK.members},
        "weights": dict(zip((m.name for m in STACK.members), recipe.blend.weights.tolist(), strict=True)),
        "intercept": float(recipe.blend.intercept),
        "cuts": band_cuts(cohort.y, 100 * out_of_fold[0]),
        "evaluated": [model.name for model in models],
    }
    arrays = {
        "table": np.rint(table.points * STEPS_A_POINT).astype(np.uint16),
        "answers": cohort.X.astype(np.uint8),
        "outcome": cohort.y.astype(np.uint8),
        "out_of_fold": out_of_fold,
    }
    return Trained(TableBundle(Archive(KIND, meta, arrays)), stack, validations[0])
