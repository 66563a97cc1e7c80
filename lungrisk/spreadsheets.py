"""Tables as files that a spreadsheet opens safely: no cell can run as a formula."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lungrisk.errors import LungRiskError

MOST_EXCEL_CELLS = 5_000_000
_MOST_EXCEL_ROWS = 2**20 - 1
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]*$"
_ROWS_A_PIECE = 20_000
#: From here a spreadsheet shows a number with an exponent, unless its format says otherwise.
_LONG_NUMBER = 1e11


def _defused(text: pa.Array) -> pa.Array:
    """With an apostrophe before each cell that would run as a formula. Plain numbers stay as they are."""
    risky = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NUMBER))
    return (
        pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text) if pc.any(risky).as_py() else text
    )


def delimited(table: pd.DataFrame, delimiter: str = ",") -> Iterator[bytes]:
    """CSV or TSV in pieces, so that a long table's text is never held whole."""
    names = _defused(pa.array(map(str, table.columns), pa.string()))
    columns, texts = [], [names]
    for _, values in table.items():
        if values.dtype.kind in "fiub":
            columns.append(pa.array(values, from_pandas=True))
        elif values.dtype == "str":
            texts.append(_defused(pa.array(values, from_pandas=True).cast(pa.string())))
            columns.append(texts[-1])
        else:
            codes, distinct = values.factorize()
            texts.append(_defused(pa.array(distinct.astype(str).tolist(), pa.string())))
            columns.append(
                pa.DictionaryArray.from_arrays(pa.array(codes, pa.int32(), mask=codes < 0), texts[-1])
            )
    # Arrow quotes all text or none.
    needed = any(pc.any(pc.match_substring_regex(text, f'[{delimiter}"\r\n]')).as_py() for text in texts)
    style = "needed" if needed else "none"
    whole = pa.table(columns, names.to_pylist())
    for start in range(0, max(len(table), 1), _ROWS_A_PIECE):
        options = csv.WriteOptions(
            include_header=not start, delimiter=delimiter, quoting_style=style, quoting_header=style
        )
        csv.write_csv(whole.slice(start, _ROWS_A_PIECE), written := io.BytesIO(), options)
        yield written.getvalue()


def to_csv(table: pd.DataFrame) -> bytes:
    return b"".join(delimited(table))


def fits_excel(rows: int, columns: int) -> bool:
    return rows * columns <= MOST_EXCEL_CELLS and rows <= _MOST_EXCEL_ROWS


def to_excel(table: pd.DataFrame) -> bytes:
    """Each cell keeps its type. Text is stored as text, so it needs no apostrophe and keeps its leading zeros."""
    import xlsxwriter

    if not fits_excel(*table.shape):
        raise LungRiskError(
            f"Excel output is limited to {MOST_EXCEL_CELLS:,} cells, and this has {table.size:,}. Use CSV."
        )
    # Without `in_memory` the library would put the patients in temporary files.
    with xlsxwriter.Workbook(written := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Patients")
        sheet.freeze_panes(1, 0)
        digits, day, moment, clock = (
            book.add_format({"num_format": code})
            for code in ("0", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss")
        )

        def write(row: int, column: int, value: Any) -> None:
            if isinstance(value, str):
                sheet.write_string(row, column, value)
            elif isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, datetime.time):
                sheet.write_datetime(row, column, value, clock)
            elif isinstance(value, datetime.date):
                has_time = isinstance(value, datetime.datetime) and value.time() != datetime.time()
                sheet.write_datetime(row, column, value, moment if has_time else day)
            else:
                sheet.write_number(row, column, value, digits if abs(value) >= _LONG_NUMBER else None)

        bold = book.add_format({"bold": True})
        for column, (name, values) in enumerate(table.items()):
            sheet.write_string(0, column, str(name), bold)
            for row, value in enumerate(values.tolist(), 1):
                if value == value and value not in ("", None):
                    write(row, column, value)
        sheet.set_column(0, table.shape[1] - 1, 19)
    return written.getvalue()
