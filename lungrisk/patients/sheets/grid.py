"""A file's cells, whatever the file was."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

#: The header is looked for in this many rows.
TOP = 50
NOT_A_TABLE = "This is not a patient file: it is not CSV, TSV, Excel, Parquet, Stata or SPSS."


@dataclass(frozen=True, eq=False)
class Grid:
    #: Every cell as text. Columns count from 0, and rows from 1, as a spreadsheet shows them.
    cells: pd.DataFrame
    description: str
    #: For text, how many cells each row had, and the delimiter if a quoted cell could hold it.
    widths: np.ndarray | None = None
    quoted_delimiter: str | None = None
    #: For a workbook, the columns that hold numbers or dates, with each cell as the sheet has it.
    typed: dict[int, pd.Series] | None = None
    #: By column and then by row, why a cell's text is not to be taken for an answer.
    troubles: dict[int, dict[int, str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Book:
    #: The first rows of each sheet that has any. A text file has one sheet, named "".
    tops: dict[str, list[list[str]]]
    grid: Callable[[str], Grid]
