"""Excel workbooks."""

import io
import itertools
import re
import zipfile

import pandas as pd
import python_calamine as calamine

from lungrisk.errors import LungRiskError
from lungrisk.patients.headers import field_for, recognised
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.sheet import NOT_A_TABLE, TOP, Sheet, as_sheet, header_position


class ChooseSheet(LungRiskError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(
            f"Choose the sheet with the patients (--sheet): one of {', '.join(map(repr, names))}."
        )
        self.names = names


def read_workbook(data: bytes, wanted: str | None) -> Sheet:
    try:
        if data.startswith(b"PK"):
            limits.check_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is not None and wanted not in book.sheet_names:
            raise ChooseSheet(book.sheet_names)
        sheets = {name: book.get_sheet_by_name(name) for name in ([wanted] if wanted else book.sheet_names)}
    except calamine.PasswordError:
        raise LungRiskError("The workbook is protected by a password. Save a copy without one.") from None
    except (zipfile.BadZipFile, calamine.CalamineError):
        raise LungRiskError(f"{NOT_A_TABLE} If it is a workbook, it is damaged.") from None
    tops = {
        name: list(itertools.islice(sheet.iter_rows(), TOP)) for name, sheet in sheets.items() if sheet.height
    }
    if not tops:
        raise LungRiskError("The workbook is empty.")
    likely = [name for name, top in tops.items() if max(map(recognised, top)) > 1] or list(tops)
    if len(likely) > 1:
        raise ChooseSheet(likely)
    sheet, top = sheets[likely[0]], tops[likely[0]]
    limits.check_shape(sheet.height, sheet.width)
    position = header_position(top)
    body = itertools.islice(sheet.iter_rows(), position + 1, None)
    header = [_typed(cell) for cell in top[position]]
    chunks = [_as_text(rows) for rows in iter(lambda: list(itertools.islice(body, 50_000)), [])]
    cells = pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()
    # The reader starts at the first column that is in use.
    skipped = sheet.end[1] + 1 - len(header) if sheet.end else 0
    for column, digits in _zero_padded(data, likely[0], position + 2, skipped).items() if chunks else ():
        if column < len(header) and not field_for(header[column]):
            cells[column] = cells[column].mask(cells[column].str.isdigit(), cells[column].str.zfill(digits))
    return as_sheet(cells, header, position, f"the sheet {likely[0]!r} of a workbook")


def _zero_padded(data: bytes, sheet: str, row: int, skipped: int) -> dict[int, int]:
    """The digits of each column that this row formats like 00000. Excel stores a typed 00123 there as 123."""
    if not data.startswith(b"PK"):
        return {}
    book = zipfile.ZipFile(io.BytesIO(data))
    if "xl/styles.xml" not in book.namelist() or not re.search(
        rb'formatCode="00+"', book.read("xl/styles.xml")
    ):
        return {}
    # The fast reader gives no formats.
    import openpyxl

    cells = next(
        openpyxl.load_workbook(io.BytesIO(data), read_only=True)[sheet].iter_rows(row, row, skipped + 1)
    )
    return {
        column: len(cell.number_format)
        for column, cell in enumerate(cells)
        if re.fullmatch("00+", cell.number_format or "")
    }


def _typed(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _as_text(rows: list[list]) -> pd.DataFrame:
    columns = zip(*rows, strict=True)
    return pd.DataFrame(
        {i: [c if type(c) is str else _typed(c) for c in column] for i, column in enumerate(columns)},
        dtype="str",
    )
