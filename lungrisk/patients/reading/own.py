"""The user's own columns as a spreadsheet should get them back: numbers as numbers, and dates as dates."""

from collections.abc import Sequence

import pandas as pd

from lungrisk.patients.reading.layout import Sheet

#: A number that loses nothing as one: it has no leading zero, and few enough digits.
_PLAIN_NUMBER = r"0|-?[1-9]\d{0,14}|-?(0|[1-9]\d{0,7})\.\d{1,7}"
_ISO_DATE = r"(19|20)\d\d-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?"


def as_typed(sheet: Sheet, headers: Sequence[str]) -> pd.DataFrame:
    """A workbook's cells keep their types. A text file's column gets one where all its cells have it."""
    cells = sheet.cells
    if sheet.typed is None:
        return pd.DataFrame(
            {header: _from_text(cells[header].astype("str")) for header in headers}, cells.index
        )
    return pd.DataFrame({header: sheet.typed.get(header, cells[header]) for header in headers}, cells.index)


def _from_text(texts: pd.Series) -> pd.Series:
    filled = texts[texts != ""]
    if filled.str.fullmatch(_PLAIN_NUMBER).all():
        return filled.astype(float)
    if filled.str.fullmatch(_ISO_DATE).all():
        dates = pd.to_datetime(filled, format="ISO8601", errors="coerce")
        return dates.astype(object) if dates.notna().all() else texts
    return texts
