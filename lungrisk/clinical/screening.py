"""Eligibility for low-dose CT screening, for any number of patients."""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.smoking import history

PACK_YEARS = 20
YOUNGEST = 50


class Programme(NamedTuple):
    name: str
    oldest: int
    #: The most years since quitting, or None for no limit.
    quit_within: int | None


USPSTF = Programme("USPSTF 2021", 80, 15)
PROGRAMMES = (USPSTF, Programme("CMS 2022", 77, 15), Programme("ACS 2023", 80, None))


def conditions(answers: Answers, programme: Programme) -> dict[str, np.ndarray]:
    """Each of the programme's conditions: 1 where it holds, 0 where it fails, NaN where it is not known."""

    def between(values: np.ndarray, low: float, high: float) -> np.ndarray:
        return np.where(np.isnan(values), np.nan, (values >= low) & (values <= high))

    smoked = history(answers)
    held = {
        "ever_smoked": answers["ever_smoked"],
        "age": between(answers["age"], YOUNGEST, programme.oldest),
        "pack_years": between(smoked.pack_years, PACK_YEARS, np.inf),
    }
    if programme.quit_within:
        held["years_quit"] = between(smoked.years_quit, 0, programme.quit_within)
    return held


def eligible(answers: Answers, programme: Programme) -> np.ndarray:
    """1, 0 or NaN. One failed condition settles it, whatever else is unknown."""
    held = np.array(list(conditions(answers, programme).values()))
    return np.where((held == 0).any(axis=0), 0, held.min(axis=0))
