"""What a model gives an assessment. The page and every record are written against these types alone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lungrisk.clinical.figures import Figure, Frequencies, Prediction, or_higher
from lungrisk.clinical.planning import Plans
from lungrisk.clinical.results.explanation import Bars, Explanation
from lungrisk.patients.answers import Patients
from lungrisk.scoring.bundle import Bundle

if TYPE_CHECKING:
    import pandas as pd

#: In a list's `caveat`, for a figure that the page and the records would not show.
SET_ASIDE = "Set aside: it is not shown beside the plan."
NOT_UNDERSTOOD = "Withheld: an answer that it needs was not understood."


class Scale(NamedTuple):
    """A probability and its range, to be drawn against a threshold."""

    low: float
    estimate: float
    high: float
    threshold: float
    threshold_label: str


class View(StrEnum):
    """The patient page's views of one patient."""

    SYMPTOMS = "Symptoms"
    SCREENING = "Screening"
    NODULE = "Nodule"


class Topic(Enum):
    """The parts of the patient's handout that a model can add to."""

    FIGURE = "Your figure"
    SCREENING = "Screening"
    SMOKING = "Smoking"


@dataclass(frozen=True)
class Result:
    """One model's result for one patient. The page shows it as a card."""

    name: str
    title: str
    view: View
    #: One figure, or a pair to compare. There is none where it is withheld.
    figures: list[Figure] = field(default_factory=list)
    #: Whom the figure applies to.
    applies_to: str = ""
    #: The one thing to know beside the figure, or why there is none.
    caveat: str = ""
    #: Why the figure may not stand beside the plan, or "" if it may. Such a figure is in no record.
    set_aside: str = ""
    #: What it means for the decision.
    verdicts: list[str] = field(default_factory=list)
    #: All else on how to read it.
    notes: list[str] = field(default_factory=list)
    #: One line on where it comes from.
    source: str = ""
    scale: Scale | None = None
    #: For a formula: what each answer multiplies it by.
    multipliers: Bars | None = None
    #: For a fitted model.
    explanation: Explanation | None = None
    #: In plain words, for the patient.
    handout: dict[Topic, list[str]] = field(default_factory=dict)

    @property
    def bars(self) -> Bars | None:
        """Return a fitted model's LIME bars, or a formula's multipliers."""
        return self.explanation.lime_bars if self.explanation else self.multipliers

    @property
    def details(self) -> list[str]:
        """Return every sentence but the caveat."""
        lines = dict.fromkeys([*self.verdicts, *self.notes, self.source])
        return [line for line in lines if line and line != self.caveat]


class Lead(NamedTuple):
    """A figure that can lead a plan."""

    #: Its column in a list, and its result's name.
    column: str
    result: str
    #: The patients whose plan it leads. No two models claim one patient.
    patients: np.ndarray


class Model(ABC):
    """One model's figures for some patients: as a list's columns, and in words for the first of them."""

    #: The view that shows its results.
    view: View

    def __init__(self, patients: Patients, plans: Plans, bundle: Bundle) -> None:
        self.patients, self.answers = patients, patients.answers
        self.plans, self.bundle = plans, bundle

    @abstractmethod
    def columns(self) -> dict[str, Any]:
        """Return, by the output column's name, an array with a value a patient."""

    @abstractmethod
    def caveats(self) -> dict[str, np.ndarray]:
        """Return, for each remark on a figure in `columns`, the patients to whom it applies."""

    @abstractmethod
    def results(self) -> list[Result]:
        """Return the first patient's results."""

    def leads(self) -> list[Lead]:
        """Return those of its figures that can lead a plan."""
        return []


def scattered(values: Any, rows: np.ndarray, blank: Any = np.nan) -> np.ndarray:
    """Return a value a patient, from the values of those marked in `rows`."""
    column = np.full(len(rows), blank)
    column[rows] = values
    return column


def categorical(position: np.ndarray, texts: Sequence[str]) -> "pd.Categorical":
    """Return a column of text from each patient's position among a few texts."""
    import pandas as pd

    codes, distinct_texts = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes[position], distinct_texts)


def ranged(
    label: str, risk: float, ends: Sequence[float], prediction: Prediction, scale: Frequencies, is_floor: bool
) -> Figure:
    """Return a risk as a figure, with the lowest and highest that the unanswered questions allow.

    `is_floor` says that the patient has a risk factor which the model leaves out.
    """
    lowest, highest = ends
    shown = scale.nearest(risk)
    if is_floor or scale.nearest(highest) != shown:
        shown = or_higher(shown, lowest)
    span = scale.range(lowest, highest)
    return Figure(label, shown, span and f"{span} with the unanswered questions", prediction)


def remarks_on_first(remarks: dict[str, np.ndarray]) -> list[str]:
    """Return the remarks that apply to the first patient."""
    return [text for text, rows in remarks.items() if rows[0]]
