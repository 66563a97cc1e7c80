"""Eligibility for low-dose CT screening, for any number of patients."""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.smoking import FIGURES, history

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


def has_pack_years(answers: Answers) -> np.ndarray:
    """Return the patients whose pack-years are given, or follow from their other answers."""
    return ~np.isnan(np.fmax(answers["pack_years"], answers["cigarettes_per_day"] * answers["years_smoked"]))


def eligible(patients: Patients, programme: Programme) -> np.ndarray:
    """Return 1, 0 or NaN for each patient.

    One failed condition settles it, whatever else is unknown. An answer that was not understood leaves it open.
    """
    held = conditions(patients.answers, programme)
    flags = np.array(list(held.values()))
    verdict = np.where((flags == 0).any(axis=0), 0, flags.min(axis=0))
    return np.where(patients.doubtful([*held, *FIGURES]), np.nan, verdict)
