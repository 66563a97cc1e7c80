"""The measures of importance that need models to be fitted again."""

import numpy as np
import pandas as pd

from lungrisk.explain.permutation import permuted_predictions
from lungrisk.learning import metrics
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, LeftOut, assign_folds
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import MODELS, Model
from lungrisk.learning.parallel import in_parallel
from lungrisk.learning.validation import Recipe, Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress

_SHUFFLES = 10
_REMOVAL_FOLDS = 5
#: The MLP is fitted eighty times, so it gets at most this many people of each outcome.
_REMOVAL_ROWS = 500


def _shuffled(recipe: Recipe, problem: Problem, outer: LeftOut) -> np.ndarray:
    predictor = recipe.train(problem, outer)
    return permuted_predictions(predictor, problem.X, problem.folds.testing(outer), _SHUFFLES, problem.seed)


def permutation(validation: Validation, model: Model, cohort: Cohort) -> pd.DataFrame:
    """The AUC lost on held-out rows when one answer is shuffled, with its interval."""
    problem, outers = validation.problem, validation.outers
    shuffled = np.empty((len(cohort.features), _SHUFFLES, len(cohort)))
    calls = [(validation.recipe(model, outer), problem, outer) for outer in outers]
    for outer, predictions in zip(outers, in_parallel(_shuffled, calls), strict=True):
        shuffled[:, :, problem.folds.testing(outer)] = predictions
    weights = metrics.bootstrap_weights(cohort.groups, problem.seed)
    intact = metrics.auc(cohort.y, validation.cross_validated(model), weights)
    return pd.DataFrame(
        {"field": name}
        | metrics.interval(intact - np.mean([metrics.auc(cohort.y, s, weights) for s in repeats], axis=0))
        for name, repeats in zip(cohort.names, shuffled, strict=True)
    )


def model_free(cohort: Cohort, seed: int, progress: Progress) -> pd.DataFrame:
    """The MLP paper's two measures, on the real patients: a forest's impurity, and the MLP without each answer."""
    rank = pd.Series(np.random.default_rng(seed).random(len(cohort))).groupby(cohort.y).rank()
    rows = (rank <= _REMOVAL_ROWS).to_numpy()
    X, y = cohort.X[rows], cohort.y[rows]
    folds, fits, mlp = assign_folds(y, _REMOVAL_FOLDS, seed, cohort.groups[rows]), Fits(), MODELS["mlp"]
    inputs = [X, *(np.delete(X, column, axis=1) for column in range(len(cohort.features)))]
    validations = [
        Validation(Problem(kept, y, folds, seed=seed), [mlp], folds.outer, fits) for kept in inputs
    ]
    prepare(validations, progress)
    whole, *without = (
        metrics.classification(y, v.cross_validated(mlp), np.ones((1, len(y)))) for v in validations
    )
    lost = {f"removal_{m}": [whole[m][0] - scores[m][0] for scores in without] for m in ("accuracy", "auc")}
    forest = validations[0].problem.train(LEARNERS["rf"], FINAL)[-1]
    return pd.DataFrame({"field": cohort.names, "impurity": forest.feature_importances_} | lost)
