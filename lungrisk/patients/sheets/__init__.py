"""From the bytes of a CSV, TSV or Excel file to its table, with every cell as the text that was typed."""

from pathlib import Path

from lungrisk.errors import LungRiskError
from lungrisk.patients.sheets import limits
from lungrisk.patients.sheets.sheet import Sheet, distinct
from lungrisk.patients.sheets.text import read_text
from lungrisk.patients.sheets.workbook import ChooseSheet, read_workbook

__all__ = ["ChooseSheet", "Sheet", "distinct", "limits", "read_sheet"]


def read_sheet(source: Path | bytes, sheet: str | None = None) -> Sheet:
    if isinstance(source, Path):
        with source.open("rb") as file:
            limits.check(source.stat().st_size, limits.MAX_BYTES, "bytes")
            source = file.read(limits.MAX_BYTES + 1)
    limits.check(len(source), limits.MAX_BYTES, "bytes")
    if not source.strip():
        raise LungRiskError("The file is empty.")
    return (
        read_workbook(source, sheet)
        if source.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
        else read_text(source)
    )
