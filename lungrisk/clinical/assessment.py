"""One patient's assessment: the advice, and a list of model results."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from lungrisk.clinical.advice import advise
from lungrisk.clinical.referral import referrals
from lungrisk.clinical.results import MODELS, ChanceModel, FittedModel, NoduleModel, ScreeningModel
from lungrisk.clinical.results.nodule import NoduleFigures
from lungrisk.clinical.results.screening import Screening
from lungrisk.clinical.results.types import Model, Result
from lungrisk.errors import LungRiskError
from lungrisk.patients.answers import Patients, one_patient
from lungrisk.scoring.bundle import BANDS, Bundle, load_bundle
from lungrisk.scoring.model import Change

DISCLAIMER = "LungRisk is a research aid, not a validated medical device."
Kind = TypeVar("Kind", bound=Model)


class Assessment:
    """Guideline advice and each model's result, for one patient whose age is known."""

    def __init__(self, patient: Patients, bundle: Bundle) -> None:
        self.bundle = bundle
        #: Every field as a number: 1 for yes and male, NaN for unknown.
        self.answers = patient.first()
        found = referrals(patient)
        self.advice = advise(patient, found)
        #: An `Action`, which is also its own text, such as "refer".
        self.action = self.advice.action
        self._models = {kind: kind(patient, found, bundle) for kind in MODELS}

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

    def _model(self, kind: type[Kind]) -> Kind:
        return cast(Kind, self._models[kind])

    @cached_property
    def results(self) -> list[Result]:
        """What the page and the records show after the advice, in order."""
        results = (model.result() for model in self._models.values())
        return sorted(filter(None, results), key=lambda result: result.place)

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
        return self._model(ChanceModel).text()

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
