"""Patients with known outcomes."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lungrisk.patients.schema import Feature


@dataclass(frozen=True, eq=False)
class Cohort:
    #: (patients, features); NaN where unknown.
    X: np.ndarray
    #: 1 for lung cancer.
    y: np.ndarray
    features: tuple[Feature, ...]
    #: Equal for the rows of one patient. None where every row is another patient.
    patient_of_row: np.ndarray | None = None
    #: By name, the log-odds of each published model whose inputs are among the features.
    published: Mapping[str, np.ndarray] = field(default_factory=dict)
    #: Whether this is the papers' survey, on which their own rules are followed.
    is_survey: bool = False

    def __len__(self) -> int:
        return len(self.y)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def answers(self) -> dict[str, np.ndarray]:
        return dict(zip(self.names, self.X.T, strict=True))

    @property
    def groups(self) -> np.ndarray:
        """What shares a fold, and what an interval resamples."""
        return np.arange(len(self)) if self.patient_of_row is None else self.patient_of_row

    @cached_property
    def inputs(self) -> np.ndarray:
        """The features, and then each published model's log-odds."""
        return np.column_stack([self.X, *self.published.values()]) if self.published else self.X

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(np.column_stack([self.X, self.y]).astype("<f8").tobytes()).hexdigest()

    @property
    def noun(self) -> str:
        return "survey" if self.is_survey else "cohort"
