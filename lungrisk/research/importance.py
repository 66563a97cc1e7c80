"""The measures of importance that need fitted models, and not only their predictions."""

from functools import partial

import numpy as np
import pandas as pd

from lungrisk.explain.permutation import permuted_predictions
from lungrisk.learning import metrics
from lungrisk.learning.bootstrap import Bootstrap
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, assign_folds
from lungrisk.learning.learners import LEARNERS
from lungrisk.learning.models import MODELS, Model
from lungrisk.learning.validation import Predictor, Validation, prepare
from lungrisk.patients.cohort import Cohort
from lungrisk.progress import Progress
from lungrisk.scoring.published import PUBLISHED, with_log_odds

#: A cohort of `_MANY_ROWS` is shuffled once. Of each outcome in each fold, `_MOST_SHUFFLED` rows are.
_SHUFFLES, _MANY_ROWS, _MOST_SHUFFLED = 10, 1000, 250
_REMOVAL_FOLDS = 5
#: The MLP is fitted eighty times, so it gets at most this many people of each outcome.
_REMOVAL_ROWS = 500


def permutation(validation: Validation, model: Model, cohort: Cohort) -> pd.DataFrame:
    """The AUC lost on held-out rows when one feature is shuffled, with its interval."""
    problem, chosen, shuffled = validation.problem, [], []
    rng, repeats = np.random.default_rng(problem.seed), _SHUFFLES if len(cohort) < _MANY_ROWS else 1
    for outer, predictor in zip(validation.outers, validation.predictors(model), strict=True):
        tested = rng.permutation(np.flatnonzero(problem.folds.testing(outer)))
        chosen.append(
            np.concatenate([tested[cohort.y[tested] == outcome][:_MOST_SHUFFLED] for outcome in (0, 1)])
        )
        predict = partial(_with_published, predictor, cohort)
        shuffled.append(permuted_predictions(predict, cohort.X, chosen[-1], repeats, problem.seed))
    rows = np.concatenate(chosen)
    auc = partial(
        Bootstrap(cohort.y[rows], cohort.groups[rows], problem.seed).of, metrics.auc, cohort.y[rows]
    )
    intact = auc(validation.cross_validated(model)[rows])
    return pd.DataFrame(
        {"field": name} | metrics.interval(intact - np.mean(list(map(auc, each)), axis=0))
        for name, each in zip(cohort.names, np.concatenate(shuffled, axis=2), strict=True)
    )


def _with_published(predictor: Predictor, cohort: Cohort, X: np.ndarray) -> np.ndarray:
    """A published member sees the shuffled feature too."""
    return predictor(with_log_odds(X, cohort.names, (PUBLISHED[name] for name in cohort.published)))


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
