"""A nodule's size as a CT report writes it, and which answers show that there is a nodule."""

import re
from collections.abc import Mapping

import numpy as np

from lungrisk.patients.values import as_number

SIZES = ("nodule_mm", "nodule_short_mm", "nodule_solid_mm")
#: A smaller figure is likelier to be in centimetres.
SMALLEST_MM = 2
_AXIS = r"(\d+(?:[.,]\d+)?|[.,]\d+) ?(mm|cm)?\.?"
_SIZE = re.compile(rf"{_AXIS}(?: ?(?:x|×|\*|by) ?{_AXIS})?")


def axes(text: str) -> list[float]:
    """In millimetres, the longer first, from "8", "8 x 6 mm" or "1.2 cm". Empty for any other text."""
    if not (found := _SIZE.fullmatch(text.strip().lower())):
        return []
    written = [(found[1], found[2] or found[4]), (found[3], found[4] or found[2])]
    numbers = [(as_number(number) or 0) * (10 if unit == "cm" else 1) for number, unit in written if number]
    return sorted((round(number, 6) for number in numbers), reverse=True)


def is_described(answers: Mapping[str, np.ndarray]) -> np.ndarray:
    """An export fills in zeros and "no" for a patient without one, so those describe nothing."""
    amounts = (*SIZES, "nodule_count", "nodule_stable_months", "nodule_spiculated", "nodule_upper_lobe")
    return np.logical_or.reduce(
        [answers[name] > 0 for name in amounts]
        + [answers[name] >= 0 for name in ("nodule_type", "nodule_change")]
    )
