"""The bundle's model: the paper's stacking score, which is never a probability, or a site's own stacking risk."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from lungrisk.clinical.figures import Figure, Frequencies, Prediction, Rounded, percent
from lungrisk.clinical.results.explanation import Bar, Bars, Explanation
from lungrisk.clinical.results.types import (
    NOT_UNDERSTOOD,
    SET_ASIDE,
    Model,
    Result,
    Topic,
    View,
    ranged,
    remarks_on_first,
    scattered,
)
from lungrisk.patients import smoking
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
    """The model of the bundle that is in use."""

    view = View.SYMPTOMS

    def _inputs(self, smokes_now: bool) -> frozenset[str]:
        """Return the answers that the model can see, directly or through another."""
        names = set(self.bundle.model.names)
        if names & set(smoking.FIGURES) or (smokes_now and "smoking" in names):
            names.add("ever_smoked")
        if "nodule_mm" in names:
            names.add("nodule")
        return frozenset(names)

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
            name: scattered(part.round(digits), self.scored)
            for name, part in zip(names, self.scores, strict=False)
        }
        return points | {
            "band": np.array([*BANDS, None])[scattered(self.scores.band, self.scored, len(BANDS))]
        }

    def explanation_columns(self) -> dict[str, np.ndarray]:
        model = self.bundle.model
        digits = 6 if model.is_probability else 4
        return {
            f"{method}_{feature.name}": scattered(column.round(digits), self.scored)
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
        is_blind = np.where(
            self.answers["smoking"] == 1,
            self.plans.object_to(self._inputs(smokes_now=True)),
            self.plans.object_to(self._inputs(smokes_now=False)),
        )
        remarks[SET_ASIDE] = is_blind & self.scored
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

    def results(self) -> list[Result]:
        bundle, model = self.bundle, self.bundle.model
        title = "Your model: stacking risk" if model.is_probability else "Stacking score"
        if not self.explanation:
            caveat = NOT_UNDERSTOOD if self.patients.doubtful(model.names)[0] else self._not_covered
            return [Result("score", title, self.view, caveat=caveat)]
        a, completed = self.patients.first(), model.completed(self.answers)
        inputs = self._inputs(smokes_now=a["smoking"] == 1)
        set_aside = self.plans.first_shared_plan.objection_to(inputs)
        notes = remarks_on_first(model.unfamiliar(self.answers))
        unknown = [name for name in model.names if math.isnan(completed[name][0])]
        unseen = [name for name in _TELLING if a[name] > 0 and name not in inputs]
        if isinstance(bundle, TreeBundle):
            return [self._risk(title, bundle, set_aside, notes, unknown, unseen)]
        return [self._score(title, set_aside, notes, unknown, unseen)]

    def _score(
        self, title: str, set_aside: str, notes: list[str], unknown: list[str], unseen: list[str]
    ) -> Result:
        bundle, (score, lowest, highest) = self.bundle, (f"{part[0]:.0f}" for part in self.scores[:3])
        if lowest != highest:
            notes.append(
                f"{len(unknown)} of its {len(bundle.model.features)} questions {'is' if len(unknown) == 1 else 'are'} "
                "unanswered."
            )
        # Below the start of the higher band, the score could seem to argue against an action.
        if not self.plans.needs_nothing[0] and self.scores.lowest[0] < bundle.cuts[-1]:
            notes.insert(0, "The plan stands, however low this score is.")
        caveat = notes[0] if notes else ""
        if lowest != highest:
            notes.append(f"With the {bundle.noun}’s answers in their place it is {score}.")
        if unseen:
            notes.append(f"It leaves out: {listed(unseen)}.")
        shown = Rounded(score if lowest == highest else f"{lowest} to {highest}")
        return Result(
            "score",
            title,
            self.view,
            [Figure(title, shown, "points, from 0 to 100")],
            f"Likeness to the cancer cases in a {bundle.people:,}-person {bundle.noun}. Not a chance of cancer.",
            caveat=caveat,
            set_aside=set_aside,
            notes=notes,
            explanation=self.explanation,
        )

    def _risk(
        self,
        title: str,
        bundle: TreeBundle,
        set_aside: str,
        notes: list[str],
        unknown: list[str],
        unseen: list[str],
    ) -> Result:
        risk, lowest, highest = (float(part[0]) / 100 for part in self.scores[:3])
        if unseen:
            notes.append(f"It leaves out: {listed(unseen)}.")
        if unknown:
            notes.append(f"Unanswered: {listed(unknown, bundle.schema)}.")
        population = (
            f"For patients like those of its {bundle.people:,}-row cohort, where "
            f"{percent(bundle.cases / bundle.people)} had the outcome “{bundle.outcome}”."
        )
        method = f"A site’s tree stack, model {bundle.version}. {population}"
        prediction = Prediction(bundle.outcome, None, method, notes)
        figure = ranged(title, risk, (lowest, highest), prediction, Frequencies(), is_floor=bool(unseen))
        plainly = [
            f"Your clinic also has its own model. Among its past patients with answers like yours, the share with "
            f"“{bundle.outcome.replace('_', ' ')}” was {figure.text}."
        ]
        if notes:
            plainly.append("It does not fit all your answers, so your own chance may be higher.")
        return Result(
            "score",
            title,
            self.view,
            [figure],
            population,
            caveat=notes[0] if notes else "",
            set_aside=set_aside,
            notes=notes,
            source="Cross-validated within that cohort; see the model card. It never overrides the plan.",
            explanation=self.explanation,
            handout={Topic.FIGURE: plainly},
        )
