"""How each protocol turns a cohort into training and test rows."""

import numpy as np

from lungrisk import extras
from lungrisk.learning.fits import Fits, Problem
from lungrisk.learning.folds import FINAL, HELD_OUT, assign_folds, patient_folds
from lungrisk.learning.models import Model, for_problem
from lungrisk.learning.requirements import require_cases, require_neighbours
from lungrisk.learning.resampling import resample
from lungrisk.learning.validation import Validation, no_search
from lungrisk.patients.cohort import Cohort
from lungrisk.research.settings import Settings

_TOO_FEW = "Use fewer folds, or add patients."


def honest_problem(cohort: Cohort, variant: str, count: int, seed: int, remedy: str = _TOO_FEW) -> Problem:
    require_cases(cohort, count, remedy)
    if cohort.is_survey:
        folds = assign_folds(cohort.y, count, seed, cohort.groups)
    else:
        folds = patient_folds(cohort.y, cohort.groups, count, seed)
    return Problem(
        cohort.inputs,
        cohort.y,
        folds,
        variant,
        seed,
        features=cohort.features,
        published=tuple(cohort.published),
        whole_categories=True,
        by_log_loss=not cohort.is_survey,
    )


def _optimistic_problem(cohort: Cohort, protocol: str, variant: str, settings: Settings) -> Problem:
    """Rows are split at random, as the papers split them, whoever's they are."""
    from lungrisk.learning.encoding import Encoder

    count, seed = settings.folds, settings.seed
    require_cases(cohort, count, _TOO_FEW)
    X, y, features, published = cohort.inputs, cohort.y, cohort.features, tuple(cohort.published)
    if protocol == "paper" and variant != "actual":
        encoder = Encoder(features).fit(X)
        X, y = resample(np.ascontiguousarray(encoder.transform(X)), y, variant, seed)
        variant, features, published = "actual", encoder.as_features(), ()
    folds = assign_folds(y, count, seed, held_out=settings.test_percent / 100)
    return Problem(
        X, y, folds, variant, seed, features=features, published=published, by_log_loss=not cohort.is_survey
    )


def problem_for(cohort: Cohort, protocol: str, variant: str, settings: Settings) -> Problem:
    if protocol == "honest":
        problem = honest_problem(cohort, variant, settings.folds, settings.seed)
    else:
        problem = _optimistic_problem(cohort, protocol, variant, settings)
    require_neighbours(problem)
    return problem


def groups_for(cohort: Cohort, protocol: str, rows: int) -> np.ndarray:
    """What an interval resamples."""
    return cohort.groups if protocol == "honest" else np.arange(rows)


def validation_for(problem: Problem, models: list[Model], settings: Settings, fits: Fits) -> Validation:
    """Every fold, and the final fit where there is a test part to score."""
    for model in models:
        extras.require(model.needs)
    outers = problem.folds.outer + ([FINAL] if HELD_OUT in problem.folds.of_row else [])
    most = settings.draws if settings.tuning == "random" else None
    search = (
        no_search if settings.tuning == "none" else lambda learner: learner.candidates(most, settings.seed)
    )
    return Validation(problem, [for_problem(model, problem) for model in models], outers, fits, search)
