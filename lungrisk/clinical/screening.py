"""Eligibility for low-dose CT screening, and the PLCOm2012 six-year risk, for any number of patients."""

from typing import NamedTuple

import numpy as np

from lungrisk.patients.answers import Answers

PACK_YEARS = 20
YOUNGEST = 50
PLCO_AGES = (55, 74)
PLCO_INPUTS = (
    "smoking",
    "cigarettes_per_day",
    "years_smoked",
    "years_quit",
    "education",
    "bmi",
    "copd",
    "personal_cancer",
    "family_lung_cancer",
)


class Programme(NamedTuple):
    name: str
    oldest: int
    #: The most years since quitting, or None for no limit.
    quit_within: int | None


USPSTF = Programme("USPSTF 2021", 80, 15)
PROGRAMMES = (USPSTF, Programme("CMS 2022", 77, 15), Programme("ACS 2023", 80, None))


def pack_years(answers: Answers) -> np.ndarray:
    return (answers["cigarettes_per_day"] * answers["years_smoked"] / 20).round(9)


def years_quit(answers: Answers) -> np.ndarray:
    return np.where(answers["smoking"] == 1, 0, answers["years_quit"])


def conditions(answers: Answers, programme: Programme) -> dict[str, np.ndarray]:
    """Each of the programme's conditions: 1 where it holds, 0 where it fails, NaN where it is not known."""

    def between(values: np.ndarray, low: float, high: float) -> np.ndarray:
        return np.where(np.isnan(values), np.nan, (values >= low) & (values <= high))

    held = {
        "ever_smoked": answers["ever_smoked"],
        "age": between(answers["age"], YOUNGEST, programme.oldest),
        "pack_years": between(pack_years(answers), PACK_YEARS, np.inf),
    }
    return held | (
        {"years_quit": between(years_quit(answers), 0, programme.quit_within)}
        if programme.quit_within
        else {}
    )


def eligible(answers: Answers, programme: Programme) -> np.ndarray:
    """1, 0 or NaN. One failed condition settles it, whatever else is unknown."""
    held = np.array(list(conditions(answers, programme).values()))
    return np.where((held == 0).any(axis=0), 0, held.min(axis=0))


def plco_risk(answers: Answers, referred: np.ndarray) -> np.ndarray:
    """PLCOm2012 (no-race refit). NaN for a never-smoker, with an input missing, or where `referred`."""
    a = answers
    with np.errstate(divide="ignore", over="ignore"):
        log_odds = (
            -4.536696
            + 0.0778895 * (a["age"] - 62)
            - 0.0811569 * (a["education"] - 4)
            - 0.0251066 * (a["bmi"] - 27)
            + 0.3606082 * a["copd"].astype(float)
            + 0.4683545 * a["personal_cancer"].astype(float)
            + 0.584541 * a["family_lung_cancer"].astype(float)
            + 0.2675539 * a["smoking"].astype(float)
            - 1.767578 * (10 / a["cigarettes_per_day"] - 0.4021541613)
            + 0.031949 * (a["years_smoked"] - 27)
            - 0.0312719 * (years_quit(a) - 10)
        )
        return np.where((a["ever_smoked"] == 1) & ~referred, 1 / (1 + np.exp(-log_odds)), np.nan)


def body_mass_index(height: float, weight: float, *, imperial: bool) -> float:
    """From centimetres and kilograms, or from inches and pounds."""
    metres, kilograms = (height * 0.0254, weight * 0.45359237) if imperial else (height / 100, weight)
    return kilograms / metres**2
