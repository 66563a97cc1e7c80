"""Dates as clinics write them."""

import datetime
import re
from contextlib import suppress

from lungrisk.patients.reading.reading import DateOrder

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(r"[ t]\d\d?:\d\d.*$")
#: A year of two digits may be in the last century if that is within this many years.
_LONGEST_LIFE = 105


def _readings(text: str) -> dict[DateOrder | None, tuple[str, str, str]]:
    """Year, month and day, for each order of day and month that the text leaves open."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _TIME.sub("", text))
    parts = re.findall(r"\d+|[a-z]+", text)
    if re.fullmatch(r"\d{8}", text):
        return {None: (text[:4], text[4:6], text[6:])}
    if len(parts) != 3:
        return {}
    named = [part for part in parts if part[:3] in _MONTHS]
    if len(named) == 1:
        day, year = sorted((part for part in parts if part not in named), key=lambda part: len(part) == 4)
        return {None: (year, str(_MONTHS.index(named[0][:3]) + 1), day)}
    first, second, third = parts
    if len(first) == 4:
        return {None: (first, second, third)}
    return {"dmy": (third, second, first), "mdy": (third, first, second)}


def possible(text: str, on: datetime.date) -> dict[DateOrder | None, list[datetime.date]]:
    """Every day up to `on` that the text can mean, by the order of day and month that it needs."""
    found: dict[DateOrder | None, list[datetime.date]] = {}
    for order, (year, month, day) in _readings(text).items():
        for century in {2: ("19", "20"), 4: ("",)}.get(len(year), ()):
            with suppress(ValueError, OverflowError):
                date = datetime.date(int(century + year), int(month), int(day))
                if date <= on and (not century or on.year - date.year <= _LONGEST_LIFE):
                    found.setdefault(order, []).append(date)
    return found


def completed_years(start: datetime.date, on: datetime.date) -> int:
    return on.year - start.year - ((on.month, on.day) < (start.month, start.day))


def candidates(text: str, on: datetime.date, order: DateOrder | None) -> list[datetime.date]:
    found = possible(text, on)
    return found[order] if order in found else [date for dates in found.values() for date in dates]
