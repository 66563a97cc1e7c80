"""How large a file may be. Each limit is checked before the work that it guards."""

import re
import zipfile

from lungrisk.errors import LungRiskError

MAX_BYTES = 2000 * 2**20
MAX_UNPACKED_BYTES = 1500 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELLS = 210_000_000


def check(count: int, most: int, unit: str) -> None:
    if count > most:
        raise LungRiskError(f"The file has {count:,} {unit}, and the limit is {most:,}. Split it into parts.")


def check_shape(rows: int, columns: int) -> None:
    check(columns, MAX_COLUMNS, "columns")
    check(rows - 1, MAX_ROWS, "rows")
    check(rows * columns, MAX_CELLS, "cells")


def check_unpacked(book: zipfile.ZipFile) -> None:
    check(sum(part.file_size for part in book.infolist()), MAX_UNPACKED_BYTES, "bytes once unpacked")
    # One stray value far from the rest would make the reader allocate the whole rectangle. Formatting is harmless.
    for part in book.namelist():
        with book.open(part) as content:
            start = content.read(4096)
            if _area(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', start)) > MAX_CELLS:
                filled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>/]*><(?!/)', start + content.read())
                check(_area(filled), MAX_CELLS, "cells up to its last used one")


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    """Of the rectangle from A1 that holds these cells, each given as its letters and its digits."""
    columns = (
        sum(26**place * (letter - 64) for place, letter in enumerate(letters[::-1]))
        for letters in {letters for letters, _ in cells}
    )
    return max(columns, default=0) * max((int(row) for _, row in cells), default=0)
