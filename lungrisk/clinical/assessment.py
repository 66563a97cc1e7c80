"""One patient's assessment: the plan, and a list of model results."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from lungrisk.clinical.plan import Plan
from lungrisk.clinical.planning import Plans
from lungrisk.clinical.results import MODELS, ChanceModel, FittedModel, NoduleModel, ScreeningModel
from lungrisk.clinical.results.nodule import NoduleFigures
from lungrisk.clinical.results.screening import Screening
from lungrisk.clinical.results.types import Model, Result, View
from lungrisk.errors import LungRiskError
from lungrisk.patients.answers import Patients, one_patient
from lungrisk.scoring.bundle import BANDS, Bundle, load_bundle
from lungrisk.scoring.model import Change

DISCLAIMER = "LungRisk is a research aid, not a validated medical device."
SomeModel = TypeVar("SomeModel", bound=Model)


class Assessment:
    """The plan and each model's result, for one patient."""

    def __init__(self, patient: Patients, bundle: Bundle) -> None:
        self.bundle = bundle
        #: Every field as a number: 1 for yes and male, NaN for unknown.
        self.answers = patient.first()
        self._plans = Plans(patient)
        #: An `Action`, which is also its own text, such as "refer".
        self.action = self._plans.first_shared_plan.action
        self._results: dict[Model, list[Result]] = {}
        self._models = {kind: kind(patient, self._plans, bundle) for kind in MODELS}

        #: The bundle's model out of 100, and the range that the unknown answers allow. None where it has no figure.
        self.score: float | None = None
        self.score_min: float | None = None
        self.score_max: float | None = None
        self.band: str | None = None
        if (fitted := self._model(FittedModel)).scored[0]:
            self.score, self.score_min, self.score_max = (float(part[0]) for part in fitted.scores[:3])
            self.band = BANDS[fitted.scores.band[0]]

    def __repr__(self) -> str:
        own = (
            f", score={self.score:.3g}" if self.bundle.model.is_probability and self.score is not None else ""
        )
        return f"Assessment(action={self.action.value!r}, chance={self.chance_text!r}{own})"

    def _model(self, kind: type[SomeModel]) -> SomeModel:
        return cast(SomeModel, self._models[kind])

    def _results_of(self, model: Model) -> list[Result]:
        if model not in self._results:
            self._results[model] = model.results()
        return self._results[model]

    @cached_property
    def leading(self) -> Result | None:
        """Return the result whose figure leads the plan."""
        for model in self._models.values():
            for lead in model.leads():
                if lead.patients[0]:
                    return next(result for result in self._results_of(model) if result.name == lead.result)
        return None

    @cached_property
    def plan(self) -> Plan:
        """Return the steps, the most urgent first, with the leading figure."""
        return replace(self._plans.first(), figure=self.leading.figures[0] if self.leading else None)

    @property
    def advice(self) -> Plan:
        """Return the plan."""
        return self.plan

    @cached_property
    def results(self) -> list[Result]:
        """Return every model's result, the leading one first. Those that are set aside are included."""
        return self._leading_first(self._models.values())

    def results_in(self, view: View) -> list[Result]:
        """Return the results of one view, the leading one first. No other model is asked for its words."""
        return self._leading_first(model for model in self._models.values() if model.view == view)

    def _leading_first(self, models: Iterable[Model]) -> list[Result]:
        results = [result for model in models for result in self._results_of(model)]
        return sorted(results, key=lambda result: result is not self.leading)

    @property
    def standing(self) -> list[Result]:
        """Return the results that may stand beside the plan. Only these go into a record."""
        return [result for result in self.results if not result.set_aside]

    @property
    def chance(self) -> float | None:
        """Of lung cancer within 12 months, as a fraction. None where it is withheld."""
        return _unless_nan(self._model(ChanceModel).values.estimate[0])

    @property
    def chance_low(self) -> float | None:
        return _unless_nan(self._model(ChanceModel).values.low[0])

    @property
    def chance_high(self) -> float | None:
        return _unless_nan(self._model(ChanceModel).values.high[0])

    @property
    def chance_text(self) -> str:
        """As in "about 5 in 100" or "at least 2 in 100"; "" where it is withheld."""
        return shown.text if (shown := self._model(ChanceModel).rounded()) else ""

    @property
    def screening(self) -> Screening | None:
        """Eligibility and the six- and ten-year risks, for an ever-smoker."""
        return self._model(ScreeningModel).summary

    @property
    def nodule(self) -> NoduleFigures | None:
        """The next step and the risks, for a patient with a nodule."""
        return self._model(NoduleModel).figures

    @property
    def lime(self) -> dict[str, float]:
        """For each of the model's inputs, in its `unit`, the largest first."""
        return found.lime if (found := self._model(FittedModel).explanation) else {}

    @property
    def lime_fit(self) -> float | None:
        """The share of the score's variation near this patient that the LIME bars explain (R²)."""
        return found.lime_fit if (found := self._model(FittedModel).explanation) else None

    @property
    def shap(self) -> dict[str, float]:
        """As `lime`. With `bundle.model.base` they sum to the score, or to a tree stack's log-odds."""
        return found.shap if (found := self._model(FittedModel).explanation) else {}

    @cached_property
    def what_if(self) -> list[Change]:
        return self._model(FittedModel).what_if()


def _unless_nan(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def assess(answers: Mapping[str, object], model: str | Path | None = None) -> Assessment:
    """Assess one patient. Only `age` is required; an answer left out or `None` is unknown.

    `model` is the folder of a bundle from `lungrisk train`. Raises `LungRiskError`, a `ValueError`,
    for an unknown field, a bad value or contradictory answers.
    """
    bundle = load_bundle(model)
    patient, faults = one_patient(answers, schema=bundle.schema)
    if faults:
        raise LungRiskError("; ".join(fault.worded({}) for fault in faults))
    if math.isnan(patient.answers["age"][0]):
        raise LungRiskError("age: an age is required")
    return Assessment(patient, bundle)
