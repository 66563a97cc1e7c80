"""Rounding a probability. It is done once, and every page and record shows the result as it is.

Rounding never carries a figure across the threshold that it is judged by.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

#: No source supports a finer figure below this.
SMALLEST = 0.001


class Rounded(NamedTuple):
    """A figure in words, and the same in numbers."""

    #: Such as "about 5 in 100" or "over 30 in 100".
    text: str
    #: In per cent. They are equal for "about", and one is None where the words give only the other.
    low: float | None = None
    high: float | None = None
    #: For an icon array: so many people, out of 100 or 1,000.
    people: tuple[int, int] | None = None


class Prediction(NamedTuple):
    """What a figure is the probability of."""

    outcome: str
    #: None where the model does not say.
    years: int | None
    #: The model's name, and whom it applies to.
    method: str
    #: Each way in which the patient is outside the model's range, or the figure is only a bound.
    caveats: list[str]


@dataclass(frozen=True)
class Figure:
    """One figure for one patient."""

    #: What it is, in full, such as "Chance of lung cancer within 12 months".
    label: str
    rounded: Rounded
    #: A few words under the figure, such as its range.
    detail: str = ""
    #: None for a figure that is not a probability.
    prediction: Prediction | None = None

    @property
    def text(self) -> str:
        return self.rounded.text


def rounded(value: float, digits: int, *thresholds: float) -> float:
    """Return the nearest figure with these decimals that is on the same side of every threshold as `value`."""
    shown, step = round(value, digits), 10.0**-digits
    for threshold in thresholds:
        if value < threshold <= shown:
            return round(threshold - step, digits)
    return shown


def people(probability: float, rounding: Callable[[float], int] = round) -> tuple[int, int]:
    """Return so many out of 100 or, where that would round to less than one, out of 1,000."""
    out_of = 100 if rounding(1000 * probability) >= 10 else 1000
    return rounding(probability * out_of), out_of


def about(count: int, out_of: int) -> Rounded:
    """Return a figure such as "about 5 in 100"."""
    per_cent = 100 * count / out_of
    return Rounded(f"about {count} in {out_of:,}", per_cent, per_cent, (count, out_of))


@dataclass(frozen=True)
class Frequencies:
    """How one model's probabilities are put as so many people out of 100 or 1,000."""

    #: The probability at which a decision changes.
    threshold: float = math.inf
    #: Above this the figure is only "over" it.
    largest: float = 0.99

    def nearest(self, probability: float) -> Rounded:
        """Return "about 5 in 100", or a bound at either end of the scale and just under the threshold."""
        if probability < SMALLEST:
            return Rounded("under 1 in 1,000", None, 100 * SMALLEST, (0, 1000))
        if probability > self.largest:
            count = round(100 * self.largest)
            return Rounded(f"over {count} in 100", count, None, (count, 100))
        count, out_of = people(probability)
        if probability < self.threshold <= count / out_of:
            return Rounded(f"just under {count} in 100", count - 0.5, count, (count, out_of))
        return about(count, out_of)

    def at_most(self, probability: float) -> Rounded:
        """Return "at most 6 in 1,000", rounded up."""
        if not SMALLEST <= probability <= self.largest:
            return self.nearest(probability)
        count, out_of = people(probability, math.ceil)
        return Rounded(f"at most {count} in {out_of:,}", None, 100 * count / out_of, (count, out_of))

    def range(self, low: float, high: float) -> str:
        """Return "range 2 to 9 in 100", or "" if both ends round alike."""
        start, end = (self.nearest(each).text.removeprefix("about ") for each in (low, high))
        if start == end:
            return ""
        return f"range {start.removesuffix(' in 100') if end.endswith(' in 100') else start} to {end}"


def or_higher(figure: Rounded, lowest: float) -> Rounded:
    """Return the same figure, worded for a patient whose real risk could be higher.

    The number never changes, so a finding that the model leaves out cannot lower what is shown.
    "At least" is used only where the `lowest` end of the range reaches that number too.
    """
    if figure.high is None:
        return figure
    if figure.text.startswith("at most") and figure.people:
        figure = about(*figure.people)
    is_point = figure.low == figure.high
    if is_point and figure.low is not None and 100 * lowest >= figure.low:
        return figure._replace(text=figure.text.replace("about", "at least"), high=None)
    return figure._replace(text=f"{figure.text}, but could be higher", high=figure.high if is_point else None)


def percent(probability: float) -> str:
    """Return a probability in per cent, for a chart or a cohort's rate."""
    return f"{probability:.1%}" if probability >= SMALLEST else "under 0.1%"
