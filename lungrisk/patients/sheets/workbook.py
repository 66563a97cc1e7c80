"""Excel workbooks."""

import datetime
import io
import itertools
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import pandas as pd
import python_calamine as calamine

from lungrisk.errors import LungRiskError
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.grid import TOP, Book, Grid

#: A format such as 00000 or 000\ 000\ 0000. Excel stores a typed 00123 there as 123.
_PADDED = r"0[0\\ -]*0"
#: A formula with no stored result. One whose result is an empty text has the type "str".
_NO_RESULT = rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
#: In a workbook that has never been calculated, some libraries store zero as every formula's result.
_ZERO_RESULT = rb"</f><v>0</v>"
_UNCALCULATED = "the cell's formula has not been calculated; open the workbook in a spreadsheet and save it"
_MERGED = "the cell is merged with another, so it has no answer of its own"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError:
        raise LungRiskError("The workbook is protected by a password. Save a copy without one.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, calamine.CalamineError):
        raise LungRiskError("This is a damaged workbook, or another kind of file. Export it again.") from None


def open_workbook(data: bytes) -> Book:
    with _explained():
        if data.startswith(b"PK"):
            limits.check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names}
    tops = {
        name: [list(map(_text, row)) for row in sheet.to_python(nrows=TOP)]
        for name, sheet in sheets.items()
        if sheet.height
    }
    if not tops:
        raise LungRiskError("The workbook is empty.")
    return Book(tops, cache(lambda name: _grid(data, sheets[name])))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return (
            f"{cell:.0f}"
            if cell.is_integer()
            else np.format_float_positional(cell, 15, fractional=False, trim="-")
        )
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def _grid(data: bytes, sheet: calamine.CalamineSheet) -> Grid:
    limits.check_shape(sheet.total_height + 1, sheet.total_width + 1)
    values = np.array(sheet.to_python(skip_empty_area=False, preserve_errors=True), dtype=object)
    troubles: dict[int, dict[int, str]] = defaultdict(dict)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top < len(values) and left < values.shape[1] and values[top, left] != "":
            rows, columns = (
                range(top, min(bottom + 1, len(values))),
                range(left, min(right + 1, values.shape[1])),
            )
            for row, column in itertools.islice(itertools.product(rows, columns), 1, None):
                troubles[column][row + 1] = _MERGED
    if data.startswith(b"PK"):
        with _explained():
            for row, column in _look_closer(data, sheet.name, values):
                troubles[column][row + 1] = _UNCALCULATED

    index = pd.RangeIndex(1, len(values) + 1)
    cells, typed = {}, {}
    for column, held in enumerate(values.T):
        cells[column] = pd.Series([c if type(c) is str else _text(c) for c in held], index, "str")
        if any(isinstance(cell, int | float | datetime.date | datetime.time) for cell in held):
            plain = [_text(c) if isinstance(c, calamine.CellError | datetime.timedelta) else c for c in held]
            typed[column] = pd.Series(plain, index, object)
    return Grid(pd.DataFrame(cells), f"the sheet {sheet.name!r}", typed=typed, troubles=dict(troubles))


def _look_closer(data: bytes, sheet: str, values: np.ndarray) -> list[tuple[int, int]]:
    """Put back the leading zeros that a format shows, and find the formulas that were never calculated.

    The fast reader gives neither formats nor formulas, so a slow one goes over the workbooks that have these.
    """
    book = zipfile.ZipFile(io.BytesIO(data))

    def holds(part: str, pattern: bytes) -> bool:
        return any(re.search(pattern, book.read(name)) for name in book.namelist() if name.startswith(part))

    missing: list[object] = [""] if holds("xl/worksheets/", _NO_RESULT) else []
    if holds("xl/workbook.xml", b'fullCalcOnLoad="(1|true)"') and holds("xl/worksheets/", _ZERO_RESULT):
        missing.append(0)
    if not missing and not holds("xl/styles.xml", f'formatCode="{_PADDED}"'.encode()):
        return []
    import openpyxl

    slow, uncalculated = openpyxl.load_workbook(io.BytesIO(data), read_only=True)[sheet], []
    slow.reset_dimensions()
    for cell in (cell for cells in slow.iter_rows() for cell in cells if cell.value is not None):
        row, column = cell.row - 1, cell.column - 1
        if row >= len(values) or column >= values.shape[1]:
            if cell.data_type == "f" and "" in missing:
                raise LungRiskError(f"In {cell.coordinate}, {_UNCALCULATED}.")
        elif cell.data_type == "f" and values[row, column] in missing:
            values[row, column] = str(cell.value)
            uncalculated.append((row, column))
        elif isinstance(values[row, column], int | float) and re.fullmatch(_PADDED, cell.number_format or ""):
            text = _text(values[row, column])
            if text.isdigit() and len(text) < (digits := cell.number_format.count("0")):
                values[row, column] = text.zfill(digits)
    return uncalculated
