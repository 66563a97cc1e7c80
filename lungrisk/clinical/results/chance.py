"""The chance within 12 months: when it is shown, and in what words."""

import math
from functools import cached_property

import numpy as np

from lungrisk.clinical.figures import Figure, Frequencies, Prediction, Rounded, or_higher
from lungrisk.clinical.results.explanation import Bar, Bars
from lungrisk.clinical.results.screening import screening_leads
from lungrisk.clinical.results.types import (
    NOT_UNDERSTOOD,
    SET_ASIDE,
    Lead,
    Model,
    Result,
    Scale,
    Topic,
    View,
    remarks_on_first,
)
from lungrisk.patients import smoking
from lungrisk.patients.questions import ADULT, LABELS, SYMPTOM_FIELDS
from lungrisk.patients.values import listed
from lungrisk.scoring.chance import AGES, RATIOS, Chance, breakdown, chance
from lungrisk.scoring.published import CHANCE

#: NICE's threshold for referral.
THRESHOLD = 0.03
#: The sources support no finer figure above 30 in 100.
_SCALE = Frequencies(THRESHOLD, largest=0.3)
#: Each of these raises the real chance, and is not in the formula.
LEFT_OUT = (
    "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis", "recurrent_chest_infection",
    "asbestos", "personal_cancer",
)  # fmt: skip
_INPUTS = frozenset(CHANCE.names)
_NEEDED = ("age", "sex", "smoking", "ever_smoked", "copd", "suspicious_xray", "nodule", *SYMPTOM_FIELDS)
_TITLE = "Chance of lung cancer within 12 months"
_APPLIES_TO = "For adults in primary care. Not validated on patients."
_SOURCE = "Assembled from published UK primary-care cohorts. See the model card."
_SCREENING_LEADS = "It is for people with symptoms. For a smoker without any, see Screening."
_BEFORE_XRAY = "This is the chance before the normal X-ray."
_YOUNG = f"The cohorts start at {AGES[0]}, so this is the figure for that age."
_AT_MOST = f"The chance is at most this: the cohorts start at {AGES[0]}, so it is the figure for that age."
_OLD = f"The cohorts end at {AGES[-1]}, so this is the figure for that age."


