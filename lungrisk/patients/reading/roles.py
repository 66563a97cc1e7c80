"""What a column can be read as.

A role turns a cell's text into an answer, in words that the user can see and correct, and an answer into
the values of fields.
"""

import datetime
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from lungrisk.patients.nodules import axes
from lungrisk.patients.reading import dates, words
from lungrisk.patients.reading.reading import UNCLEAR, UNKNOWN, ColumnReading
from lungrisk.patients.schema import OWN, Feature
from lungrisk.patients.values import as_number, tidied

#: A field's value where the cell was not understood.
DOUBT = -math.inf
#: By field.
Meaning = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class Role(ABC):
    name: str
    label: str
    #: Other headers under which files hold it, comma-separated.
    spellings: str = ""
    #: The fields that it can answer.
    fields: tuple[str, ...]
    #: What a cell should hold, for a message.
    expected: str
    #: Its answers and their meanings, where they can be listed.
    choices: Mapping[str, Meaning] = field(default_factory=dict)
    #: A role that says the same more directly. Beside that one, this is only kept.
    yields_to: str | None = None

    @abstractmethod
    def _answer(self, text: str, how: ColumnReading, on: datetime.date) -> str | None:
        """For tidy text that the reading does not list. None if it is not understood."""

    def items(self, text: str) -> list[str]:
        """The values in a cell's tidy text."""
        return [text]

    def answer(self, item: str, how: ColumnReading, on: datetime.date) -> str:
        if item in how.values:
            return how.values[item]
        if words.is_unknown(item):
            return UNKNOWN
        return self._answer(item, how, on) or UNCLEAR

    def meaning(self, answer: str) -> Meaning:
        if answer == UNKNOWN:
            return {}
        return self.choices.get(answer, dict.fromkeys(self.fields, DOUBT))

    def takes(self, answer: str) -> bool:
        return answer == UNCLEAR or DOUBT not in self.meaning(answer).values()


@dataclass(frozen=True, kw_only=True)
class Choice(Role):
    #: From tidy text to one of `choices`.
    choose: Callable[[str], str | None]

    def _answer(self, text: str, how: ColumnReading, on: datetime.date) -> str | None:
        text = words.unlabelled(text)
        if not how.ticked:
            return UNKNOWN if words.is_unknown(text) else self.choose(text)
        tick = {"1": "yes", "0": "no", **dict.fromkeys(words.MARKS, "yes"), **words.YES_NO}.get(text)
        return {"yes": how.ticked, "no": UNKNOWN}.get(tick or "")


@dataclass(frozen=True, kw_only=True)
class Listing(Role):
    """Several answers in one cell, such as "cough; haemoptysis"."""

    choose: Callable[[str], str | None]

    def items(self, text: str) -> list[str]:
        if words.is_unknown(text):
            return [text]
        return [item for part in re.split(r"[,;|/&+]|\band\b|\. ", text) if (item := part.strip(" ."))] or [
            ""
        ]

    def _answer(self, text: str, how: ColumnReading, on: datetime.date) -> str | None:
        return self.choose(text)


@dataclass(frozen=True, kw_only=True)
class Number(Role):
    #: Its limits, levels and unit.
    feature: Feature
    #: From text that is not a plain number to one in the feature's unit.
    convert: Callable[[str, ColumnReading, datetime.date], float | None] | None = None

    @property
    def is_plain(self) -> bool:
        """Whether a bare number is the feature's value as it stands."""
        return not self.convert

    def _answer(self, text: str, how: ColumnReading, on: datetime.date) -> str | None:
        number = self.convert(text, how, on) if self.convert else self._plain(text)
        if number is None or number in self.feature.implausible or math.isnan(tidied(self.feature, number)):
            return None
        return f"{number:.15g}"

    def _plain(self, text: str) -> float | None:
        if level := self.feature.level_named(text):
            return self.feature.limits[0] + self.feature.levels.index(level)
        if self.feature.group == OWN:  # A laboratory writes "<5" for a value at its limit.
            text = text.lstrip("<>≤≥= ")
        if self.feature.unit:
            text = re.sub(rf"(?<=[\d+]) ?({self.feature.unit})\.?$", "", text)
        # Data sets hide the oldest ages, as "90+" or ">89".
        if self.name == "age" and (
            oldest := re.fullmatch(r"(?:(>)|>=|≥)? ?(8[5-9]|9\d)(?:\+| (?:or|and) over)?", text)
        ):
            return int(oldest[2]) + bool(oldest[1])
        return as_number(text)

    def meaning(self, answer: str) -> Meaning:
        number = as_number(answer)
        if number is None or math.isnan(value := float(tidied(self.feature, number))):
            return super().meaning(answer)
        return {self.feature.name: value}


