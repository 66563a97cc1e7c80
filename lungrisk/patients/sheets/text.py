"""CSV and TSV files."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence

import chardet
import numpy as np
import pandas as pd

from lungrisk.errors import LungRiskError, Remedy
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.grid import NOT_A_TABLE, TOP, Book, Grid

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1253")
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_MARKUP = re.compile(
    rb"(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml|meta|head|body|div|style)", re.IGNORECASE
)
_SAMPLE = 2000
#: A letter that is in no spelling of a number or a truth value.
_WORD = re.compile("[bcdghjkmopqvwxz]", re.IGNORECASE)


def open_text(data: bytes, known_headers: Callable[[Sequence[str]], int], encoding: str | None) -> Book:
    if _MARKUP.match(data):
        raise LungRiskError(
            "This is a web page (HTML or XML), whatever its name says. Open it in a spreadsheet, and save it as "
            "an .xlsx workbook or as CSV."
        )
    encoding = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if not encoding or data.startswith(b"%PDF"):
        raise LungRiskError(NOT_A_TABLE)
    try:
        start = io.TextIOWrapper(io.BytesIO(data), encoding, newline="").readlines(2**20)[:_SAMPLE]
        samples = {
            delimiter: list(csv.reader(start, delimiter=delimiter)) or [[]] for delimiter in _DELIMITERS
        }
        delimiter = max(samples, key=lambda d: _likeness(samples[d][:TOP], known_headers))
        grid = _read(data, encoding, delimiter, samples[delimiter])
    except LookupError:
        raise LungRiskError(f"There is no text encoding called {encoding!r}.", Remedy.ENCODING) from None
    except UnicodeError:
        raise LungRiskError(f"{NOT_A_TABLE} If it is text, it is not {encoding}.", Remedy.ENCODING) from None
    except (csv.Error, pd.errors.ParserError, pd.errors.EmptyDataError):
        raise LungRiskError(f"{NOT_A_TABLE} If it is text, it has a quote that never closes.") from None
    return Book({"": grid.cells.head(TOP).to_numpy().tolist()}, lambda _: grid)


def _likeness(rows: list[list[str]], known_headers: Callable[[Sequence[str]], int]) -> tuple[int, int, int]:
    """How much these rows look like a table: the headers named, then the rows of one width, then that width."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(map(known_headers, rows)), *max(
        ((count, width) for width, count in widths.items()), default=(0, 0)
    )


def _read(data: bytes, encoding: str, delimiter: str, sample: list[list[str]]) -> Grid:
    limits.check_shape(max(data.count(b"\n"), data.count(b"\r")), max(map(len, sample)))
    # pandas pads every row to one width, so it cannot say how many cells each had.
    lines, quoted = io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), b'"' in data
    counts = (
        map(len, csv.reader(lines, delimiter=delimiter))
        if quoted
        else (n.count(delimiter) + 1 for n in lines)
    )
    widths = np.fromiter(counts, np.int32)
    limits.check_shape(len(widths), width := max(int(widths.max(initial=0)), 1))
    # A column with few distinct texts is far smaller and quicker as a category. Without a word in it,
    # pandas would turn the categories into numbers.
    distinct = [set(column) for column in itertools.zip_longest(*sample, fillvalue="")]
    small = [len(texts) < _SAMPLE / 2 and any(map(_WORD.search, texts)) for texts in distinct]
    cells = pd.read_csv(
        io.BytesIO(data),
        sep=delimiter,
        encoding=encoding,
        names=range(width),
        dtype={column: "category" if any(small[column : column + 1]) else "str" for column in range(width)},
        na_filter=False,
        skip_blank_lines=False,
    )
    if len(widths) != len(cells):
        raise LungRiskError(f"{NOT_A_TABLE} If it is text, its quotes or line endings are damaged.")
    cells.index += 1
    description = f"{encoding} text separated by {_DELIMITERS[delimiter]}"
    return Grid(cells, description, widths, delimiter if quoted else None)
