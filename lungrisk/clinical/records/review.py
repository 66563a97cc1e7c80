"""The date by which a patient should come back, from what the clinician typed."""

import calendar
import datetime
import re
from contextlib import suppress

from lungrisk.errors import LungRiskError

_INTERVAL = re.compile(r"(?:in )?(\d{1,3}) ?(d|days?|w|wks?|weeks?|/52|m|months?|y|years?)")
#: By its first character. "2/52" is a clinician's shorthand for two weeks.
_DAYS_IN, _MONTHS_IN = {"d": 1, "w": 7, "/": 7}, {"m": 1, "y": 12}
#: The first two can read one text as two dates, such as 3/2/2031.
_FORMATS = ("%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_MOST_YEARS = 5


def review_date(typed: str, today: datetime.date) -> datetime.date | None:
    """Return the date that text such as "4 weeks", "2031-02-03" or "3 Feb 2031" means, or None for a blank.

    Raises `LungRiskError` if it is no date, could be two, is past, or is over five years away.
    """
    if not typed.strip():
        return None
    text = " ".join(re.split(r"[\s/.,-]+", typed.lower())).strip()
    if interval := _INTERVAL.fullmatch(" ".join(typed.lower().split())):
        days = {_after(today, int(interval[1]), interval[2][0])}
    else:
        days = set()
        for pattern in _FORMATS:
            with suppress(ValueError):
                days.add(datetime.datetime.strptime(text, pattern).date())

    example = _after(today, 4, "w")
    if len(days) != 1:
        trouble = "could be two dates" if days else "is not a date"
        raise LungRiskError(
            f"Come back by: “{typed[:40]}” {trouble}. Write it as “4 weeks” or “{example.day} {example:%b %Y}”."
        )
    (day,) = days
    if not today <= day <= _after(today, _MOST_YEARS, "y"):
        raise LungRiskError(f"Come back by: choose a date from today, and within {_MOST_YEARS} years.")
    return day


def _after(day: datetime.date, count: int, unit: str) -> datetime.date:
    """Return the date so many units later. A unit is a key of `_DAYS_IN` or `_MONTHS_IN`."""
    if unit in _DAYS_IN:
        return day + datetime.timedelta(days=count * _DAYS_IN[unit])
    year, month = divmod(12 * day.year + day.month - 1 + count * _MONTHS_IN[unit], 12)
    return datetime.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
