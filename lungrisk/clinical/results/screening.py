"""Screening, for people without symptoms: eligibility, the six- and ten-year risks, benefits and harms."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lungrisk.clinical import screening as rules
from lungrisk.clinical.figures import Figure, Prediction, Rounded, about, people, rounded
from lungrisk.clinical.planning import Plans
from lungrisk.clinical.results.types import SET_ASIDE, Lead, Model, Result, Topic, View, remarks_on_first
from lungrisk.clinical.steps import Kind
from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.questions import LABELS
from lungrisk.patients.smoking import history
from lungrisk.patients.values import listed
from lungrisk.scoring import bach, plco

_TITLE = "Screening, for people without symptoms"
_SIX_YEAR, _TEN_YEAR = "Risk of lung cancer within six years", "Risk of lung cancer within ten years"
_NOT_WELL = "It is for people without symptoms."
#: In per cent.
_THRESHOLDS = {1.51: "NHS England", 2: "Ontario"}
_WITHHELD = (
    "The plan comes first, and screening is no substitute for it. Eligibility and the screening risks are "
    "withheld, because they would falsely reassure."
)
_NEVER_SMOKED = "No screening programme covers people who have never smoked. They can still get lung cancer."
_TRIAL = (
    "Of 1,000 people screened yearly for three years, 18 died of lung cancer instead of 21. Of the 1,000, 365 had a false "
    "alarm, 25 had an invasive procedure after one, and 3 a major complication. About 4 had a cancer found that "
    "would never have harmed them."
)
_TRIAL_SOURCE = "Per 1,000: the National Lung Screening Trial’s averages over about 6.5 years."


class Eligibility(NamedTuple):
    programme: str
    eligible: bool | None
    reason: str

    @property
    def verdict(self) -> str:
        return {True: "eligible", False: "not eligible", None: "undetermined"}[self.eligible]


@dataclass(frozen=True)
class Screening:
    """One ever-smoker's figures. A risk is a fraction, or None where it is withheld or an input is missing."""

    pack_years: float | None
    programmes: list[Eligibility]
    #: PLCOm2012's, within six years.
    risk: float | None
    #: Bach's, within ten years: going on as now, and not smoking from now on.
    ten_year: float | None
    ten_year_if_quits: float | None
    #: Why a risk is missing, or how to read it.
    notes: list[str]


def screening_leads(patients: Patients, plans: Plans) -> np.ndarray:
    """Return the well patients who have a six-year risk. It takes the place of the chance within 12 months."""
    if not plans.is_well.any():
        return plans.is_well
    return plans.is_well & ~np.isnan(plco.six_year_risk(patients.answers)) & ~patients.doubtful(plco.INPUTS)


