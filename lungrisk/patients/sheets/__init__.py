"""From the bytes of a table to its cells. Nothing here decides what any cell means."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lungrisk.errors import LungRiskError
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.grid import Book, Grid
from lungrisk.patients.sheets.statistical import open_statistical
from lungrisk.patients.sheets.text import open_text
from lungrisk.patients.sheets.workbook import open_workbook

__all__ = ["Book", "Grid", "limits", "open_book"]


def open_book(
    source: Path | bytes, known_headers: Callable[[Sequence[str]], int], encoding: str | None = None
) -> Book:
    """`known_headers` counts the headers that a row of cells names, which shows a text file's delimiter."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            limits.check(source.stat().st_size, limits.MAX_BYTES, "bytes")
            source = file.read()
    limits.check(len(source), limits.MAX_BYTES, "bytes")
    if not source or source.isspace():
        raise LungRiskError("The file is empty.")
    if source.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return open_workbook(source)
    return open_statistical(source) or open_text(source, known_headers, encoding)
