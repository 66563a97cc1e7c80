"""The bundle's model: the paper's stacking score, which is never a probability, or a site's own stacking risk."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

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
from lungrisk.patients.questions import NODULE, QUESTIONS, SURVEY_ONLY
from lungrisk.patients.values import listed
from lungrisk.points import signed
from lungrisk.scoring.bundle import BANDS, Scores, TreeBundle
from lungrisk.scoring.model import Change

_MOST_CHANGES = 30
#: The answers that bear on lung cancer, and that a model may not have been given.
_TELLING = [
    name
    for name, question in QUESTIONS.items()
    if question.group not in (SURVEY_ONLY, NODULE)
    and (question.kind == "yes_no" or name in ("cigarettes_per_day", "pack_years"))
]


class FittedModel(Model):
    @cached_property
    def scored(self) -> np.ndarray:
        """The patients who get a figure. The other arrays here have a row for each of these only."""
        model = self.bundle.model
        return model.covers(self.answers) & ~self.patients.doubtful(model.names)

    @cached_property
    def _X(self) -> np.ndarray:
        return self.bundle.model.matrix(self.answers)[self.scored]

    @cached_property
    def scores(self) -> Scores:
        return self.bundle.score(self._X)

    def columns(self) -> dict[str, Any]:
        digits = 6 if self.bundle.model.is_probability else 4
        names = ("score", "score_min", "score_max")
        points = {
            name: spread(part.round(digits), self.scored)
            for name, part in zip(names, self.scores, strict=False)
        }
        return points | {"band": np.array([*BANDS, None])[spread(self.scores.band, self.scored, len(BANDS))]}

    def explanation_columns(self) -> dict[str, np.ndarray]:
        model = self.bundle.model
        digits = 6 if model.is_probability else 4
        return {
            f"{method}_{feature.name}": spread(column.round(digits), self.scored)
            for method, values in (("lime", model.lime(self._X)), ("shap", model.shapley(self._X)))
            for feature, column in zip(model.inputs, values.T, strict=True)
        }

    @property
    def _not_covered(self) -> str:
        model = self.bundle.model
        if model.is_probability:
            return "None of the model’s questions is answered."
        return f"There is no score outside {model.population}."

    def caveats(self) -> dict[str, np.ndarray]:
        model = self.bundle.model
        remarks = {self._not_covered: ~model.covers(self.answers) & ~self.patients.doubtful(model.names)}
        remarks |= {text: rows & self.scored for text, rows in model.unfamiliar(self.answers).items()}
        return {f"score: {text}": rows for text, rows in remarks.items()}

    @cached_property
    def explanation(self) -> Explanation | None:
        """For the first patient."""
        return Explanation(self.bundle, self._X[0], self._what_if_bars) if self.scored[0] else None

    def what_if(self) -> list[Change]:
        return self.bundle.model.what_if(self.answers) if self.scored[0] else []

    def _what_if_bars(self) -> Bars:
        schema, own = self.bundle.schema, self.patients.first()
        moved = "risk" if self.bundle.model.is_probability else "score"
        return Bars(
            f"The points, out of 100, by which the {moved} moves if one answer differs. It is no benefit or harm of "
            "changing anything.",
            [
                Bar(
                    f"{schema[name].labelled(own[name])} → {schema[name].in_words(answer)}",
                    points,
                    signed(points),
                )
                for name, answer, _, points in self.what_if()[:_MOST_CHANGES]
            ],
        )

    def result(self) -> Result:
        bundle = self.bundle
        title = (
            "Your model: stacking risk"
            if bundle.model.is_probability
            else f"The {bundle.noun}’s model: stacking score"
        )
        if not self.explanation:
            in_doubt = self.patients.doubtful(bundle.model.names)[0]
            note = "Withheld: an answer that it needs was not understood." if in_doubt else self._not_covered
            return Result("score", title, Place.SCORE, notes=[note])
        a, notes = self.patients.first(), applying(bundle.model.unfamiliar(self.answers))
        # A yes to the second, or a size, tells it the first.
        implied = {"ever_smoked": "smoking", "nodule": "nodule_mm"}
        seen = {
            *bundle.model.names,
            *(n for n, by in implied.items() if a[by] > 0 and by in bundle.model.names),
        }
        if unseen := [name for name in _TELLING if a[name] > 0 and name not in seen]:
            notes.insert(0, f"It cannot see these answers: {listed(unseen)}.")
        unknown = [name for name in bundle.model.names if math.isnan(a[name])]
        if isinstance(bundle, TreeBundle):
            result = self._risk(title, bundle, notes, unknown)
        else:
            result = self._score(title, notes, unknown)
        return replace(result, bars=self.explanation.lime_bars, explanation=self.explanation)

    def _score(self, title: str, notes: list[str], unknown: list[str]) -> Result:
        bundle, (score, lowest, highest) = self.bundle, (f"{part[0]:.0f}" for part in self.scores[:3])
        if lowest != highest:
            notes.append(
                f"{len(unknown)} of its {len(bundle.model.features)} questions {'is' if len(unknown) == 1 else 'are'} "
                f"unanswered. With the {bundle.noun}’s answers in their place it is {score}."
            )
        meaning = f"Not a chance of cancer: it is likeness to the cases in a {bundle.people:,}-person {bundle.noun}."
        figure = Figure("", score if lowest == highest else f"{lowest} to {highest}", "points, from 0 to 100")
        return Result("score", title, Place.SCORE, [figure], [meaning], notes)

    def _risk(self, title: str, bundle: TreeBundle, notes: list[str], unknown: list[str]) -> Result:
        risk, lowest, highest = (float(part[0]) / 100 for part in self.scores[:3])
        if unknown:
            notes.append(f"Unanswered: {listed(unknown, bundle.schema)}.")
        population = (
            f"For patients like those of its {bundle.people:,}-row cohort, where "
            f"{percent(bundle.cases / bundle.people)} had the outcome “{bundle.outcome}”."
        )
        prediction = Prediction(
            risk, None, bundle.outcome, f"A site’s tree stack, model {bundle.version}. {population}", notes
        )
        figure = ranged("", prediction, (lowest, highest))
        for_the_patient = [
            f"Your clinic’s own model, from its past patients, puts your chance at {frequency(risk)}."
        ]
        if notes:
            for_the_patient.append("It does not fit all your answers, so your own chance may be higher.")
        return Result(
            "score",
            title,
            Place.SCORE,
            [figure],
            [population],
            notes,
            "Cross-validated within that cohort; see the model card. It never overrides the advice.",
            handout={Topic.FIGURE: for_the_patient},
        )
