"""Which of a cohort's rows are one patient's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.reading import PatientFile
from lungrisk.patients.reading.column import Column
from lungrisk.patients.schema import Feature

#: An identifier has at least this many values a row, and one that was not named repeats none more often than this.
_DISTINCT, _MOST_VISITS = 0.05, 100
#: Between one patient's rows, age or sex differs by less than this share of what it does between strangers.
_LASTING = 0.2
_FEWEST_PAIRS, _MOST_PAIRS = 20, 20_000


def _tells_patients_apart(numbers: np.ndarray, X: np.ndarray, y: np.ndarray) -> bool:
    """Whether rows with equal `numbers` are one patient's: the outcome, or two of the features, hardly change."""
    order = np.argsort(numbers, kind="stable")
    pairs = np.flatnonzero(np.diff(numbers[order]) == 0)[:_MOST_PAIRS]
    first, second = (np.column_stack([X[rows], y[rows]]) for rows in (order[pairs], order[pairs + 1]))
    own, strangers = (
        np.nan_to_num(abs(first - rows)) for rows in (second, np.random.default_rng(0).permutation(second))
    )
    lasts = (own.sum(axis=0) < _LASTING * strangers.sum(axis=0)) & (
        (strangers > 0).sum(axis=0) >= _FEWEST_PAIRS
    )
    return bool(lasts[-1] or lasts.sum() >= 2)


def _numbered(cells: pd.Series) -> tuple[np.ndarray, int]:
    """A number for each distinct text, and another for each blank; and how many texts there are."""
    column = Column.of(cells)
    texts = column.texts.str.strip()
    of_text, distinct = pd.factorize(texts.where(texts != ""))
    numbers = of_text[column.position]
    return np.where(numbers < 0, len(distinct) + np.arange(len(numbers)), numbers), len(distinct)


def patient_numbers(file: PatientFile, rows: np.ndarray) -> np.ndarray | None:
    """Equal for these rows where they have one identifier. A row without one is a patient of its own."""
    if not file.identifier:
        return None
    numbers, distinct = _numbered(file.sheet.cells[file.identifier][rows])
    if distinct < _DISTINCT * len(numbers):
        raise LungRiskError(
            f"The patient identifier {file.identifier!r} has only {distinct:,} values in {len(numbers):,} rows.",
            Remedy.IDENTIFIER,
        )
    return numbers


def unnamed_identifier(
    file: PatientFile,
    rows: np.ndarray,
    own: Mapping[str, str],
    features: list[Feature],
    X: np.ndarray,
    y: np.ndarray,
) -> tuple[str | None, np.ndarray | None]:
    """One of the `own` columns under which patients repeat, and its numbers."""
    for name, header in own.items():
        numbers, distinct = _numbered(file.sheet.cells[header][rows])
        if distinct >= _DISTINCT * len(numbers) and np.bincount(numbers).max() <= _MOST_VISITS:
            others = [feature.name != name for feature in features]
            if _tells_patients_apart(numbers, X[:, others], y):
                return name, numbers
    return None, None