@dataclass(frozen=True, kw_only=True)
class Size(Number):
    """A length in millimetres or centimetres. It may give as many axes as it has fields, as in "8 x 6 mm"."""

    #: That of a number with none written after it.
    unit: str = "mm"

    @property
    def is_plain(self) -> bool:
        return self.unit == "mm"

    def _answer(self, text: str, how: ColumnReading, on: datetime.date) -> str | None:
        if text in words.NO_NODULE:
            return UNKNOWN
        answer = " x ".join(f"{length:.15g}" for length in axes(text, self.unit))
        return answer if self.takes(answer) else None

    def meaning(self, answer: str) -> Meaning:
        lengths = axes(answer)
        if not 0 < len(lengths) <= len(self.fields) or math.isnan(tidied(self.feature, lengths[0])):
            return Role.meaning(self, answer)
        return dict(zip(self.fields, lengths, strict=False))


def age_from_birth(text: str, how: ColumnReading, on: datetime.date) -> float | None:
    """None unless every day that the text can mean gives one age. A year alone gives the higher age."""
    if re.fullmatch(r"(19|20)\d\d", text):
        return on.year - int(text)
    ages = {dates.completed_years(date, on) for date in dates.candidates(text, on, how.date_order)}
    return ages.pop() if len(ages) == 1 else None


def years_since(text: str, how: ColumnReading, on: datetime.date) -> float | None:
    """From the latest day that the text can mean, which gives the higher risk."""
    if re.fullmatch(r"(19|20)\d\d", text) and int(text) <= on.year:
        days = [min(on, datetime.date(int(text), 12, 31))]
    else:
        days = dates.candidates(text, on, how.date_order)
    return max(round((on - max(days)).days / 365.25, 2), 0.01) if days else None


_INCH, _POUND = 2.54, 0.45359237
_AMOUNT = r"(\d+(?:[.,]\d+)?)"


def centimetres(text: str, *_: object) -> float | None:
    """An adult's height in metres, in inches and in centimetres cannot be mistaken for each other."""
    if feet := re.fullmatch(r"([4-7]) ?(?:'|’|ft|feet) ?(?:(\d\d?) ?(?:\"|''|”|in)?)?", text):
        return (12 * int(feet[1]) + int(feet[2] or 0)) * _INCH
    if not (found := re.fullmatch(rf"{_AMOUNT} ?(cm|m|in|inches)?", text)):
        return None
    number = as_number(found[1]) or 0
    return 100 * number if number < 2.5 else _INCH * number if 48 <= number <= 90 else number


def kilograms(unit: str | None) -> Callable[..., float | None]:
    """`unit` is that of a number with none written after it."""

    def convert(text: str, *_: object) -> float | None:
        if stones := re.fullmatch(r"(\d\d?) ?(?:st|stone) ?(?:(\d\d?) ?(?:lbs?)?)?", text):
            return (14 * int(stones[1]) + int(stones[2] or 0)) * _POUND
        found = re.fullmatch(rf"{_AMOUNT} ?(?:(kg|lb)s?)?", text)
        if not found or not (found[2] or unit):
            return None
        return (as_number(found[1]) or 0) * (_POUND if (found[2] or unit) == "lb" else 1)

    return convert
