"""From the bytes of a CSV, TSV or Excel file to its table, with every cell as the text that was typed."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import chardet
import numpy as np
import pandas as pd
import python_calamine as calamine

from lungrisk.errors import LungRiskError
from lungrisk.patients.headers import field_for, recognised

MAX_BYTES = 400 * 2**20
MAX_UNPACKED_BYTES = 1500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 80_000_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1253")
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
#: The header is looked for in this many rows.
_TOP = 50
#: Room for the cells of a row that is longer than the header.
_SPARE = 6
_NOT_A_TABLE = "This is not a patient file: it is neither CSV or TSV text nor an Excel workbook."


class ChooseSheet(LungRiskError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(
            f"Choose the sheet with the patients (--sheet): one of {', '.join(map(repr, names))}."
        )
        self.names = names


@dataclass(frozen=True, eq=False)
class Sheet:
    #: Without empty rows. The index is the row's number in the file, as a spreadsheet shows it.
    cells: pd.DataFrame
    #: The rows with more cells than the header, whose answers may have slipped into the wrong columns.
    overlong: np.ndarray
    description: str


def read_sheet(source: Path | bytes, sheet: str | None = None) -> Sheet:
    if isinstance(source, Path):
        with source.open("rb") as file:
            _limit(source.stat().st_size, MAX_BYTES, "bytes")
            source = file.read(MAX_BYTES + 1)
    _limit(len(source), MAX_BYTES, "bytes")
    if not source.strip():
        raise LungRiskError("The file is empty.")
    return (
        _workbook(source, sheet) if source.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) else _text(source)
    )


def _limit(count: int, most: int, unit: str) -> None:
    if count > most:
        raise LungRiskError(f"The file has {count:,} {unit}, and the limit is {most:,}. Split it into parts.")


def _limit_shape(rows: int, columns: int) -> None:
    _limit(columns, MAX_COLUMNS, "columns")
    _limit(rows - 1, MAX_ROWS, "rows")
    _limit(rows * columns, MAX_CELLS, "cells")


def _header_rank(cells: Sequence[object]) -> tuple[int, int]:
    """The header is the row that names the most questions or, failing that, the fullest."""
    return recognised(cells[:MAX_COLUMNS]), sum(bool(str(cell).strip()) for cell in cells)


def _text(data: bytes) -> Sheet:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if not encoding or data.startswith(b"%PDF"):
        raise LungRiskError(_NOT_A_TABLE)
    try:
        top = io.TextIOWrapper(io.BytesIO(data), encoding, newline="").readlines(2**20)[: 4 * _TOP]
        rows = [
            (delimiter, position, row)
            for delimiter in _DELIMITERS
            for position, row in enumerate(itertools.islice(csv.reader(top, delimiter=delimiter), _TOP))
        ]
        delimiter, position, header = max(rows, key=lambda found: _header_rank(found[2]))
        _limit_shape(max(data.count(b"\n"), data.count(b"\r")), len(header))
        width = len(header) + _SPARE
        kinds = ["category" if field_for(name) else "str" for name in header] + ["category"] * _SPARE
        cells = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            encoding=encoding,
            names=range(width),
            dtype=dict(enumerate(kinds)),
            skiprows=position,
            na_filter=False,
            skip_blank_lines=False,
        )
    except (UnicodeError, csv.Error):
        raise LungRiskError(f"{_NOT_A_TABLE} If it is text, save it as UTF-8.") from None
    except pd.errors.ParserError as error:
        cause = str(error).rpartition("error: ")[2].strip()
        raise LungRiskError(
            f"The file has a quote that never closes, or a row far too long: {cause}."
        ) from None
    return _table(cells[1:], header, position, f"{encoding} text separated by {_DELIMITERS[delimiter]}")


def _workbook(data: bytes, wanted: str | None) -> Sheet:
    try:
        if data.startswith(b"PK"):
            _limit_unpacked(zipfile.ZipFile(io.BytesIO(data)))
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is not None and wanted not in book.sheet_names:
            raise ChooseSheet(book.sheet_names)
        sheets = {name: book.get_sheet_by_name(name) for name in ([wanted] if wanted else book.sheet_names)}
    except calamine.PasswordError:
        raise LungRiskError("The workbook is protected by a password. Save a copy without one.") from None
    except (zipfile.BadZipFile, calamine.CalamineError):
        raise LungRiskError(f"{_NOT_A_TABLE} If it is a workbook, it is damaged.") from None
    tops = {
        name: list(itertools.islice(sheet.iter_rows(), _TOP))
        for name, sheet in sheets.items()
        if sheet.height
    }
    if not tops:
        raise LungRiskError("The workbook is empty.")
    likely = [name for name, top in tops.items() if max(map(recognised, top)) > 1] or list(tops)
    if len(likely) > 1:
        raise ChooseSheet(likely)
    sheet, top = sheets[likely[0]], tops[likely[0]]
    _limit_shape(sheet.height, sheet.width)
    position = max(range(len(top)), key=lambda row: _header_rank(top[row]))
    body = itertools.islice(sheet.iter_rows(), position + 1, None)
    header = [_typed(cell) for cell in top[position]]
    chunks = [_as_text(rows) for rows in iter(lambda: list(itertools.islice(body, 50_000)), [])]
    cells = pd.concat(chunks) if chunks else pd.DataFrame()
    return _table(cells, header, position, f"the sheet {likely[0]!r} of a workbook")


def _limit_unpacked(book: zipfile.ZipFile) -> None:
    _limit(sum(part.file_size for part in book.infolist()), MAX_UNPACKED_BYTES, "bytes once unpacked")
    # One stray cell far from the rest would make the reader allocate the whole rectangle.
    for part in book.namelist():
        with book.open(part) as content:
            if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', content.read(4096)):
                columns = sum(26**place * (letter - 64) for place, letter in enumerate(corner[1][::-1]))
                _limit(int(corner[2]) * columns, MAX_CELLS, "cells up to its last used one")


def _typed(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _as_text(rows: list[list]) -> pd.DataFrame:
    columns = zip(*rows, strict=True)
    return pd.DataFrame(
        {i: [c if type(c) is str else _typed(c) for c in column] for i, column in enumerate(columns)},
        dtype="str",
    )


def _filled(column: pd.Series) -> np.ndarray:
    codes, texts = column.factorize()
    return np.append(texts.astype(str).str.strip() != "", False)[codes]


def _table(cells: pd.DataFrame, header: list[str], position: int, description: str) -> Sheet:
    """Name the columns, and drop the empty rows and the empty columns that have no name."""
    filled = np.array([_filled(cells[column]) for column in cells], dtype=bool).reshape(cells.shape[::-1])
    if not (rows := filled.any(axis=0)).any():
        raise LungRiskError("The file has no rows under its header.")
    names = [name.strip() for name in header] + [""] * (len(filled) - len(header))
    kept = [column for column, name in enumerate(names) if name or filled[column].any()]
    cells = cells.iloc[:, kept].set_axis(distinct(names[c] or f"column {c + 1}" for c in kept), axis=1)
    cells.index = pd.RangeIndex(position + 2, position + 2 + len(cells))
    return Sheet(
        cells if rows.all() else cells[rows], filled[len(header) :, rows].sum(axis=0) > 0, description
    )


def distinct(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Names, with "(2)" and so on after each that is repeated or taken."""
    seen, result = set(taken), []
    for name in names:
        options = itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))
        result.append(next(option for option in options if option not in seen))
        seen.add(result[-1])
    return result