class ScreeningModel(Model):
    """Eligibility, PLCOm2012's six-year risk and Bach's ten-year risk, for an ever-smoker."""

    view = View.SCREENING

    @cached_property
    def _withheld(self) -> np.ndarray:
        return ~self.plans.needs_nothing

    def _unless_in_doubt(self, values: np.ndarray, *fields: str) -> np.ndarray:
        return np.where(self._withheld | self.patients.doubtful(fields), np.nan, values)

    def _eligible(self, programme: rules.Programme) -> np.ndarray:
        verdict = rules.eligible(self.patients, programme)
        return np.where(self._withheld & (verdict == 1), np.nan, verdict)

    @cached_property
    def _six_year(self) -> np.ndarray:
        return self._unless_in_doubt(plco.six_year_risk(self.answers), *plco.inputs(self.answers))

    @cached_property
    def _ten_year(self) -> list[np.ndarray]:
        needed = [*bach.inputs(self.answers), "asbestos"]
        return [self._unless_in_doubt(risk, *needed) for risk in bach.ten_year_risks(self.answers)]

    @cached_property
    def _symptom_remarks(self) -> dict[str, np.ndarray]:
        has_symptom, unasked = self.plans.has_symptom, self.plans.has_unanswered_symptom
        return {
            "This is for people without symptoms, and the patient has a symptom or a sign.": has_symptom,
            "This is for people without symptoms, and some symptoms are unanswered.": unasked & ~has_symptom,
            "This is for people without symptoms, and the patient has had an X-ray for some.": (
                (self.answers["normal_xray"] == 1) & unasked & ~has_symptom
            ),
        }

    @cached_property
    def _six_year_remarks(self) -> dict[str, np.ndarray]:
        age, per_day = self.answers["age"], history(self.answers).cigarettes_per_day
        young, old = plco.AGES
        return {
            f"This age is outside the {young} to {old} on which PLCOm2012 was built.": (age < young)
            | (age > old),
            f"Below {plco.FEWEST_A_DAY} cigarettes a day PLCOm2012 may understate the risk.": per_day
            < plco.FEWEST_A_DAY,
        }

    @cached_property
    def _ten_year_remarks(self) -> dict[str, np.ndarray]:
        text = "Asbestos exposure is unanswered; a yes would raise the ten-year risk."
        return {text: np.isnan(self.answers["asbestos"])}

    def columns(self) -> dict[str, Any]:
        uspstf = self._eligible(rules.USPSTF)
        return {
            "uspstf": np.array(["no", "yes", None])[np.nan_to_num(uspstf, nan=2).astype(int)],
            "plco_6y": self._six_year.round(8),
            "bach_10y": self._ten_year[0].round(8),
            "bach_10y_if_quits": self._ten_year[1].round(8),
        }

    def caveats(self) -> dict[str, np.ndarray]:
        figures = {
            "uspstf": (self._eligible(rules.USPSTF) == 1, {}),
            "plco_6y": (~np.isnan(self._six_year), self._six_year_remarks),
            "bach_10y": (~np.isnan(self._ten_year[0]), self._ten_year_remarks),
        }
        return {
            f"{column}: {text}": rows & shown
            for column, (shown, remarks) in figures.items()
            for text, rows in ({SET_ASIDE: ~self.plans.is_well} | self._symptom_remarks | remarks).items()
        }

    def leads(self) -> list[Lead]:
        return [Lead("plco_6y", "six_year", screening_leads(self.patients, self.plans))]

    @cached_property
    def summary(self) -> Screening | None:
        """For the first patient, if they are known to have smoked."""
        if self.answers["ever_smoked"][0] != 1:
            return None
        figures = (history(self.answers).pack_years, self._six_year, *self._ten_year)
        pack_years, risk, ten_year, if_quits = (None if np.isnan(f[0]) else float(f[0]) for f in figures)
        programmes = [self._eligibility(programme) for programme in rules.PROGRAMMES]
        if self._withheld[0]:
            return Screening(pack_years, programmes, None, None, None, [_WITHHELD])
        notes = [
            *remarks_on_first(self._symptom_remarks),
            *(
                [self._lacks("six", plco.inputs(self.answers))]
                if risk is None
                else remarks_on_first(self._six_year_remarks)
            ),
            *([self._no_ten_year()] if ten_year is None else remarks_on_first(self._ten_year_remarks)),
        ]
        return Screening(pack_years, programmes, risk, ten_year, if_quits, notes)

    def _lacks(self, years: str, inputs: Answers) -> str:
        missing = [name for name, column in inputs.items() if np.isnan(column[0])]
        if missing:
            return f"The {years}-year risk still needs: {listed(missing)}."
        return f"The {years}-year risk is withheld: an answer that it needs was not understood."

    def _no_ten_year(self) -> str:
        inputs = bach.inputs(self.answers)
        for name, (low, high) in bach.LIMITS.items():
            if inputs[name][0] < low or inputs[name][0] > high:
                return (
                    f"There is no ten-year risk: its model needs {LABELS[name].lower()} from {low} to {high}."
                )
        return self._lacks("ten", inputs | {"smoking": self.answers["smoking"]})

    def _eligibility(self, programme: rules.Programme) -> Eligibility:
        verdict = self._eligible(programme)[0]
        held = {name: column[0] for name, column in rules.conditions(self.answers, programme).items()}
        if np.isnan(verdict):
            wanted = [name for name, holds in held.items() if np.isnan(holds)]
            reason = f"needs {listed(wanted)}" if wanted else "an answer that it needs was not understood"
            return Eligibility(programme.name, None, "the plan comes first" if self._withheld[0] else reason)
        a, smoked = self.patients.first(), history(self.answers)
        pack_years = rounded(float(smoked.pack_years[0]), 1, rules.PACK_YEARS)
        quit_ago = (
            f"quit {a['years_quit']:g} years ago ({'within' if verdict else 'over'} {programme.quit_within})"
        )
        facts = {
            "age": f"age {a['age']:g} ({'within' if verdict else 'outside'} {rules.YOUNGEST}–{programme.oldest})",
            "pack_years": f"{pack_years:g} pack-years ({'at least' if verdict else 'under'} {rules.PACK_YEARS})",
            "years_quit": "smokes now" if a["smoking"] == 1 else quit_ago,
        }
        reason = ", ".join(text for name, text in facts.items() if held.get(name) == verdict)
        return Eligibility(programme.name, bool(verdict), reason)

    def results(self) -> list[Result]:
        if not (found := self.summary):
            unknown = math.isnan(self.answers["ever_smoked"][0])
            caveat = "It depends on whether the patient has ever smoked." if unknown else _NEVER_SMOKED
            return [Result("screening", _TITLE, self.view, caveat=caveat)]
        if self._withheld[0]:
            return [Result("screening", _TITLE, self.view, caveat=_WITHHELD)]
        return [self._six_year_result(found.risk), self._ten_year_result(found), self._programmes(found)]

    @property
    def _set_aside(self) -> str:
        return "" if self.plans.is_well[0] else _NOT_WELL

    def _programmes(self, found: Screening) -> Result:
        in_question = any(programme.eligible is not False for programme in found.programmes)
        return Result(
            "screening",
            _TITLE,
            self.view,
            set_aside=self._set_aside,
            verdicts=[f"{each.programme}: {each.verdict}; {each.reason}." for each in found.programmes],
            notes=[_TRIAL, _TRIAL_SOURCE] if in_question else [],
            handout={Topic.SCREENING: [_TRIAL]} if self.plans.first_shared_plan.has(Kind.SCREENING) else {},
        )

    def _six_year_result(self, risk: float | None) -> Result:
        if risk is None:
            return Result(
                "six_year", _SIX_YEAR, self.view, caveat=self._lacks("six", plco.inputs(self.answers))
            )
        # A threshold has two decimals, so this figure has too.
        per_cent = rounded(100 * risk, 2, *_THRESHOLDS)
        shown = Rounded(f"{per_cent:.2f}%", per_cent, per_cent, people(risk))
        if not per_cent:
            shown = Rounded("under 0.01%", None, 0.01, people(risk))
        sides = [f"{'reaches' if per_cent >= t else 'below'} {who}’s {t}%" for t, who in _THRESHOLDS.items()]
        outside = remarks_on_first(self._six_year_remarks)
        notes = [*remarks_on_first(self._symptom_remarks), *outside]
        method = "PLCOm2012 (no-race refit), for ever-smokers without symptoms of lung cancer."
        prediction = Prediction("Lung cancer diagnosed within six years", plco.YEARS, method, notes)
        plainly = [
            "Among people without symptoms who have smoked as you have, the share found to have lung cancer "
            f"within six years is {shown.text}.",
            "This is an estimate from studies of other people. It cannot say whether you have cancer.",
        ]
        if outside:
            plainly.append("Those studies had few people like you, so your own chance may be higher.")
        return Result(
            "six_year",
            _SIX_YEAR,
            self.view,
            [Figure(_SIX_YEAR, shown, ", ".join(sides), prediction)],
            "PLCOm2012, for ever-smokers aged {} to {} without symptoms.".format(*plco.AGES),
            caveat=notes[0] if notes else "",
            set_aside=self._set_aside,
            notes=notes,
            handout={Topic.FIGURE: plainly},
        )

    def _ten_year_result(self, found: Screening) -> Result:
        if found.ten_year is None or found.ten_year_if_quits is None:
            return Result("ten_year", _TEN_YEAR, self.view, caveat=self._no_ten_year())
        # For each course: the clinician's words, the patient's, and the risk.
        if self.answers["smoking"][0] == 1:
            courses = [
                ("if smoking goes on", "who go on smoking", found.ten_year),
                ("if they quit now", "who stop now", found.ten_year_if_quits),
            ]
        else:
            courses = [("if they stay quit", "who stay off cigarettes", found.ten_year)]
        notes = [*remarks_on_first(self._symptom_remarks), *remarks_on_first(self._ten_year_remarks)]
        method = "Bach 2003, for current and former heavy smokers without symptoms of lung cancer."
        figures, plainly = [], []
        for course, people_who, risk in courses:
            # Out of 100, the two could round to the same number.
            shown = about(round(1000 * risk), 1000)
            prediction = Prediction(
                f"Lung cancer diagnosed within ten years, {course}", bach.YEARS, method, notes
            )
            figures.append(Figure(_TEN_YEAR, shown, course, prediction))
            plainly.append(
                f"Among people like you {people_who}, {shown.text} get lung cancer within ten years."
            )
        return Result(
            "ten_year",
            _TEN_YEAR,
            self.view,
            figures,
            "Bach’s model, for heavy smokers without symptoms.",
            caveat=notes[0] if notes else "",
            set_aside=self._set_aside,
            notes=notes,
            handout={Topic.SMOKING: plainly},
        )
