"""What every risk model offers: a published formula, the table and a tree stack alike."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.schema import Feature


class RiskModel(ABC):
    #: Its name in `metrics.csv`, and in words.
    name: str
    label: str
    features: tuple[Feature, ...]
    #: Whom it applies to.
    population: str
    #: Whether `predict` gives a probability, or only a score on the same scale.
    is_probability: bool = True
    #: From here a prediction counts as positive, unless the user sets another.
    threshold: float

    @abstractmethod
    def predict(self, answers: Answers) -> np.ndarray:
        """From 0 to 1 for each patient; NaN for one to whom it does not apply."""

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]


class Span(NamedTuple):
    """Predictions, and the lowest and highest that the unknown answers allow."""

    value: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray


class Change(NamedTuple):
    """What if one answer were another."""

    field: str
    answer: float
    #: Out of 100.
    score: float
    #: The new score minus the patient's.
    points: float


class ExplainedModel(RiskModel):
    """A fitted model. Its methods take rows (patients, inputs) from `matrix`, for patients whom it `covers`."""

    #: What its explanations are in: "points" or "log-odds".
    unit: str
    #: What an explanation has a value for: the features, and then any published model among its members.
    inputs: tuple[Feature, ...]

    def completed(self, answers: Answers) -> Answers:
        """Return the answers with any blank filled in that the model takes from the other answers."""
        return answers

    @property
    def never_smoker_zeros(self) -> list[str]:
        """Return the smoking amounts that it learnt as 0 for a never-smoker, and that `completed` does not fill in."""
        return []

    @abstractmethod
    def matrix(self, answers: Answers) -> np.ndarray: ...

    @abstractmethod
    def covers(self, answers: Answers) -> np.ndarray: ...

    @abstractmethod
    def span(self, X: np.ndarray) -> Span:
        """Out of 100."""

    @abstractmethod
    def unfamiliar(self, answers: Answers) -> dict[str, np.ndarray]:
        """For each way of lying outside the training data, in a sentence, the patients who do."""

    @property
    @abstractmethod
    def base(self) -> float:
        """What the Shapley values start from."""

    @abstractmethod
    def shapley(self, X: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def lime(self, X: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def lime_fit(self, x: np.ndarray) -> float:
        """The share of the local variation that one patient's LIME weights explain (R²)."""

    @abstractmethod
    def lime_label(self, column: int, value: float) -> str:
        """LIME sees only a number's quartile, so its label names that."""

    @abstractmethod
    def alternatives(self, column: int, value: float) -> list[float]:
        """The other answers that a what-if tries."""

    def predict(self, answers: Answers) -> np.ndarray:
        covered = self.covers(answers)
        predictions = np.full(len(covered), np.nan)
        predictions[covered] = self.span(self.matrix(answers)[covered]).value / 100
        return predictions

    def misfits(self, answers: Answers) -> list[str]:
        """How a whole file differs from the training data, in sentences."""
        return []

    def what_if(self, answers: Answers) -> list[Change]:
        """Every other single answer for the first patient, the largest change first."""
        own = {name: float(answers[name][0]) for name in self.names}
        options = [
            (n, a) for c, n in enumerate(self.names) for a in self.alternatives(c, own[n]) if a != own[n]
        ]
        changed = {name: np.full(len(options) + 1, column[0], float) for name, column in answers.items()}
        for row, (name, answer) in enumerate(options, 1):
            changed[name][row] = answer
        score, *others = self.span(self.matrix(changed)).value.tolist()
        changes = [
            Change(name, answer, s, s - score) for (name, answer), s in zip(options, others, strict=True)
        ]
        return sorted(changes, key=lambda change: -abs(change.points))
