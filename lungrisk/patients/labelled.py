"""A file with outcomes, as a cohort to validate or train on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.answers import Answers, survey_matrix
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.questions import AGES, SURVEY, scorable
from lungrisk.patients.reading import PatientFile

MOST_TO_TRAIN_ON = 20_000
MOST_TO_VALIDATE = 100_000


class Labelled(NamedTuple):
    cohort: Cohort
    #: The file's row number of each of the cohort's patients.
    rows: np.ndarray
    #: The `row` and `reason` of each that cannot be used.
    left_out: pd.DataFrame
    #: Every answer of the cohort's patients, beyond the survey's fifteen.
    answers: Answers

    @property
    def note(self) -> str:
        return f"Of {len(self.cohort):,} people, {self.cohort.y.sum():,} have lung cancer."

    @property
    def warning(self) -> str:
        if self.left_out.empty:
            return ""
        row, reason = self.left_out.iloc[0]
        return f"Left out {len(self.left_out):,} of {len(self.left_out) + len(self.rows):,} rows. The first is row {row}: {reason}."


def labelled(file: PatientFile, *, to_train: bool) -> Labelled:
    """The usable rows. Training needs every survey answer; validation averages the unknown ones out."""
    if len(file) > (most := MOST_TO_TRAIN_ON if to_train else MOST_TO_VALIDATE):
        raise LungRiskError(
            f"The cohort has {len(file):,} rows, and the limit is {most:,}. Use a random sample."
        )
    assert file.outcomes, "the file was not read for its outcome"
    X, y = survey_matrix(file.answers).astype(float), file.outcomes.values
    reasons = np.where(file.faults != "", file.faults, file.outcomes.problems)
    if to_train and (
        absent := [name for name, column in zip(SURVEY, X.T, strict=True) if np.isnan(column).all()]
    ):
        raise LungRiskError(
            f"Training needs every survey question, and the file never answers {', '.join(absent)}."
        )
    for rows, reason in [
        (np.isnan(y), "the outcome is unknown"),
        (~scorable(file.answers["age"]), f"the age is outside {AGES[0]} to {AGES[-1]}"),
        (np.isnan(X).any(axis=1) & to_train, "a survey answer is unknown"),
    ]:
        reasons[rows & (reasons == "")] = reason
    usable, numbers = reasons == "", file.sheet.cells.index.to_numpy()
    left_out = pd.DataFrame({"row": numbers[~usable], "reason": reasons[~usable]})
    cohort, answers = Cohort(X[usable], y[usable].astype(int)), file.patients.take(usable).answers
    result = Labelled(cohort, numbers[usable], left_out, answers)
    if not usable.any():
        raise LungRiskError(f"No row can be used. {result.warning}")
    return result
