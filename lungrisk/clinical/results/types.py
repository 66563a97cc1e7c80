"""What a model gives an assessment. The page and every record are written against these types alone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Any, NamedTuple

import numpy as np

from lungrisk.clinical.referral import Referrals
from lungrisk.clinical.results.explanation import Bars, Explanation
from lungrisk.clinical.wording import frequency, people, percent, rounded
from lungrisk.patients.answers import Patients
from lungrisk.scoring.bundle import Bundle


class Prediction(NamedTuple):
    """A probability of lung cancer."""

    probability: float
    #: None where the model does not say.
    years: int | None
    outcome: str
    #: The model's name, and whom it applies to.
    method: str
    #: Each way in which the patient is outside the model's range, or the figure is only a bound.
    caveats: list[str]


class Scale(NamedTuple):
    """A probability and its range, to be drawn against a threshold."""

    low: float
    estimate: float
    high: float
    threshold: float
    threshold_label: str


@dataclass(frozen=True)
class Figure:
    label: str
    text: str
    #: A few words under the figure.
    detail: str = ""
    #: None for a figure that is not a probability.
    prediction: Prediction | None = None
    #: For an icon array: so many people, out of 100 or 1,000.
    people: tuple[int, int] | None = None


class Place(IntEnum):
    """The order of the results."""

    LEADING = 0
    SCORE = 1
    LAST = 2


class Topic(Enum):
    """The parts of the patient's handout that a model can add to."""

    FIGURE = "Your figure"
    SCREENING = "Screening"
    SMOKING = "Smoking"


@dataclass(frozen=True)
class Result:
    name: str
    title: str
    place: Place
    figures: list[Figure] = field(default_factory=list)
    #: What the figures mean for the decision.
    verdicts: list[str] = field(default_factory=list)
    #: How to read the figures, or why there are none.
    notes: list[str] = field(default_factory=list)
    #: One line on where the figures come from.
    source: str = ""
    scale: Scale | None = None
    bars: Bars | None = None
    #: Of a fitted model. `bars` are then its LIME bars.
    explanation: Explanation | None = None
    #: In plain words, for the patient.
    handout: dict[Topic, list[str]] = field(default_factory=dict)


class Model(ABC):
    """One model's figures for some patients: as a list's columns, and in words for the first of them."""

    def __init__(self, patients: Patients, referrals: Referrals, bundle: Bundle) -> None:
        self.patients, self.answers, self.referrals, self.bundle = (
            patients,
            patients.answers,
            referrals,
            bundle,
        )

    @abstractmethod
    def columns(self) -> dict[str, Any]:
        """By the output column's name, an array with a value a patient."""

    @abstractmethod
    def caveats(self) -> dict[str, np.ndarray]:
        """For each remark on a figure in `columns`, the patients to whom it applies."""

    @abstractmethod
    def result(self) -> Result | None:
        """None if another model's result takes its place."""


def spread(values: Any, rows: np.ndarray, blank: Any = np.nan) -> np.ndarray:
    """A value a patient, from the values of those marked in `rows`."""
    column = np.full(len(rows), blank)
    column[rows] = values
    return column


def ranged(label: str, prediction: Prediction, ends: Sequence[float], *thresholds: float) -> Figure:
    """A probability, and the lowest and highest that the unanswered questions allow."""
    risk = prediction.probability
    value, low, high = (
        percent(rounded(end, 3, *thresholds) if end >= 0.001 else end) for end in (risk, *ends)
    )
    detail = frequency(risk) if low == high else f"{low} to {high} with the unanswered"
    text = f"at least {value}" if value == low != high and risk >= 0.001 else value
    return Figure(label, text, detail, prediction, people(risk))


def applying(remarks: dict[str, np.ndarray]) -> list[str]:
    """The remarks that apply to the first patient."""
    return [text for text, rows in remarks.items() if rows[0]]
