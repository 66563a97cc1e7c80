"""How the score moves when one answer changes."""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.questions import AGE_COLUMN, SURVEY, scorable
from lungrisk.scoring.table import RiskTable

_YEARS = 10


class Change(NamedTuple):
    field: str
    answer: float
    score: float
    #: The new score minus the patient's.
    points: float


def what_if(table: RiskTable, x: np.ndarray) -> list[Change]:
    """Every other single answer for the patient `x` (15,): the largest change first."""
    ages = x[AGE_COLUMN] + np.array([-_YEARS, _YEARS])
    options = [
        (column, float(answer))
        for column in range(len(SURVEY))
        for answer in (ages[scorable(ages)] if column == AGE_COLUMN else (0, 1))
        if answer != x[column]
    ]
    rows = np.tile(x, (len(options) + 1, 1))
    for row, (column, answer) in zip(rows[1:], options, strict=True):
        row[column] = answer
    own, *scores = table.score(rows).tolist()
    changes = [Change(SURVEY[c], answer, s, s - own) for (c, answer), s in zip(options, scores, strict=True)]
    return sorted(changes, key=lambda change: -abs(change.points))
