"""A nodule's size as a CT report writes it, and which answers show that there is a nodule."""

import re
from collections.abc import Mapping

import numpy as np

from lungrisk.patients.values import as_number

SIZES = ("nodule_mm", "nodule_short_mm", "nodule_solid_mm")
#: The fields that each size can answer.
FIELDS_OF = {name: SIZES[:2] if name == "nodule_mm" else (name,) for name in SIZES}
#: A smaller figure is likelier to be in centimetres.
SMALLEST_MM = 2
_AXIS = r"(\d+(?:[.,]\d+)?|[.,]\d+) ?(mm|cm)?\.?"
_SIZE = re.compile(rf"{_AXIS}(?: ?(?:x|×|\*|by) ?{_AXIS})?")


def axes(text: str, bare: str = "mm") -> list[float]:
    """In millimetres, the longer first, from "8", "8 x 6 mm" or "1.2 cm". Empty for any other text.

    `bare` is the unit of a number that has none.
    """
    if not (found := _SIZE.fullmatch(text.strip().lower())):
        return []
    written = [(found[1], found[2] or found[4]), (found[3], found[4] or found[2])]
    numbers = [
        (as_number(number) or 0) * (10 if (unit or bare) == "cm" else 1) for number, unit in written if number
    ]
    return sorted((round(number, 6) for number in numbers), reverse=True)


def with_sizes_read(given: Mapping[str, object]) -> dict[str, object]:
    """One patient's answers, with any size that is written as a report has it turned into numbers."""
    read = dict(given)
    for names in FIELDS_OF.values():
        if 0 < len(lengths := axes(str(given.get(names[0])))) <= len(names):
            # A short axis that is given by itself stands.
            read |= {
                n: length
                for n, length in zip(names, lengths, strict=False)
                if n == names[0] or not given.get(n)
            }
    return read


def short_axis(answers: Mapping[str, np.ndarray]) -> np.ndarray:
    """Without one, the nodule is taken as round."""
    return np.fmin(answers["nodule_short_mm"], answers["nodule_mm"])


def is_described(answers: Mapping[str, np.ndarray]) -> np.ndarray:
    """An export fills in zeros, "no" and "first scan" for a patient without one, so those describe nothing."""
    amounts = (*SIZES, "nodule_count", "nodule_stable_months", "nodule_spiculated", "nodule_upper_lobe")
    return np.logical_or.reduce([answers[name] > 0 for name in (*amounts, "nodule_change")]) | (
        answers["nodule_type"] >= 0
    )
