"""A file's table, whatever the file was."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.headers import recognised
from lungrisk.patients.sheets.limits import MAX_COLUMNS

#: The header is looked for in this many rows.
TOP = 50
NOT_A_TABLE = "This is not a patient file: it is neither CSV or TSV text nor an Excel workbook."


@dataclass(frozen=True, eq=False)
class Sheet:
    #: Without empty rows. The index is the row's number in the file, as a spreadsheet shows it.
    cells: pd.DataFrame
    #: For each row, why its cells may not be where they belong, or "".
    faults: np.ndarray
    description: str


def header_rank(cells: Sequence[object]) -> tuple[int, int]:
    """The header is the row that names the most questions or, failing that, the fullest."""
    return recognised(cells[:MAX_COLUMNS]), sum(bool(str(cell).strip()) for cell in cells)


def header_position(top: Sequence[Sequence[object]]) -> int:
    """Rows above the header are taken for a title, so none of them may start a table of its own."""
    position = max(range(len(top)), key=lambda row: header_rank(top[row]))
    for row in range(position - 1):
        if header_rank(top[row])[0] > 1:
            raise LungRiskError(
                f"Rows {row + 1} and {position + 1} are different headers. Save each table as a file of its own."
            )
    return position


def _filled(column: pd.Series) -> np.ndarray:
    if column.dtype != "category":
        return (column.str.strip() != "").to_numpy()
    return np.asarray(column.cat.categories.astype(str).str.strip() != "")[column.cat.codes]


def as_sheet(
    cells: pd.DataFrame, header: list[str], position: int, description: str, faults: np.ndarray | None = None
) -> Sheet:
    """Name the columns, and drop the empty rows and the empty columns that have no name."""
    filled = np.array([_filled(cells[column]) for column in cells], dtype=bool).reshape(cells.shape[::-1])
    if not (rows := filled.any(axis=0)).any():
        raise LungRiskError("The file has no rows under its header.")
    names = [name.strip() for name in header] + [""] * (len(filled) - len(header))
    kept = [column for column, name in enumerate(names) if name or filled[column].any()]
    cells = cells.iloc[:, kept].set_axis(distinct(names[c] or f"column {c + 1}" for c in kept), axis=1)
    cells.index = pd.RangeIndex(position + 2, position + 2 + len(cells))
    faults = np.full(rows.sum(), "", dtype=object) if faults is None else faults[rows]
    return Sheet(cells if rows.all() else cells[rows], faults, description)


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names, with "(2)" and so on after each that is repeated or taken."""
    seen, result = set(taken), []
    for name in names:
        options = itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))
        result.append(next(option for option in options if option not in seen))
        seen.add(result[-1])
    return result
