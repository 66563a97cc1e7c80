"""Tables as files that a spreadsheet opens safely: no cell can run as a formula."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from lungrisk.errors import LungRiskError

MOST_EXCEL_CELLS = 5_000_000
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?[0-9]*[.,]?[0-9]*$"


def _defused(text: pa.Array) -> pa.Array:
    """With an apostrophe before each cell that would run as a formula. Plain numbers stay as they are."""
    risky = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NUMBER))
    return (
        pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text) if pc.any(risky).as_py() else text
    )


def to_csv(table: pd.DataFrame) -> bytes:
    names = _defused(pa.array(map(str, table.columns), pa.string()))
    columns, texts = [], [names]
    for _, values in table.items():
        if values.dtype.kind in "fiub":
            columns.append(pa.array(values, from_pandas=True))
        else:
            codes, distinct = values.factorize()
            texts.append(_defused(pa.array(distinct.astype(str).tolist(), pa.string())))
            columns.append(pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), texts[-1]))
    # Arrow quotes all text or none.
    needed = any(pc.any(pc.match_substring_regex(text, '[,"\r\n]')).as_py() for text in texts)
    style = "needed" if needed else "none"
    options = csv.WriteOptions(quoting_style=style, quoting_header=style)
    csv.write_csv(pa.table(columns, names.to_pylist()), written := io.BytesIO(), options)
    return written.getvalue()


def to_excel(table: pd.DataFrame) -> bytes:
    """Text is stored as text, so it needs no apostrophe and keeps its leading zeros."""
    import xlsxwriter

    if table.size > MOST_EXCEL_CELLS:
        raise LungRiskError(
            f"Excel output is limited to {MOST_EXCEL_CELLS:,} cells, and this has {table.size:,}. Use CSV."
        )
    # Without `in_memory` the library would put the patients in temporary files.
    with xlsxwriter.Workbook(written := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Patients")
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, (name, values) in enumerate(table.items()):
            sheet.write_string(0, column, str(name), bold)
            write = sheet.write_number if values.dtype.kind in "fiu" else sheet.write_string
            for row, value in enumerate(values.tolist(), 1):
                if value == value and value not in ("", None):
                    write(row, column, value)
        sheet.set_column(0, table.shape[1] - 1, 14)
    return written.getvalue()
