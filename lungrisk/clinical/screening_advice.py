"""One ever-smoker's screening result, in the words that the page and the exports share."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lungrisk.clinical import screening as rules
from lungrisk.clinical.advice import listed
from lungrisk.patients.answers import Answers

POPULATION = "ever-smokers with these answers and no symptoms of lung cancer"
_THRESHOLDS = {0.0151: "NHS England, set with the original model", 0.02: "Ontario"}


class Eligibility(NamedTuple):
    programme: str
    eligible: bool | None
    reason: str

    @property
    def verdict(self) -> str:
        return {True: "eligible", False: "not eligible", None: "undetermined"}[self.eligible]


@dataclass(frozen=True)
class Screening:
    pack_years: float | None
    programmes: list[Eligibility]
    #: The PLCOm2012 probability of lung cancer within six years.
    risk: float | None
    #: Why there is no risk, or how to read it.
    notes: list[str]

    @property
    def people(self) -> tuple[int, int]:
        """The risk as so many people out of 100 or, where that would be too coarse, out of 1,000."""
        assert self.risk is not None
        out_of = 100 if self.risk >= 0.1 else 1000
        return round(self.risk * out_of), out_of

    @property
    def risk_text(self) -> str:
        if self.risk is None:
            return ""
        count, out_of = self.people
        return (
            f"PLCOm2012 six-year risk: {f'{self.risk:.2%}' if self.risk >= 0.00005 else 'under 0.01%'}. "
            f"Out of {out_of:,} {POPULATION}, {f'about {count}' if count else 'fewer than 1'} would be "
            "diagnosed with it within six years."
        )


def screen(answers: Answers, referred: bool) -> Screening | None:
    """The result for the first patient in `answers`, if they are known to have smoked."""
    if answers["ever_smoked"][0] != 1:
        return None
    a = {name: float(column[0]) for name, column in answers.items()}
    a |= {
        "years_quit": float(rules.years_quit(answers)[0]),
        "pack_years": float(rules.pack_years(answers)[0]),
    }
    risk = float(rules.plco_risk(answers, np.array([referred]))[0])
    if referred:
        notes = [
            "A referral criterion is met, and that comes first: screening is no substitute for it.",
            "PLCOm2012 is withheld, because it is not a test for such a patient and a small figure would falsely reassure.",
        ]
    elif math.isnan(risk):
        notes = [
            f"PLCOm2012 still needs: {listed([name for name in rules.PLCO_INPUTS if math.isnan(a[name])])}."
        ]
    else:
        sides = [
            f"{'at or above' if risk >= t else 'below'} {100 * t:g}% ({who})"
            for t, who in _THRESHOLDS.items()
        ]
        notes = [f"Against screening thresholds, this is {' and '.join(sides)}."]
        if not rules.PLCO_AGES[0] <= a["age"] <= rules.PLCO_AGES[1]:
            notes.append(
                "This age is outside the {} to {} on which PLCOm2012 was built.".format(*rules.PLCO_AGES)
            )
        if a["cigarettes_per_day"] < 10:
            notes.append(
                "Below 10 cigarettes a day the model tends toward zero, and may understate the risk."
            )
    return Screening(
        None if math.isnan(a["pack_years"]) else a["pack_years"],
        [_eligibility(answers, a, programme) for programme in rules.PROGRAMMES],
        None if math.isnan(risk) else risk,
        notes,
    )


def _eligibility(answers: Answers, a: dict[str, float], programme: rules.Programme) -> Eligibility:
    held = {
        name: value[0]
        for name, value in rules.conditions(answers, programme).items()
        if name != "ever_smoked"
    }
    verdict = rules.eligible(answers, programme)[0]
    if np.isnan(verdict):
        wanted = ["cigarettes_per_day", "years_smoked", *["years_quit"] * ("years_quit" in held)]
        return Eligibility(programme.name, None, f"needs {listed([n for n in wanted if math.isnan(a[n])])}")
    quit_ago = (
        f"quit {a['years_quit']:g} years ago ({'within' if verdict else 'over'} {programme.quit_within})"
    )
    facts = {
        "age": f"age {a['age']:g} ({'within' if verdict else 'outside'} {rules.YOUNGEST}–{programme.oldest})",
        "pack_years": f"{a['pack_years']:.4g} pack-years ({'at least' if verdict else 'under'} {rules.PACK_YEARS})",
        "years_quit": "smokes now" if a["smoking"] == 1 else quit_ago,
    }
    return Eligibility(
        programme.name, bool(verdict), ", ".join(facts[n] for n, v in held.items() if v == verdict)
    )
