"""How much a patient has smoked, from whichever two of the three figures were given."""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers

_PACK = 20
FIGURES = ("cigarettes_per_day", "years_smoked", "pack_years")


class History(NamedTuple):
    """An array a figure, NaN where it is not known."""

    cigarettes_per_day: np.ndarray
    years_smoked: np.ndarray
    #: Where the stated pack-years and the other two figures differ, the higher.
    pack_years: np.ndarray
    #: Zero for someone who smokes now.
    years_quit: np.ndarray


def with_implied_zeros(answers: Answers) -> Answers:
    """Return the answers with a zero for each blank that can only be zero.

    A never-smoker has no pack-years, and a current smoker has no years since quitting. One file writes 0 for
    these and another leaves them blank. A fitted model would take the blank for a typical smoker's amount.
    """
    never, current = answers.get("ever_smoked", np.nan) == 0, answers.get("smoking", np.nan) == 1
    is_zero = dict.fromkeys(FIGURES, never) | {"years_quit": current}
    return answers | {
        name: np.where(rows & np.isnan(answers[name]), 0, answers[name])
        for name, rows in is_zero.items()
        if name in answers
    }


def history(answers: Answers) -> History:
    per_day, years, stated = (answers[name].astype(float) for name in FIGURES)
    years_quit = np.where(answers["smoking"] == 1, 0, answers["years_quit"])
    with np.errstate(divide="ignore", invalid="ignore"):
        implied_per_day, implied_years = _PACK * stated / years, _PACK * stated / per_day
    return History(
        np.where(np.isnan(per_day) & (stated > 0) & (years > 0), implied_per_day, per_day),
        np.where(
            np.isnan(years) & (implied_years + np.fmax(years_quit, 0) <= answers["age"]), implied_years, years
        ),
        np.fmax(stated, (per_day * years / _PACK).round(9)),
        years_quit,
    )
