"""A nodule's risk: the stack that was trained on the National Lung Screening Trial, and Brock's model."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lungrisk.clinical.nodules.guidance import first_guidance, guidance
from lungrisk.clinical.nodules.guidelines import FIRST_SCAN, MASS
from lungrisk.clinical.referral import SIGNS
from lungrisk.clinical.results.explanation import Bar, Bars, Explanation
from lungrisk.clinical.results.types import Figure, Model, Place, Prediction, Result, Topic, applying
from lungrisk.clinical.wording import frequency, people, percent, rounded
from lungrisk.patients.answers import Answers, Patients
from lungrisk.patients.questions import QUESTIONS, SYMPTOM_FIELDS
from lungrisk.patients.values import listed
from lungrisk.scoring import brock
from lungrisk.scoring.bundle import nodule_bundle
from lungrisk.scoring.model import Span
from lungrisk.scoring.trees.model import TreeStack

#: Outside these ages Brock's model leads. The trial took people of 55 to 74.
AGES = (50, 80)
#: The trial recorded no nodule under this many millimetres.
SMALLEST = 4
_WHAT_IF_SIZES = (4, 6, 8, 10, 15, 20, 30)
_CHANGES = QUESTIONS["nodule_change"].levels
_UNSEEN = (*SYMPTOM_FIELDS, *SIGNS, "suspicious_xray", "personal_cancer")
_TITLE = "Chance of lung cancer, with this nodule"
_OUTCOME = "Lung cancer diagnosed within about two years"
_STACK_FOR = "heavy smokers aged 55 to 74 who were being screened"
_BROCK_FOR = "first screening scans of ever-smokers aged {} to {}, with nodules of {} to {} mm".format(
    *brock.AGES, *brock.SIZES
)
_SOURCE = (
    f"The stack: the National Lung Screening Trial’s {_STACK_FOR}; tested only within that trial. "
    f"Brock’s model: {_BROCK_FOR}. Neither overrides the next step."
)


@dataclass(frozen=True)
class NoduleFigures:
    """A risk is a fraction, or None where it is withheld."""

    #: In a sentence that names the guideline.
    next_step: str
    #: "2", "3", "4A" or "4B", for a nodule that was found on screening.
    lung_rads: str | None
    risk: float | None
    #: The lowest and highest that the unknown answers allow.
    risk_low: float | None
    risk_high: float | None
    brock: float | None
    brock_leads: bool
    explanation: Explanation | None

    @property
    def lime(self) -> dict[str, float]:
        return self.explanation.lime if self.explanation else {}

    @property
    def shap(self) -> dict[str, float]:
        return self.explanation.shap if self.explanation else {}


def _stack() -> TreeStack:
    return nodule_bundle().model


def _as_taken(answers: Answers) -> Answers:
    """The trial nearly always had these two, so the stack has not learnt what a blank means. Neither is reassuring."""
    return answers | {
        "nodule_short_mm": np.fmin(answers["nodule_short_mm"], answers["nodule_mm"]),
        "nodule_change": np.nan_to_num(answers["nodule_change"], nan=_CHANGES.index(FIRST_SCAN)),
    }


class NoduleModel(Model):
    """Nothing here loads the stack until a patient has a nodule."""

    @cached_property
    def _has_one(self) -> np.ndarray:
        return self.answers["nodule"] == 1

    @cached_property
    def _own(self) -> Patients:
        """The patients with a nodule. The other arrays here have a row for each of these only."""
        return self.patients if self._has_one.all() else self.patients.take(self._has_one)

    def _unless_in_doubt(self, values: np.ndarray, fields: Any) -> np.ndarray:
        return np.where(self._own.doubtful(fields) | np.isnan(self._own.answers["nodule_mm"]), np.nan, values)

    @cached_property
    def _risk(self) -> np.ndarray:
        return self._unless_in_doubt(_stack().predict(_as_taken(self._own.answers)), _stack().names)

    @cached_property
    def _brock(self) -> Span:
        return Span(*(self._unless_in_doubt(end, brock.INPUTS) for end in brock.risk(self._own.answers)))

    @cached_property
    def _outside_the_trial(self) -> dict[str, np.ndarray]:
        a = self._own.answers
        return {
            "the patient has never smoked": a["ever_smoked"] == 0,
            "the patient’s age is outside {} to {}".format(*AGES): (a["age"] < AGES[0])
            | (a["age"] > AGES[1]),
            "it was found by chance": a["nodule_setting"]
            == QUESTIONS["nodule_setting"].levels.index("incidental"),
        }

    @cached_property
    def _brock_leads(self) -> np.ndarray:
        return np.logical_or.reduce(list(self._outside_the_trial.values()))

    @cached_property
    def _stack_remarks(self) -> dict[str, np.ndarray]:
        a = self._own.answers
        return {
            "The stack assumes a heavy smoker who is being screened, and that is not yet answered.": np.isnan(
                a["ever_smoked"] + a["nodule_setting"]
            )
            & ~self._brock_leads,
            f"The trial had almost no nodules under {SMALLEST} mm.": a["nodule_mm"] < SMALLEST,
            f"The trial had few masses, which are over {MASS} mm; the risk may be higher.": a["nodule_mm"]
            > MASS,
        }

    @cached_property
    def _outside_brock(self) -> dict[str, np.ndarray]:
        a = self._own.answers
        return {
            "a never-smoker": a["ever_smoked"] == 0,
            "this age": (a["age"] < brock.AGES[0]) | (a["age"] > brock.AGES[1]),
            "a chance finding": self._outside_the_trial["it was found by chance"],
            "a repeat scan": a["nodule_change"] > _CHANGES.index(FIRST_SCAN),
            "this size": (a["nodule_mm"] < brock.SIZES[0]) | (a["nodule_mm"] > brock.SIZES[1]),
        }

    def _spread(self, values: np.ndarray, blank: Any = np.nan) -> np.ndarray:
        column = np.full(len(self._has_one), blank)
        column[self._has_one] = values
        return column

    def columns(self) -> dict[str, Any]:
        import pandas as pd

        is_any = self._has_one.any()
        found, position = guidance(self._own) if is_any else ([], np.empty(0, int))

        def worded(texts: list[str]) -> pd.Categorical:
            codes, distinct = pd.factorize(np.array([*texts, ""], dtype=object))
            return pd.Categorical.from_codes(codes[self._spread(position, len(texts))], distinct)

        return {
            "nodule_risk": self._spread(self._risk.round(8) if is_any else position),
            "nodule_brock": self._spread(self._brock.value.round(8) if is_any else position),
            "lung_rads": worded([each.category for each in found]),
            "nodule_next_step": worded([each.next_step for each in found]),
        }

    def texts(self) -> list[tuple[str, str] | None]:
        """For each patient with a nodule, the leading figure in words, or "", and what it is."""
        if not self._has_one.any():
            return [None] * len(self._has_one)
        leading = self._spread(np.where(self._brock_leads, self._brock.value, self._risk))
        names = np.where(self._spread(self._brock_leads, False), "Brock’s model", "within about two years")
        return [
            ("" if math.isnan(risk) else frequency(risk), name) if has_one else None
            for risk, name, has_one in zip(leading.tolist(), names.tolist(), self._has_one, strict=True)
        ]

    def caveats(self) -> dict[str, np.ndarray]:
        if not self._has_one.any():
            return {}
        a, has_risk, has_brock = self._own.answers, ~np.isnan(self._risk), ~np.isnan(self._brock.value)
        unanswered = np.logical_or.reduce([np.isnan(a[name]) for name in _stack().names])
        of_stack = {f"Go by Brock’s figure: {why}.": rows for why, rows in self._outside_the_trial.items()}
        of_stack |= self._stack_remarks | {
            "It cannot see a symptom, a finding or a past cancer, so it may be higher.": self._has_unseen,
            "Some of its questions are unanswered, so it may be higher.": unanswered,
        }
        of_brock = {f"It was not built for {what}.": rows for what, rows in self._outside_brock.items()}
        of_brock["It counts no unanswered risk factor, so it may be higher."] = (
            self._brock.highest > self._brock.value
        )
        remarks = {"nodule_risk: Withheld: it needs the size, and every answer understood.": ~has_risk}
        remarks |= {f"nodule_risk: {text}": rows & has_risk for text, rows in of_stack.items()}
        remarks |= {f"nodule_brock: {text}": rows & has_brock for text, rows in of_brock.items()}
        return {text: self._spread(rows, False) for text, rows in remarks.items()}

    @property
    def _has_unseen(self) -> np.ndarray:
        return np.logical_or.reduce([self._own.answers[name] == 1 for name in _UNSEEN]) | self._own.doubtful(
            _UNSEEN
        )

    @cached_property
    def figures(self) -> NoduleFigures | None:
        """For the first patient, if they have a nodule."""
        if not self._has_one[0]:
            return None
        found = first_guidance(self._own)
        risk = low = high = explanation = None
        if not math.isnan(self._risk[0]):
            risk, size = float(self._risk[0]), float(self.answers["nodule_mm"][0])
            ends = _stack().allowed(self._own.first(), {"nodule_short_mm": (1, size)})
            low, high = min(risk, ends[0]), max(risk, ends[1])
            explanation = Explanation(
                nodule_bundle(), _stack().matrix(_as_taken(self.answers))[0], self._what_if
            )
        return NoduleFigures(
            found.next_step,
            found.category or None,
            risk,
            low,
            high,
            None if math.isnan(self._brock.value[0]) else float(self._brock.value[0]),
            bool(self._brock_leads[0]),
            explanation,
        )

    def _what_if(self) -> Bars:
        own = {name: float(column[0]) for name, column in _as_taken(self._own.answers).items()}
        shape = own["nodule_short_mm"] / own["nodule_mm"]
        options: dict[str, dict[str, float]] = {
            f"If it were {size} mm": {"nodule_mm": size, "nodule_short_mm": shape * size}
            for size in _WHAT_IF_SIZES
            if size != own["nodule_mm"]
        }
        options |= {
            f"If it were {'on a ' if change == FIRST_SCAN else ''}{change}": {"nodule_change": number}
            for number, change in enumerate(_CHANGES)
            if number != own["nodule_change"]
        }
        rows = [own | option for option in options.values()]
        risks = _stack().predict({name: np.array([row[name] for row in rows]) for name in _stack().names})
        now = float(self._risk[0])
        return Bars(
            f"The stacking risk if the nodule had another size, of the same shape, or another history. It is now {percent(now)}.",
            [
                Bar(label, 100 * (risk - now), percent(risk))
                for label, risk in zip(options, risks.tolist(), strict=True)
            ],
        )

    def result(self) -> Result | None:
        if not (found := self.figures):
            return None
        a = self._own.first()
        if found.risk is None and found.brock is None:
            in_doubt = self._own.doubtful([*brock.INPUTS, *_stack().names])[0]
            note = (
                "Withheld: an answer that it needs was not understood."
                if in_doubt
                else "It needs the nodule’s size."
            )
            return Result("nodule", _TITLE, Place.LEADING, notes=[note])
        unseen = [name for name in _UNSEEN if a[name] == 1 or self._own.doubtful([name])[0]]
        both = (
            [f"Neither figure can see these answers, so the risk may be higher: {listed(unseen)}."]
            if unseen
            else []
        )
        of_stack, of_brock = self._stack_notes(found), self._brock_notes(found)
        stack, published = (
            self._stack_figure(found, both + of_stack),
            self._brock_figure(found, both + of_brock),
        )
        figures = [
            figure for figure in ([published, stack] if found.brock_leads else [stack, published]) if figure
        ]
        # The figure that does not lead is no stand-in for one that is withheld.
        leading = published if found.brock_leads else stack
        return Result(
            "nodule",
            _TITLE,
            Place.LEADING,
            figures,
            both,
            of_stack + of_brock,
            _SOURCE,
            bars=found.explanation.lime_bars if found.explanation else None,
            explanation=found.explanation,
            handout={Topic.FIGURE: _for_the_patient(leading.prediction)}
            if leading and leading.prediction
            else {},
        )

    def _unanswered(self, fields: Any) -> str:
        return listed(name for name in fields if math.isnan(self._own.answers[name][0]))

    def _stack_notes(self, found: NoduleFigures) -> list[str]:
        if found.risk is None:
            return ["The stacking risk is withheld: an answer that it needs was not understood."]
        notes = applying(self._stack_remarks)
        if reasons := applying(self._outside_the_trial):
            notes.insert(
                0, f"Brock’s figure leads, as the stack is outside its trial: {' and '.join(reasons)}."
            )
        if unanswered := self._unanswered(_stack().names):
            notes.append(f"Unanswered for the stack: {unanswered}.")
        return notes

    def _brock_notes(self, found: NoduleFigures) -> list[str]:
        if found.brock is None:
            return ["Brock’s figure is withheld: an answer that it needs was not understood."]
        notes = []
        if outside := applying(self._outside_brock):
            notes.append(f"Brock’s model was not built for {', or for '.join(outside)}.")
        if unanswered := self._unanswered(brock.INPUTS):
            notes.append(f"Unanswered for Brock’s model: {unanswered}.")
        return notes

    def _stack_figure(self, found: NoduleFigures, caveats: list[str]) -> Figure | None:
        if found.risk is None or found.risk_low is None or found.risk_high is None:
            return None
        method = f"LungRisk’s nodule stack, model {nodule_bundle().version}, for {_STACK_FOR}."
        span = Span(found.risk, found.risk_low, found.risk_high)  # type: ignore[arg-type]
        label = "Stacking risk, within about two years"
        return _figure(
            label, span, Prediction(found.risk, 2, _OUTCOME, method, caveats), not found.brock_leads
        )

    def _brock_figure(self, found: NoduleFigures, caveats: list[str]) -> Figure | None:
        if found.brock is None:
            return None
        method = f"Brock’s full model with spiculation (McWilliams 2013), for {_BROCK_FOR}."
        prediction = Prediction(found.brock, None, "The nodule is lung cancer", method, caveats)
        span = Span(*(end[0] for end in self._brock))
        return _figure("Brock’s model", span, prediction, found.brock_leads)


def _figure(label: str, span: Span, prediction: Prediction, leads: bool) -> Figure:
    # Rounding must not carry Brock's figure over the Society's 10%.
    value, low, high = (percent(rounded(float(end), 3, 0.1) if end >= 0.001 else float(end)) for end in span)
    detail = frequency(prediction.probability) if low == high else f"{low} to {high} with the unanswered"
    return Figure(label, value, detail, prediction, people(prediction.probability) if leads else None)


def _for_the_patient(prediction: Prediction) -> list[str]:
    when = " within about two years" if prediction.years else ""
    lines = [
        f"Among people with a nodule like yours, the share found to have lung cancer{when} is "
        f"{frequency(prediction.probability)}.",
        "This is an estimate from studies of smokers who were being screened. It cannot say whether you have cancer.",
    ]
    if prediction.caveats:
        lines.append("It does not fit all your answers, so your own chance may be higher.")
    return lines
