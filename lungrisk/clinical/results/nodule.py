"""A nodule's figures, as a list's columns and in words."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lungrisk.clinical.nodules.guidance import first_guidance, guidance
from lungrisk.clinical.nodules.guidelines import HIGH_BROCK
from lungrisk.clinical.nodules.risks import Risks
from lungrisk.clinical.results.explanation import Bar, Bars, Explanation
from lungrisk.clinical.results.types import (
    Figure,
    Model,
    Place,
    Prediction,
    Result,
    Topic,
    applying,
    ranged,
    spread,
)
from lungrisk.clinical.wording import frequency, percent
from lungrisk.patients.values import listed
from lungrisk.scoring import brock
from lungrisk.scoring.bundle import nodule_bundle

_TITLE = "Chance of lung cancer, with this nodule"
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

    #: In sentences that name the guideline. The first has the second in it, where that is the more urgent.
    next_step: str
    bts_step: str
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


class NoduleModel(Model):
    @cached_property
    def _has_one(self) -> np.ndarray:
        return self.answers["nodule"] == 1

    @cached_property
    def _risks(self) -> Risks:
        """Of the patients with a nodule. It loads the stack, so it is not asked for without one."""
        return Risks(self.patients if self._has_one.all() else self.patients.take(self._has_one))

    def _spread(self, values: Any, blank: Any = np.nan) -> np.ndarray:
        return spread(values, self._has_one, blank)

    def columns(self) -> dict[str, Any]:
        import pandas as pd

        is_any = self._has_one.any()
        found, position = guidance(self._risks.patients) if is_any else ([], np.empty(0, int))
        position = self._spread(position, len(found))

        def worded(texts: Iterable[str]) -> pd.Categorical:
            codes, distinct = pd.factorize(np.array([*texts, ""], dtype=object))
            return pd.Categorical.from_codes(codes[position], distinct)

        return {
            "nodule_risk": self._spread(self._risks.stack.round(8) if is_any else []),
            "nodule_brock": self._spread(self._risks.brock.value.round(8) if is_any else []),
            "lung_rads": worded(each.category for each in found),
            "nodule_next_step": worded(each.next_step for each in found),
            "nodule_bts_step": worded(str(each.beside) for each in found),
            "nodule_urgent": worded(
                "yes" if each.is_urgent or each.beside_is_urgent else "no" for each in found
            ),
        }

    def texts(self) -> list[tuple[str, str] | None]:
        """For each patient with a nodule, the leading figure in words, or "", and what it is."""
        if not self._has_one.any():
            return [None] * len(self._has_one)
        risks = self._risks
        leading = self._spread(np.where(risks.brock_leads, risks.brock.value, risks.stack))
        names = np.where(self._spread(risks.brock_leads, False), "by Brock’s model", "within about two years")
        return [
            ("" if math.isnan(risk) else frequency(risk), name) if has_one else None
            for risk, name, has_one in zip(leading.tolist(), names.tolist(), self._has_one, strict=True)
        ]

    def caveats(self) -> dict[str, np.ndarray]:
        if not self._has_one.any():
            return {}
        risks = self._risks
        blank = [np.isnan(risks.answers[name]) for name in risks.model.names]
        of_stack = risks.stack_remarks | {
            "It cannot see a symptom, a finding or a past cancer, so it may be higher.": np.logical_or.reduce(
                list(risks.unseen.values())
            ),
            "Some of its questions are unanswered, so it may be higher.": np.logical_or.reduce(blank),
        }
        of_brock = {f"It was not built for {what}.": rows for what, rows in risks.outside_brock.items()}
        of_brock["It counts no unanswered risk factor, so it may be higher."] = (
            risks.brock.highest > risks.brock.value
        )
        remarks = {
            "nodule_risk: Withheld: it needs the size, and every answer understood.": np.isnan(risks.stack)
        }
        remarks |= {f"nodule_risk: {text}": rows & (risks.stack >= 0) for text, rows in of_stack.items()}
        remarks |= {
            f"nodule_brock: {text}": rows & (risks.brock.value >= 0) for text, rows in of_brock.items()
        }
        return {text: self._spread(rows, False) for text, rows in remarks.items()}

    @cached_property
    def figures(self) -> NoduleFigures | None:
        """For the first patient, if they have a nodule."""
        if not self._has_one[0]:
            return None
        risks, found = self._risks, first_guidance(self._risks.patients)
        risk = low = high = explanation = None
        if risks.stack[0] >= 0:
            risk, (low, high) = float(risks.stack[0]), risks.first_range()
            # Summed in another order, the ends can differ from it in the last digit.
            low, high = min(low, risk), max(high, risk)
            x, assumed = risks.model.matrix(risks.taken)[0], self._blank(risks.model.names)
            explanation = Explanation(nodule_bundle(), x, self._what_if, assumed)
        published = float(risks.brock.value[0]) if risks.brock.value[0] >= 0 else None
        return NoduleFigures(
            found.next_step,
            str(found.beside),
            found.category or None,
            risk,
            low,
            high,
            published,
            bool(risks.brock_leads[0]),
            explanation,
        )

    def _blank(self, fields: Iterable[str]) -> list[str]:
        return [name for name in fields if math.isnan(self.answers[name][0])]

    def _what_if(self) -> Bars:
        now = float(self._risks.stack[0])
        return Bars(
            f"The stacking risk if the nodule had another size, of the same shape, or another history. It is now {percent(now)}.",
            [
                Bar(f"If it were {label}", 100 * (risk - now), percent(risk))
                for label, risk in self._risks.first_what_if().items()
            ],
        )

    def result(self) -> Result | None:
        if not (found := self.figures):
            return None
        if found.risk is None and found.brock is None:
            in_doubt = self.patients.doubtful(brock.INPUTS)[0]
            note = (
                "Withheld: an answer that it needs was not understood."
                if in_doubt
                else "It needs the nodule’s size."
            )
            return Result("nodule", _TITLE, Place.LEADING, notes=[note])
        unseen = applying(self._risks.unseen)
        both = (
            [f"Neither figure can see these answers, so the risk may be higher: {listed(unseen)}."]
            if unseen
            else []
        )
        (stack, of_stack), (published, of_brock) = self._stack(found, both), self._brock(found, both)
        leading, other = (published, stack) if found.brock_leads else (stack, published)
        return Result(
            "nodule",
            _TITLE,
            Place.LEADING,
            [figure for figure in (leading, other) if figure],
            both,
            of_stack + of_brock,
            _SOURCE,
            bars=found.explanation.lime_bars if found.explanation else None,
            explanation=found.explanation,
            # The other figure is no stand-in for a leading one that is withheld.
            handout={Topic.FIGURE: _for_the_patient(leading.prediction)}
            if leading and leading.prediction
            else {},
        )

    def _stack(self, found: NoduleFigures, caveats: list[str]) -> tuple[Figure | None, list[str]]:
        """Its figure and its notes."""
        if found.risk is None or found.risk_low is None or found.risk_high is None:
            return None, ["The stacking risk is withheld: an answer that it needs was not understood."]
        notes = applying(self._risks.stack_remarks)
        # One reason for Brock's lead is enough.
        del notes[1 : len(applying(self._risks.outside_the_trial))]
        if blank := self._blank(self._risks.model.names):
            notes.append(f"Unanswered for the stack: {listed(blank)}.")
        method = f"LungRisk’s nodule stack, model {nodule_bundle().version}, for {_STACK_FOR}."
        prediction = Prediction(
            found.risk, 2, "Lung cancer diagnosed within about two years", method, caveats + notes
        )
        ends = found.risk_low, found.risk_high
        return _figure(
            "Stacking risk, within about two years", prediction, ends, not found.brock_leads
        ), notes

    def _brock(self, found: NoduleFigures, caveats: list[str]) -> tuple[Figure | None, list[str]]:
        if found.brock is None:
            return None, ["Brock’s figure is withheld: an answer that it needs was not understood."]
        notes = []
        if outside := applying(self._risks.outside_brock):
            notes.append(f"Brock’s model was not built for {', or for '.join(outside)}.")
        if blank := self._blank(brock.INPUTS):
            notes.append(f"Unanswered for Brock’s model: {listed(blank)}.")
        method = f"Brock’s full model with spiculation (McWilliams 2013), for {_BROCK_FOR}."
        prediction = Prediction(found.brock, None, "The nodule is lung cancer", method, caveats + notes)
        ends = [float(end[0]) for end in self._risks.brock[1:]]
        return _figure("Brock’s model", prediction, ends, found.brock_leads), notes


def _figure(label: str, prediction: Prediction, ends: Sequence[float], leads: bool) -> Figure:
    figure = ranged(label, prediction, ends, HIGH_BROCK)
    return figure if leads else replace(figure, people=None)


def _for_the_patient(prediction: Prediction) -> list[str]:
    when = " within about two years" if prediction.years else ""
    lines = [
        f"Among people with a nodule like yours, the share found to have lung cancer{when} is "
        f"{frequency(prediction.probability)}.",
        "This is an estimate from studies of smokers who were being screened. It cannot say whether you have cancer.",
    ]
    if prediction.caveats:
        lines.append(
            "Some things about you are unknown, or differ from those studies, so your own chance may be higher."
        )
    return lines
