"""CSV and TSV files."""

import csv
import io
import itertools

import chardet
import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError
from lungrisk.patients.headers import field_for
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.sheet import NOT_A_TABLE, TOP, Sheet, as_sheet, header_position, header_rank

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1253")
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
#: Room for the cells of a row that is longer than the header.
_SPARE = 6


def read_text(data: bytes) -> Sheet:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if not encoding or data.startswith(b"%PDF"):
        raise LungRiskError(NOT_A_TABLE)

    def lines() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")

    try:
        start = lines().readlines(2**20)[: 4 * TOP]
        tops = {d: list(itertools.islice(csv.reader(start, delimiter=d), TOP)) or [[]] for d in _DELIMITERS}
        delimiter = max(tops, key=lambda d: max(map(header_rank, tops[d])))
        header = tops[delimiter][position := header_position(tops[delimiter])]
        limits.check_shape(max(data.count(b"\n"), data.count(b"\r")), len(header))
        kinds = ["category" if field_for(name) else "str" for name in header] + ["category"] * _SPARE
        cells = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            encoding=encoding,
            names=range(len(kinds)),
            dtype=dict(enumerate(kinds)),
            skiprows=position,
            na_filter=False,
            skip_blank_lines=False,
        )[1:]
        # pandas pads every row to one width, so it cannot say how many cells each had.
        quoted = b'"' in data
        counts = (
            map(len, csv.reader(lines(), delimiter=delimiter))
            if quoted
            else (line.count(delimiter) + 1 for line in lines())
        )
        widths = np.fromiter(counts, int)[position + 1 :]
    except (UnicodeError, csv.Error):
        raise LungRiskError(
            f"{NOT_A_TABLE} If it is text, close any open quote and save it as UTF-8."
        ) from None
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise LungRiskError(
            f"The file has a quote that never closes, or a row far too long: {cause}."
        ) from None
    if len(widths) != len(cells):
        raise LungRiskError(f"{NOT_A_TABLE} If it is text, its quotes or line endings are damaged.")
    faults = _faults(cells, widths, len(header), delimiter if quoted else None)
    return as_sheet(cells, header, position, f"{encoding} text separated by {_DELIMITERS[delimiter]}", faults)


def _faults(cells: pd.DataFrame, widths: np.ndarray, header: int, delimiter: str | None) -> np.ndarray:
    """`delimiter` is given if the file has quotes. A delimiter at the end of most rows is no fault."""
    faults = np.full(len(cells), "", dtype=object)
    usual = int(np.bincount(widths[widths >= header], minlength=1).argmax())
    too_long = (widths > max(header, usual)) | (cells.iloc[:, header:] != "").any(axis=1).to_numpy()
    faults[too_long] = "the row has more cells than the header, so its answers may be out of place"
    for _, column in cells.iloc[:, :header].items() if delimiter else ():
        broken = np.flatnonzero(column.str.contains("\n", regex=False))
        swallowed = [
            row
            for row, text in zip(broken, column.iloc[broken], strict=True)
            if text.count(delimiter) >= header - 1
        ]
        faults[swallowed] = "a quoted cell runs over what look like other patients' rows; check its quotes"
    return faults
