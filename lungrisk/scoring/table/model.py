"""The risk table as a risk model."""

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.cohort import Cohort
from lungrisk.patients.survey.columns import AGE_COLUMN, AGES, FEATURES, SURVEY
from lungrisk.scoring.model import ExplainedModel, Span
from lungrisk.scoring.table.lime import lime_for
from lungrisk.scoring.table.risk_table import PATTERNS, RiskTable, cells_of
from lungrisk.scoring.table.shapley import shapley_values

#: The table is stored in 16 bits: a step is 0.0015 points.
STEPS_A_POINT = 655.35
#: An age is marked if fewer people than this are within five years of it.
_FEW_PEOPLE = 10
_WHAT_IF_YEARS = 10


class TableModel(ExplainedModel):
    name, label, unit = "monotone", "Monotone stack (the score)", "points"
    features = inputs = FEATURES
    population = f"ages {AGES[0]} to {AGES[-1]}"
    is_probability, threshold = False, 0.5

    def __init__(self, steps: np.ndarray, cohort: Cohort) -> None:
        self.cohort = cohort
        self.table = RiskTable(steps.reshape(len(AGES), PATTERNS) / STEPS_A_POINT, cohort.X)
        near = (abs(cohort.X[:, AGE_COLUMN] - np.array(AGES)[:, None]) <= 5).sum(axis=1)
        self._sparse_ages = np.array(AGES)[near < _FEW_PEOPLE]

    def matrix(self, answers: Answers) -> np.ndarray:
        return np.array([answers[name] for name in SURVEY], dtype=np.float32).T

    def covers(self, answers: Answers) -> np.ndarray:
        return (answers["age"] >= AGES.start) & (answers["age"] < AGES.stop)

    def span(self, X: np.ndarray) -> Span:
        lowest, highest = self.table.limits(X)
        return Span(self.table.score(X).clip(lowest, highest), lowest, highest)

    def unfamiliar(self, answers: Answers) -> dict[str, np.ndarray]:
        return {f"The {self.cohort.noun} barely covers this age.": np.isin(answers["age"], self._sparse_ages)}

    def repeats(self, X: np.ndarray) -> np.ndarray:
        """The rows that repeat a training row in every answer."""
        return np.isin(cells_of(X), self.table.background_cells[0]) & ~np.isnan(X).any(axis=1)

    @property
    def base(self) -> float:
        return self.table.mean

    def shapley(self, X: np.ndarray) -> np.ndarray:
        return shapley_values(self.table, X)

    def lime(self, X: np.ndarray) -> np.ndarray:
        return lime_for(self.table).weights(X)

    def lime_fit(self, x: np.ndarray) -> float:
        return lime_for(self.table).fit(x)

    def lime_label(self, column: int, value: float) -> str:
        if column == AGE_COLUMN:
            return f"Age: {lime_for(self.table).age_bin(value)}"
        return FEATURES[column].labelled(value)

    def alternatives(self, column: int, value: float) -> list[float]:
        if column == AGE_COLUMN:
            return [age for age in (value - _WHAT_IF_YEARS, value + _WHAT_IF_YEARS) if int(age) in AGES]
        return [0.0, 1.0]
