"""Patients with known outcomes, and the survey that ships with the product."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from lungrisk.paths import ASSETS
from lungrisk.patients.questions import AGE_COLUMN, BINARY

SURVEY_FILE = ASSETS / "survey_lung_cancer.csv"


def as_bits(flags: np.ndarray) -> np.ndarray:
    """One integer a row of `flags` (rows, 15). Bit i is the flag of `BINARY[i]`; age is left out."""
    return (flags.astype(np.float32) @ _BIT_VALUES).astype(np.int64)


_BIT_VALUES = np.insert(1 << np.arange(len(BINARY)), AGE_COLUMN, 0).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Cohort:
    #: (patients, 15), in `SURVEY` order; NaN where unknown.
    X: np.ndarray
    #: 1 for lung cancer.
    y: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def patterns(self) -> np.ndarray:
        """Equal for rows that agree in everything but age. Such rows may be copies of one person."""
        return as_bits(self.X == 1) | as_bits(np.isnan(self.X)) << len(BINARY)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(np.column_stack([self.X, self.y]).astype("<f8").tobytes()).hexdigest()

    @property
    def is_survey(self) -> bool:
        return self.fingerprint == survey().fingerprint

    @property
    def noun(self) -> str:
        return "survey" if self.is_survey else "cohort"


@cache
def survey() -> Cohort:
    """The 309-person survey. Its columns are in `SURVEY` order, and it codes no as 1 and yes as 2."""
    cells = np.loadtxt(SURVEY_FILE, dtype=str, delimiter=",", skiprows=1)
    X = np.column_stack([cells[:, 0] == "M", cells[:, 1].astype(float), cells[:, 2:-1] == "2"])
    return Cohort(X, (cells[:, -1] == "YES").astype(int))


@cache
def survey_headers() -> list[str]:
    """As the survey's file has them, with the outcome last."""
    return SURVEY_FILE.read_text().splitlines()[0].split(",")
