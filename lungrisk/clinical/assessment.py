"""One patient's assessment: what the page, the exports and Python all show."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from lungrisk.clinical.advice import advise
from lungrisk.clinical.screening_advice import Screening, screen
from lungrisk.errors import LungRiskError
from lungrisk.explain.lime import lime_for
from lungrisk.explain.shapley import shapley_values
from lungrisk.explain.what_if import Change, what_if
from lungrisk.patients.answers import one_patient, survey_matrix
from lungrisk.patients.questions import AGES, SURVEY, scorable
from lungrisk.patients.values import labelled
from lungrisk.scoring.bundle import BANDS, Bundle, load_bundle

DISCLAIMER = "LungRisk is a research aid, not a validated medical device."
#: With fewer people than this within five years of the patient's age, the score is marked.
_FEW_PEOPLE = 10


class Assessment:
    """Guideline advice, the score and its explanations. Outside ages 18 to 100 there is no score."""

    def __init__(self, given: Mapping[str, object], bundle: Bundle) -> None:
        self.bundle = bundle
        self._columns = one_patient(given)
        if np.isnan(self._columns["age"][0]):
            raise LungRiskError("age: an age is required")
        self._X = survey_matrix(self._columns)
        #: Every field as a number: 1 for yes and male, NaN for unknown.
        self.answers = {name: float(column[0]) for name, column in self._columns.items()}
        self.advice = advise(self._columns)
        #: `refer`, `offer_xray`, `consider_xray` or `none`.
        self.action = self.advice.action

        self.score: float | None = None
        self.score_min: float | None = None
        self.score_max: float | None = None
        self.band: str | None = None
        if scorable(self._columns["age"])[0]:
            scores = bundle.score(self._X)
            self.score, self.score_min, self.score_max = (float(part[0]) for part in scores[:3])
            self.band = BANDS[scores.band[0]]

    def __repr__(self) -> str:
        return f"Assessment(action={self.action!r}, score={self.score_text!r}, band={self.band!r})"

    def _by_field(self, points: np.ndarray) -> dict[str, float]:
        answered = [pair for pair in zip(SURVEY, points[0].tolist(), strict=True) if not np.isnan(pair[1])]
        return dict(sorted(answered, key=lambda pair: -abs(pair[1])))

    @cached_property
    def lime(self) -> dict[str, float]:
        """Points for each answered survey question, the largest first."""
        return self._by_field(lime_for(self.bundle.table).weights(self._X)) if self.band else {}

    @cached_property
    def lime_fit(self) -> float | None:
        """The share of the score's variation near this patient that the LIME bars explain (R²)."""
        return lime_for(self.bundle.table).fit(self._X[0]) if self.band else None

    @cached_property
    def shap(self) -> dict[str, float]:
        """Points for each answered survey question. With `bundle.table.mean` they sum to the score."""
        return self._by_field(shapley_values(self.bundle.table, self._X)) if self.band else {}

    @cached_property
    def what_if(self) -> list[Change]:
        return what_if(self.bundle.table, self._X[0]) if self.band else []

    @cached_property
    def screening(self) -> Screening | None:
        """Eligibility and the PLCOm2012 risk, for an ever-smoker."""
        return screen(self._columns, referred=self.action != "none")

    def label(self, name: str) -> str:
        return labelled(name, self.answers[name])

    @property
    def lime_bars(self) -> dict[str, float]:
        """`lime` by label. LIME sees only the age's quartile bin, so the label names that."""
        age = f"Age: {lime_for(self.bundle.table).age_bin(self.answers['age'])}"
        return {age if name == "age" else self.label(name): points for name, points in self.lime.items()}

    @property
    def score_text(self) -> str:
        """The score in whole numbers, or its range where that crosses a band."""
        if self.band is None:
            return "none"
        if self.band == "undetermined":
            return f"{self.score_min:.0f} to {self.score_max:.0f}"
        return f"{self.score:.0f}"

    @property
    def band_text(self) -> str:
        return "Band undetermined" if self.band == "undetermined" else f"{self.band} band".capitalize()

    @property
    def score_meaning(self) -> str:
        cohort = self.bundle.cohort
        return (
            f"The score measures likeness to the cancer cases in a {len(cohort):,}-person {cohort.noun}. "
            "It is not this patient's chance of cancer, and not a diagnosis."
        )

    @property
    def caution(self) -> str:
        """The warning beside a score that could be read as reassuring."""
        if self.band in (None, "higher"):
            return ""
        if self.action == "none":
            return "A low score does not exclude cancer." if self.band == "lower" else ""
        return "A referral criterion is met: follow the advice, however low the score."

    @property
    def score_notes(self) -> list[str]:
        if self.band is None:
            return [f"There is no score outside ages {AGES[0]} to {AGES[-1]}. The advice still applies."]
        notes, noun = [], self.bundle.cohort.noun
        if unknown := int(np.isnan(self._X).sum()):
            unanswered = f"{unknown} of the score's {len(SURVEY)} questions {'is' if unknown == 1 else 'are'} unanswered"
            notes.append(
                f"{unanswered}. The explanations assume the {noun}'s answers to them, which gives {self.score:.0f}."
                if self.band == "undetermined"
                else f"{unanswered}, so it could be from {self.score_min:.0f} to {self.score_max:.0f}."
            )
        if (near := self.bundle.people_near(self.answers["age"])) < _FEW_PEOPLE:
            notes.append(
                f"The {noun} barely covers this age: {near} of its people are within five years of it."
            )
        return notes


def assess(answers: Mapping[str, object], model: str | Path | None = None) -> Assessment:
    """Assess one patient. Only `age` is required; an answer left out or `None` is unknown.

    `model` is the folder of a bundle from `lungrisk train`. Raises `LungRiskError`, a `ValueError`,
    for an unknown field, a bad value or contradictory answers.
    """
    return Assessment(answers, load_bundle(model))
