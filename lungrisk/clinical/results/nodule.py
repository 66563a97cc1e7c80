"""A nodule's figures, as a list's columns and in words."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lungrisk.clinical.figures import Figure, Frequencies, Prediction, percent
from lungrisk.clinical.nodules.guidance import Guidance
from lungrisk.clinical.nodules.guidelines import HIGH_BROCK
from lungrisk.clinical.nodules.risks import Risks
from lungrisk.clinical.results.explanation import Bar, Bars, Explanation
from lungrisk.clinical.results.types import (
    NOT_UNDERSTOOD,
    SET_ASIDE,
    Lead,
    Model,
    Result,
    Topic,
    View,
    categorical,
    ranged,
    remarks_on_first,
    scattered,
)
from lungrisk.patients.values import listed
from lungrisk.scoring import brock
from lungrisk.scoring.bundle import nodule_bundle

_STACK, _BROCK = "nodule_stack", "brock"
_STACK_TITLE = "Stacking risk of lung cancer within about two years"
_BROCK_TITLE = "Chance that the nodule is cancer, by Brock’s model"
_STACK_FOR = "heavy smokers aged 55 to 74 who were being screened"
_BROCK_FOR = "first screening scans of ever-smokers aged {} to {}".format(*brock.AGES)
_BROCK_SOURCE = "McWilliams 2013: the full model with spiculation, for nodules of {} to {} mm.".format(
    *brock.SIZES
)
_BROCK_INPUTS = frozenset([*brock.INPUTS, "nodule"])
_SCALE = Frequencies(HIGH_BROCK)


@dataclass(frozen=True)
class NoduleFigures:
    """One patient's nodule. A risk is a fraction, or None where it is withheld."""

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
    """The nodule stack and Brock's model, for a patient with a nodule on CT."""

    view = View.NODULE

    @cached_property
    def _has_one(self) -> np.ndarray:
        return self.answers["nodule"] == 1

    @cached_property
    def _risks(self) -> Risks:
        """Return the risks of the patients with a nodule. It loads the stack, so it is not asked for without one."""
        return Risks(self.patients if self._has_one.all() else self.patients.take(self._has_one))

    @cached_property
    def _stack_inputs(self) -> frozenset[str]:
        return frozenset([*self._risks.model.names, "nodule"])

    def _scattered(self, values: Any, blank: Any = np.nan) -> np.ndarray:
        return scattered(values, self._has_one, blank)

    @cached_property
    def _stack_set_aside(self) -> dict[str, np.ndarray]:
        """Return, by reason, the patients with a nodule whose stacking risk may not stand beside the plan."""
        return {SET_ASIDE: self.plans.object_to(self._stack_inputs)[self._has_one]} | self._stack_misleads

    @cached_property
    def _stack_misleads(self) -> dict[str, np.ndarray]:
        set_by_brock = self.plans.where_nodule(lambda nodule: nodule.is_set_by_brock)[self._has_one]
        reason = f"Brock’s figure of {HIGH_BROCK:.0%} or more set the plan, and this one is lower."
        return self._risks.stack_misleads | {reason: set_by_brock & (self._risks.stack < HIGH_BROCK)}

    @cached_property
    def _brock_set_aside(self) -> dict[str, np.ndarray]:
        return {SET_ASIDE: self.plans.object_to(_BROCK_INPUTS)[self._has_one]} | self._risks.both_mislead

    @cached_property
    def _brock_leads(self) -> np.ndarray:
        """Return the patients who are unlike those of the stack's trial, and for whom Brock's figure can stand."""
        return self._risks.is_outside_the_trial & ~_any(self._brock_set_aside)

    def leads(self) -> list[Lead]:
        if not self._has_one.any():
            return []
        risks = self._risks
        # One figure is no stand-in for the other, where that would lead and is withheld.
        by_stack = ~self._brock_leads & ~_any(self._stack_set_aside) & (risks.stack >= 0)
        by_brock = self._brock_leads & (risks.brock.value >= 0)
        return [
            Lead("nodule_risk", _STACK, self._scattered(by_stack, False)),
            Lead("nodule_brock", _BROCK, self._scattered(by_brock, False)),
        ]

    def columns(self) -> dict[str, Any]:
        def worded(text: Callable[[Guidance], str]) -> Any:
            return categorical(
                self.plans.nodule_position, [text(each) if each else "" for each in self.plans.nodules]
            )

        is_any = self._has_one.any()
        return {
            "nodule_risk": self._scattered(self._risks.stack.round(8) if is_any else []),
            "nodule_brock": self._scattered(self._risks.brock.value.round(8) if is_any else []),
            "lung_rads": worded(lambda each: each.category),
            "nodule_next_step": worded(lambda each: each.next_step),
            "nodule_bts_step": worded(lambda each: str(each.bts)),
            "nodule_urgent": worded(lambda each: "yes" if each.is_urgent else "no"),
        }

    def caveats(self) -> dict[str, np.ndarray]:
        if not self._has_one.any():
            return {}
        risks = self._risks
        blank = [np.isnan(risks.answers[name]) for name in risks.model.names]
        of_stack = self._stack_set_aside | risks.stack_remarks
        of_stack["It cannot see a symptom, a finding or a past cancer, so it may be higher."] = _any(
            risks.unseen
        )
        of_stack["Some of its questions are unanswered, so it may be higher."] = np.logical_or.reduce(blank)
        of_brock = self._brock_set_aside | {
            f"It was not built for {what}.": rows for what, rows in risks.outside_brock.items()
        }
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
        return {text: self._scattered(rows, False) for text, rows in remarks.items()}

    @cached_property
    def figures(self) -> NoduleFigures | None:
        """Return the first patient's, if they have a nodule."""
        if not (found := self.plans.first_nodule):
            return None
        risks = self._risks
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
            str(found.bts),
            found.category or None,
            risk,
            low,
            high,
            published,
            bool(self._brock_leads[0]),
            explanation,
        )

    def _blank(self, fields: Iterable[str]) -> list[str]:
        return [name for name in fields if math.isnan(self.answers[name][0])]

    def _what_if(self) -> Bars:
        now = float(self._risks.stack[0])
        return Bars(
            "The stacking risk if the nodule had another size, of the same shape, or another history.",
            [
                Bar(f"If it were {label}", 100 * (risk - now), percent(risk))
                for label, risk in self._risks.first_what_if().items()
            ],
        )

    def results(self) -> list[Result]:
        if not (found := self.figures):
            return []
        return [self._stack(found), self._brock(found)]

    def _withheld(self, name: str, title: str, inputs: Iterable[str]) -> Result:
        caveat = NOT_UNDERSTOOD if self.patients.doubtful(inputs)[0] else "It needs the nodule’s size."
        return Result(name, title, self.view, caveat=caveat)

    def _objection(self, inputs: frozenset[str], others: dict[str, np.ndarray]) -> str:
        return self.plans.first_shared_plan.objection_to(inputs) or next(iter(remarks_on_first(others)), "")

    def _gaps(self, inputs: Iterable[str]) -> list[str]:
        """Return what a model with these inputs was not told of the first patient."""
        gaps = []
        if unseen := remarks_on_first(self._risks.unseen):
            gaps.append(f"It leaves out: {listed(unseen)}.")
        if blank := self._blank(inputs):
            gaps.append(f"Unanswered: {listed(blank)}.")
        return gaps

    def _stack(self, found: NoduleFigures) -> Result:
        risks = self._risks
        if found.risk is None or found.risk_low is None or found.risk_high is None:
            return self._withheld(_STACK, _STACK_TITLE, risks.model.names)
        notes = [*remarks_on_first(risks.stack_remarks), *self._gaps(risks.model.names)]
        method = f"LungRisk’s nodule stack, model {nodule_bundle().version}, for {_STACK_FOR}."
        prediction = Prediction("Lung cancer diagnosed within about two years", 2, method, notes)
        ends = found.risk_low, found.risk_high
        figure = ranged(
            _STACK_TITLE, found.risk, ends, prediction, _SCALE, bool(remarks_on_first(risks.unseen))
        )
        return Result(
            _STACK,
            _STACK_TITLE,
            self.view,
            [figure],
            f"For {_STACK_FOR}.",
            caveat=notes[0] if notes else "",
            set_aside=self._objection(self._stack_inputs, self._stack_misleads),
            notes=notes,
            source="Trained on the National Lung Screening Trial, and tested only within it.",
            explanation=found.explanation,
            handout={} if found.brock_leads else _for_the_patient(figure, prediction),
        )

    def _brock(self, found: NoduleFigures) -> Result:
        risks = self._risks
        if found.brock is None:
            return self._withheld(_BROCK, _BROCK_TITLE, brock.INPUTS)
        notes = self._gaps(brock.INPUTS)
        if outside := remarks_on_first(risks.outside_brock):
            notes.append(f"It was not built for {', or for '.join(outside)}.")
        method = f"Brock’s full model with spiculation (McWilliams 2013), for {_BROCK_FOR}."
        prediction = Prediction("The nodule is lung cancer", None, method, notes)
        ends = float(risks.brock.lowest[0]), float(risks.brock.highest[0])
        figure = ranged(
            _BROCK_TITLE, found.brock, ends, prediction, _SCALE, bool(remarks_on_first(risks.unseen))
        )
        return Result(
            _BROCK,
            _BROCK_TITLE,
            self.view,
            [figure],
            f"For {_BROCK_FOR}.",
            caveat=notes[0] if notes else "",
            set_aside=self._objection(_BROCK_INPUTS, risks.both_mislead),
            notes=notes,
            source=_BROCK_SOURCE,
            handout=_for_the_patient(figure, prediction) if found.brock_leads else {},
        )


def _any(remarks: dict[str, np.ndarray]) -> np.ndarray:
    return np.logical_or.reduce(list(remarks.values()))


def _for_the_patient(figure: Figure, prediction: Prediction) -> dict[Topic, list[str]]:
    when = " within about two years" if prediction.years else ""
    lines = [
        f"Among people with a nodule like yours, the share found to have lung cancer{when} is {figure.text}.",
        "This is an estimate from studies of smokers who were being screened. It cannot say whether you have cancer.",
    ]
    if prediction.caveats:
        lines.append(
            "Some things about you are unknown, or differ from those studies, so your own chance may be higher."
        )
    return {Topic.FIGURE: lines}
