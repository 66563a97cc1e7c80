"""How each protocol turns a cohort into training and test rows."""

import numpy as np

from lungrisk import extras
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, HELD_OUT, assign_folds
from lungrisk.learning.models import Model
from lungrisk.learning.requirements import require_cases, require_neighbours
from lungrisk.learning.resampling import resample
from lungrisk.learning.validation import Validation, no_search
from lungrisk.patients.cohort import Cohort
from lungrisk.research.settings import Settings

_TEST_SHARE = 0.25
_RANDOM_CANDIDATES = 3


def problem_for(cohort: Cohort, protocol: str, variant: str, settings: Settings) -> Problem:
    require_cases(cohort, settings.folds, "Use fewer folds, or add patients.")
    X, y, seed = cohort.X, cohort.y, settings.seed
    if protocol == "paper":
        (X, y), variant = resample(X, y, variant, seed), "actual"
    if protocol == "honest":
        folds = assign_folds(y, settings.folds, seed, cohort.patterns)
    else:
        folds = assign_folds(y, settings.folds, seed, held_out=_TEST_SHARE)
    problem = Problem(X, y, folds, variant, seed)
    require_neighbours(problem)
    return problem


def groups_for(cohort: Cohort, protocol: str, rows: int) -> np.ndarray:
    """What an interval resamples."""
    return cohort.patterns if protocol == "honest" else np.arange(rows)


def validation_for(problem: Problem, models: list[Model], settings: Settings, fits: Fits) -> Validation:
    """Every fold, and the final fit where there is a test part to score."""
    for model in models:
        extras.require(model.needs)
    outers = problem.folds.outer + [FINAL] * bool((problem.folds.of_row == HELD_OUT).any())
    most = _RANDOM_CANDIDATES if settings.tuning == "random" else None
    search = (
        no_search if settings.tuning == "none" else lambda learner: learner.candidates(most, settings.seed)
    )
    return Validation(problem, models, outers, fits, search)
