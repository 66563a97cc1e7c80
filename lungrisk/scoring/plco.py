"""PLCOm2012 (no-race refit): an ever-smoker's risk of lung cancer within six years."""

import numpy as np

from lungrisk.patients.answers import Answers
from lungrisk.patients.smoking import history

YEARS = 6
#: The ages on which it was built.
AGES = (55, 74)
#: Below this many cigarettes a day it tends toward zero.
FEWEST_A_DAY = 10
INPUTS = (
    "age", "smoking", "cigarettes_per_day", "years_smoked", "years_quit", "education", "bmi", "copd",
    "personal_cancer", "family_lung_cancer",
)  # fmt: skip


def inputs(answers: Answers) -> Answers:
    known = answers | history(answers)._asdict()
    return {name: known[name] for name in INPUTS}


def six_year_risk(answers: Answers) -> np.ndarray:
    """NaN for a never-smoker, or with an input missing."""
    x = inputs(answers)
    with np.errstate(divide="ignore", over="ignore"):
        log_odds = (
            -4.536696
            + 0.0778895 * (x["age"] - 62)
            - 0.0811569 * (x["education"] - 4)
            - 0.0251066 * (x["bmi"] - 27)
            + 0.3606082 * x["copd"].astype(float)
            + 0.4683545 * x["personal_cancer"].astype(float)
            + 0.584541 * x["family_lung_cancer"].astype(float)
            + 0.2675539 * x["smoking"].astype(float)
            - 1.767578 * (10 / x["cigarettes_per_day"] - 0.4021541613)
            + 0.031949 * (x["years_smoked"] - 27)
            - 0.0312719 * (x["years_quit"] - 10)
        )
        return np.where(answers["ever_smoked"] == 1, 1 / (1 + np.exp(-log_odds)), np.nan)
