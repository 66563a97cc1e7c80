"""The papers' 309-person survey, which ships with the product."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

import numpy as np

from lungrisk.paths import ASSETS
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.survey.columns import FEATURES, SURVEY, as_bits

SURVEY_FILE = ASSETS / "survey_lung_cancer.csv"


def _grouped_by_pattern(X: np.ndarray, y: np.ndarray) -> Cohort:
    """Rows that agree in everything but age may be copies of one person."""
    return Cohort(X, y, FEATURES, as_bits(X == 1))


@cache
def survey() -> Cohort:
    """Its file codes no as 1 and yes as 2."""
    cells = np.loadtxt(SURVEY_FILE, dtype=str, delimiter=",", skiprows=1)
    X = np.column_stack([cells[:, 0] == "M", cells[:, 1].astype(float), cells[:, 2:-1] == "2"])
    return replace(_grouped_by_pattern(X, (cells[:, -1] == "YES").astype(int)), is_survey=True)


def stored_cohort(X: np.ndarray, y: np.ndarray) -> Cohort:
    """The cohort of a table bundle or a format 1 run: the survey, or a site's answers to its questions."""
    return the_survey_or(_grouped_by_pattern(X, y))


def the_survey_or(cohort: Cohort) -> Cohort:
    is_same = cohort.X.shape == survey().X.shape and cohort.fingerprint == survey().fingerprint
    return survey() if is_same else cohort


def its_questions_among(fields: Collection[str]) -> list[str] | None:
    """The survey's questions in its order, if they are all here."""
    return list(SURVEY) if set(SURVEY) <= set(fields) else None


@cache
def survey_headers() -> list[str]:
    """As its file has them, with the outcome last."""
    return SURVEY_FILE.read_text().splitlines()[0].split(",")
