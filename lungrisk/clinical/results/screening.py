"""Screening, for people without symptoms: eligibility, the six- and ten-year risks, benefits and harms."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from lungrisk.clinical import screening as rules
from lungrisk.clinical.referral import SIGNS, Referrals
from lungrisk.clinical.results.types import Figure, Model, Place, Prediction, Result, Topic, applying
from lungrisk.clinical.wording import frequency, people, rounded
from lungrisk.patients.answers import Answers
from lungrisk.patients.questions import LABELS, SYMPTOM_FIELDS
from lungrisk.patients.smoking import history
from lungrisk.patients.values import listed
from lungrisk.scoring import bach, plco

_TITLE = "Screening, for people without symptoms"
#: In per cent.
_THRESHOLDS = {1.51: "NHS England", 2: "Ontario"}
_HISTORY = ("age", "ever_smoked", "cigarettes_per_day", "years_smoked", "pack_years")
_WITHHELD = (
    "The advice comes first, and screening is no substitute for it. Eligibility and the screening risks are "
    "withheld, because they would falsely reassure."
)
_NEVER_SMOKED = "No screening programme covers people who have never smoked. They can still get lung cancer."
_TRIAL = (
    "Of 1,000 people screened yearly for three years, 18 died of lung cancer instead of 21. Of the 1,000, 365 had a false "
    "alarm, 25 had an invasive procedure after one, and 3 a major complication. About 4 had a cancer found that "
    "would never have harmed them."
)
_SOURCE = (
    "Six years: PLCOm2012. Ten years: Bach 2003. Per 1,000: the National Lung Screening Trial’s averages over "
    "about 6.5 years."
)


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


def _has_symptom(answers: Answers) -> np.ndarray:
    return np.logical_or.reduce([answers[name] == 1 for name in (*SYMPTOM_FIELDS, *SIGNS)])


def _has_unasked(answers: Answers) -> np.ndarray:
    return np.logical_or.reduce([np.isnan(answers[name]) for name in SYMPTOM_FIELDS])


def screening_leads(answers: Answers, referrals: Referrals) -> np.ndarray:
    """The patients for whom screening takes the place of the chance within 12 months.

    While symptoms are unanswered, only a smoking history shows that the visit is about screening.
    """
    well = (answers["ever_smoked"] == 1) & referrals.clear & ~_has_symptom(answers)
    return well & ~(_has_unasked(answers) & np.isnan(history(answers).pack_years))


class ScreeningModel(Model):
    @cached_property
    def _withheld(self) -> np.ndarray:
        return ~self.referrals.clear

    def _unless_in_doubt(self, values: np.ndarray, *fields: str) -> np.ndarray:
        return np.where(self._withheld | self.patients.doubtful(fields), np.nan, values)

    def _eligible(self, programme: rules.Programme) -> np.ndarray:
        verdict = rules.eligible(self.answers, programme)
        in_doubt = self.patients.doubtful([*_HISTORY, *rules.conditions(self.answers, programme)])
        return np.where(in_doubt | (self._withheld & (verdict == 1)), np.nan, verdict)

    @cached_property
    def _six_year(self) -> np.ndarray:
        return self._unless_in_doubt(plco.six_year_risk(self.answers), *plco.inputs(self.answers))

    @cached_property
    def _ten_year(self) -> list[np.ndarray]:
        needed = [*bach.inputs(self.answers), "asbestos"]
        return [self._unless_in_doubt(risk, *needed) for risk in bach.ten_year_risks(self.answers)]

    @cached_property
    def _symptom_remarks(self) -> dict[str, np.ndarray]:
        has_symptom = _has_symptom(self.answers)
        unasked = _has_unasked(self.answers)
        return {
            "This is for people without symptoms, and the patient has a symptom or a sign.": has_symptom,
            "This is for people without symptoms, and some symptoms are unanswered.": unasked & ~has_symptom,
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
            for text, rows in (self._symptom_remarks | remarks).items()
        }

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
            *applying(self._symptom_remarks),
            *(
                [self._lacks("six", plco.inputs(self.answers))]
                if risk is None
                else applying(self._six_year_remarks)
            ),
            *([self._no_ten_year()] if ten_year is None else applying(self._ten_year_remarks)),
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
            return Eligibility(
                programme.name, None, "the advice comes first" if self._withheld[0] else reason
            )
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

    def result(self) -> Result | None:
        if self.answers["nodule"][0] == 1:
            return None
        if not (found := self.summary):
            unknown = math.isnan(self.answers["ever_smoked"][0])
            note = "It depends on whether the patient has ever smoked." if unknown else _NEVER_SMOKED
            return Result("screening", _TITLE, Place.LAST, notes=[note])
        if self._withheld[0]:
            return Result("screening", _TITLE, Place.LAST, notes=found.notes)
        verdicts = [f"{p.programme}: {p.verdict}; {p.reason}." for p in found.programmes]
        in_question = any(programme.eligible is not False for programme in found.programmes)
        return Result(
            "screening",
            _TITLE,
            Place.LEADING if screening_leads(self.answers, self.referrals)[0] else Place.LAST,
            self._figures(found),
            verdicts,
            [*found.notes, *([_TRIAL] if in_question else [])],
            _SOURCE,
            handout=self._for_the_patient(found),
        )

    def _figures(self, found: Screening) -> list[Figure]:
        figures, on_symptoms = [], applying(self._symptom_remarks)
        if found.risk is not None:
            percent = 100 * found.risk
            text = f"{rounded(percent, 2, *_THRESHOLDS):.2f}%" if percent >= 0.005 else "under 0.01%"
            sides = [
                f"{'reaches' if percent >= t else 'below'} {who}’s {t}%" for t, who in _THRESHOLDS.items()
            ]
            prediction = Prediction(
                found.risk,
                plco.YEARS,
                "Lung cancer diagnosed within six years",
                "PLCOm2012 (no-race refit), for ever-smokers without symptoms of lung cancer.",
                on_symptoms + applying(self._six_year_remarks),
            )
            figures.append(Figure("Six-year risk", text, ", ".join(sides), prediction, people(found.risk)))
        if self.answers["smoking"][0] == 1:
            courses = {"if smoking goes on": found.ten_year, "if they quit now": found.ten_year_if_quits}
        else:
            courses = {"if they stay quit": found.ten_year}
        for course, risk in courses.items():
            if risk is not None:
                prediction = Prediction(
                    risk,
                    bach.YEARS,
                    f"Lung cancer diagnosed within ten years, {course}",
                    "Bach 2003, for current and former heavy smokers without symptoms of lung cancer.",
                    on_symptoms + applying(self._ten_year_remarks),
                )
                label = f"Ten-year risk {course}"
                figures.append(Figure(label, f"{risk:.1%}", frequency(risk), prediction, people(risk)))
        return figures

    def _for_the_patient(self, found: Screening) -> dict[Topic, list[str]]:
        figure, quitting, screening = [], [], []
        if found.risk is not None and screening_leads(self.answers, self.referrals)[0]:
            figure = [
                "Among people without symptoms who have smoked as you have, the share found to have lung cancer "
                f"within six years is {frequency(found.risk)}.",
                "This is an estimate from studies of other people. It cannot say whether you have cancer.",
            ]
            if applying(self._six_year_remarks):
                figure.append("Those studies had few people like you, so your own chance may be higher.")
        if found.ten_year is not None and found.ten_year_if_quits is not None:
            # Out of 100, the two could round to the same number.
            now, stopped = (f"about {1000 * risk:.0f}" for risk in (found.ten_year, found.ten_year_if_quits))
            course = "who go on smoking" if self.answers["smoking"][0] == 1 else "who stay off cigarettes"
            quitting = [f"Of 1,000 people like you {course}, {now} get lung cancer within ten years."]
            if self.answers["smoking"][0] == 1:
                quitting.append(f"Of 1,000 who stop now, {stopped} do.")
        if any(programme.eligible for programme in found.programmes):
            screening = [
                "You can choose to have a yearly low-dose CT scan. It has benefits and harms.",
                _TRIAL,
            ]
        return {Topic.FIGURE: figure, Topic.SMOKING: quitting, Topic.SCREENING: screening}
