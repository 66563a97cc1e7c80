"""The chance within 12 months: when it is shown, and in what words."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from lungrisk.clinical.results.explanation import Bar, Bars
from lungrisk.clinical.results.screening import screening_leads
from lungrisk.clinical.results.types import (
    Figure,
    Model,
    Place,
    Prediction,
    Result,
    Scale,
    Topic,
    applying,
)
from lungrisk.clinical.wording import frequency, people
from lungrisk.patients import smoking
from lungrisk.patients.questions import LABELS, SYMPTOM_FIELDS
from lungrisk.patients.values import listed
from lungrisk.scoring.chance import AGES, RATIOS, Chance, breakdown, chance

#: NICE's threshold for referral.
THRESHOLD = 0.03
#: The sources support no finer figure below the first or above the second.
SHOWN = (0.001, 0.3)
ADULT = 18
#: Each of these raises the real chance, and is not in the formula.
LEFT_OUT = (
    "finger_clubbing", "lymphadenopathy", "chest_signs", "thrombocytosis", "recurrent_chest_infection",
    "asbestos", "personal_cancer",
)  # fmt: skip
_NEEDED = ("age", "sex", "smoking", "ever_smoked", "copd", "suspicious_xray", "nodule", *SYMPTOM_FIELDS)
_TITLE = "Chance of lung cancer within 12 months"
_SOURCE = "Assembled from published UK primary-care cohorts; not validated on patients. See the model card."
_BEFORE_XRAY = "This is the chance before the normal X-ray."
_JUST_UNDER = "just under "
_YOUNG = f"The cohorts start at {AGES[0]}, so this is the figure for that age."
_AT_MOST = f"The chance is at most this: the cohorts start at {AGES[0]}, so it is the figure for that age."
_OLD = f"The cohorts end at {AGES[-1]}, so this is the figure for that age."


class ChanceModel(Model):
    @cached_property
    def _withheld(self) -> dict[str, np.ndarray]:
        a = self.answers
        amount_in_doubt = self.patients.doubtful(["cigarettes_per_day"]) | (
            np.isnan(smoking.history(a).cigarettes_per_day) & self.patients.doubtful(smoking.FIGURES)
        )
        return {
            "Withheld: with a suspicious X-ray it would falsely reassure.": a["suspicious_xray"] == 1,
            "Withheld: with a nodule it would falsely reassure.": a["nodule"] == 1,
            f"There is no figure under {ADULT}.": a["age"] < ADULT,
            "Withheld: an answer that it needs was not understood.": self.patients.doubtful(_NEEDED)
            | ((amount_in_doubt | self.patients.doubtful(["years_quit"])) & (a["ever_smoked"] != 0)),
        }

    @cached_property
    def values(self) -> Chance:
        """NaN where it is withheld."""
        withheld = np.logical_or.reduce(list(self._withheld.values()))
        return Chance(*(np.where(withheld, np.nan, end) for end in chance(self.answers)))

    @cached_property
    def _is_floor(self) -> np.ndarray:
        a = self.answers
        unanswered = (np.isnan(a[name]) for name in SYMPTOM_FIELDS)
        return np.logical_or.reduce(
            [*unanswered, *(a[name] == 1 for name in LEFT_OUT), self.patients.doubtful(LEFT_OUT)]
        )

    @cached_property
    def _remarks(self) -> dict[str, np.ndarray]:
        a = self.answers
        young = a["age"] < AGES[0]
        return {
            _AT_MOST: young & ~self._is_floor,
            _YOUNG: young & self._is_floor,
            _OLD: a["age"] > AGES[-1],
            _BEFORE_XRAY: a["normal_xray"] == 1,
        }

    def columns(self) -> dict[str, np.ndarray]:
        low, estimate, high = (end.round(8) for end in self.values)
        return {"chance_12m": estimate, "chance_low": low, "chance_high": high}

    def caveats(self) -> dict[str, np.ndarray]:
        shown = ~np.isnan(self.values.estimate)
        remarks = {"At least this: a symptom is unanswered, or a finding is not in it.": self._is_floor}
        remarks = self._withheld | {text: rows & shown for text, rows in (remarks | self._remarks).items()}
        return {f"chance_12m: {text}": rows for text, rows in remarks.items()}

    def text(self, patient: int = 0) -> str:
        """As in "about 5 in 100"; "" where it is withheld."""
        estimate = float(self.values.estimate[patient])
        is_floor, is_ceiling = self._is_floor[patient], self._remarks[_AT_MOST][patient]
        if math.isnan(estimate):
            return ""
        if estimate > SHOWN[1]:
            return _amount(estimate)
        if estimate < SHOWN[0]:
            return _amount(estimate) + (", but could be higher" if is_floor else "")
        if is_floor:
            return f"at least {_amount(estimate, math.floor)}"
        if is_ceiling:
            return f"at most {_amount(estimate, math.ceil)}"
        amount = _amount(estimate)
        return amount if amount.startswith(_JUST_UNDER) else f"about {amount}"

    def result(self) -> Result | None:
        if screening_leads(self.answers, self.referrals)[0] or self.answers["nodule"][0] == 1:
            return None
        if withheld := applying(self._withheld):
            return Result("chance", _TITLE, Place.LEADING, notes=withheld[:1])
        low, estimate, high = (float(end[0]) for end in self.values)
        text, span, caveats = self.text(), _range(low, high), self._caveats()
        if span and self.answers["age"][0] < AGES[0]:
            span += f" at age {AGES[0]}"
        method = (
            f"LungRisk's 12-month chance, for patients in primary care: {text}{span and f' ({span})'}. "
            "Assembled from published cohorts, and not validated."
        )
        prediction = Prediction(estimate, 1, "Lung cancer diagnosed within 12 months", method, caveats)
        icons = people(min(estimate, SHOWN[1]) if estimate >= SHOWN[0] else 0)
        return Result(
            "chance",
            _TITLE,
            Place.LEADING,
            [Figure("", text, span, prediction, icons)],
            [self._verdict(estimate, high)],
            caveats,
            _SOURCE,
            Scale(low, estimate, high, THRESHOLD, f"NICE’s {THRESHOLD:.0%}"),
            self._bars(),
            handout={Topic.FIGURE: self._for_the_patient(text)},
        )

    def _verdict(self, estimate: float, high: float) -> str:
        line = f"NICE’s {THRESHOLD:.0%} threshold for referral"
        if estimate >= THRESHOLD and not self._remarks[_AT_MOST][0]:
            return f"At or above {line}."
        if np.isnan(self.answers["copd"][0]):
            high *= max(RATIOS["copd"][:2])
        if self._is_floor[0] or high >= THRESHOLD:
            return f"It could reach {line}."
        if not self.referrals.clear[0]:
            return f"Below NICE’s {THRESHOLD:.0%} threshold, but the advice stands whatever this figure is."
        return f"Below {line}."

    def _caveats(self) -> list[str]:
        a = self.patients.first()
        missing = []
        if left_out := [name for name in LEFT_OUT if a[name] == 1 or self.patients.doubtful([name])[0]]:
            missing.append(f"Not in it: {listed(left_out)}.")
        if unanswered := [name for name in SYMPTOM_FIELDS if math.isnan(a[name])]:
            missing.append(f"Unanswered: {listed(unanswered)}.")
        per_day = smoking.history(self.answers).cigarettes_per_day[0]
        unknown = {
            "sex": math.isnan(a["sex"]),
            "smoking history": math.isnan(a["smoking"] + a["ever_smoked"]),
            "amount smoked": a["smoking"] == 1 and math.isnan(per_day),
        }
        widening = " and ".join(name for name, is_unknown in unknown.items() if is_unknown)
        caveats = [
            " ".join(["The chance is at least this.", *missing]) if missing else "",
            f"The range covers the unknown {widening}." if widening else "",
            "COPD is unanswered; a yes would raise it." if math.isnan(a["copd"]) else "",
        ]
        return [*filter(None, caveats), *applying(self._remarks)]

    def _bars(self) -> Bars | None:
        parts = breakdown(self.answers)
        habit, ratio = parts.smoking
        if self.answers["ever_smoked"][0] != 1:
            habit = f"Smoking unknown, taken as {habit.lower()}"
        ratios = {habit: ratio} | {LABELS[name]: value for name, value in parts.multipliers.items()}
        bars = [Bar(label, math.log(value), f"×{value:.1f}") for label, value in ratios.items() if value > 1]
        who = (
            f"a {'man' if parts.male else 'woman'} of {np.clip(self.answers['age'][0], AGES[0], AGES[-1]):g}"
        )
        caption = f"What multiplies the odds, from {frequency(parts.baseline)} for {who} without these."
        return Bars(caption, sorted(bars, key=lambda bar: -bar.length)) if bars else None

    def _for_the_patient(self, text: str) -> list[str]:
        lines = [
            f"Among people with answers like yours, the share found to have lung cancer within a year is {text}.",
            "This is an estimate from studies of other people. It cannot say whether you have lung cancer, and it "
            "leaves out every other cancer.",
        ]
        if self._is_floor[0]:
            lines.append("It leaves out some things that matter for you, so your own chance may be higher.")
        if self._remarks[_BEFORE_XRAY][0]:
            lines.append("It does not count your normal X-ray.")
        return lines


def _amount(probability: float, rounding: Callable[[float], int] = round) -> str:
    """As in "5 in 100". The nearest whole number never passes for the threshold from below."""
    if probability < SHOWN[0]:
        return "under 1 in 1,000"
    if probability > SHOWN[1]:
        return "over 30 in 100"
    out_of = 100 if rounding(1000 * probability) >= 10 else 1000
    count = rounding(probability * out_of)
    crosses = rounding is round and probability < THRESHOLD <= count / out_of
    return f"{_JUST_UNDER if crosses else ''}{count} in {out_of:,}"


def _range(low: float, high: float) -> str:
    start, end = _amount(low), _amount(high)
    if start == end:
        return ""
    return f"range {start.removesuffix(' in 100') if end.endswith(' in 100') else start} to {end}"