class ChanceModel(Model):
    """The chance of lung cancer within 12 months, for a patient in primary care."""

    view = View.SYMPTOMS

    @cached_property
    def _withheld(self) -> dict[str, np.ndarray]:
        a, doubtful = self.answers, self.patients.doubtful
        no_amount = np.isnan(smoking.history(a).cigarettes_per_day)
        history_in_doubt = doubtful(["cigarettes_per_day"]) | (no_amount & doubtful(smoking.FIGURES))
        history_in_doubt |= doubtful(["years_quit"]) & (a["smoking"] != 1)
        return {
            "Withheld: with a suspicious X-ray it would falsely reassure.": a["suspicious_xray"] == 1,
            "Withheld: with a nodule it would falsely reassure.": a["nodule"] == 1,
            f"There is no figure under {ADULT}.": a["age"] < ADULT,
            NOT_UNDERSTOOD: doubtful(_NEEDED) | (history_in_doubt & (a["ever_smoked"] != 0)),
        }

    @cached_property
    def values(self) -> Chance:
        """Return each patient's chance, or NaN where it is withheld."""
        withheld = np.logical_or.reduce(list(self._withheld.values()))
        return Chance(*(np.where(withheld, np.nan, end) for end in chance(self.answers)))

    @cached_property
    def _could_be_higher(self) -> np.ndarray:
        a = self.answers
        unanswered = (np.isnan(a[name]) for name in SYMPTOM_FIELDS)
        return np.logical_or.reduce(
            [*unanswered, *(a[name] == 1 for name in LEFT_OUT), self.patients.doubtful(LEFT_OUT)]
        )

    @cached_property
    def _remarks(self) -> dict[str, np.ndarray]:
        age = self.answers["age"]
        return {
            _BEFORE_XRAY: self.answers["normal_xray"] == 1,
            _AT_MOST: self._is_young & ~self._could_be_higher,
            _YOUNG: self._is_young & self._could_be_higher,
            _OLD: age > AGES[-1],
        }

    @property
    def _is_young(self) -> np.ndarray:
        return self.answers["age"] < AGES[0]

    @cached_property
    def _screening_leads(self) -> np.ndarray:
        return screening_leads(self.patients, self.plans)

    @cached_property
    def _is_set_aside(self) -> np.ndarray:
        return self.plans.object_to(_INPUTS) | self._screening_leads

    def columns(self) -> dict[str, np.ndarray]:
        low, estimate, high = (end.round(8) for end in self.values)
        return {"chance_12m": estimate, "chance_low": low, "chance_high": high}

    def caveats(self) -> dict[str, np.ndarray]:
        shown = ~np.isnan(self.values.estimate)
        remarks = {
            SET_ASIDE: self._is_set_aside,
            "It could be higher: a symptom is unanswered, or a finding is not in it.": self._could_be_higher,
        }
        remarks = self._withheld | {text: rows & shown for text, rows in (remarks | self._remarks).items()}
        return {f"chance_12m: {text}": rows for text, rows in remarks.items()}

    def leads(self) -> list[Lead]:
        return [Lead("chance_12m", "chance", ~np.isnan(self.values.estimate) & ~self._is_set_aside)]

    def rounded(self) -> Rounded | None:
        """Return the first patient's figure, or None where it is withheld."""
        low, estimate, _ = (float(end[0]) for end in self.values)
        if math.isnan(estimate):
            return None
        # Below the cohorts' youngest age, the chance is less than the figure for that age.
        shown = _SCALE.at_most(estimate) if self._is_young[0] else _SCALE.nearest(estimate)
        if not self._could_be_higher[0]:
            return shown
        # For these patients the real chance can lie below the range.
        has_no_floor = self._is_young[0] or self._quit_at_an_unknown_time
        return or_higher(shown, 0 if has_no_floor else low)

    @property
    def _quit_at_an_unknown_time(self) -> bool:
        """Return whether the first patient may be a former smoker whose years since quitting are blank."""
        a = self.answers
        return bool(a["ever_smoked"][0] == 1 and a["smoking"][0] != 1 and np.isnan(a["years_quit"][0]))

    def results(self) -> list[Result]:
        if not (shown := self.rounded()):
            caveat = next(iter(remarks_on_first(self._withheld)), "It needs the patient’s age.")
            return [Result("chance", _TITLE, self.view, caveat=caveat)]
        low, estimate, high = (float(end[0]) for end in self.values)
        is_young = self._is_young[0]
        span = "" if is_young else _SCALE.range(low, high)
        method = (
            f"LungRisk's 12-month chance, for patients in primary care: {shown.text}{span and f' ({span})'}. "
            "Assembled from published cohorts, and not validated."
        )
        limits, verdict = [*self._left_out(), *remarks_on_first(self._remarks)], self._verdict(estimate, high)
        notes = [*limits, *self._unknowns()]
        prediction = Prediction("Lung cancer diagnosed within 12 months", 1, method, notes)
        set_aside = self.plans.first_shared_plan.objection_to(_INPUTS)
        if self._screening_leads[0]:
            set_aside = _SCREENING_LEADS
        result = Result(
            "chance",
            _TITLE,
            self.view,
            [Figure(_TITLE, shown, span, prediction)],
            _APPLIES_TO,
            caveat=limits[0] if limits else verdict,
            set_aside=set_aside,
            verdicts=[verdict],
            notes=notes,
            source=_SOURCE,
            scale=None if is_young else Scale(low, estimate, high, THRESHOLD, f"NICE’s {THRESHOLD:.0%}"),
            multipliers=self._multipliers(),
            handout={Topic.FIGURE: self._for_the_patient(shown.text)},
        )
        return [result]

    def _verdict(self, estimate: float, high: float) -> str:
        line = f"NICE’s {THRESHOLD:.0%} threshold for referral"
        if estimate >= THRESHOLD and not self._is_young[0]:
            return f"At or above {line}."
        if np.isnan(self.answers["copd"][0]):
            high *= max(RATIOS["copd"][:2])
        if self._could_be_higher[0] or high >= THRESHOLD:
            return f"It could reach {line}."
        if not self.plans.needs_nothing[0]:
            return f"Below NICE’s {THRESHOLD:.0%} threshold, but the plan stands."
        return f"Below {line}."

    def _left_out(self) -> list[str]:
        """Return why the first patient's real chance could be higher."""
        a, reasons = self.patients.first(), []
        if findings := [name for name in LEFT_OUT if a[name] == 1 or self.patients.doubtful([name])[0]]:
            reasons.append(f"It leaves out: {listed(findings)}.")
        if unanswered := [name for name in SYMPTOM_FIELDS if math.isnan(a[name])]:
            reasons.append(f"Unanswered: {listed(unanswered)}.")
        return reasons

    def _unknowns(self) -> list[str]:
        """Return what the first patient's other blanks do to the figure."""
        a, smoked = self.patients.first(), smoking.history(self.answers)
        unknown = {
            "sex": math.isnan(a["sex"]),
            "smoking history": math.isnan(a["smoking"] + a["ever_smoked"]),
            "amount smoked": a["ever_smoked"] == 1 and math.isnan(smoked.cigarettes_per_day[0]),
        }
        notes = []
        if widening := " and ".join(name for name, is_unknown in unknown.items() if is_unknown):
            notes.append(f"The range covers the unknown {widening}.")
        if self._quit_at_an_unknown_time:
            notes.append(
                "The years since quitting are unanswered. After many, the chance would be below this range."
            )
        if math.isnan(a["copd"]):
            notes.append("COPD is unanswered; a yes would raise it.")
        return notes

    def _multipliers(self) -> Bars | None:
        parts = breakdown(self.answers)
        habit, ratio = parts.smoking
        if self.answers["ever_smoked"][0] != 1:
            habit = f"Smoking unknown, taken as {habit.lower()}"
        ratios = {habit: ratio} | {LABELS[name]: value for name, value in parts.multipliers.items()}
        bars = [Bar(label, math.log(value), f"×{value:.1f}") for label, value in ratios.items() if value > 1]
        age = min(max(self.answers["age"][0], AGES[0]), AGES[-1])
        who = f"a {'man' if parts.male else 'woman'} of {age:g}"
        caption = (
            f"What multiplies the odds, from {_SCALE.nearest(parts.baseline).text} for {who} without these."
        )
        return Bars(caption, sorted(bars, key=lambda bar: -bar.length)) if bars else None

    def _for_the_patient(self, text: str) -> list[str]:
        lines = [
            f"Among people with answers like yours, the share found to have lung cancer within a year is {text}.",
            "This is an estimate from studies of other people. It cannot say whether you have lung cancer, and it "
            "leaves out every other cancer.",
        ]
        if self._could_be_higher[0]:
            lines.append("It leaves out some things that matter for you, so your own chance may be higher.")
        if self._remarks[_BEFORE_XRAY][0]:
            lines.append("It does not count your normal X-ray.")
        return lines
