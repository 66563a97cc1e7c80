"""Whether a cohort is large enough for the folds and for SMOTE, said before any work starts."""

import numpy as np

from lungrisk.errors import LungRiskError
from lungrisk.learning.fits import Problem
from lungrisk.learning.resampling import NEIGHBOURS
from lungrisk.patients.cohort import Cohort

_CLASSES = ("without lung cancer", "with lung cancer")


def require_cases(cohort: Cohort, folds: int, remedy: str) -> None:
    """Each fold should be able to test two people of each outcome, who are not the same patient."""
    needed = 2 * folds
    for outcome, described in enumerate(_CLASSES):
        rows = cohort.y == outcome
        if rows.sum() < needed:
            raise LungRiskError(
                f"{folds} folds need at least {needed} people {described}, and there are {rows.sum()}. {remedy}"
            )
        if (patients := len(np.unique(cohort.groups[rows]))) < folds:
            raise LungRiskError(
                f"{folds} folds need at least {folds} different patients "
                f"{described}, and there are {patients}. {remedy}"
            )


def require_neighbours(problem: Problem) -> None:
    """Every training set, the inner ones too, must give SMOTE enough neighbours."""
    if problem.variant == "actual":
        return
    folds = problem.folds
    inner = {left_out for outer in folds.outer for left_out in folds.inner(outer).values()}
    fewest = min(np.bincount(problem.y[problem.training(left_out)], minlength=2).min() for left_out in inner)
    if fewest <= NEIGHBOURS:
        raise LungRiskError(
            f"SMOTE needs {NEIGHBOURS + 1} people of each outcome in every training set, and the smallest has "
            f"{fewest}. Choose the actual variant only, use more folds, or add cases."
        )
